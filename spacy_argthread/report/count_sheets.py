"""The report's figures as numbers, from which a user can make tables and charts of their own."""

from __future__ import annotations

from collections.abc import Iterator

from ..digest.sheets import Sheet
from ..export.tables import Cell
from ..thread import SIDES
from .blocks import Item
from .breakdowns import group_name
from .quoting import themes_by_id
from .words import Words


def count_sheets(digest: Item, words: Words) -> Iterator[tuple[str, Sheet]]:
    if digest["proposal"]:
        yield "Sides", _sides(digest["proposal"], words)
    yield "Questions", _questions(digest)
    if digest["breakdowns"]:
        header = ["column", "group", "question", "theme", "side", "people", "out of", "share"]
        yield "Groups", Sheet(header, list(_group_rows(digest, words)), {})


def _sides(proposal: Item, words: Words) -> Sheet:
    header = ["side", "people", "share", "people, repeats counted once", "counted from"]
    rows: list[list[Cell]] = [
        [
            words(f"side_{side}"),
            proposal["verdicts"][side],
            proposal["shares"][side],
            proposal["distinct_verdicts"][side],
            words(f"basis_{proposal['source']}"),
        ]
        for side in SIDES
    ]
    return Sheet(header, rows, {})


def _questions(digest: Item) -> Sheet:
    header = ["question", "people who answered", "comments", "comments, repeats counted once"]
    rows: list[list[Cell]] = [
        [
            *(question[key] for key in ("text", "people", "posts", "distinct")),
            question["set_aside"]["posts"],
            question["no_theme"]["posts"],
        ]
        for question in digest["questions"]
    ]
    return Sheet([*header, "set aside", "in no theme"], rows, {})


def _group_rows(digest: Item, words: Words) -> Iterator[list[Cell]]:
    """A row for each figure, as a pivot table wants them."""
    themes = themes_by_id(digest)
    for breakdown in digest["breakdowns"]:
        for group in breakdown["sides"] or ():
            named = [breakdown["column"], group_name(group, words)]
            for side in SIDES:
                figures = [group["verdicts"][side], group["people"], group["shares"][side]]
                yield [*named, None, None, words(f"side_{side}"), *figures]
        for part in breakdown["questions"]:
            for group in part["groups"]:
                named = [breakdown["column"], group_name(group, words), part["question"]]
                for id, own in group["themes"].items():
                    figures = [own["people"], group["people"], own["share"]]
                    yield [*named, themes[id]["name"], None, *figures]
