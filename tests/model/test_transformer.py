"""Pipelines on a frozen encoder that reads each sentence alone: here a tiny random one."""

from pathlib import Path

import numpy as np
import pytest
import torch
from spacy.util import load_config
from transformers import BertModel, BertTokenizerFast

from spacy_argthread import ArgthreadError, load, to_dict
from spacy_argthread.benchmark.speed import measure_speed
from spacy_argthread.ml.base import ENCODER_VARIABLE, load_base
from spacy_argthread.ml.pretrained import FrozenEncoder
from spacy_argthread.ml.shim import shims_of
from spacy_argthread.ml.state_cache import state_cache
from spacy_argthread.nn.transformer import TunedLayers
from spacy_argthread.pipeline.encoder import find_encoding
from spacy_argthread.running.analyzer import Analyzer

from ..helpers import POSTS, ROOT, gold_thread, initialized, labels, small_config

EMBED = "components__thread_encoder__model__encoder__embed__embed"
DISCOURSE = "discourse_classifier"
TEXTS = ["Close the road.", "No.", "It is unsafe to walk there.", ""]


@pytest.fixture
def folder(tiny_encoder):
    return tiny_encoder


def config(folder, **embed):
    settings = {"name": folder, "dropout": 0.0, **embed}
    return small_config(
        Path(__file__).with_name("frozen_encoder.cfg"),
        **{f"{EMBED}__{key}": value for key, value in settings.items()},
    )


def test_frozen_and_tuned_vectors_equal_the_librarys_own(folder):
    model, tokenizer = BertModel.from_pretrained(folder), BertTokenizerFast.from_pretrained(folder)
    readings = FrozenEncoder(load_base(folder), (2, 6), 4, 64).read(TEXTS)
    lengths = torch.tensor([len(reading.pieces) for reading in readings])
    pieces = torch.from_numpy(np.vstack([reading.pieces for reading in readings]))
    tuned = TunedLayers(load_base(folder), [4, 5])(lengths, pieces)
    for text, reading, top in zip(TEXTS, readings, tuned, strict=True):
        states = model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
        low, high = (states.hidden_states[i][0].mean(dim=0) for i in (2, 6))
        assert torch.allclose(torch.from_numpy(reading.vector), torch.cat([low, high]), atol=1e-4)
        assert torch.allclose(top, high, atol=1e-4)


def test_the_cache_spares_the_encoder(folder, tmp_path, monkeypatch):
    encoder = FrozenEncoder(load_base(folder), (3,), None, 64)
    with state_cache(tmp_path / "vectors.db"):
        first = encoder.read(TEXTS)
    monkeypatch.delattr(FrozenEncoder, "_run")
    with state_cache(tmp_path / "vectors.db"):
        assert np.array_equal([r.vector for r in encoder.read(TEXTS)], [r.vector for r in first])


@pytest.mark.parametrize("tuned_layers", [None, [6, 6]])
def test_it_learns_and_stores_only_what_it_trained(folder, tmp_path, tuned_layers):
    nlp, examples, optimizer = initialized(
        config(folder, tuned_layers=tuned_layers), [gold_thread()]
    )
    shims = shims_of(nlp.get_pipe("thread_encoder").model)
    before = [shim.to_bytes() for shim in shims]
    for _ in range(100):
        nlp.update(examples, sgd=optimizer)
    assert all(shim.to_bytes() != old for shim, old in zip(shims, before, strict=True))
    result = to_dict(nlp(gold_thread()))
    assert labels(result) == labels(gold_thread().to_dict())
    nlp.to_disk(tmp_path)
    assert to_dict(load(tmp_path)(gold_thread())) == result
    assert len(list(tmp_path.glob("thread_encoder/*.safetensors"))) == 3 + bool(tuned_layers)
    assert labels(to_dict(next(nlp.pipe([POSTS, "", "Half \ud83d."])))) == labels(
        to_dict(nlp(POSTS))
    )


def test_with_no_hub_the_error_gives_both_ways_out(folder, monkeypatch):
    with pytest.raises(ArgthreadError, match=f"{ENCODER_VARIABLE}=FOLDER, or use en_sm"):
        initialized(config("example/not-downloaded"))
    monkeypatch.setenv(ENCODER_VARIABLE, folder)
    nlp, _, _ = initialized(config("example/not-downloaded"))
    assert next(nlp("Close it.").sents)._.role


def test_a_layer_that_the_encoder_lacks_is_named(folder):
    with pytest.raises(ArgthreadError, match="has layers 1 to 6"):
        initialized(config(folder, frozen_layers=[7]))


def test_8_bit_vectors_are_close_and_do_not_depend_on_the_batch(folder):
    exact, rounded = (
        FrozenEncoder(load_base(folder), (1, 2), None, 64, flag) for flag in (False, True)
    )
    together = np.stack([reading.vector for reading in rounded.read([*TEXTS, "Close the park."])])
    alone = np.stack([rounded.read([text])[0].vector for text in TEXTS])
    assert np.array_equal(together[:-1], alone)
    error = alone - np.stack([reading.vector for reading in exact.read(TEXTS)])
    assert 0 < error.std() < 0.1 * alone.std()


@pytest.mark.parametrize("batch_size", [1, 3])
def test_the_discourse_classifier_shares_the_encoders_pass(folder, monkeypatch, batch_size):
    nlp, examples, _ = initialized(config(folder, quantized=True))
    settings = load_config(ROOT / "configs/discourse_en_trf.cfg")["components"][DISCOURSE]
    settings["model"]["encoder"]["second"]["name"] = folder
    nlp.add_pipe(settings.pop("factory"), config=settings).initialize(lambda: examples)
    seen, read = [], FrozenEncoder.read
    monkeypatch.setattr(
        FrozenEncoder, "read", lambda e, texts: read(e, seen.extend(texts) or texts)
    )
    docs = list(nlp.pipe([POSTS, "One. Two."], batch_size=batch_size))
    assert list(docs[1].sents)[1]._.relation and seen.count("Two.") == 1
    assert seen.count("That is wrong.") == 1 and not any(map(find_encoding, docs))


def test_the_benchmark_sets_a_transformer_beside_its_encoder(folder, tmp_path):
    initialized(config(folder, quantized=True))[0].to_disk(tmp_path)
    (ratio,) = measure_speed(Analyzer(str(tmp_path)), [gold_thread(), gold_thread("park")])
    assert ratio.baseline.endswith("in torch") and ratio.unit == "sentences/s"


def test_another_encoder_than_the_named_one_is_refused(folder, monkeypatch):
    monkeypatch.setenv(ENCODER_VARIABLE, folder)
    with pytest.raises(ArgthreadError, match=r"needs the encoder \S+MiniLM-L6-v2, but ARGTHREAD"):
        initialized(config("sentence-transformers/all-MiniLM-L6-v2"))
