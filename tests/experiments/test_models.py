from dataclasses import replace

import numpy as np
import pytest
import torch

from scripts.experiments.pointer import heads, neural, task_specific
from scripts.experiments.pointer.inputs import blank, inner_split, unlabelled_docs
from scripts.experiments.pointer.links import gold_targets, obey_constraints
from scripts.experiments.pointer.models import MICROTEXT_MODELS, MODELS
from scripts.experiments.pointer.networks import Decoder
from spacy_argthread import Post, Thread
from spacy_argthread.doc import to_thread
from spacy_argthread.ml.layout import Layout
from spacy_argthread.ml.shim import shims_of
from spacy_argthread.nn.losses import UNKNOWN
from spacy_argthread.pipeline import ComponentTagger, InterPostLinker, IntraPostLinker
from spacy_argthread.pipeline.gold import CLAIM, NONE, PREMISE, Gold
from spacy_argthread.thread.scoring import score_threads
from spacy_argthread.training.corpus import training_examples

from . import tiny

pytestmark = pytest.mark.slow


def layout_of(thread):
    return Layout(unlabelled_docs([thread], "en")[0])


def network(name, threads=None):
    examples = training_examples(blank("en"), threads or tiny.corpus())
    return neural.Network(MODELS[name].method, tiny.settings(), examples), examples


def predict(row, train, test, **changes):
    bare = [thread.without_labels() for thread in test]
    return row.method(train, bare, tiny.settings(**changes), 0)[0]


@pytest.mark.parametrize("name", [name for name in MODELS if name != "position"])
def test_each_model_learns_a_tiny_corpus(name):
    train = [tiny.thread(topic, greeting=i % 2 == 1) for i, topic in enumerate(tiny.TOPICS)]
    test = [tiny.thread("library"), tiny.thread("stadium", greeting=True)]
    scores = score_threads(zip(test, predict(MODELS[name], train, test), strict=True))
    assert [scores[key] for key in ("role_macro_f", "intra_f", "inter_f")] == [1, 1, 1]


def test_the_within_post_model_learns_links_within_posts_only():
    test = [tiny.thread("library", greeting=True)]
    (predicted,) = predict(MICROTEXT_MODELS["within-post"], tiny.corpus(), test)
    assert tiny.links(predicted) == [None, None, ("library-a", 1), None, ("library-b", 0), None]


def test_position_rule():
    (predicted,) = predict(MODELS["position"], [], [tiny.thread("x", greeting=True)])
    roles = [s.role for post in predicted.posts for s in post.sentences]
    assert roles == ["none", "claim", "premise", "claim", "premise", "none"]
    assert tiny.links(predicted) == [None, None, ("x-a", 1), ("x-a", 0), ("x-b", 0), None]


@pytest.mark.parametrize("name", ["position", "ours", "pn-seq2seq", "stag", "svm", "forest"])
def test_threads_with_no_links_no_prose_or_no_labels(name):
    odd = [Thread([Post("")]), Thread([Post("> Only a quote.")]), Thread([Post("One. Two.")])]
    train = [
        Thread([tiny.post(topic, None, (f"Shut the {topic}.", "claim"))]) for topic in "abcdef"
    ]
    predicted = predict(MODELS[name], train + odd, odd, epochs=1)
    assert [len(thread.posts[0].sentences) for thread in predicted] == [0, 1, 2]
    assert predicted[1].posts[0].sentences[0].role == "none"


def test_our_model_is_the_products_components_with_the_papers_loss():
    encoder, *others = network("ours-0.15")[0].pipes
    assert [type(pipe) for pipe in others] == [ComponentTagger, IntraPostLinker, InterPostLinker]
    assert encoder.loss_weights == pytest.approx({"intra": 0.15, "inter": 0.15, "role": 0.7})
    assert [pipe.label_weight for pipe in others[1:]] == [0, 0]
    assert others[1].model is not others[2].model


def test_a_shared_pointer_takes_one_step_for_both_losses():
    shared, examples = network("shared")
    intra, inter = shared.pipes[2:]
    assert intra.model is inter.model
    shared.update(examples, 0.0)
    assert set(shared.optimizer.nr_update.values()) == {1}


@pytest.mark.parametrize("name", [name for name, row in MODELS.items() if row.is_neural])
def test_separators_are_learned_only_where_the_row_has_them(name):
    model, examples = network(name)
    (bilstm,) = (s.module for s in shims_of(model.models[0]) if hasattr(s.module, "separators"))
    before = bilstm.separators.detach().clone()
    model.update(examples, 0.0)
    assert torch.equal(before, bilstm.separators) == name.endswith("nosep")


