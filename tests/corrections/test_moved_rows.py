"""A correction follows its comment when the input's rows move, and never goes to a twin."""

import random

import pytest

from spacy_argthread import Post, Thread, read
from spacy_argthread.privacy.pseudonyms import pseudonymize

from .sheets import edited
from .test_rerun import rerun

SAME = "I could not agree more with my neighbours."
ROWS = [
    ("Ida Vole", "North", "Close the road to cars. Ring me on 07700 900123."),
    ("Tom Vole", "South", "Keep the road open for the shops."),
    ("Una Vole", "North", SAME),
    ("Raj Vole", "South", SAME),
    ("Mei Vole", "North", "The buses would run on time at last."),
]
NEW = ("Zoe Finch", "North", "Children deserve a safe walk to school.")
TOM, RAJ = 4, 6  # in the sheet


def table(path, rows, columns):
    lines = [("name", "Ward", "comment"), *rows]
    path.write_text("".join(",".join(line[i] for i in columns) + "\n" for line in lines))
    (thread,) = read(path, columns={"text": "comment"})
    return thread


def corrected(tmp_path, rows, columns=(0, 2), *, hide=(), name="in.csv"):
    """The rows that were given a claim, and the messages."""
    first = table(tmp_path / "in.csv", ROWS, columns)
    second = table(tmp_path / name, rows, columns)
    (first,) = pseudonymize([first]) if "sheet" in hide else [first]
    (second,) = pseudonymize([second]) if "input" in hide else [second]
    sheet = edited(tmp_path / "a.csv", [first], {TOM: {"role": "claim"}, RAJ: {"role": "claim"}})
    thread, messages = rerun(sheet, second)
    found = zip(rows, thread.posts, strict=True)
    return sorted(row[0] for row, post in found if post.is_labelled), messages


@pytest.mark.parametrize("hide", [(), ("sheet",), ("sheet", "input")])
@pytest.mark.parametrize("columns", [(0, 2), (1, 2)])
@pytest.mark.parametrize("seed", range(4))
def test_rows_are_sorted_and_added(tmp_path, seed, columns, hide):
    rows = random.Random(seed).sample([*ROWS, NEW], 6)
    assert corrected(tmp_path, rows, columns, hide=hide) == (["Raj Vole", "Tom Vole"], [])


def test_only_the_twins_change_places(tmp_path):
    rows = [*ROWS[:2], ROWS[3], ROWS[2], ROWS[4]]
    assert corrected(tmp_path, rows) == (["Raj Vole", "Tom Vole"], [])


def test_the_sorted_file_has_another_name(tmp_path):
    assert corrected(tmp_path, sorted(ROWS), name="sorted.csv") == (["Raj Vole", "Tom Vole"], [])


@pytest.mark.parametrize("columns", [(0, 2), (1, 2)])
def test_a_withdrawn_comments_correction_goes_to_no_twin(tmp_path, columns):
    names, (message,) = corrected(tmp_path, [NEW, *ROWS[:3], ROWS[4]], columns)
    assert names == ["Tom Vole"] and message.startswith(f"row {RAJ}:")


def test_twins_that_nothing_tells_apart_are_named(tmp_path):
    first, second = (Thread([Post(row[2]) for row in rows]) for rows in (ROWS, [NEW, *ROWS]))
    first.id = second.id = "t"
    thread, (message,) = rerun(
        edited(tmp_path / "a.csv", [first], {RAJ: {"role": "claim"}}), second
    )
    assert "nothing tells its comment from another" in message
    assert not any(post.is_labelled for post in thread.posts)


def test_rows_added_at_the_end_move_nothing(tmp_path):
    assert corrected(tmp_path, [*ROWS, NEW], (2,)) == (["Raj Vole", "Tom Vole"], [])
