"""Links that take no side: in gold, in decoding and in scores."""

import pytest

from spacy_argthread import Link
from spacy_argthread.doc import make_labelled_doc
from spacy_argthread.lang import blank
from spacy_argthread.nn.losses import UNKNOWN
from spacy_argthread.pipeline.decoding import Decoding
from spacy_argthread.pipeline.gold import ATTACK, NEUTRAL, SUPPORT, Gold
from spacy_argthread.thread.scoring import score_threads

from ..helpers import gold_thread, initialized


def with_last_link(link):
    thread = gold_thread()
    thread.posts[2].sentences[0].link = link
    thread.posts[2].sentences[0].no_link = link is None
    return thread


@pytest.mark.parametrize(
    ("link", "label", "verdict"),
    [
        (Link("road-b", 1, "support"), SUPPORT, SUPPORT),
        (Link("road-b", 1, neutral=True), NEUTRAL, NEUTRAL),
        (Link("road-b", 1), UNKNOWN, UNKNOWN),
        (Link("road-a", 0, "attack"), ATTACK, NEUTRAL),
        (None, UNKNOWN, NEUTRAL),
    ],
)
def test_gold_tells_no_side_from_unknown(link, label, verdict):
    gold = Gold(make_labelled_doc(blank("en"), with_last_link(link)))
    assert (gold.label[-2], gold.verdict[-1], gold.verdict[0]) == (label, verdict, UNKNOWN)


def test_a_pointer_with_two_labels_takes_no_side_for_unknown():
    def loss(link):
        nlp, examples, _ = initialized(threads=[with_last_link(link)])
        return nlp.update(examples, sgd=False)["inter_post_linker"]

    unknown = loss(Link("road-b", 1))
    assert loss(Link("road-b", 1, neutral=True)) == unknown < loss(Link("road-b", 1, "attack"))


@pytest.mark.parametrize(
    ("support", "attack", "label"),
    [(0.7, 0.1, "support"), (0.1, 0.7, "attack"), (0.55, 0.45, None), (0.2, 0.0, None)],
)
def test_a_side_needs_its_threshold(support, attack, label):
    assert Decoding(side_threshold=0.6).label(support, attack) == label
    assert Decoding().label(support, attack) is not None


@pytest.mark.parametrize(
    ("gold", "guess", "sides", "opposite"),
    [
        (Link("road-b", 1, "support"), Link("road-b", 1, "attack"), 0.5, 0.5),
        (Link("road-b", 1, "support"), Link("road-b", 1), 1.0, 0.0),
        (Link("road-b", 1, neutral=True), Link("road-b", 1, "attack"), 0.5, 0.0),
        (Link("road-b", 1), Link("road-b", 1, "attack"), 1.0, 0.0),
    ],
)
def test_scores_of_sides(gold, guess, sides, opposite):
    scores = score_threads([(with_last_link(gold), with_last_link(guess))])
    assert (scores["side_p"], scores["verdict_reversed"]) == (sides, opposite)