def test_the_weights_are_those_of_the_best_epoch_on_the_inner_split(monkeypatch):
    train, dev = inner_split(tiny.corpus())
    assert dev and not {t.id for t in train} & {t.id for t in dev}

    def fit(scores, **changes):
        script = iter(scores)
        monkeypatch.setattr(
            neural, "score_threads", lambda _: dict.fromkeys(neural._TASKS, next(script))
        )
        model, log = neural.fit(
            MODELS["pn"].method, train, dev, tiny.settings(eval_every=1, **changes), 0
        )
        return [shim.to_bytes() for m in model.models for shim in shims_of(m)], log

    kept, log = fit([0.1, 0.5, 0.4, 0.3, 0.9], epochs=5, patience=2)
    assert (log["epoch"], len(log["curve"])) == (2, 4)
    assert kept == fit([0.1, 0.5], epochs=2)[0]


@pytest.mark.parametrize(
    ("source", "target", "allowed"),
    [
        (1, 0, True),  # premise to its post's claim
        (2, 1, True),  # claim to the parent post
        (5, 4, True),  # even to a sentence with the role none
        (3, 0, False),  # premise to another post
        (3, 4, False),  # premise to a sentence with the role none
        (2, 3, False),  # claim within its post
        (5, 0, False),  # claim past the parent
        (0, 5, False),  # the opening post has no parent
        (4, 0, False),  # from a sentence with the role none
        (2, UNKNOWN, False),
    ],
)
def test_a_link_that_breaks_the_constraints_is_no_link(source, target, allowed):
    roles = np.array([CLAIM, PREMISE, CLAIM, PREMISE, NONE, CLAIM])
    targets = np.arange(6)
    targets[source] = target
    kept = obey_constraints(layout_of(tiny.thread("x", deep=True)), roles, targets, np.ones(6))
    assert kept.tolist() == (targets.tolist() if allowed else list(range(6)))


def test_a_cycle_loses_its_weakest_link():
    layout, targets = layout_of(tiny.thread("x")), np.array([1, 0, 2, 3, 4])
    kept = obey_constraints(layout, np.full(5, PREMISE), targets, np.array([0.3, 0.8, 1, 1, 1]))
    assert kept.tolist() == [0, 0, 2, 3, 4]


def test_a_premise_whose_link_nobody_marked_teaches_no_link():
    thread = tiny.thread("x")
    thread.posts[1].sentences[1].link = None
    gold = Gold(training_examples(blank("en"), [thread])[0].reference)
    assert gold_targets(gold).tolist() == [0, 0, 0, UNKNOWN, 4]


def test_distances_follow_reading_order_and_not_the_files():
    thread = tiny.thread("x", greeting=True)
    model, _ = network("stag", [replace(thread, posts=thread.posts[::-1])])
    assert model.pipes[-1].distances.tolist() == [-2, -1, 0]


def test_the_decoder_keeps_threads_apart():
    torch.manual_seed(0)
    decoder, states, lengths = Decoder(width=6), torch.randn(14, 6), [5, 2, 7]
    orders = [torch.randperm(n) for n in lengths]
    alone = [
        decoder(part, order, torch.tensor([len(order)]))
        for part, order in zip(states.split(lengths), orders, strict=True)
    ]
    order = torch.cat([order + start for order, start in zip(orders, [0, 5, 7], strict=True)])
    torch.testing.assert_close(decoder(states, order, torch.tensor(lengths)), torch.cat(alone))


def test_a_long_thread_is_predicted_in_pieces_with_the_same_links(monkeypatch):
    threads = tiny.corpus()
    model, _ = neural.fit(MODELS["pn-seq2seq"].method, threads, threads, tiny.settings(), 0)
    monkeypatch.setattr(heads, "_BATCH_PAIRS", 10)
    docs = unlabelled_docs(threads, "en")
    model.annotate(docs)
    assert [tiny.links(to_thread(doc)) for doc in docs] == [tiny.links(t) for t in threads]


def test_features_are_the_500_most_frequent_words():
    common = " ".join(f"w{i}x" for i in range(500))
    texts = ["Rare words, , , , here.", f"{common}.", f"{common}!", *["Repeated post."] * 5]
    layouts = [layout_of(Thread([Post(text)])) for text in texts]
    words = task_specific.frequent_words(layouts)
    assert task_specific.Sentences(layouts[:2], words).counts.sum(axis=1).tolist() == [[0], [500]]
