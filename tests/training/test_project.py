"""The project's steps on a user's own threads, in a copy of the project."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.cli.evaluate import evaluate
from typer.testing import CliRunner

from scripts import pipelines as steps
from scripts.crossval import save_threads
from scripts.fitting import fit
from scripts.summary import calibration_error
from spacy_argthread import load, to_dict
from spacy_argthread.cli import app
from spacy_argthread.pipeline.gold import read_gold
from spacy_argthread.training.bundle import bundle
from spacy_argthread.training.corpus import training_examples
from spacy_argthread.training.distillation import teach

from ..helpers import POSTS, ROOT, gold_thread, small_config

pytestmark = pytest.mark.slow

TOPICS = ["road", "park", "bridge", "school", "pool", "market"]


def step(*arguments, of=steps.app):
    result = CliRunner().invoke(of, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a project")
    shutil.copy(ROOT / "project.yml", folder)
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    small_config("small_corpus", training__max_epochs=45).to_disk(folder / "small.cfg")
    save_threads(map(gold_thread, TOPICS), folder / "my threads.jsonl")
    variables = ["--vars.threads", "my threads.jsonl", "--vars.config", "small.cfg"]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [sys.executable, "-m", "spacy", "project", "run", "train", ".", *variables]
    subprocess.run(command, cwd=folder, check=True, env=os.environ | {"PATH": path})
    return folder


def test_spacy_train_spacy_evaluate_and_argthread_evaluate_agree(project):
    model, data = project / "training/model-best", project / "corpus/data"
    ours = json.loads(step("evaluate", data / "dev.jsonl", "--model", model, of=app).stdout)
    stock = evaluate(str(model), data / "dev.spacy")
    logged = load(model).meta["performance"]
    assert ours == {key: stock[key] for key in ours} and ours["role_macro_f"] > 0.6
    assert all(logged[key] == pytest.approx(ours[key]) for key in ("role_macro_f", "inter_f"))


def test_a_bundle_predicts_the_same_and_keeps_no_paths_or_corpus_words(project, tmp_path):
    trained = load(project / "training/model-last")
    bundle(trained, tmp_path / "b", {"name": "mine"})
    assert to_dict(spacy.load(tmp_path / "b")(POSTS))["posts"] == to_dict(trained(POSTS))["posts"]
    stored = (tmp_path / "b/config.cfg").read_text() + (
        tmp_path / "b/vocab/strings.json"
    ).read_text()
    assert "train.jsonl" not in stored and "bridge" not in stored


def test_crossvalidation_predicts_every_thread_once(project, monkeypatch):
    monkeypatch.chdir(project)
    step("crossvalidate", "small.cfg")
    lines = Path("metrics/crossvalidate-small.jsonl").read_text().splitlines()
    assert sorted(json.loads(line)["id"] for line in lines) == sorted(TOPICS)
    measured = json.loads(Path("metrics/crossvalidate-small.json").read_text())
    low, high = measured["intervals"]["role_macro"]
    assert 60 < low <= measured["scores"]["role_macro_f"] <= high


def test_a_student_learns_its_teachers_probabilities_and_not_the_labels(en_sm):
    examples = training_examples(en_sm, [gold_thread()])
    teach(en_sm, examples)
    student = fit(small_config("small_corpus", training__max_epochs=150), examples)
    (lesson,) = read_gold(examples)
    (roles,) = student.get_pipe("component_tagger").predict([examples[0].reference])
    assert np.abs(roles - lesson.role_weights()).max() < 0.15
    assert lesson.role_weights().max() < 1


def test_calibration_error_by_hand():
    outcomes = [(0.9, True), (0.9, False), (0.25, True), (0.25, False)]
    assert calibration_error(outcomes) == (0.8 + 0.5) / 4
