"""The default is trf, and gives way to sm. A blank one stands in for every pipeline here."""

import json
import os
from unittest.mock import Mock

import pytest
import spacy
from typer.testing import CliRunner

from spacy_argthread import ArgthreadError, Post, Thread, attach, loading
from spacy_argthread.cli import app
from spacy_argthread.running import analyser
from spacy_argthread.running.analyser import Analyser
from spacy_argthread.running.distributed import _Choice

from .inputs import write_threads

JAPANESE = "この道路は閉鎖すべきだと思います。"


@pytest.fixture
def missing(monkeypatch, tmp_path):
    """The pipelines whose encoder cannot be had. Each try at one is logged, by any process."""
    names = set()

    def stand_in(name):
        if name in names:
            with (tmp_path / "tries").open("a") as log:
                print(os.getpid(), file=log)
            raise ArgthreadError("the hub is out of reach")
        nlp = attach(spacy.blank("xx"))
        nlp.add_pipe("thread_senter")
        nlp.meta["lang"], nlp.meta["name"] = name.split("_")
        return nlp

    monkeypatch.setattr(loading, "load", stand_in)
    monkeypatch.setattr(analyser, "BATCH_THREADS", 2)
    monkeypatch.setattr(analyser, "gc", Mock())  # a full collection at each load is slow
    return names


@pytest.fixture
def source(tmp_path):
    return write_threads(tmp_path / "in.jsonl", 5)


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def models(result):
    return [json.loads(line)["model"]["name"] for line in result.stdout.splitlines()]


def test_the_default_is_trf(missing, source):
    result = run("analyze", source)
    assert models(result) == ["en_trf"] * 5 and "warning" not in result.stderr


@pytest.mark.parametrize("n_process", [1, 2])
@pytest.mark.parametrize(
    ("lost", "used"),
    [("en_trf", ["en_sm"] * 5 + ["ja_trf"]), ("ja_trf", ["en_trf"] * 5 + ["ja_sm"])],
)
def test_the_main_process_falls_back_and_warns_once(missing, source, lost, used, n_process):
    missing.add(lost)
    with source.open("a") as stream:
        print(json.dumps({"posts": [{"text": JAPANESE}]}), file=stream)
    result = run("analyze", source, "--n-process", n_process)
    assert result.exit_code == 0 and models(result) == used
    assert result.stderr.count(f"less accurate than {lost}: the hub is out of reach") == 1
    assert source.with_name("tries").read_text() == f"{os.getpid()}\n"


@pytest.mark.parametrize("model", ["trf", "en_trf"])
def test_an_explicit_model_never_falls_back(missing, source, model):
    missing.add("en_trf")
    result = run("analyze", source, "--model", model)
    assert (result.exit_code, result.stdout) == (2, "") and "out of reach" in result.stderr


@pytest.mark.parametrize("first", [set(), {"en_trf"}])
def test_a_resumed_run_does_not_mix_the_two(missing, source, tmp_path, first):
    out = tmp_path / "out.jsonl"
    missing |= first
    out.write_text(kept := run("analyze", source).stdout.splitlines(keepends=True)[0])
    missing ^= {"en_trf"}
    result = run("analyze", source, "-o", out, "--resume")
    assert result.exit_code == 2 and "was analysed by" in result.stderr
    assert out.read_text() == kept


@pytest.mark.parametrize(
    ("lost", "settled"),
    [
        ("", ("trf", set())),
        ("ja_trf", ("trf", {"ja_trf"})),
        ("en_trf ja_trf", ("sm", set())),
    ],
)
def test_actors_are_handed_a_settled_choice(missing, lost, settled):
    missing.update(lost.split())
    choice = _Choice(Analyser("trf", on_fallback=print))
    for text in ("The council should close the road to cars.", JAPANESE):
        choice.meet(Thread([Post(text)]))
    handed = choice.settled()
    assert (handed.model, handed.unavailable, handed.on_fallback) == (*settled, None)


def test_the_demo_asks_for_no_encoder(missing, tmp_path):
    missing.add("en_trf")
    assert models(run("demo", "--to", "jsonl")) == ["en_sm"]
    assert not (tmp_path / "tries").exists()
