import itertools
import json

import numpy as np
import pytest
import spacy
import torch
from spacy.training import Example
from spacy.util import load_model_from_config

from spacy_argthread import ArgthreadError, Thread, load, make_doc, to_dict, to_thread
from spacy_argthread.doc import make_labelled_doc
from spacy_argthread.ml.shim import shims_of
from spacy_argthread.nn.losses import UNKNOWN
from spacy_argthread.pipeline.decoding import Decoding
from spacy_argthread.pipeline.gold import Gold, read_gold
from spacy_argthread.thread import ROLES

from ..helpers import (
    POSTS,
    assert_valid_graph,
    gold_thread,
    initialized,
    labelled_post,
    labels,
    small_config,
)

HEADS = ["component_tagger", "intra_post_linker", "inter_post_linker"]


def weights(nlp, name):
    modules = [shim.module for shim in shims_of(nlp.get_pipe(name).model)]
    return torch.cat([p.detach().flatten() for module in modules for p in module.parameters()])


@pytest.fixture(scope="module")
def trained():
    nlp, examples, optimizer = initialized()
    for _ in range(120):
        nlp.update(examples, sgd=optimizer)
    return nlp


def test_it_overfits_saves_and_reloads(trained, tmp_path):
    result = to_dict(trained(gold_thread()))
    assert labels(result) == labels(gold_thread().to_dict())
    trained.to_disk(tmp_path)
    assert to_dict(spacy.load(tmp_path)(gold_thread())) == result
    assert len(list(tmp_path.glob("*/*.safetensors"))) == 5
    fresh, _, _ = initialized(threads=[gold_thread("other")])
    assert to_dict(fresh.from_bytes(trained.to_bytes())(gold_thread())) == result


def test_damaged_or_newer_components_are_named(trained, tmp_path):
    trained.to_disk(tmp_path)
    next(tmp_path.glob("inter*/*.safetensors")).write_bytes(b"cut")
    with pytest.raises(ArgthreadError, match=r"cannot load .*inter_post_linker"):
        load(tmp_path)
    (tmp_path / "thread_encoder" / "cfg").write_text(json.dumps({"version": 2}))
    with pytest.raises(ArgthreadError, match="format version 2"):
        load(tmp_path)


def test_the_joint_loss_weighs_its_terms_by_alpha_and_beta():
    def losses(alpha, beta):
        weighting = {"alpha": alpha, "beta": beta}
        config = small_config(
            **{f"components__thread_encoder__{k}": v for k, v in weighting.items()}
        )
        nlp, examples, _ = initialized(config)
        return nlp.update(examples, sgd=False)

    even, tuned = losses(1 / 3, 1 / 3), losses(0.1, 0.2)
    assert [tuned[h] / even[h] / 3 for h in HEADS] == pytest.approx([0.7, 0.1, 0.2], rel=1e-4)
    assert tuned["thread_encoder"] == pytest.approx(sum(tuned[head] for head in HEADS))
    with pytest.raises(ArgthreadError, match="sum to less than 1"):
        losses(0.5, 0.5)


@pytest.mark.parametrize("frozen", ["thread_encoder", *HEADS])
def test_freezing_one_component_leaves_the_others_learning(frozen):
    nlp, examples, optimizer = initialized()
    names = ["thread_encoder", *HEADS]
    before = {name: weights(nlp, name) for name in names}
    nlp.update(examples, sgd=optimizer, exclude=[frozen])
    assert [name for name in names if torch.equal(before[name], weights(nlp, name))] == [frozen]


def test_training_does_not_depend_on_the_predicted_docs_posts():
    nlp, examples, _ = initialized()
    flat = [Example(nlp.make_doc(eg.reference.text), eg.reference) for eg in examples]
    assert nlp.update(flat, sgd=False) == nlp.update(examples, sgd=False)
    scores, flat_scores = nlp.evaluate(examples), nlp.evaluate(flat)
    assert scores["role_macro_f"] > 0 and {**flat_scores, "speed": 0} == {**scores, "speed": 0}


