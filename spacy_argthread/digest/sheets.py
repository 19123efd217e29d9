"""The themes and the comments as rows: flat records, and the two sheets that can be corrected."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..edits import workbook
from ..edits.locating import fingerprint
from ..edits.schema import proposal_key
from ..edits.workbook import CHECKED, NOT_JUDGED, OTHER_THEMES, SET_ASIDE, THEME, VERDICT
from ..export.text import one_line
from ..privacy.ids import lasting_id
from ..thread.post import SIDES
from .counts import Item
from .findings import Findings
from .themes import Code

_SIDE_NAMES = {"for": "for", "against": "against", "neither": "no clear side"}


class Sheet(NamedTuple):
    """`choices` names the columns that can be edited, each with its usual values, if it has any."""

    header: list[str]
    rows: list[list[Any]]
    choices: dict[str, tuple[str, ...] | None]


def comment_records(findings: Findings, data: Item) -> Iterator[Item]:
    names = {id: code.name for id, code in findings.themes.items()}
    for post, fields in _with_fields(findings):
        row, own = data["assignments"][post], findings.corpus.entries[post].post
        themes = [names[id] for id in row["themes"]]
        record = {key: row[key] for key in ("number", "thread", "post", "question")}
        record |= {"parent": own.parent, "author": own.author, "time": own.time, "text": own.text}
        record |= {"theme": themes[0] if themes else None, "themes": "; ".join(themes)}
        record["subtheme"] = names.get(row["subtheme"])
        for key in ("verdict", "score", "person_verdict", "judged", "set_aside", "checked"):
            record[key] = row[key]
        yield _joined(record, fields)


def theme_sheet(findings: Findings, data: Item, *, recorded: bool) -> Sheet:
    """Without the records it is only a codebook."""
    themes, proposal = data["themes"], data["proposal"]
    basis = "ticked" if proposal and proposal["column"] else "estimate"
    unused = {"question"} if len(data["questions"]) < 2 else set()
    unused |= set() if any(theme["generated"] for theme in themes) else {"generated name"}
    rows = []
    for theme in themes:
        row = {key: one_line(theme[key] or "") for key in ("id", "name", "description", "question")}
        row["generated name"] = "yes" * theme["generated"]
        row |= {"people": theme["people"], "share of answers": theme["share"]}
        row |= {"posts": theme["posts"], "posts, copies once": theme["distinct"]}
        row |= {f"{_SIDE_NAMES[s]} ({basis})": n for s, n in (theme["verdicts"] or {}).items()}
        row["subthemes"] = "; ".join(
            f"{own['name']} ({own['people']})" for own in theme["subthemes"]
        )
        row["examples"] = "\n".join(theme["examples"])
        rows.append({name: cell for name, cell in row.items() if name not in unused})
    header = list(rows[0]) if rows else ["id", "name", "description", "examples"]
    sheet = Sheet(header, [list(row.values()) for row in rows], {"name": None})
    if not recorded:
        return sheet
    records = [_theme_record(findings, theme) for theme in themes]
    return _with_records(sheet, workbook.THEME_RECORD, records, [own["added"] for own in themes])


def comment_sheet(findings: Findings, data: Item) -> Sheet:
    consultation = findings.consultation
    names = {id: one_line(code.name) for id, code in findings.themes.items()}
    choices = {
        THEME: tuple(names[theme["id"]] for theme in data["themes"]),
        OTHER_THEMES: None,
        **({VERDICT: SIDES} if consultation.guesses or findings.checks else {}),
        SET_ASIDE: ("yes",),
        CHECKED: ("yes",),
    }
    has_questions = any(question["text"] for question in data["questions"])
    rows, records, added = [], [], []
    for post, fields in _with_fields(findings):
        row, own = data["assignments"][post], findings.corpus.entries[post].post
        main, *others = [names[id] for id in row["themes"]] or [""]
        cells = {
            THEME: main,
            OTHER_THEMES: "; ".join(others),
            VERDICT: row["verdict"] if row["judged"] else NOT_JUDGED,
            SET_ASIDE: "yes" * row["set_aside"],
            CHECKED: "yes" * row["checked"],
        }
        cells = {name: cells[name] for name in choices}
        shown = {
            key: row[key] for key in ("number", "thread", "post", *["question"] * has_questions)
        }
        shown |= {"reply to": own.parent, "author": own.author, "text": own.text, **cells}
        shown |= {"side (ticked)": row["person_verdict"]} if consultation.ticks else {}
        shown |= {"sample": row["sample"], "subtheme": names.get(row["subtheme"])}
        rows.append(_joined(shown, fields))
        records.append(
            consultation.locator.describe(post).model_dump(exclude={"text", "author"})
            | {"thread": lasting_id(row["thread"]), "post": lasting_id(own.id)}
            | {"fingerprint": fingerprint(own.text), "proposal": proposal_key(consultation.subject)}
            | {"cells": cells, "kept": row["set"], "source": consultation.method["source"]}
            | {"has_themes": findings.has_guessed_themes(post)}
        )
        added.append(row["added"])
    sheet = Sheet(list(rows[0] if rows else choices), [list(r.values()) for r in rows], choices)
    return _with_records(sheet, workbook.COMMENT_RECORD, records, added)


def _with_fields(findings: Findings) -> Iterator[tuple[int, dict[str, str | None]]]:
    """Each comment with the input's other columns, of which all have the same."""
    comments, fields = findings.corpus.comments(), findings.consultation.table.fields
    columns = dict.fromkeys(name for post in comments for name in fields[post])
    for post in comments:
        yield post, {name: "; ".join(fields[post].get(name, ())) or None for name in columns}


def _joined(own: Item, fields: dict[str, str | None]) -> Item:
    return own | {f"meta.{name}" if name in own else name: cell for name, cell in fields.items()}


def _theme_record(findings: Findings, theme: Item) -> Item:
    """What the theme was made from, so that the next run can make it again."""
    question, source = theme["question"], findings.consultation.method["source"]
    first = [c for c in findings.consultation.questions[question].codes if c.parent is None]
    now = {code.id for code in findings.edited.codes[question]}
    group = {code.id for code in findings.edited.group(question, theme["id"])}

    def mention(code: Code) -> Item:
        return {"id": code.id, "name": code.name, "question": question, "source": source}

    origins = [code for code in first if code.id in group]
    own, *merged = origins or [findings.themes[theme["id"]]]
    return mention(own) | {
        "shown": one_line(theme["name"]),
        "merged": list(map(mention, merged)),
        "deleted": [mention(code) for code in first if code.id not in now],
        **({} if origins else {"is_added": True, "description": theme["description"]}),
    }


def _with_records(sheet: Sheet, column: str, records: list[Item], added: list[Item]) -> Sheet:
    """The columns that a reviewer added follow the others, and the record comes last."""
    names = list(dict.fromkeys(name for cells in added for name in cells))
    headings = [f"{name} (added)" if name in sheet.header else name for name in names]
    own = {"columns": list(map(workbook.heading_key, sheet.header))}
    rows = [
        [*row, *(cells.get(name, "") for name in names), workbook.pack(record | own)]
        for row, record, cells in zip(sheet.rows, records, added, strict=True)
    ]
    return Sheet([*sheet.header, *headings, column], rows, sheet.choices)
