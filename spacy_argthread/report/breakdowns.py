"""Cross-tables for `--by`. The digest has already pooled the groups that are too small to show."""

from __future__ import annotations

from collections.abc import Iterator

from .blocks import Block, Heading, Item, Paragraph, Section, Table
from .quoting import theme_name, themes_of
from .sides import side_cells, side_names
from .words import Words, shorten

_COLUMNS = 5  # of groups or of themes, beside the names and the totals, on an upright page
_ROWS = 40
_HEADER_WIDTH = 60


def breakdown_sections(digest: Item, words: Words) -> Iterator[Section]:
    for breakdown in digest["breakdowns"]:
        tables = list(_tables(breakdown, digest, words))
        note = words("by_about" if tables else "by_too_few", breakdown["min_group"])
        heading = words("by", column=words.quoted(breakdown["column"]))
        yield Section("by", heading, [Paragraph(note), *tables])


def group_name(group: Item, words: Words) -> str:
    if group["pooled"]:
        return words("pooled")
    return words("no_value") if group["value"] is None else group["value"]


def _tables(breakdown: Item, digest: Item, words: Words) -> Iterator[Block]:
    if groups := breakdown["sides"]:
        rows = [
            [
                group_name(own, words),
                words.number(own["people"]),
                *side_cells(own["verdicts"], words),
            ]
            for own in groups
        ]
        basis = words(f"basis_{digest['proposal']['source']}")
        header = [words("group"), words("people"), *side_names(words)]
        yield from _cut(Table(words("table_group_sides", basis=basis), header, rows), words)
    questions = {question["text"]: question for question in digest["questions"]}
    for part in breakdown["questions"]:
        question, groups = questions[part["question"]], part["groups"]
        themes = [theme for theme in themes_of(question, digest) if theme["people"]]
        if not (groups and themes):
            continue
        if question["text"]:
            yield Heading(question["text"])
        if len(groups) <= _COLUMNS:
            yield from _cut(_groups_across(question, themes, groups, words), words)
        else:
            yield from _cut(_groups_down(question, themes[:_COLUMNS], groups, words), words)
            if len(themes) > _COLUMNS:
                yield Paragraph(words("by_largest", _COLUMNS), "note")


def _groups_across(question: Item, themes: list[Item], groups: list[Item], words: Words) -> Table:
    names = [shorten(group_name(group, words), _HEADER_WIDTH) for group in groups]
    sizes = (words.number(crowd["people"]) for crowd in (question, *groups))
    rows = [[words("people_who_answered"), *sizes]]
    for theme in themes:
        cells = (_cell(group, theme, words) for group in groups)
        rows.append(
            [theme_name(theme, words), words.share(theme["people"], theme["share"]), *cells]
        )
    return Table(words("table_groups"), [words("theme"), words("everyone"), *names], rows)


def _groups_down(question: Item, themes: list[Item], groups: list[Item], words: Words) -> Table:
    names = [shorten(theme_name(theme, words), _HEADER_WIDTH) for theme in themes]
    everyone = (words.share(theme["people"], theme["share"]) for theme in themes)
    rows = [[words("everyone"), words.number(question["people"]), *everyone]]
    for group in groups:
        cells = (_cell(group, theme, words) for theme in themes)
        rows.append([group_name(group, words), words.number(group["people"]), *cells])
    return Table(words("table_groups"), [words("group"), words("people"), *names], rows)


def _cell(group: Item, theme: Item, words: Words) -> str:
    own = group["themes"].get(theme["id"], {"people": 0, "share": 0})
    return words.share(own["people"], own["share"])


def _cut(table: Table, words: Words) -> Iterator[Block]:
    yield Table(table.caption, table.header, table.rows[:_ROWS])
    if len(table.rows) > _ROWS:
        yield Paragraph(words("rows_left_out", len(table.rows) - _ROWS), "note")