def test_dropout_and_averages_reach_torch_and_prediction_has_neither():
    nlp, examples, optimizer = initialized(small_config(training__optimizer__use_averages=True))
    noisy = [nlp.update(examples, sgd=False, drop=0.5) for _ in range(2)]
    assert noisy[0] != noisy[1]
    assert to_dict(nlp(POSTS)) == to_dict(nlp(POSTS))
    for _ in range(3):
        nlp.update(examples, sgd=optimizer)
    latest = weights(nlp, "thread_encoder")
    with nlp.use_params(optimizer.averages):
        assert not torch.equal(weights(nlp, "thread_encoder"), latest)
    assert torch.equal(weights(nlp, "thread_encoder"), latest)


def test_missing_gold_is_masked():
    root = labelled_post("a", None, ("One.", "claim"), ("Two.", "premise"), ("Three.", None))
    reply = labelled_post("b", "a", ("Four.", "claim"))
    del root["sentences"][2]["link"], reply["sentences"][0]["link"]
    gold = Gold(make_labelled_doc(spacy.blank("en"), [root, reply]))
    assert gold.role.tolist() == [0, 1, UNKNOWN, 0]
    assert gold.intra.tolist() == [0, UNKNOWN, UNKNOWN, 3]
    assert gold.inter.tolist() == [0, 1, UNKNOWN, UNKNOWN]


def test_a_corpus_with_no_replies_teaches_the_reply_pointer_nothing():
    nlp, examples, _ = initialized(threads=[Thread(gold_thread().posts[:1])])
    losses = nlp.update(examples, sgd=False)
    assert losses["inter_post_linker"] == 0 < losses["intra_post_linker"]


def test_a_thread_supervises_only_what_it_names():
    thread = gold_thread()
    thread.meta["supervises"] = ["intra"]
    nlp, examples, _ = initialized(threads=[thread])
    losses = nlp.update(examples, sgd=False)
    assert [losses[head] > 0 for head in HEADS] == [False, True, False]


@pytest.mark.parametrize("seed", range(6))
def test_the_decoded_graph_is_the_best_valid_one(seed):
    """With random weights, against every assignment of targets that the roles allow."""
    nlp, _, _ = initialized()
    torch.manual_seed(seed)
    for name in HEADS:
        for parameter in shims_of(nlp.get_pipe(name).model)[0].module.parameters():
            parameter.data.normal_(std=1.0)
    linker = nlp.get_pipe("intra_post_linker")
    linker.decoding = Decoding(threshold=0.05)
    doc = make_labelled_doc(
        nlp,
        [
            labelled_post(
                "a",
                None,
                *zip(
                    ["Close it.", "It is unsafe.", "Two fell.", "Hello all.", "Nobody was hurt."],
                    ["claim", "premise", "premise", "none", "premise"],
                    strict=True,
                ),
            )
        ],
    )
    (encoding,) = linker.encoder.predict([doc])
    pairs = linker.pairs(encoding.layout, np.arange(5))
    probabilities, _ = linker.probabilities(encoding.states, pairs)
    p = dict(zip(zip(*pairs[:2], strict=True), probabilities, strict=True))

    def worth(links):
        ends = list(links)
        for _ in links:
            ends = [links.get(end) for end in ends]
        cyclic = any(end in links for end in ends)
        return -1 if cyclic else sum(p[pair] - 0.05 for pair in links.items())

    graphs = itertools.product([None, 0, 1, 2, 4], repeat=3)
    best = max(
        worth({s: t for s, t in zip((1, 2, 4), graph, strict=True) if t is not None})
        for graph in graphs
    )
    sentences = to_thread(linker(doc)).posts[0].sentences
    found = {i: s.link.sentence for i, s in enumerate(sentences) if s.link}
    assert worth(found) == pytest.approx(best)
    for name in HEADS[1:]:
        nlp.get_pipe(name).decoding = Decoding(threshold=0.02, role_trade=3)
    assert_valid_graph(to_thread(nlp(POSTS)))


def test_a_likely_link_overturns_a_doubtful_role(trained):
    doc = trained(gold_thread(), disable=HEADS[1:])
    linker = trained.get_pipe("intra_post_linker")
    (encoding,) = linker.encoder.encodings([doc])
    doubtful = encoding.roles.copy()
    doubtful[1] = [0.5, 0.4, 0.1]

    def role_with(role_trade):
        trained.get_pipe("component_tagger").set_annotations([doc], [doubtful])
        linker.decoding = Decoding(0.1, role_trade)
        sentence = list(linker(doc).sents)[1]
        return sentence._.role, sentence._.role_score

    try:
        assert (role_with(0.0), role_with(1.0)) == ((ROLES[0], 0.5), (ROLES[1], 0.4))
    finally:
        linker.decoding = Decoding()


