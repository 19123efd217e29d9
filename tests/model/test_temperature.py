"""A temperature makes scores less sure, and leaves the choices and the training alone."""

import pytest

from spacy_argthread import ArgthreadError, to_thread

from ..helpers import gold_thread, initialized, small_config

HEADS = ("component_tagger", "intra_post_linker", "inter_post_linker")


def at(temperature, heads=HEADS):
    settings = {f"components__{head}__temperature": temperature for head in heads}
    return initialized(small_config(**settings))


def learned(temperature):
    nlp, examples, optimizer = at(temperature)
    losses = [nlp.update(examples, sgd=optimizer) for _ in range(15)]
    thread = to_thread(nlp(gold_thread().without_labels()))
    return losses, [sentence for post in thread.posts for sentence in post.sentences]


def test_a_higher_temperature_lowers_the_scores_alone():
    (cold_losses, cold), (warm_losses, warm) = learned(1.0), learned(2.0)
    assert cold_losses == warm_losses
    links = [(a.link, b.link) for a, b in zip(cold, warm, strict=True) if a.link]
    assert links and [s.role for s in cold] == [s.role for s in warm]
    assert all(b.score < a.score for a, b in zip(cold, warm, strict=True) if a.score < 1)
    assert all((a.post, a.sentence) == (b.post, b.sentence) for a, b in links)
    assert sum(b.score for _, b in links) < sum(a.score for a, _ in links)


@pytest.mark.parametrize("head", HEADS)
def test_a_temperature_is_above_zero(head):
    with pytest.raises(ArgthreadError, match="temperature must be above 0"):
        at(0.0, [head])
