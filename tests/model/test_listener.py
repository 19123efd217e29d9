"""configs/transformer.cfg: the heads on spacy-transformers' component, here a tiny random BERT."""

import pytest
from spacy.cli.train import train

from spacy_argthread import ArgthreadError, analyze_post, load, to_dict, to_thread
from spacy_argthread.thread.codec import dumps
from spacy_argthread.training.corpus import to_examples

from ..helpers import POSTS, assert_valid_graph, gold_thread, initialized, labels, small_config

pytestmark = pytest.mark.slow

LISTENER = "components__thread_encoder__model__encoder__embed__embed__"


def config(encoder, **overrides):
    small = {"components__transformer__model__name": encoder, f"{LISTENER}width": 16}
    small |= {"training__optimizer__learn_rate": 0.01, "system__gpu_allocator": None}
    return small_config("transformer", **(small | overrides))


def weights(nlp):
    return next(nlp.get_pipe("transformer").model.transformer.parameters()).detach().clone()


@pytest.fixture(scope="module")
def trained(tiny_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("listener")
    (folder / "gold.jsonl").write_text(dumps(gold_thread().to_dict()))
    config(tiny_encoder, training__max_steps=80).to_disk(folder / "config.cfg")
    paths = dict.fromkeys(("paths.train", "paths.dev"), str(folder / "gold.jsonl"))
    train(folder / "config.cfg", folder, overrides=paths)
    return load(folder / "model-last")


def test_spacy_train_tunes_the_transformer_with_the_heads(trained, tiny_encoder):
    assert labels(to_dict(trained(gold_thread()))) == labels(gold_thread().to_dict())
    assert not weights(trained).allclose(weights(initialized(config(tiny_encoder))[0]))


def test_a_post_is_read_alike_whatever_is_around_it(trained):
    docs = list(trained.pipe(["", POSTS, "> Only a quote.", "a " * 300, POSTS[:1]]))
    for doc in docs:
        assert_valid_graph(to_thread(doc))
    beside, alone = ([s._.role_score for s in docs[i]._.thread.post("1").sentences] for i in (1, 4))
    assert beside == pytest.approx(alone, abs=1e-3)
    assert to_dict(analyze_post(trained, POSTS, "2"))["id"] == "2"


def test_threads_with_no_sentences_do_not_shift_the_others(tiny_encoder):
    def loss(*threads):
        nlp, _, _ = initialized(config(tiny_encoder))
        examples = list(to_examples(nlp, threads))
        return nlp.update(examples, exclude=["transformer"], annotates=["transformer"])

    alone = loss(gold_thread())["thread_encoder"]
    assert loss("", " ", gold_thread())["thread_encoder"] == pytest.approx(alone, rel=1e-3)


def test_a_missing_or_wider_transformer_is_named(trained, tiny_encoder):
    with pytest.raises(ArgthreadError, match="has not read this thread"):
        trained(POSTS, disable=["transformer"])
    with pytest.raises(ArgthreadError, match="width is 16, not 8"):
        initialized(config(tiny_encoder, **{f"{LISTENER}width": 8}))[0](POSTS)