def test_a_threads_labels_do_not_depend_on_its_batch(en_sm):
    threads = [POSTS, "", gold_thread(), "The road is unsafe. Close it. " * 400]
    alone = [labels(to_dict(en_sm(thread))) for thread in threads[:3]]
    assert [labels(to_dict(doc)) for doc in en_sm.pipe(threads)][:3] == alone


def test_unrelated_replies_change_nothing_in_en_sm(en_sm):
    others = [{"id": f"x{i}", "parent": "1", "text": "Parking is free. Why?"} for i in range(60)]
    alone = labels(to_dict(en_sm(POSTS)))
    assert labels(to_dict(en_sm(POSTS + others)))[: len(alone)] == alone


def test_a_pipeline_built_in_the_wrong_order_says_so():
    nlp = spacy.blank("en")
    nlp.add_pipe("component_tagger")
    with pytest.raises(ArgthreadError, match="needs a thread_encoder"):
        nlp("Hi.")
    nlp.add_pipe("thread_encoder", first=True)
    with pytest.raises(ArgthreadError, match="needs thread_senter"):
        nlp("Hi.")
    nlp.add_pipe("thread_senter", first=True)
    nlp.add_pipe("intra_post_linker", before="component_tagger")
    nlp.initialize()
    with pytest.raises(ArgthreadError, match="needs roles"):
        nlp("Hi.")


@pytest.mark.parametrize("name", ["pcpa", "en_sm"])
def test_a_batch_read_as_one_forest_gives_each_thread_its_own_states(name):
    nlp, _, _ = initialized(small_config(name))
    flat = [{"text": "Close it."}, {"text": ""}, {"text": "> Quoted.\nKeep it."}]
    threads = [gold_thread(), flat, "One post. Only.", [], POSTS, flat]
    docs = [nlp.get_pipe("thread_senter")(make_doc(nlp, thread)) for thread in threads]
    encoder = nlp.get_pipe("thread_encoder")
    for doc, together in zip(docs, encoder.predict(docs), strict=True):
        assert together.states == pytest.approx(encoder.predict([doc])[0].states, abs=1e-5)


def test_an_untrained_component_raises_also_after_saving(tmp_path):
    nlp = load_model_from_config(small_config(), auto_fill=True)
    nlp.to_disk(tmp_path)
    for untrained in (nlp, load(tmp_path), nlp.from_bytes(nlp.to_bytes())):
        with pytest.raises(ArgthreadError, match="thread_encoder has not been trained"):
            untrained("Close it.")
    nlp, _, _ = initialized()
    nlp.replace_pipe("component_tagger", "component_tagger", config={"model": {"input_width": 32}})
    with pytest.raises(ArgthreadError, match="component_tagger has not been trained"):
        nlp("Close it.")


@pytest.mark.parametrize("name", HEADS)
def test_get_loss_gives_a_heads_term_and_its_gradient(name):
    nlp, examples, _ = initialized()
    head, golds = nlp.get_pipe(name), read_gold(examples)
    states = head.encoder.model.predict([gold.layout for gold in golds])
    scores = head.model.predict(head.training_input(golds, states))
    loss, gradient = head.get_loss(examples, scores)
    assert loss == pytest.approx(nlp.update(examples, sgd=False)[name], rel=1e-4)
    lower, _ = head.get_loss(examples, scores - 0.01 * gradient)
    assert loss - lower == pytest.approx(0.01 * (gradient**2).sum(), rel=0.05)


def test_a_scorer_can_be_replaced():
    spacy.registry.scorers("tests.count.v1")(lambda: lambda examples, **_: {"n": len(examples)})
    config = small_config(components__component_tagger__scorer={"@scorers": "tests.count.v1"})
    nlp, examples, _ = initialized(config)
    scores = nlp.evaluate(examples)
    assert scores["n"] == 2 and "intra_f" in scores and "role_macro_f" not in scores
