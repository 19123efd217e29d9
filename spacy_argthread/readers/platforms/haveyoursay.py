"""The European Commission's Have Your Say: feedback as its API gives it, or as a table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...io.json_stream import records
from ...io.sources import Source
from ...thread import Thread
from ..dates import DateColumn
from ..drafts import Draft
from ..letters.attachments import Attachments, n_listed
from ..run import Run
from ..tabular.table import Item, Table
from ..values import as_dict, as_list, dig, first, pick, required_id, to_id, to_int, to_text
from .chat import Channels
from .civic import items, read_rows


def matches_json(value: Any) -> bool:
    return any({"feedback", "dateFeedback"} <= entry.keys() for entry in _entries(value)[:5])


def matches_table(table: Table) -> bool:
    return {"id", "feedback", "datefeedback"} <= table.folded_names


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    publications, files = Channels(), Attachments(sources, run)
    quiet, owners = run.quiet(), set()
    for source in sources:
        with quiet.guard(source.name):
            rows = (item.folded for item in _rows(source, quiet))
            owners |= {(to_id(row.get("id")), name) for row in rows for name in _file_names(row)}
    uses = Counter(name for _, name in owners)  # "position.pdf" may be anyone's

    def to_draft(item: Item, dates: DateColumn) -> Draft:
        row = item.folded
        draft = _draft(row, item.place, dates)
        names = [name for name in _file_names(row) if uses[name] == 1]
        keys = [f"F{draft.id}", *names] + [draft.id] * (len(draft.id) > 4)
        files.add_to(draft, keys, n_listed(row.get("attachments")))
        name = to_id(row.get("publicationid")) or sources[0].label
        publications.place(name, draft)
        draft.declared = to_int(row.get("totalelements")) if draft.thread == name else None
        return draft

    return read_rows(sources, run, to_draft, _rows)


def _entries(value: Any) -> list[dict[str, Any]]:
    listed = first(as_dict(dig(value, "_embedded")), "feedback", "feedbackV1")
    listed = dig(value, "content") if listed is None else listed
    return [as_dict(entry) for entry in (listed if isinstance(listed, list) else [value])]


def _rows(source: Source, run: Run) -> Iterator[Item]:
    if source.container != "json":
        yield from items(source, run)
        return
    for record in records(source, run.refuse):
        page = as_dict(dig(record.value, "page") or record.value)
        for entry in _entries(record.value):
            yield Item(entry | pick(page, "totalElements"), record.place)


def _file_names(row: dict[str, Any]) -> list[str]:
    keys = ("documentId", "fileName", "ersFileName")
    return [
        str(dig(f, key)) for f in as_list(row.get("attachments")) for key in keys if dig(f, key)
    ]


def _draft(row: dict[str, Any], place: str, dates: DateColumn) -> Draft:
    is_named = str(row.get("publication")).strip().upper() != "ANONYMOUS"
    name = " ".join(filter(None, (to_text(row.get("firstname")), to_text(row.get("surname")))))
    organization = to_text(row.get("organization"))
    about = {"userType": row.get("usertype"), "companySize": row.get("companysize")}
    about |= {"organization": is_named and organization, **pick(row, "country", "language")}
    return Draft(
        place,
        None,
        required_id(row.get("id")),
        to_text(row.get("feedback")),
        author=(name or organization or None) if is_named else None,
        time=dates.note(row.get("datefeedback")),
        meta=pick(about, *about),
        is_private=to_text(row.get("status")).upper() not in ("", "PUBLISHED"),
    )
