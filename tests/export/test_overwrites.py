import errno
import html
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest
from openpyxl.utils.escape import unescape
from typer.testing import CliRunner

from spacy_argthread import ArgthreadError
from spacy_argthread.cli import app
from spacy_argthread.cli.outputs import Outputs
from spacy_argthread.cli.overwrites import sparing_inputs
from spacy_argthread.export.excel import build_workbook, check_size, make_cell
from spacy_argthread.export.formats import FORMATS
from spacy_argthread.overwriting import check_replaceable, reserved
from spacy_argthread.running.journal import Journal

from ..corrections.sheets import edited
from ..helpers import ROOT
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
        ("convert in/a.csv --receipt sheet.csv", "not a receipt"),
        ("convert in/a.csv --receipt ids.txt", "not a receipt"),
        ("convert in/a.csv --receipt b.jsonl.partial", "not a receipt"),
        ("convert sheet.csv -o in/a.csv", "no export"),
        ("evaluate sheet.csv -o in/a.csv --model sm", "no export"),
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


def test_a_receipt_replaces_a_receipt():
    for _ in range(2):
        assert run("convert in/a.csv --receipt r.json").exit_code == 0


@pytest.mark.parametrize("name", ["out.jsonl", "out.xlsx", "out.brat"])
def test_a_second_run_on_one_output_is_refused(tmp_path, name):
    with reserved(Path(name)):
        result = run(f"convert in/a.csv -o {name}")
    assert result.exit_code == 2 and "another run is writing" in result.stderr
    assert run(f"convert in/a.csv -o {name}").exit_code == 0
    assert not list(tmp_path.glob(".*"))


def edit(path):
    if path.suffix == ".csv":
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\r\nMine,,\r\n", 1))
    elif path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        book.create_sheet("Mine")
        book.save(path)
    else:
        document = docx.Document(path)
        document.add_paragraph("Mine")
        document.save(path)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["themes.csv", "digest.xlsx", "digest.docx"])
def test_a_digests_export_is_replaced_until_it_is_edited(name):
    line = f"digest b.jsonl.partial --format threads --model sm -o {name}"
    assert [run(line).exit_code, run(line).exit_code] == [0, 0]
    edit(Path(name))
    before = Path(name).read_bytes()
    for again in (line, f"{line} --to json", f"convert in/a.csv --receipt {name}"):
        assert run(again).exit_code == 2 and Path(name).read_bytes() == before


@pytest.mark.parametrize("name", ["sheet.xlsx", "consultation"])
def test_an_earlier_releases_workbooks_and_themes_are_kept(name):
    stored = ROOT / "tests" / "stored" / "0.3.0" / name
    files = [stored] if stored.is_file() else [*stored.glob("*.xlsx"), *stored.glob("*.csv")]
    assert files
    for file in files:
        with pytest.raises(ArgthreadError, match="will not replace"):
            check_replaceable(file)


def test_a_sheet_with_a_deleted_row_is_kept():
    edited(Path("sheet.csv"), [road()], {5: None})
    assert "was edited" in run("convert in/a.csv -o sheet.csv").stderr


def test_a_sheet_that_is_edited_during_the_run_is_kept():
    def slowly():
        yield road()
        edit(Path("out.xlsx"))

    Outputs(Path("out.xlsx")).write([road()])
    with pytest.raises(ArgthreadError, match="was edited"):
        Outputs(Path("out.xlsx")).write(slowly())
    assert "Mine" in openpyxl.load_workbook("out.xlsx").sheetnames


@pytest.mark.parametrize("name", FORMATS)
def test_a_full_disk_is_named_in_every_format(tmp_path, name):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    FORMATS[name].save([road()], Path("warm"))
    before = contents(tmp_path)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(ArgthreadError, match="cannot write"):
            FORMATS[name].save([chain(150)], Path("warm"))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(tmp_path) == before


def test_excel_gets_no_more_than_a_cell_holds_and_no_false_escape():
    texts = ["😀" * 20_000, "_x0041_" * 4_500, "_x00e9_ _xD83D_"]

    def fill(book):
        page = book.create_sheet()
        page.append([make_cell(page, text) for text in texts])

    with zipfile.ZipFile(io.BytesIO(build_workbook(fill))) as archive:
        xml = "".join(archive.read(n).decode() for n in archive.namelist() if n.endswith(".xml"))
    stored = re.findall("<t[ >][^<]*", html.unescape(xml))
    long, escapes, short = (unescape(text.partition(">")[2]) for text in stored)
    assert long == "😀" * 16_383 + "…" and [escapes, short] == texts[1:]
    check_size(1_048_576)
    with pytest.raises(ArgthreadError, match="1,048,577 rows"):
        check_size(1_048_577)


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
