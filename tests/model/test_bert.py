"""The layers, their 8-bit products and the sentence encoder, beside the library's own."""

import os
import shutil

import numpy as np
import pytest
import torch
import transformers

from spacy_argthread import ArgthreadError
from spacy_argthread.io.disk_cache import cached
from spacy_argthread.ml.base import load_base
from spacy_argthread.ml.sentence_encoder import SentenceEncoder, load_sentence_encoder
from spacy_argthread.nn import low_rank, threads
from spacy_argthread.nn.bert import BertLayer
from spacy_argthread.nn.int8 import Int8Linear, quantize

from ..helpers import save_tiny_encoder

TEXTS = ["Close the road.", "No.", "It is unsafe to walk there.", "", "No."]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "spacy-argthread" / "converted"


@pytest.mark.parametrize("kind", ["BertModel", "BertForMaskedLM", "RobertaForMaskedLM"])
def test_sentence_vectors_equal_the_library_s(tiny_encoder, tmp_path, kind):
    folder, model_class = (
        shutil.copytree(tiny_encoder, tmp_path / kind),
        getattr(transformers, kind),
    )
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = model_class.config_class(num_hidden_layers=2, pad_token_id=0, vocab_size=64, **sizes)
    model = model_class(config).eval()
    model.save_pretrained(folder)
    encoder = SentenceEncoder(load_base(str(folder)), quantized=False)
    for text, vector in zip(TEXTS, encoder.encode(TEXTS), strict=True):
        states = model.base_model(encoder.tokenize(text)[None]).last_hidden_state
        assert vector == pytest.approx(states[0].mean(dim=0).tolist(), abs=1e-4)
    assert encoder.encode([]).shape == (0, 16)


def test_a_layer_can_keep_only_each_first_piece(tiny_encoder):
    layer, x = BertLayer(load_base(tiny_encoder), 0), torch.randn(7, 16)
    with torch.no_grad():
        assert torch.allclose(layer(x, [3, 4], first_only=True), layer(x, [3, 4])[[0, 3]])


def test_learned_changes_are_stored_for_their_own_base(tiny_encoder, tmp_path):
    encoder, path = SentenceEncoder(load_base(tiny_encoder), rank=2, n_frozen=4), tmp_path / "own"
    before, optimizer = encoder.encode(TEXTS), torch.optim.Adam(encoder.parameters(), lr=0.1)
    encoder(TEXTS)[:, 0].sum().backward()
    optimizer.step()
    assert encoder.encode(TEXTS)[:, 0].sum() < before[:, 0].sum() - 0.5
    encoder.save_changes(path)
    again = load_sentence_encoder(tiny_encoder, path)
    assert again.encode(TEXTS) == pytest.approx(encoder.encode(TEXTS), abs=0.15)
    with pytest.raises(ArgthreadError, match="its weights are not those"):
        load_sentence_encoder(save_tiny_encoder(tmp_path / "other", seed=1), path)


@pytest.mark.parametrize("n_threads", [1, 2])
def test_an_8_bit_row_is_close_and_does_not_depend_on_the_others(n_threads, monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: n_threads)
    torch.manual_seed(0)
    weight, bias, rows = torch.randn(24, 32), torch.randn(24), torch.randn(600, 32)
    rows[1], rows[2] = 1000 * rows[1], 0
    product = Int8Linear(quantize(weight, bias))
    assert torch.equal(product(rows)[:1], product(rows[:1]))
    assert torch.equal(product(rows)[2], bias)
    assert 0 < (product(rows) - rows @ weight.T - bias)[3:].std() < 0.15


@pytest.mark.parametrize(("quantized", "tolerance"), [(False, 1e-4), (True, 0.2)])
def test_a_low_rank_layer_has_the_plain_values_and_gradients(tiny_encoder, quantized, tolerance):
    torch.manual_seed(0)
    base, x = load_base(tiny_encoder), torch.randn(5, 16, requires_grad=True)
    layer = low_rank.LowRankLinear(base, ["pooler.dense"], rank=2, quantized=quantized)
    for _ in range(2):  # the second time, it must notice the change
        layer.up.data.normal_()
        wanted = x @ (base["pooler.dense.weight"] + 2 * layer.up @ layer.down).T
        with torch.no_grad():
            assert torch.allclose(layer(x), wanted, atol=tolerance)
    gradients = (torch.autograd.grad(y.sin().sum(), (x, layer.up)) for y in (layer(x), wanted))
    assert all(torch.allclose(a, b, atol=tolerance) for a, b in zip(*gradients, strict=True))


def test_a_later_run_converts_only_what_is_damaged(tiny_encoder, cache, monkeypatch):
    first = load_sentence_encoder(tiny_encoder).encode(TEXTS)
    cut, changed, swapped, other, *_ = sorted(cache.iterdir())
    cut.write_bytes(cut.read_bytes()[:50])
    changed.write_bytes(changed.read_bytes()[:-200] + bytes(200))
    swapped.write_bytes(other.read_bytes())
    calls = []
    monkeypatch.setattr(low_rank, "quantize", lambda *given: calls.append(1) or quantize(*given))
    for _ in range(2):
        assert np.array_equal(load_sentence_encoder(tiny_encoder).encode(TEXTS), first)
        assert len(calls) == 3


def test_training_leaves_nothing_on_disk(tiny_encoder, cache):
    SentenceEncoder(load_base(tiny_encoder), rank=2).encode(TEXTS)
    assert not cache.exists()


def test_with_nowhere_to_write_each_run_converts(cache):
    cache.parent.write_text("a file is in the way")
    assert [cached(b"key", lambda: b"one"), cached(b"key", lambda: b"two")] == [b"one", b"two"]


def test_what_was_long_unused_is_deleted(cache):
    cached(b"old", bytes)
    (old,) = cache.iterdir()
    os.utime(old, (0, 0))
    cached(b"new", bytes)
    assert not old.exists() and len(list(cache.iterdir())) == 1


def test_threads_keep_to_the_cpu_quota(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "")
    monkeypatch.setattr("joblib.cpu_count", lambda: 1)
    torch.set_num_threads(3)
    threads.limit_threads()
    assert torch.get_num_threads() == 1
