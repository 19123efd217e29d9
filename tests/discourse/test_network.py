"""The paper's networks and sampling, against plain versions of its equations."""

from collections import Counter

import numpy as np
import pytest
import torch

from spacy_argthread.nn.discourse import WordBiLSTM
from spacy_argthread.nn.losses import set_loss
from spacy_argthread.training.discourse.optimizer import make_adadelta
from spacy_argthread.training.discourse.triples import draw_triples


@pytest.mark.parametrize("max_words", [500, 4])
def test_a_sentence_vector_is_the_two_final_states(max_words):
    torch.manual_seed(0)
    encoder = WordBiLSTM(vector_width=5, hidden_width=3, max_words=max_words)
    encoder.vectors.fill(torch.arange(20) * 7, torch.randn(20, 5))
    sentences = [torch.randint(25, (n,)) * 7 for n in (3, 0, 1, 200, 9, 3, 0, 170, *range(30))]
    found = encoder(torch.cat(sentences), torch.tensor(list(map(len, sentences))))
    with torch.no_grad():
        predicted = encoder.eval()(torch.cat(sentences), torch.tensor(list(map(len, sentences))))
    assert torch.allclose(predicted, found, atol=1e-5)
    for keys, vector in zip(sentences, found, strict=True):
        if len(keys):
            words = encoder.vectors(keys)
            ahead = encoder.ahead(words[-max_words:])[0][-1]
            back = encoder.back(words[:max_words].flip(0))[0][-1]
            assert torch.allclose(vector, torch.cat([ahead, back]), atol=1e-5)
        else:
            assert not vector.any()


def test_word_vectors_are_fixed_and_zero_for_unknown_words():
    encoder = WordBiLSTM(vector_width=2, hidden_width=3, max_words=9)
    encoder.vectors.fill(torch.tensor([9, -4]), torch.tensor([[1.0, 2.0], [3.0, 4.0]]))
    assert encoder.vectors(torch.tensor([-4, 5, 9, 99])).tolist() == [
        [3, 4],
        [0, 0],
        [1, 2],
        [0, 0],
    ]
    assert not list(encoder.vectors.parameters())


def test_order_negatives_are_the_five_other_permutations():
    triples = draw_triples(np.full(200, 5), "order", 9, np.random.default_rng(0))
    assert (triples[:200] == [4, 5, 6]).all()
    counts = Counter(map(tuple, triples[200:].tolist()))
    assert len(counts) == 5 and (4, 5, 6) not in counts
    assert all(sorted(triple) == [4, 5, 6] for triple in counts)


def test_topic_negatives_have_any_other_sentence_in_the_middle():
    broken = draw_triples(np.full(200, 5), "topic", 9, np.random.default_rng(0))[200:]
    assert (broken[:, [0, 2]] == [4, 6]).all()
    assert set(broken[:, 1]) == set(range(9)) - {5}


def test_adadelta_takes_zeilers_steps():
    optimizer, weights = make_adadelta(rho=0.9, eps=1e-4), np.ones(2, dtype="f")
    wanted, squares, deltas = np.ones(2), 0, 0
    for gradient in np.array([[1, -2], [3, 0.5], [-1, 1]], dtype="f"):
        squares = 0.9 * squares + 0.1 * gradient**2
        step = np.sqrt(deltas + 1e-4) / np.sqrt(squares + 1e-4) * gradient
        deltas, wanted = 0.9 * deltas + 0.1 * step**2, wanted - step
        weights, _ = optimizer((0, "W"), weights, gradient.copy())
    assert weights == pytest.approx(wanted)


def test_a_label_with_no_sense_is_rewarded_for_any_sense_under_it():
    logits = torch.tensor([[0.2, 0.3, 0.5]]).log()
    loss = set_loss(logits, torch.tensor([[True, True, False]]), torch.ones(1))
    assert loss.item() == pytest.approx(-np.log(0.5))
