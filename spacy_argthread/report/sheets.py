"""The digest as sheets. `--themes` reads the sheet of themes, and `--corrections` the workbook."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from ..corrections import workbook
from ..corrections.review import fingerprint, proposal_key
from ..corrections.workbook import CHECKED, NOT_JUDGED, OTHER_THEMES, THEME, VERDICT
from ..digest.fields import fields_of
from ..digest.findings import Findings
from ..digest.sample import MAX_OFFERED, draw
from ..digest.themes.codebook import COLUMNS
from ..digest.verdicts import VERDICTS
from ..export.added import Cells
from ..export.excel import build_workbook, check_size, make_cell
from ..export.tables import Cell, sealed_csv
from ..export.text import one_line
from ..privacy.ids import lasting_id
from .notes import (
    Item,
    digest_notes,
    proposal_note,
    sample_notes,
    split_text,
    theme_note,
    warnings_about,
)
from .words import phrase

Recorded = tuple[list[Cell], Cells, workbook.Record]  # a row, its added cells, and its record

_N_EXAMPLES = 15
_EXAMPLE_CHARS = 1000
_WIDTHS = {"name": 36, "description": 40, "examples": 70, "text": 80, "theme": 30, "notes": 120}
_WRAPPED = ("name", "description", "text", "notes")
_SIDE_COLUMNS = ("for (estimate)", "against (estimate)", "no clear side (estimate)")
_EDITABLE = PatternFill("solid", fgColor="FFF9DB")


def themes_to_csv(findings: Findings, digest: Item) -> str:
    return sealed_csv(_theme_rows(findings, digest)).decode()


def to_xlsx(findings: Findings, digest: Item, lang: str) -> bytes:
    return build_workbook(lambda book: _fill(book, findings, digest, lang))


def _fill(book: Workbook, findings: Findings, digest: Item, lang: str) -> None:
    choices = {
        THEME: f"Themes!$B$2:$B${max(2, len(digest['themes']) + 1)}",
        OTHER_THEMES: None,
        VERDICT: f'"{",".join(VERDICTS)}"',
        CHECKED: '"yes"',
    }
    _add_sheet(book, "Themes", _recorded_themes(findings, digest), {"name": None})
    _add_sheet(book, "Comments", _comment_rows(findings, digest), choices)
    _add_sheet(book, "Notes", ([note] for note in _notes(findings, digest, lang)), {})


def _theme_rows(findings: Findings, digest: Item) -> Iterator[list[Cell]]:
    sides = VERDICTS if digest["proposal"] else ()
    places = {theme.id: place for place, theme in enumerate(findings.themes.themes)}
    *named, examples = COLUMNS
    marks = ["generated name"] * any(theme["generated"] for theme in digest["themes"])
    yield [*named, *marks, "people", "posts", *_SIDE_COLUMNS[: len(sides)], "subthemes", examples]
    for theme in digest["themes"]:
        yield [
            *(one_line(theme[key]) for key in named),
            *["yes" * theme["generated"]] * len(marks),
            theme["people"],
            theme["posts"],
            *(theme["verdicts"][side] for side in sides),
            "; ".join(f"{part['name']} ({part['people']})" for part in theme["subthemes"]),
            "\n".join(_examples(findings, places[theme["id"]])),
        ]


def _recorded_themes(findings: Findings, digest: Item) -> Iterator[list[Cell]]:
    header, *rows = _theme_rows(findings, digest)
    guessed = findings.as_guessed.themes
    names = {theme.id: theme.name for theme in guessed.themes}

    def recorded(theme: Item, row: list[Cell]) -> Recorded:
        cells = dict(zip(map(str, header), map(str, row), strict=True))
        record = {"id": theme["id"], "name": names[theme["id"]], "shown": cells["name"]}
        record |= {"source": guessed.source, "codebook": workbook.codebook_key(cells)}
        return row, findings.changes.theme_cells.get(theme["id"], {}), record

    return _with_records(header, workbook.THEME_RECORD, list(map(recorded, digest["themes"], rows)))


def _with_records(header: list[Cell], column: str, rows: list[Recorded]) -> Iterator[list[Cell]]:
    """The columns that a reviewer added follow the others, and the record comes last."""
    names = dict.fromkeys(name for _, cells, _ in rows for name in cells)
    headings = {name: f"{name} (added)" if name in header else name for name in names}
    own = workbook.heading_keys(map(str, header))
    yield [*header, *headings.values(), column]
    for row, cells, record in rows:
        added = {heading: cells.get(name, "") for name, heading in headings.items()}
        yield [*row, *added.values(), workbook.pack(record, own, added)]


def _examples(findings: Findings, place: int) -> list[str]:
    """From the most typical to the least, so that they span the theme when they are read back."""
    corpus, themes = findings.corpus, findings.themes
    texts: dict[str, None] = {}
    for line in (corpus.lines[number] for number in themes.themes[place].lines):
        if themes.assigned[line.entry][0] == place:
            whole = corpus.entries[line.entry].post.text
            text = whole if len(whole) <= _EXAMPLE_CHARS else line.text[:_EXAMPLE_CHARS]
            texts[one_line(text)] = None
    found, n = list(texts), min(len(texts), _N_EXAMPLES)
    return [found[i * len(found) // n] for i in range(n)]


def _comment_rows(findings: Findings, digest: Item) -> Iterator[list[Cell]]:
    corpus, comments, changes = findings.corpus, findings.corpus.comments(), findings.changes
    every = [*digest["themes"], *(part for t in digest["themes"] for part in t["subthemes"])]
    names = {theme["id"]: one_line(theme["name"]) for theme in every}
    fields = fields_of(corpus)
    columns = list(dict.fromkeys(name for post in comments for name in fields[post]))
    lots = {post: n for n, posts in enumerate(draw(findings)[:MAX_OFFERED], 1) for post in posts}
    editable = [THEME, OTHER_THEMES, *[VERDICT] * (findings.proposal is not None), CHECKED]
    own = ["number", "thread", "post", "reply to", "author", "text", *editable]
    own += ["sample", "subtheme"]
    corrected = {"themes": set(changes.themes), "verdict": set(changes.verdicts)}

    def recorded(number: int) -> Recorded:
        entry, row = corpus.entries[number], digest["assignments"][number]
        post = entry.post
        main, *others = [names[id] for id in row["themes"]] or [""]
        cells = {
            THEME: main,
            OTHER_THEMES: "; ".join(others),
            VERDICT: row["verdict"] if row["judged"] else NOT_JUDGED,
            CHECKED: "yes" * (number in changes.checked),
        }
        record = {
            "thread": lasting_id(row["thread"]),
            "thread_number": entry.thread + 1,
            "post": lasting_id(post.id),
            "fingerprint": fingerprint(post.text),
            "proposal": proposal_key(findings.proposal),
            "cells": {name: cells[name] for name in editable},
            "kept": [name for name, posts in corrected.items() if number in posts],
        }
        shown = [
            *(row[key] for key in ("number", "thread", "post")),
            post.parent,
            post.author,
            post.text,
            *(cells[name] for name in editable),
            lots.get(number),
            names.get(row["subtheme"]),
            *("; ".join(fields[number].get(name, ())) for name in columns),
        ]
        return shown, changes.post_cells.get(number, {}), record

    header: list[Cell] = [*own, *(f"meta.{name}" if name in own else name for name in columns)]
    return _with_records(header, workbook.COMMENT_RECORD, list(map(recorded, comments)))


def _notes(findings: Findings, digest: Item, lang: str) -> Iterator[str]:
    yield "notes"
    yield from warnings_about(findings.corpus, lang)
    if proposal := digest["proposal"]:
        yield f"{phrase(lang, 'proposal')}: {proposal['text']}"
        yield f"{split_text('split', proposal['verdicts'], lang)} ({phrase(lang, 'estimate')})"
        yield proposal_note(proposal, lang)
    if digest["sample"]:
        about, figures = sample_notes(digest["sample"], lang)
        yield from (about, *figures)
    if digest["themes"]:
        yield theme_note(findings, lang)
        yield f"{phrase(lang, 'no_theme')}: {phrase(lang, 'n_posts', digest['no_theme']['posts'])}"
    yield from digest_notes(digest, findings.corpus.is_guessed(), lang)


def _add_sheet(
    book: Workbook, title: str, rows: Iterable[list[Cell]], editable: Mapping[str, str | None]
) -> None:
    """`editable` names the yellow columns, each with the formula of its drop-down list, if any."""
    page = book.create_sheet(title)
    header, *body = rows
    check_size(len(body) + 1, len(header))
    for number, name in enumerate(map(str, header), 1):
        width = _WIDTHS.get(name, max(10, min(len(name) + 4, 26)))
        letter = get_column_letter(number)
        page.column_dimensions[letter].width = width
        if body and (formula := editable.get(name)):
            cells = f"{letter}2:{letter}{len(body) + 1}"
            page.data_validations.append(DataValidation("list", formula, sqref=cells))
    page.freeze_panes = "A2"
    page.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(body) + 1}"
    plain, wrapped = Alignment(vertical="top"), Alignment(vertical="top", wrap_text=True)
    page.append([_cell(page, name, font=Font("Calibri", 11, bold=True)) for name in header])
    looks = [
        {"alignment": wrapped if name in _WRAPPED else plain}
        | ({"fill": _EDITABLE} if name in editable else {})
        for name in header
    ]
    for row in body:
        page.append([_cell(page, value, **look) for value, look in zip(row, looks, strict=True)])


def _cell(page: Any, value: Cell, **looks: Any) -> Any:
    if value in (None, "") and "fill" not in looks:
        return None
    cell = make_cell(page, value)
    for name, look in looks.items():
        setattr(cell, name, look)
    return cell
