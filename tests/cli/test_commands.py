import json
import subprocess
import sys

import pytest
from rich.cells import cell_len
from typer.testing import CliRunner

from spacy_argthread import Thread
from spacy_argthread.cli import app, tree

from ..helpers import POSTS, assert_valid_graph, gold_thread, labelled_post, labels


def run(command, *arguments):
    given = [command, "--model", "sm", *map(str, arguments)]
    return CliRunner().invoke(app, given, catch_exceptions=False)


def write(path, *lines):
    path.write_text("".join((x if isinstance(x, str) else json.dumps(x)) + "\n" for x in lines))
    return path


def threads(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_help_imports_neither_torch_nor_spacy():
    command = [sys.executable, "-X", "importtime", "-m", "spacy_argthread", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "analyze" in done.stdout and "typer" in imported
    assert not imported & {"torch", "spacy", "numpy"}


def test_the_demo_shows_a_graph_and_says_that_it_is_invented():
    result = run("demo")
    assert result.exit_code == 0 and "invented" in result.stderr
    assert all(word in result.stdout for word in ("claim", "premise", "quote", "supports"))
    (thread,) = threads(run("demo", "--to", "jsonl"))
    assert_valid_graph(Thread.from_dict(thread))


def test_plain_text_is_one_post(tmp_path):
    (thread,) = threads(run("analyze", write(tmp_path / "a.txt", "Close the road. It is unsafe.")))
    assert [(s["start"], s["end"]) for s in thread["posts"][0]["sentences"]] == [(0, 15), (16, 29)]


@pytest.mark.parametrize("n_process", [1, 2])
def test_bad_threads_are_named_and_the_others_written(tmp_path, n_process):
    path = write(
        tmp_path / "in.jsonl",
        {"id": "first", "posts": POSTS},
        {"id": "twice", "posts": [POSTS[0], POSTS[0]]},
        '{"id": "cut", "posts": [',
        {"id": "number", "posts": [{"id": "p", "text": 7}]},
        {"id": "orphan", "posts": POSTS[1:]},
        {"id": "empty", "posts": []},
    )
    result = run("analyze", path, "--n-process", n_process)
    assert result.exit_code == 1
    assert [thread["id"] for thread in threads(result)] == ["first", "orphan", "empty"]
    for message in (
        "in.jsonl:2, thread 'twice', post '1': duplicate id",
        "in.jsonl:3",
        "thread 'number', post 'p': text must be a string",
        "thread 'orphan', post '2': its parent '1' is missing",
    ):
        assert result.stderr.count(message) == 1


def test_an_unusable_run_leaves_the_old_output(tmp_path):
    path, output = (
        write(tmp_path / "in.jsonl", {"posts": POSTS}),
        write(tmp_path / "o.jsonl", "old"),
    )
    for arguments in ([path, "--model", "nope"], [path, "--model", tmp_path], [tmp_path / "gone"]):
        result = run("analyze", *arguments, "--output", output)
        assert (result.exit_code, output.read_text()) == (2, "old\n")
        assert result.stderr.startswith("error: ")


def test_min_score_drops_only_the_weaker_links(tmp_path):
    path = write(tmp_path / "in.jsonl", {"posts": POSTS})

    def scores(*options):
        (thread,) = threads(run("analyze", path, *options))
        found = (s["link"] for post in thread["posts"] for s in post["sentences"])
        return sorted(link["score"] for link in found if link)

    every = scores()
    assert scores("--min-score", every[1]) == every[1:]


def test_evaluate_is_perfect_on_the_models_own_output_and_needs_labels(tmp_path):
    raw = write(tmp_path / "raw.jsonl", gold_thread().without_labels().to_dict())
    assert "no gold labels" in run("evaluate", raw).stderr
    (analysed,) = threads(run("analyze", raw))
    assert any(link for _, link in labels(analysed))
    scores = json.loads(run("evaluate", write(tmp_path / "gold.jsonl", analysed)).stdout)
    assert scores["claim_f"] == scores["intra_f"] == 1


def test_evaluate_warns_of_training_data(tmp_path, en_sm):
    thread = gold_thread().to_dict() | {"meta": {"group": en_sm.meta["trained_on_groups"][0]}}
    assert "overstate" in run("evaluate", write(tmp_path / "gold.jsonl", thread)).stderr


def test_the_tree_shows_text_as_text_and_fits_the_terminal(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    text = "[red]Hi[/red] \x1b[2J :smile: " + "道路" * 40
    chain = [labelled_post(i + 1, i or None, (text, "claim")) for i in range(30)]
    tree.show([Thread.from_dict({"id": "\x07", "posts": chain})])
    shown = capsys.readouterr().out
    assert "[red]Hi[/red] \\x1b[2J :smile:" in shown and not {"\x1b", "\x07"} & set(shown)
    assert max(map(cell_len, shown.splitlines())) <= 60
