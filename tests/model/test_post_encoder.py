"""The encoder that reads whole posts, on a tiny random transformer in a local folder."""

import pickle

import numpy as np
import pytest
import torch
from transformers import BertModel

from spacy_argthread import (
    ArgthreadError,
    Link,
    Post,
    Thread,
    ThreadWarning,
    load,
    to_dict,
    to_thread,
)
from spacy_argthread.doc import make_labelled_doc
from spacy_argthread.lang import blank
from spacy_argthread.ml.base import ENCODER_VARIABLE
from spacy_argthread.ml.layout import Layout
from spacy_argthread.ml.post_encoder import build_post_encoder
from spacy_argthread.ml.shim import shims_of
from spacy_argthread.nn import bert, post_encoder
from spacy_argthread.pipeline import analyze_post
from spacy_argthread.thread import Relation

from ..helpers import (
    POSTS,
    assert_valid_graph,
    gold_thread,
    initialized,
    labels,
    save_tiny_encoder,
    tiny_trf_config,
)


def layout(posts):
    return Layout(make_labelled_doc(blank("en"), posts))


def encoder(folder, **settings):
    torch.manual_seed(0)
    model = build_post_encoder(folder, 8, 1, 3, **{"quantized": False, **settings})
    model.initialize(X=[layout(POSTS)])
    return model


def chain(*texts):
    return [{"id": i + 1, "parent": i or None, "text": text} for i, text in enumerate(texts)]


def neutral_thread():
    thread = gold_thread()
    thread.posts[2].sentences[0].link = Link("road-b", 1, neutral=True)
    thread.posts[0].sentences[1].relation = Relation("contingency")
    thread.posts[0].sentences[2].relation = Relation("expansion")
    return thread


@pytest.fixture(scope="module")
def trained(tiny_encoder):
    config = tiny_trf_config(tiny_encoder, training__optimizer__learn_rate=0.005, paths__words=None)
    nlp, examples, optimizer = initialized(config, [neutral_thread()])
    for _ in range(60):
        nlp.update(examples, sgd=optimizer)
    return nlp


def test_before_training_a_lone_post_is_read_as_the_library_reads_it(tiny_encoder):
    model = encoder(tiny_encoder)
    module = shims_of(model)[0].module
    windows = model.attrs["windower"](layout("Close it. It is unsafe."), 0, "cpu")
    with torch.no_grad():
        states = module._frozen(windows, None)
        for layer in module.tuned:
            states, _ = layer.read(states, windows)
        wanted = BertModel.from_pretrained(tiny_encoder)(
            windows[0].ids[None], output_hidden_states=True
        )
    assert torch.allclose(states, wanted.hidden_states[3][0], atol=1e-4)


def test_a_post_depends_on_its_parent_and_not_on_siblings_or_replies(tiny_encoder):
    model = encoder(tiny_encoder)
    posts = chain("Close it.", "No way.")
    others = [{"id": "s", "parent": 1, "text": "Yes."}, {"id": "r", "parent": 2, "text": "Why."}]
    alone = model.predict([layout(posts)])
    assert model.predict([layout(posts + others)])[:2] == pytest.approx(alone, abs=1e-5)
    assert np.abs(model.predict([layout(chain("Keep all.", "No way."))])[1] - alone[1]).max() > 0.01


@pytest.mark.parametrize("text", ["Close the road. " * 30 + "So {}", "word " * 90 + "{}"])
def test_a_long_post_is_read_to_its_end(tiny_encoder, text):
    model = encoder(tiny_encoder, window=32)
    windows = model.attrs["windower"](layout(text), 0, "cpu")
    assert len(windows) > 5 and max(len(window.ids) for window in windows) <= 32
    first, second = (model.predict([layout(text.format(end))]) for end in ("yes", "no"))
    assert np.abs(first[-1] - second[-1]).max() > 1e-3


