"""The transformer pipelines, on a tiny random encoder in a local folder."""

import string

import numpy as np
import pytest
import torch
from spacy.util import load_config
from transformers import BertConfig, BertModel, BertTokenizerFast

from spacy_argthread import ArgthreadError, load, to_dict
from spacy_argthread.benchmark.speed import measure_speed
from spacy_argthread.loading import PIPELINES
from spacy_argthread.ml.pretrained import ENCODER_VARIABLE, FrozenEncoder, vector_cache
from spacy_argthread.ml.shim import shims_of
from spacy_argthread.nn.transformer import TunedLayers
from spacy_argthread.pipeline.encoder import find_encoding
from spacy_argthread.running.analyser import Analyser

from ..helpers import POSTS, ROOT, gold_thread, initialized, labels, small_config

EMBED = "components__thread_encoder__model__encoder__embed__embed"
DISCOURSE = "discourse_classifier"
TEXTS = ["Close the road.", "No.", "It is unsafe to walk there.", ""]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("encoder")
    letters = string.ascii_lowercase + "."
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    BertTokenizerFast(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(path)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    BertModel(
        BertConfig(vocab_size=len(pieces), num_hidden_layers=6, initializer_range=0.3, **sizes)
    ).save_pretrained(path)
    return str(path)


def config(folder, name="en_trf", **embed):
    settings = {"name": folder, "dropout": 0.0, **embed}
    return small_config(name, **{f"{EMBED}__{key}": value for key, value in settings.items()})


def test_frozen_and_tuned_vectors_equal_the_librarys_own(folder):
    model, tokenizer = BertModel.from_pretrained(folder), BertTokenizerFast.from_pretrained(folder)
    readings = FrozenEncoder(folder, (2, 6), 4, 64).read(TEXTS)
    lengths = torch.tensor([len(reading.pieces) for reading in readings])
    pieces = torch.from_numpy(np.vstack([reading.pieces for reading in readings]))
    tuned = TunedLayers(model.encoder.layer[4:]).eval()(lengths, pieces)
    for text, reading, top in zip(TEXTS, readings, tuned, strict=True):
        states = model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
        low, high = (states.hidden_states[i][0].mean(dim=0) for i in (2, 6))
        assert torch.allclose(torch.from_numpy(reading.vector), torch.cat([low, high]), atol=1e-4)
        assert torch.allclose(top, high, atol=1e-4)


def test_the_cache_spares_the_encoder(folder, tmp_path, monkeypatch):
    encoder = FrozenEncoder(folder, (3,), None, 64)
    with vector_cache(tmp_path / "vectors.db"):
        first = encoder.read(TEXTS)
    monkeypatch.delattr(FrozenEncoder, "_run")
    with vector_cache(tmp_path / "vectors.db"):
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


def test_the_gpu_config_trains_on_a_cpu_too(folder):
    nlp, examples, optimizer = initialized(config(folder, "en_trf_large", tuned_layers=[1, 6]))
    optimizer.learn_rate = 0.002  # the config's own
    losses = [nlp.update(examples, sgd=optimizer)["thread_encoder"] for _ in range(15)]
    assert losses[-1] < losses[0]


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
    exact, rounded = (FrozenEncoder(folder, (1, 2), None, 64, flag) for flag in (False, True))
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


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_shipped_components_name_one_encoder(lang):
    parts = load_config(PIPELINES / f"{lang}_trf/config.cfg")["components"]
    first = parts["thread_encoder"]["model"]["encoder"]["embed"]["embed"]
    second = parts[DISCOURSE]["model"]["encoder"]["second"]
    shared = ("name", "frozen_layers", "tuned_layers", "max_pieces", "quantized")
    assert [first[key] for key in shared] == [second[key] for key in shared]


def test_the_benchmark_sets_a_transformer_beside_its_encoder(folder, tmp_path):
    initialized(config(folder, quantized=True))[0].to_disk(tmp_path)
    (ratio,) = measure_speed(Analyser(str(tmp_path)), [gold_thread(), gold_thread("park")])
    assert ratio.baseline.endswith("in torch") and ratio.unit == "sentences/s"
