"""The networks against the paper's equations, written out plainly."""

import numpy as np
import pytest
import spacy
import torch

from spacy_argthread import Post, Thread
from spacy_argthread.doc import make_labelled_doc
from spacy_argthread.ml.candidates import EarlierPosts, WithinPost
from spacy_argthread.ml.encoder import ReadingOrder
from spacy_argthread.ml.layout import Layout
from spacy_argthread.nn.context import DEPTH_SEPARATOR, POST_SEPARATOR, ThreadBiLSTM
from spacy_argthread.nn.embed import SummedEmbedding
from spacy_argthread.nn.losses import pointer_loss
from spacy_argthread.nn.pointer import Pointer


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


@pytest.fixture(scope="module")
def layout():
    posts = [
        Post("Deep.", id="d", parent="b"),  # 0
        Post("One. Two. Three. Four.", id="a"),  # 1-4
        Post("> One.\nLate.", id="b", parent="a", time=2),  # 5-6
        Post("Early.", id="c", parent="a", time=1),  # 7
    ]
    return Layout(make_labelled_doc(spacy.blank("en"), Thread(posts)))


def test_a_sentence_is_the_sum_of_its_words():
    embed = SummedEmbedding(width=3)
    embed.set_vocabulary(torch.tensor([70, -5]))
    unknown, low, high = embed.table
    sums = embed(torch.tensor([70, -5, 70, 999]), torch.tensor([3, 0, 1]))
    assert torch.allclose(sums, torch.stack([2 * high + low, torch.zeros(3), unknown]))


def test_the_papers_order_and_separators(layout):
    d, p = DEPTH_SEPARATOR, POST_SEPARATOR
    steps, lengths = ReadingOrder(whole_thread=True, separators=True)(layout)
    assert (steps.tolist(), lengths.tolist()) == (
        [d, p, 1, 2, 3, 4, d, p, 7, p, 5, 6, d, p, 0],
        [15],
    )
    steps, lengths = ReadingOrder(whole_thread=False, separators=False)(layout)
    assert (steps.tolist(), lengths.tolist()) == ([1, 2, 3, 4, 7, 5, 6, 0], [4, 1, 2, 1])


def test_the_batched_bilstm_equals_torchs_on_each_sequence():
    ours = ThreadBiLSTM(input_width=4, hidden_width=3)
    plain = torch.nn.LSTM(4, 3, bidirectional=True)
    back = {f"{name}_reverse": value for name, value in ours.back.state_dict().items()}
    plain.load_state_dict(ours.ahead.state_dict() | back)
    sequences = [[-2, -1, 2, 0], [-1, *range(3, 30)], [1]]
    sentences = torch.randn(30, 4)
    steps = torch.tensor([step for sequence in sequences for step in sequence])
    states = ours(sentences, steps, torch.tensor(list(map(len, sequences))))
    for sequence in map(torch.tensor, sequences):
        expected, _ = plain(torch.cat([sentences, ours.separators])[sequence])
        assert torch.allclose(states[sequence[sequence >= 0]], expected[sequence >= 0], atol=1e-6)


def test_the_pointer_and_its_loss():
    pointer, e = Pointer(input_width=4, hidden_width=5, n_labels=2), torch.randn(3, 4)
    sources, targets = torch.tensor([0, 2, 0, 2, 2]), torch.tensor([0, 0, 1, 1, 2])
    logits = pointer(e, sources, targets, torch.zeros(5, 0))[:, 0]
    v, w1, w2 = pointer.link.weight[0], pointer.key.weight, pointer.query.weight
    u = torch.stack([v @ torch.tanh(w1 @ e[target] + w2 @ e[2]) for target in range(3)])
    assert torch.allclose(logits[sources == 2], u, atol=1e-6)
    only_source_2_has_gold = torch.tensor([False, False, False, True, False])
    loss = pointer_loss(logits, sources, only_source_2_has_gold)
    assert torch.allclose(loss, -u.log_softmax(0)[1], atol=1e-6)


@pytest.mark.parametrize(
    ("candidates", "source", "targets"),
    [
        (WithinPost(None), 4, [1, 2, 3, 4]),
        (WithinPost(1), 4, [1, 3, 4]),
        (WithinPost(None), 6, [6]),
        (EarlierPosts(1, False, None), 0, [0, 6]),
        (EarlierPosts(1, True, 2), 0, [0, 1, 2, 6]),
        (EarlierPosts(5, True, None), 7, [1, 2, 3, 4, 7]),
        (EarlierPosts(5, True, None), 2, [2]),
    ],
)
def test_only_allowed_pairs_are_scored(layout, candidates, source, targets):
    assert sorted(candidates(layout, np.array([source]))[1]) == targets
