"""Finding an encoder: in a folder, or on a stand-in for the hub on the loopback interface."""

import hashlib
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import safetensors.torch
import torch
from huggingface_hub import constants

from spacy_argthread import ArgthreadError
from spacy_argthread.ml import base, hub

NAME = "FacebookAI/roberta-base"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.paths.append(self.path)
        path = server.folder / self.path.rpartition("/")[2]
        data = path.read_bytes() if path.is_file() else b""
        server.failures -= 1
        self.send_response(503 if server.failures >= 0 else 200 if data else 404)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("ETag", hashlib.sha256(data).hexdigest())
        self.send_header("X-Repo-Commit", hub.REVISIONS[NAME])
        if not data:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        self.wfile.write(data * (self.command == "GET"))

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def folder(tiny_encoder, tmp_path):
    return Path(shutil.copytree(tiny_encoder, tmp_path / "encoder"))


@pytest.fixture
def server(folder, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.paths, server.failures = folder, [], 0
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr("time.sleep", lambda _: None)
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()
        base._load.cache_clear()


def test_the_pinned_revision_is_fetched_once_in_spite_of_a_503(server, tiny_encoder):
    server.failures = 2
    assert not hub.is_cached(NAME)
    assert base.load_base(NAME).fingerprint == base.load_base(tiny_encoder).fingerprint
    assert all(hub.REVISIONS[NAME] in path for path in server.paths)
    server.paths.clear()
    base._load.cache_clear()
    assert base.load_base(NAME).n_layers == 6 and hub.is_cached(NAME) and not server.paths


def test_a_hub_that_stays_down_is_named(server):
    server.failures = 100
    with pytest.raises(ArgthreadError, match=r"(?s)503.*ARGTHREAD_ENCODER=FOLDER"):
        base.load_base(NAME, base.ENCODER_VARIABLE)
    assert len(server.paths) > 2


def test_a_model_in_the_older_files_reads_alike(server, folder, tiny_encoder):
    usual = base.load_base(tiny_encoder)
    vocabulary = usual._tokenizer.get_vocab()
    (folder / "vocab.txt").write_text("\n".join(sorted(vocabulary, key=vocabulary.get)))
    tensors = safetensors.torch.load((folder / "model.safetensors").read_bytes())
    renamed = {f"bert.{k}".replace("Norm.weight", "Norm.gamma"): v for k, v in tensors.items()}
    torch.save(renamed, folder / "pytorch_model.bin")
    for name in ("model.safetensors", "tokenizer.json"):
        (folder / name).unlink()
    older = base.load_base(NAME)
    assert older.tensors.keys() == usual.tensors.keys() and older.fingerprint == usual.fingerprint
    assert older.tokenize("Close it.") == usual.tokenize("Close it.")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("tokenizer.json", None, "it has no tokenizer"),
        ("model.safetensors", None, "it has no weights"),
        ("model.safetensors", "cut short", "header"),
        ("config.json", '{"model_type": "gpt2"}', "it is a gpt2 model"),
    ],
)
def test_a_folder_that_lacks_something_is_refused(folder, name, content, cause):
    (folder / name).unlink()
    if content:
        (folder / name).write_text(content)
    with pytest.raises(ArgthreadError, match=f"cannot load the encoder .*{cause}"):
        base.load_base(str(folder))


def test_telemetry_is_off_before_any_dependency_is_imported(monkeypatch):
    names = ["ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"]
    for name in names:
        monkeypatch.delenv(name)
    program = (
        "import os, sys, spacy_argthread;"
        "assert not {'onnxruntime', 'huggingface_hub'} & set(sys.modules);"
        f"assert all(os.environ[name] == '1' for name in {names})"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
