"""What releases stored must keep opening. Add a folder for a new version; never edit one."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_argthread import Thread, load, to_thread
from spacy_argthread.cli import app

from ..helpers import initialized
from .samples import pairs, paper_config, raw_text

pytestmark = pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("stored/v*")), ids=lambda folder: folder.name
)


def test_a_classifier_predicts_as_it_did(folder):
    then = Thread.from_dict(json.loads((folder / "thread.json").read_text()))
    now = to_thread(load(folder / "pipeline")(then))
    for old, new in zip(then.posts[0].sentences[1:], now.posts[0].sentences[1:], strict=True):
        assert new.relation.sense == old.relation.sense
        assert new.relation.score == pytest.approx(old.relation.score, abs=1e-3)


def test_a_checkpoint_starts_a_classifier_and_can_be_resumed(folder, tmp_path):
    initialized(paper_config(paths__pretrained=str(folder / "coherence.safetensors")), pairs())
    shutil.copy(folder / "coherence.safetensors", tmp_path)
    (tmp_path / "raw.txt").write_text(raw_text())
    options = ["--resume", "--steps", "21", "--vector-width", "10", "--hidden-width", "8"]
    command = ["pretrain", str(tmp_path / "raw.txt"), "-o", str(tmp_path), *options]
    assert CliRunner().invoke(app, command).stderr.count("step ") == 1
