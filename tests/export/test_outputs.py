import csv
import sys

import pytest

from spacy_argthread import ArgthreadError, Post, Thread
from spacy_argthread.cli.outputs import Outputs
from spacy_argthread.export.formats import FORMATS, choose_format

from .samples import hostile, road


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_format_comes_from_to_or_the_longest_ending(tmp_path):
    assert choose_format(None, tmp_path / "a.AIF.json").name == "aif"
    assert choose_format(None, tmp_path / "a.json").name == "json"
    assert choose_format("AIF", tmp_path / "a.json").name == "aif"
    assert choose_format(None, None).name == "jsonl"


@pytest.mark.parametrize(
    ("output", "to", "message"),
    [
        ("a.pdf", None, "cannot tell the format"),
        (None, "pdf", "--to must be one of"),
        ("absent/a.csv", None, "there is no folder"),
        (None, "brat", "name it with --output"),
        (".", "csv", "it is a folder"),
    ],
)
def test_check_refuses_early(tmp_path, output, to, message):
    with pytest.raises(ArgthreadError, match=message):
        Outputs(output and tmp_path / output, to).check()


def test_a_terminal_gets_the_tree_and_never_binary(monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert Outputs().wants_tree
    assert not Outputs(to="jsonl").wants_tree
    with pytest.raises(ArgthreadError, match="not text"):
        Outputs(to="xlsx").check()


@pytest.mark.parametrize("name", FORMATS)
def test_a_failed_run_replaces_nothing(tmp_path, name):
    def failing():
        yield hostile()
        raise ArgthreadError("unusable")

    outputs = Outputs(tmp_path / "out", name)
    outputs.write([road()])
    before = contents(tmp_path)
    with pytest.raises(ArgthreadError, match="unusable"):
        outputs.write(failing())
    assert contents(tmp_path) == before
    outputs.check()
    outputs.write([hostile()])
    assert contents(tmp_path) != before
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.filterwarnings("ignore:.*map is empty")
@pytest.mark.parametrize("name", FORMATS)
def test_raw_and_empty_threads_can_be_written(tmp_path, name):
    Outputs(tmp_path / "out", name).write([Thread([]), Thread([Post(""), Post("One. Two.")])])
    assert any(contents(tmp_path).values())


@pytest.mark.parametrize("name", ["00001-0042.ann", "notes.txt"])
def test_a_folder_with_someones_work_is_kept(tmp_path, name):
    outputs = Outputs(tmp_path / "out.brat")
    outputs.write([road()])
    (tmp_path / "out.brat" / name).write_text("work")
    before = contents(tmp_path)
    for action in (outputs.check, lambda: outputs.write([road()])):
        with pytest.raises(ArgthreadError, match=f"'{name}' in it was added or changed"):
            action()
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("column", "value"), [("role", "none"), ("corrected", "yes"), ("my notes", "x"), ("Role", "x")]
)
def test_an_edited_sheet_is_kept(tmp_path, column, value):
    outputs = Outputs(tmp_path / "out.csv")
    outputs.write([road()])
    with outputs.output.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(line.lstrip("\ufeff") for line in stream))
    rows[0][column] = value
    with outputs.output.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    with pytest.raises(ArgthreadError, match="edited after its export"):
        outputs.check()
