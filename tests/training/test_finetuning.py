"""Adapting a pipeline to a user's gold."""

import shutil

import pytest
from typer.testing import CliRunner

from scripts import pipelines as steps
from scripts.crossval import save_threads
from spacy_argthread import Thread, load, to_dict
from spacy_argthread.cli import app
from spacy_argthread.training.finetuning import finetune

from ..helpers import POSTS, gold_thread, labelled_post, labels

pytestmark = pytest.mark.slow


def run(*arguments):
    return CliRunner().invoke(app, ["finetune", *map(str, arguments)])


def house_style(n):
    """A forum in which "Motion" marks the claim, and a demand is only its reason."""
    return [
        Thread.from_dict(
            {
                "id": str(i),
                "posts": [
                    labelled_post(
                        "a",
                        None,
                        (f"We must close road {i}.", "premise", "a", 1, "support"),
                        (f"Motion {i}, thank you.", "claim"),
                        ("The council should act now.", "none"),
                    )
                ],
            }
        )
        for i in range(n)
    ]


def test_it_learns_a_forums_convention_and_shows_that_on_held_out_posts():
    nlp = load("en_sm")
    outcome = finetune(nlp, house_style(112), epochs=3, learn_rate=0.01)
    assert (outcome.n_sentences, outcome.n_held_out) == (336, 84)
    assert outcome.blend > 0 and outcome.after["role_macro_f"] > 0.9
    assert outcome.before["role_macro_f"] < 0.6


def test_training_that_does_harm_leaves_the_pipeline_as_it_was():
    nlp = load("en_sm")
    before = to_dict(nlp(POSTS))
    outcome = finetune(nlp, house_style(112), epochs=1, learn_rate=100.0)
    assert outcome.blend == 0 and outcome.after == outcome.before
    assert to_dict(nlp(POSTS)) == before and "accuracy" in nlp.meta


def test_the_project_step_learns_a_corrected_sheet(tmp_path, en_sm):
    gold = gold_thread()
    save_threads([gold], tmp_path / "corrected.csv")
    arguments = ["finetune", "en_sm", tmp_path / "corrected.csv", tmp_path / "new" / "tuned"]
    options = ["--epochs", 25, "--learn-rate", 0.01]
    result = CliRunner().invoke(steps.app, list(map(str, arguments + options)))
    assert result.exit_code == 0 and "too little gold to tell" in result.output
    tuned = load(tmp_path / "new" / "tuned")

    def n_right(nlp):
        pairs = zip(labels(to_dict(nlp(gold))), labels(gold.to_dict()), strict=True)
        return sum(got == wanted for got, wanted in pairs)

    assert n_right(tuned) >= 7 > n_right(en_sm)
    assert "accuracy" not in tuned.meta


def test_it_replaces_only_its_own_output(tmp_path):
    gold, output = tmp_path / "gold.jsonl", tmp_path / "tuned"
    save_threads([gold_thread(topic) for topic in ("road", "park")], gold)
    for _ in range(2):
        result = run(gold, "--model", "sm", "--output", output, "--epochs", 1)
        assert result.exit_code == 0 and "before" in result.output
    assert load(output).meta["name"] == "argthread_sm_tuned"
    assert "is also an input" in run(gold, "-m", output, "-o", output).output
    shutil.copy(gold, output)
    assert "will not replace" in run(output / gold.name, "-m", "sm", "-o", output).output
    assert "will not replace" in run(gold, "-m", "sm", "-o", tmp_path).output
    assert gold.exists() and (output / gold.name).exists()


def test_gold_with_no_labels_is_refused(tmp_path):
    save_threads([gold_thread().without_labels()], tmp_path / "raw.jsonl")
    result = run(tmp_path / "raw.jsonl", "--model", "sm", "--output", tmp_path / "tuned")
    assert result.exit_code != 0 and "holds no gold labels" in result.output
    assert not (tmp_path / "tuned").exists()
