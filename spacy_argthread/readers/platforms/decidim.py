"""Decidim's open-data and admin exports: comments, and the proposals or debates they are on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import partial

from ...io.column_names import fold
from ...io.sources import Source
from ...thread import Thread
from ..dates import DateColumn
from ..drafts import Draft
from ..markup import escape_unknown_tags, html_to_text
from ..run import Run
from ..tabular.table import Item, Table
from ..values import is_null, is_true, paragraphs, present, required_id, to_id, to_int, to_text
from .civic import items, other_columns, read_rows

_GLOBAL_ID = re.compile(r"gid://[\w.-]+/Decidim::([\w:]+)/(\d+)(?:/_?([\w-]+))?")
_TAG = re.compile(r"</(?:p|div|a|blockquote|strong|em|li)>|<br ?/?>")
_USED = {"id", "createdat", "publishedat", "authorname", "commentableid", "commentabletype"}
_USED |= {"rootcommentableurl", "url", "depth"}


def matches_table(table: Table) -> bool:
    names = table.folded_names
    if "commentableid" in names:
        return bool(names & {"rootcommentableurl", "alignment"})
    return {"url", "componentid"} <= names and any(name.startswith("title") for name in names)


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    names: dict[str | None, str] = {}
    quiet = run.quiet()
    for source in sources:
        with quiet.guard(source.name):
            for item in items(source, quiet):
                if isinstance(name := item.folded.get("authorname"), str):
                    names[to_id(item.folded.get("authorid"))] = name.strip()
    return read_rows(sources, run, partial(_draft, names=names))


def _draft(item: Item, dates: DateColumn, names: Mapping[str | None, str]) -> Draft:
    row = item.folded
    id = required_id(row.get("id"))
    url = re.sub(
        r"/?([?#].*)?$", "", to_text(row.get("rootcommentableurl") or row.get("url")), count=1
    )
    root = "-".join(url.split("/")[-2:]) or None
    title, title_column = _translated(item, "title")
    body, body_column = _translated(item, "body")
    if body_column is None:
        body, body_column = _translated(item, "description")
    body = _GLOBAL_ID.sub(lambda match: _mention(match, names), _plain(body))
    draft = Draft(
        item.place,
        url or None,
        id,
        paragraphs(title, body),
        author=to_text(row.get("authorname")) or to_id(row.get("authorid")),
        account=to_id(row.get("authorid")),
        time=dates.note(row.get("createdat") or row.get("publishedat")),
        meta=other_columns(item, _USED | {fold(title_column or ""), fold(body_column or "")}),
        root=root,
        thread_meta=present(title=title, url=url),
    )
    if "commentableid" not in row:
        draft.id = root or id
        draft.declared = 1 + (to_int(row.get("commentscount") or row.get("comments")) or 0)
        return draft
    kind, target = to_text(row.get("commentabletype")).lower(), to_id(row["commentableid"])
    if kind.endswith("::comment"):
        draft.parent = target
    elif target:
        draft.parent = draft.root = root or f"{kind.rpartition(':')[2]}-{target}"
        draft.thread = url or draft.root
    if not body or is_true(row.get("deletedat")):
        draft.meta["deleted"] = True
    return draft


def _translated(item: Item, field: str) -> tuple[str, str | None]:
    """A field has a column for each language. Take the author's own, not a machine's."""
    columns = [
        name
        for name, value in item.values.items()
        if re.fullmatch(rf"{field}(?:[/. _][a-z]{{2}}(?:-\w+)?)?", name, re.IGNORECASE)
        and value is not None
        and (fold(name) == field or not is_null(value))
    ]
    own = fold(f"{field}{item.folded.get('locale')}")
    column = min(columns, key=lambda name: (not item.values[name], fold(name) != own), default=None)
    return to_text(item.values[column]) if column else "", column


def _plain(body: str) -> str:
    """Comments are plain text in which a few tags are allowed; proposals may be whole HTML."""
    if not _TAG.search(body):
        return body
    return html_to_text(escape_unknown_tags(body if "</p>" in body else body.replace("\n", "<br>")))


def _mention(match: re.Match[str], names: Mapping[str | None, str]) -> str:
    kind, id, label = match[1].rpartition(":")[2].lower(), match[2], match[3]
    if kind == "hashtag":
        return f"#{label or id}"
    return "@" + (names.get(id) or f"user{id}") if kind.startswith("user") else f"{kind} {id}"
