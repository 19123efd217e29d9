import openpyxl
import pytest

from spacy_argthread import ArgthreadError, Thread, read
from spacy_argthread.cli.outputs import Outputs

from ..export.samples import labels, road
from .sheets import read_csv, write_csv
from .test_rerun import rerun

HEADINGS = ["To do", "Officer's Note", "Weight", "Text", None]
CELLS = {3: [None, "=ask highways", 3, "mine", "stray"], 9: [None, "削除済み", -0.5]}


@pytest.fixture
def sheet(tmp_path):
    Outputs(path := tmp_path / "a.xlsx").write([road()])
    book = openpyxl.load_workbook(path)
    width = book.active.max_column
    for row, values in ({1: HEADINGS} | CELLS).items():
        for column, value in enumerate(values, width + 1):
            cell = book.active.cell(row, column, value)
            if isinstance(value, str):
                cell.data_type = "s"
    book.save(path)
    return path


def added(thread):
    places = (thread.posts[0].sentences[1], thread.posts[2])
    return [place.extra["added_columns"] for place in places]


def test_gold_has_them(sheet):
    [thread] = read(sheet)
    assert labels(thread) == labels(road())
    assert added(thread) == [
        {
            "Officer's Note": "=ask highways",
            "Weight": "3",
            "Text (27)": "mine",
            "column 28": "stray",
        },
        {"Officer's Note": "削除済み", "Weight": "-0.5"},
    ]


@pytest.mark.parametrize("name", ["b.csv", "b.xlsx"])
def test_they_last_through_rounds(sheet, tmp_path, name):
    thread, messages = rerun(sheet, road())
    outputs = Outputs(tmp_path / name)
    outputs.write([thread])
    outputs.check()  # nobody has edited it
    again, _ = rerun(outputs.output, road())
    assert (added(again), messages) == (added(*read(sheet)), [])
    Outputs(tmp_path / "c.xlsx").write([again])
    rows = list(openpyxl.load_workbook(tmp_path / "c.xlsx").active.values)
    assert rows[0][19:22] == tuple(HEADINGS[:3])
    assert rows[2][19:24] == tuple(CELLS[3])


def test_a_changed_cell_is_someones_work(sheet, tmp_path):
    outputs = Outputs(tmp_path / "b.csv")
    outputs.write(rerun(sheet, road())[:1])
    rows = read_csv(outputs.output)
    write_csv(outputs.output, [rows[0] | {"To do": "call"}, *rows[1:]])
    with pytest.raises(ArgthreadError, match="edited after its export"):
        outputs.check()


def test_a_cell_whose_sentence_is_gone_is_named(sheet):
    _, [said] = rerun(sheet, Thread(road().posts[:2], id="0042"))
    assert said.startswith("row 9: ") and "not carried over" in said
