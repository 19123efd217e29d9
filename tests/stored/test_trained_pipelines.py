"""Pipelines that a release trained, each beside a thread as that release labelled it."""

import json
from pathlib import Path

import pytest

from spacy_argthread import load, to_dict

from ..helpers import labels

FOLDERS = [path.parent for path in sorted(Path(__file__).parent.glob("**/pipeline"))]


def scores(data):
    sentences = [s for post in data["posts"] for s in post["sentences"]]
    parts = (part for s in sentences for part in (s, s["link"], s.get("relation")))
    return [part["score"] for part in parts if part]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_trained_pipeline_predicts_as_it_did(folder, monkeypatch):
    monkeypatch.setenv("ARGTHREAD_ENCODER", str(folder.parent / "encoder"))
    then = json.loads((folder / "thread.json").read_text())
    now = to_dict(load(folder / "pipeline")(then))
    assert labels(now) == labels(then)
    rounds_to_8_bits = "quantized = true" in (folder / "pipeline/config.cfg").read_text()
    assert scores(now) == pytest.approx(scores(then), abs=0.05 if rounds_to_8_bits else 1e-3)
