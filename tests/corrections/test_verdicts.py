"""Questions, proposals and verdicts in exports, and what counts as checked."""

from dataclasses import replace

import pytest
from typer.testing import CliRunner

from spacy_argthread import read
from spacy_argthread.cli import app, tree
from spacy_argthread.cli.outputs import Outputs
from spacy_argthread.gold.checked import count_labelled, only_checked
from spacy_argthread.thread import Verdict

from ..export.samples import as_gold, labels, road
from .sheets import edited
from .test_rerun import CAFE, CLOSE, KEEP, THANKS, rerun

GUESS = Verdict("against", 0.8, -0.7)


def judged(**subject):
    thread = replace(road(), **subject)
    thread.posts[1].verdict = GUESS
    return thread


@pytest.mark.parametrize("ending", ["jsonl", "json", "csv", "xlsx", "spacy", "brat", "convokit"])
def test_they_survive_a_round_trip(tmp_path, ending):
    Outputs(tmp_path / f"a.{ending}").write([judged(question="Why?", proposal="Close it")])
    (thread,) = read(tmp_path / f"a.{ending}")
    is_gold = ending in ("csv", "xlsx", "brat")
    assert (thread.question, thread.proposal) == ("Why?", "Close it")
    assert thread.posts[1].verdict == (Verdict("against") if is_gold else GUESS)


def test_the_question_outlives_the_sheets_first_row(tmp_path):
    with pytest.warns(UserWarning):
        (thread,) = read(edited(tmp_path / "a.csv", [judged(question="Why?")], {2: None}))
    assert thread.question == "Why?"


def test_the_tree_shows_them(capsys):
    tree.show([judged(question="Why?", proposal="Close it")])
    shown = capsys.readouterr().out
    assert "Question: Why?\nProposal: Close it\n" in shown and "against the proposal (80%)" in shown


@pytest.mark.parametrize(
    ("cells", "proposal", "expected"),
    [
        ({"stance": "support"}, None, Verdict("for")),
        ({"stance": "neither"}, None, Verdict("neither")),
        ({"links_to": 3}, None, GUESS),
        ({"stance": "support"}, "Plant trees", GUESS),
    ],
)
def test_a_guessed_verdict_follows_a_corrected_link(tmp_path, cells, proposal, expected):
    sheet = edited(tmp_path / "a.csv", [judged(proposal=proposal)], {7: cells})
    thread, _ = rerun(sheet, judged(proposal=proposal))
    assert thread.posts[1].verdict == expected
    assert next(read(sheet)).posts[1].verdict.side == expected.side


CHECKS = {5: {"role": "claim"}, 7: {"corrected": "yes"}, 8: {"corrected": "role"}}


@pytest.mark.parametrize("through", ["sheet", "converted sheet", "rerun"])
def test_only_checked_rows_are_learnt(tmp_path, through):
    sheet = edited(tmp_path / "a.csv", [road()], CHECKS)
    if through == "converted sheet":
        Outputs(tmp_path / "b.csv").write(read(sheet))
        sheet = tmp_path / "b.csv"
    threads = [rerun(sheet, road())[0]] if through == "rerun" else list(read(sheet))
    (gold,) = only_checked(threads)
    kept = {text: label for text, label in labels(gold).items() if label != (None,)}
    assert kept == {THANKS: ("claim",), KEEP: ("claim", "attack", CLOSE), CAFE: ("premise",)}


@pytest.mark.parametrize("name", ["a.csv", "a.brat"])
def test_peoples_own_labels_need_no_tick_and_a_models_do(tmp_path, name):
    for thread, n_learnt in ((as_gold(road()), 7), (road(), 0)):
        Outputs(tmp_path / name).write([thread])
        assert count_labelled(only_checked(list(read(tmp_path / name)))) == n_learnt


@pytest.mark.slow
def test_finetune_refuses_a_sheet_that_nobody_checked(tmp_path):
    sheet = edited(tmp_path / "a.csv", [road()], {})
    result = CliRunner().invoke(app, ["finetune", str(sheet), "-m", "sm", "-o", f"{tmp_path}/new"])
    assert result.exit_code == 2 and "none was checked" in result.stderr
