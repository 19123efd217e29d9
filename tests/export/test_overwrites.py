import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_argthread import ArgthreadError
from spacy_argthread.cli import app
from spacy_argthread.cli.outputs import Outputs
from spacy_argthread.cli.overwrites import sparing_inputs
from spacy_argthread.running.journal import Journal

from .samples import chain, road
from .test_outputs import contents


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/a.csv").write_text("id,text\n1,Close the road.\n")
    Path("ids.txt").write_text("9\n")
    Path("link.csv").symlink_to("in/a.csv")
    Path("hard.csv").hardlink_to("in/a.csv")
    for name in ("sheet.csv", "b.jsonl.partial", "locked.jsonl"):
        Outputs(Path(name), "csv" if name == "sheet.csv" else "jsonl").write([road()])
    Outputs(Path("c.convokit")).write([road()])
    Path("locked.jsonl").chmod(0o444)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("convert in/a.csv -o in/a.csv", "also an input"),
        ("analyze in/a.csv -o in/../in/a.csv --model sm", "also an input"),
        ("convert in/a.csv -o link.csv", "also an input"),
        ("convert link.csv -o hard.csv", "also an input"),
        ("convert in/*.csv -o in/a.csv", "also an input"),
        ("convert in -o in/a.csv", "in the folder in"),
        ("convert in -o hard.csv", "in the folder in"),
        ("convert in/a.csv --receipt link.csv", "also an input"),
        ("convert in/a.csv --exclude ids.txt --receipt ids.txt", "also an input"),
        ("convert in/a.csv --corrections sheet.csv -o sheet.csv", "also an input"),
        ("evaluate sheet.csv -o sheet.csv --model sm", "also an input"),
        ("benchmark in/a.csv -o hard.csv --model sm", "also an input"),
        ("analyze b.jsonl.partial -o b.jsonl --model sm", "also an input"),
        ("convert c.convokit -o c.convokit", "also an input"),
        ("convert c.convokit/utterances.jsonl -o c.convokit", "holds the input"),
        ("convert in/a.csv -o new.json --receipt in/../new.json", "are one file"),
        ("convert in/a.csv -o locked.jsonl", "read-only"),
        ("analyze in/a.csv --receipt locked.jsonl --model sm", "read-only"),
    ],
)
def test_no_command_destroys_a_file(tmp_path, line, message):
    before = contents(tmp_path)
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("stream", "mode", "options"),
    [
        ("stdin", "r", {"paths": None, "output": Path("hard.csv")}),
        ("stdin", "r", {"paths": ["-"], "receipt": Path("link.csv")}),
        ("stdout", "a", {"paths": ["link.csv"], "output": None}),
        ("stdout", "a", {"paths": ["ids.txt"], "receipt": Path("in/a.csv")}),
    ],
)
def test_redirections_count(monkeypatch, stream, mode, options):
    with Path("in/a.csv").open(mode) as file:
        monkeypatch.setattr(sys, stream, file)
        with pytest.raises(ArgthreadError, match=stream), sparing_inputs(options):
            pytest.fail("the command ran")


def test_a_runs_own_output_in_the_input_folder_is_replaced():
    for _ in range(2):
        assert run("convert in -o in/out.jsonl").exit_code == 0
    assert run("convert in -o in/a.csv").exit_code == 2


def test_a_device_may_be_named_twice():
    assert run(f"convert in -o {os.devnull} --receipt {os.devnull}").exit_code == 0


@pytest.mark.parametrize("name", ["out.xlsx", "out.aif.json", "out.brat", "out.jsonl"])
def test_output_that_cannot_take_its_place_is_kept(tmp_path, monkeypatch, name):
    def unless_open(move):
        def moved(source, target):
            if name in (source.name, target.name):
                raise PermissionError(errno.EACCES, "Access is denied")
            return move(source, target)

        return moved

    path, kept = tmp_path / name, tmp_path / name.replace("out", "out-2")
    Outputs(path).write([road()])
    before = contents(tmp_path)
    monkeypatch.setattr(Path, "replace", unless_open(Path.replace))
    monkeypatch.setattr(Path, "rename", unless_open(Path.rename))
    writer = Journal(path, resume=False) if name == "out.jsonl" else Outputs(path)
    with pytest.raises(ArgthreadError, match=f"Access is denied.*kept as .*{kept.name}"):
        writer.write([chain(2)])
    after = contents(tmp_path)
    assert before.items() < after.items()
    assert all(kept in (file, file.parent) for file in after.keys() - before.keys())


@pytest.mark.slow
@pytest.mark.parametrize("limit", [2_000, 120_000, None])
def test_a_workbook_on_a_full_disk(limit):
    """The limits stop the rows' temporary file, and then openpyxl's own."""
    resource = pytest.importorskip("resource")
    if limit is None and not Path("/dev/full").exists():
        pytest.skip("there is no /dev/full")
    Path("long.json").write_text(json.dumps(chain(150).to_dict()))
    target = "out.xlsx" if limit else "/dev/full"
    command = ["convert", "long.json", "--to", "xlsx", "-o", target]
    done = subprocess.run(
        [sys.executable, "-B", "-m", "spacy_argthread", *command],
        capture_output=True,
        text=True,
        preexec_fn=limit and (lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))),
    )
    [line] = done.stderr.splitlines()
    assert (done.returncode, Path("out.xlsx").exists()) == (2, False)
    assert line.startswith("error: cannot write")
