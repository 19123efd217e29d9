"""The default is trf, and never gives way to sm. A blank one stands in for every pipeline here."""

import json
import os
from unittest.mock import Mock

import pytest
import spacy
from typer.testing import CliRunner

from spacy_argthread import ArgthreadError, attach, loading
from spacy_argthread.cli import app
from spacy_argthread.running import analyzer

from .inputs import write_threads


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
    monkeypatch.setattr(analyzer, "BATCH_THREADS", 2)
    monkeypatch.setattr(analyzer, "gc", Mock())  # a full collection at each load is slow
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


@pytest.mark.parametrize("options", [[], ["--model", "trf"], ["--model", "en_trf"]])
def test_an_encoder_out_of_reach_stops_the_run(missing, source, options):
    missing.add("en_trf")
    result = run("analyze", source, *options)
    assert (result.exit_code, result.stdout) == (2, "") and "out of reach" in result.stderr


def test_a_resumed_run_does_not_mix_two_models(missing, source, tmp_path):
    out = tmp_path / "out.jsonl"
    out.write_text(kept := run("analyze", source, "-m", "sm").stdout.splitlines(keepends=True)[0])
    result = run("analyze", source, "-o", out, "--resume")
    assert result.exit_code == 2 and "was analysed by" in result.stderr
    assert out.read_text() == kept


def test_the_demo_asks_for_no_encoder(missing, tmp_path):
    missing.add("en_trf")
    assert models(run("demo", "--to", "jsonl")) == ["en_sm"]
    assert not (tmp_path / "tries").exists()
