"""The digest as sheets. The sheet of themes is also a codebook, which `--themes` reads."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from ..digest.fields import fields_of
from ..digest.findings import Findings
from ..digest.themes.codebook import COLUMNS
from ..digest.verdicts import VERDICTS
from ..export.sheet import Cell, looks_like_formula
from ..export.text import one_line, visible
from .notes import Item, digest_notes, language_warnings, proposal_note, split_text, theme_note
from .words import phrase

_N_EXAMPLES = 15
_EXAMPLE_CHARS = 1000
_CELL_CHARS = 32_000  # Excel holds 32,767
_WIDTHS = {"name": 36, "description": 40, "examples": 70, "text": 80, "theme": 30, "notes": 120}
_WRAPPED = ("name", "description", "text", "notes")
_SIDE_COLUMNS = ("for (estimate)", "against (estimate)", "no clear side (estimate)")


def themes_to_csv(findings: Findings, digest: Item) -> str:
    text = io.StringIO("\ufeff")  # without it, Excel does not take the file for UTF-8
    text.seek(1)
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [f"'{cell}" if isinstance(cell, str) and looks_like_formula(cell) else cell for cell in row]
        for row in _theme_rows(findings, digest)
    )
    return text.getvalue()


def to_xlsx(findings: Findings, digest: Item, lang: str) -> bytes:
    book = Workbook(write_only=True)
    _add_sheet(book, "Themes", _theme_rows(findings, digest))
    _add_sheet(book, "Comments", _comment_rows(findings, digest))
    _add_sheet(book, "Notes", ([note] for note in _notes(findings, digest, lang)))
    packed = io.BytesIO()
    book.save(packed)
    return packed.getvalue()


def _theme_rows(findings: Findings, digest: Item) -> Iterator[list[Cell]]:
    sides = VERDICTS if digest["proposal"] else ()
    places = {theme.id: place for place, theme in enumerate(findings.themes.themes)}
    *named, examples = COLUMNS
    yield [*named, "people", "posts", *_SIDE_COLUMNS[: len(sides)], "subthemes", examples]
    for theme in digest["themes"]:
        yield [
            *(one_line(theme[key]) for key in named),
            theme["people"],
            theme["posts"],
            *(theme["verdicts"][side] for side in sides),
            "; ".join(f"{part['name']} ({part['people']})" for part in theme["subthemes"]),
            "\n".join(_examples(findings, places[theme["id"]])),
        ]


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
    corpus, comments = findings.corpus, findings.corpus.comments()
    every = [*digest["themes"], *(part for t in digest["themes"] for part in t["subthemes"])]
    names = {theme["id"]: theme["name"] for theme in every}
    fields = fields_of(corpus)
    columns = list(dict.fromkeys(name for post in comments for name in fields[post]))
    has_sides = digest["proposal"] is not None
    header = ["number", "thread", "post", "reply to", "author", "text", "theme", "other themes"]
    header += ["subtheme", *["verdict (estimate)"] * has_sides]
    yield [*header, *(f"meta.{name}" if name in header else name for name in columns)]
    for number in comments:
        post, row = corpus.entries[number].post, digest["assignments"][number]
        main, *others = [names[id] for id in row["themes"]] or [None]
        yield [
            *(row[key] for key in ("number", "thread", "post")),
            post.parent,
            post.author,
            post.text,
            main,
            "; ".join(map(str, others)),
            names.get(row["subtheme"]),
            *[row["verdict"] if row["judged"] else "not judged"] * has_sides,
            *("; ".join(fields[number].get(name, ())) for name in columns),
        ]


def _notes(findings: Findings, digest: Item, lang: str) -> Iterator[str]:
    yield "notes"
    yield from language_warnings(digest["language_warnings"], lang)
    if proposal := digest["proposal"]:
        yield f"{phrase(lang, 'proposal')}: {proposal['text']}"
        yield f"{split_text('split', proposal['verdicts'], lang)} ({phrase(lang, 'estimate')})"
        yield proposal_note(proposal, lang)
    if digest["themes"]:
        yield theme_note(digest["theme_method"], lang)
        yield f"{phrase(lang, 'no_theme')}: {phrase(lang, 'n_posts', digest['no_theme']['posts'])}"
    yield from digest_notes(digest, findings.corpus.is_guessed(), lang)


def _add_sheet(book: Workbook, title: str, rows: Iterable[list[Cell]]) -> None:
    page = book.create_sheet(title)
    header, *body = rows
    for number, name in enumerate(map(str, header), 1):
        width = _WIDTHS.get(name, max(10, min(len(name) + 4, 26)))
        page.column_dimensions[get_column_letter(number)].width = width
    page.freeze_panes = "A2"
    page.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(body) + 1}"
    plain, wrapped = Alignment(vertical="top"), Alignment(vertical="top", wrap_text=True)
    page.append([_cell(page, name, font=Font("Calibri", 11, bold=True)) for name in header])
    looks = [wrapped if name in _WRAPPED else plain for name in header]
    for row in body:
        page.append([_cell(page, v, alignment=look) for v, look in zip(row, looks, strict=True)])


def _cell(page: Any, value: Cell, **looks: Any) -> Any:
    if value is None or value == "":
        return None
    if not isinstance(value, str):
        cell = WriteOnlyCell(page, value)
    else:
        text = visible(value[:_CELL_CHARS]) + "…" * (len(value) > _CELL_CHARS)
        cell = WriteOnlyCell(page, text.replace("_x0", "_x005F_x0"))  # or Excel reads an escape
        cell.data_type, cell.quotePrefix = "s", looks_like_formula(value)
    for name, look in looks.items():
        setattr(cell, name, look)
    return cell
