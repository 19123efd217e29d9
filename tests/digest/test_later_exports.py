"""Rows with no id count once, whichever columns each export has."""

from collections import Counter

import pandas as pd
import pytest

import spacy_argthread
from spacy_argthread.api.run import Run
from spacy_argthread.api.sources import read_threads

SIDE, WHY, MORE = "Do you support the plan?", "Why do you say so?", "What else should we do?"
LETTER = "Please keep the road open for all."
TABLE = pd.DataFrame(
    {
        "Name": [
            f"{name} Vole"
            for name in ["Ida", "Tom", "Ann", "Bob", "Eve", "Joe", "Kim", "Lee", "Max", "Ned"]
        ],
        "Date": [f"2025-03-{day} 09:00" for day in range(13, 23)],
        "Ward": ["North", "South"] * 5,
        SIDE: ["Support"] * 5 + ["Oppose"] * 5,
        WHY: [LETTER, *(f"Bus {n} is late every morning." for n in range(7)), LETTER, LETTER],
        MORE: [f"Plant {n} more trees by the school." for n in range(10)],
    }
)


@pytest.fixture
def merged(tmp_path):
    def merged(*tables):
        paths = [tmp_path / f"{number}.csv" for number in range(len(tables))]
        for table, path in zip(tables, paths, strict=True):
            table.to_csv(path, index=False)
        threads = read_threads(paths, {}, Run({}, print, print, None))
        ticks = [tick for thread in threads for tick in thread.extra.get("ticks", ())]
        return [post for thread in threads for post in thread.posts], ticks

    return merged


@pytest.mark.parametrize("is_gained", [True, False])
@pytest.mark.parametrize("column", ["Name", "Date", "Ward", SIDE, MORE, "id"])
@pytest.mark.parametrize("heading", [WHY, "Comment", "Reasons"])
def test_a_column_is_gained_or_lost(merged, heading, column, is_gained):
    wide = TABLE.assign(id=range(10))[[WHY, *dict.fromkeys(["Ward", column])]]
    wide = wide.assign(Age=range(30, 40)).rename(columns={WHY: heading})
    first, later = (wide.drop(columns=column), wide)[:: 1 if is_gained else -1]
    posts, _ = merged(first[:9], later.iloc[:0:-1, ::-1])
    assert Counter(p.text for p in posts if "trees" not in p.text) == Counter(TABLE[WHY])


def test_reordered_columns(merged):
    assert len(merged(TABLE[:8], TABLE.iloc[:, ::-1])[0]) == 20


def test_each_of_three_exports_has_other_columns(merged):
    posts, _ = merged(TABLE[[WHY]][:6], TABLE[[WHY, "Ward"]][:9], TABLE[[WHY, "Date"]])
    assert Counter(post.text for post in posts) == Counter(TABLE[WHY])


@pytest.mark.parametrize("column", ["Name", "Date", "Ward", MORE])
def test_people_who_wrote_the_same_are_kept(merged, column):
    table = TABLE[[WHY, column]]
    posts, _ = merged(table[:8], table.assign(Age=40).drop(index=[0, 8]))
    assert sum(post.text == LETTER for post in posts) == 2


def test_the_same_letters_from_other_people_are_no_later_export(merged):
    first = TABLE[["Name", WHY]]
    later = first.assign(Name=first["Name"].str.replace("Vole", "Wren"), Age=40)
    assert len(merged(first, later)[0]) == 20


@pytest.mark.parametrize("is_gained", [True, False])
def test_people_count_once_where_one_export_lacks_a_question(merged, is_gained):
    wide = TABLE.drop(columns="Name")
    wide.loc[[1, 2], WHY] = wide.loc[2, MORE] = ""
    posts, ticks = merged(*(wide.drop(columns=MORE), wide)[:: 1 if is_gained else -1])
    assert (len(posts), len({post.author for post in posts}), len(ticks)) == (17, 9, 1)


def test_another_surveys_ticks_stay_although_its_ids_are_the_same(tmp_path):
    def survey(name, subject, silent):
        said = ("" if n == silent else f"The {subject} matters for reason {n}." for n in range(8))
        rows = "".join(f"{n},Support,{text}\n" for n, text in enumerate(said))
        (tmp_path / name).write_text(f"id,Do you support it?,comment\n{rows}")
        return tmp_path / name

    files = [survey("a.csv", "road", 1), survey("b.csv", "road", 1), survey("c.csv", "park", 2)]
    digest = spacy_argthread.make_digest(
        files, model="sm", theme_encoder="words", side="Do you"
    ).to_dict()
    assert digest["proposal"]["without_comment"] == 2
