import json
import pickle
import re

import pytest
import spacy
from typer.testing import CliRunner

import spacy_argthread
from spacy_argthread import ThreadError, attach, to_thread
from spacy_argthread.cli import app
from spacy_argthread.llm import component  # noqa: F401  (registers the factory)

from ..helpers import POSTS, ROOT
from .stand_in import all_claims, completion, text_of
from .test_labeller import ANSWER

KEY = "sk-a-secret-of-the-test"


def pipeline(server, **settings):
    nlp = attach(spacy.blank("en"))
    nlp.add_pipe("thread_senter")
    nlp.add_pipe("thread_llm", config={"url": server.url, "model": "big", **settings})
    return nlp


def test_labels_reach_the_spans(server, capsys):
    server.script = [completion(ANSWER)]
    doc = pipeline(server)(POSTS)
    wrong = next(sentence for sentence in doc.sents if "wrong" in sentence.text)
    assert (wrong._.role, wrong._.link.label) == ("claim", "attack")
    assert to_thread(doc).model["model_labelled"] and server.url in capsys.readouterr().err


def test_a_refusal_goes_to_the_error_handler(server):
    server.answer = lambda r: completion("?") if "park" in text_of(r) else all_claims(r)
    nlp, texts, refused = pipeline(server), ["A road.", "A park.", "A pool."], []
    with pytest.raises(ThreadError, match="no usable answer"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(lambda name, pipe, docs, error: refused.append(docs[0].text))
    assert [doc.text for doc in nlp.pipe(texts)] == ["A road.", "A pool."]
    assert refused == ["A park."]


def test_names_are_hidden_from_the_server_and_kept_in_the_doc(server):
    posts = [{"author": "Wilhelmina Okafor", "text": "I am Wilhelmina Okafor. Close it."}]
    doc = pipeline(server, pseudonymize=True)(posts)
    assert [(s.text, s._.role) for s in doc.sents][1] == ("Close it.", "claim")
    assert "Okafor" in doc.text and "Okafor" not in json.dumps(server.requests)


def test_a_saved_pipeline_has_no_key_and_no_command_runs_it(server, tmp_path, monkeypatch):
    monkeypatch.setenv("ARGTHREAD_LLM_API_KEY", KEY)
    nlp, folder = pipeline(server), tmp_path / "saved"
    nlp("Close the road.")
    nlp.to_disk(folder)
    stored = [pickle.dumps(nlp), *(p.read_bytes() for p in folder.rglob("*") if p.is_file())]
    assert not any(KEY.encode() in data for data in stored)
    for again in (spacy_argthread.load(folder), pickle.loads(stored[0])):
        assert next(again("Close the road.").sents)._.role == "claim"
    result = CliRunner().invoke(app, ["demo", "--model", str(folder)])
    assert result.exit_code == 2 and "only with --model llm" in result.stderr
    assert len(server.requests) == 1


def test_there_is_no_default_address(server):
    with pytest.raises(ValueError, match="url"):
        spacy.blank("en").add_pipe("thread_llm", config={"model": "big"})


def test_the_examples_in_the_manual_run(server):
    page = (ROOT / "docs" / "llm.md").read_text("utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    exec(code.replace("http://localhost:8080/v1", server.url), {})
    assert server.requests