def test_chunks_change_nothing_and_keep_no_keys(tiny_encoder, monkeypatch):
    model = encoder(tiny_encoder, window=24)
    tree = layout(
        [{"id": i, "parent": i // 2 or None, "text": "No. It is. " * i} for i in range(1, 9)]
    )
    whole, windows = model.predict([tree]), model.attrs["windower"](tree, 0, "cpu")
    monkeypatch.setattr(bert, "_CHUNK_PIECES", 1)
    with torch.no_grad():
        in_chunks = shims_of(model)[0].module(windows, len(tree))
    assert in_chunks.numpy() == pytest.approx(whole, abs=1e-4)
    assert not any(window.memory for window in windows)


def test_text_cannot_pose_as_a_special_piece(tiny_encoder):
    windower = encoder(tiny_encoder).attrs["windower"]
    (window,) = windower(layout("Close [SEP] it \ud83d"), 0, "cpu")
    assert window.ids.tolist().count(windower.base.sep_id) == 1


def test_it_learns_roles_links_no_side_and_relations(trained):
    result = trained(neutral_thread())
    assert labels(to_dict(result)) == labels(neutral_thread().to_dict())
    assert [s._.relation.label for s in list(result.sents)[1:3]] == ["contingency", "expansion"]
    assert to_dict(result)["posts"][2]["sentences"][0]["link"]["label"] is None
    for doc in trained.pipe([POSTS, "", [], "> Only a quote."]):
        assert_valid_graph(to_thread(doc))


def test_it_stores_only_what_it_trained(trained, tmp_path):
    trained.to_disk(tmp_path)
    result = to_dict(trained(POSTS))
    assert to_dict(load(tmp_path)(POSTS)) == result
    assert to_dict(pickle.loads(pickle.dumps(trained))(POSTS)) == result
    (path,) = tmp_path.glob("thread_encoder/*post_encoder.safetensors")
    assert b"LayerNorm" not in path.read_bytes() and b"embeddings" not in path.read_bytes()


@pytest.mark.parametrize(
    ("n_layers", "cause"), [(6, "its weights are not"), (2, "it has 2 layers")]
)
def test_another_encoder_is_refused_by_name(trained, tmp_path, monkeypatch, n_layers, cause):
    trained.to_disk(tmp_path / "pipeline")
    other = save_tiny_encoder(tmp_path / "other", seed=1, n_layers=n_layers)
    monkeypatch.setenv(ENCODER_VARIABLE, other)
    with pytest.raises(ArgthreadError, match=f"ARGTHREAD_ENCODER names .*other: {cause}"):
        load(tmp_path / "pipeline")


def test_relations_come_from_the_same_pass(trained, monkeypatch):
    calls, forward = [], post_encoder.PostEncoder.forward
    monkeypatch.setattr(
        post_encoder.PostEncoder, "forward", lambda *given: calls.append(1) or forward(*given)
    )
    assert list(trained(POSTS).sents)[1]._.relation and len(calls) == 1
    alone = blank("en")
    alone.add_pipe("discourse_classifier", source=trained)
    assert list(alone("Close it. It is unsafe.").sents)[1]._.relation


@pytest.mark.parametrize("pipeline", ["trained", "en_sm"])
def test_one_post_gets_the_labels_of_a_full_run(request, pipeline):
    nlp = request.getfixturevalue(pipeline)
    texts = ["That is wrong. Nobody was hurt.", "I agree. Two people fell.", "Close the road."]
    posts = chain(*(texts[i % 3] + " So." * (i % 4) for i in range(12)))
    posts += [{"id": f"s{i}", "parent": 3, "text": texts[i]} for i in range(3)]
    whole = to_thread(nlp(posts))
    for post in (whole.posts[i] for i in (0, 1, 5, 8, 11, 14)):
        alone = analyze_post(nlp, whole, post.id)
        assert alone.parent == post.parent
        for found, wanted in zip(alone.sentences, post.sentences, strict=True):
            assert (found.role, found.score) == (wanted.role, pytest.approx(wanted.score, abs=2e-4))
            links = [
                s.link and (s.link.post, s.link.sentence, s.link.label) for s in (found, wanted)
            ]
            assert links[0] == links[1]
            senses = [s.relation and (s.relation.label, s.relation.sense) for s in (found, wanted)]
            assert senses[0] == senses[1]
    assert analyze_post(nlp, posts).id == "s2"
    grown = Thread.from_dict({"posts": posts})
    grown.posts.append(Post("No.", id="new", parent="gone"))
    with pytest.warns(ThreadWarning, match="gone"):
        assert analyze_post(nlp, grown).parent is None
    with pytest.raises(ArgthreadError, match="has no post 'x'"):
        analyze_post(nlp, posts, "x")


def test_the_gpu_config_trains_on_a_cpu_too(tiny_encoder):
    config = tiny_trf_config(tiny_encoder, "en_trf_large", training__optimizer__learn_rate=0.002)
    nlp, examples, optimizer = initialized(config)
    losses = [nlp.update(examples, sgd=optimizer)["thread_encoder"] for _ in range(6)]
    assert losses[-1] < losses[0]
