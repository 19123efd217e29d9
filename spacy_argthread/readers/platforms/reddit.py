"""Reddit: API listings, `morechildren` replies, and Pushshift or Arctic Shift dumps."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator, Mapping
from typing import Any
from xml.sax.saxutils import unescape

from ...errors import ThreadError
from ...io.json_stream import records
from ...io.sources import Source
from ...thread import Thread
from ..dates import to_time
from ..drafts import Draft
from ..markup import markdown_to_text
from ..pool import join
from ..run import Run
from ..tabular.finder import find_tables
from ..tabular.table import Table
from ..values import (
    as_dict,
    as_list,
    is_removal,
    paragraphs,
    pick,
    present,
    to_id,
    to_int,
    to_text,
)

_OVERWRITTEN = re.compile(r"This post was mass deleted and anonymized with \[?Redact")
_MODERATION = re.compile(
    r"(?i)\b(?:your|this|the) (?:comment|post|submission|thread)s?\b.{0,200}?"
    r"\b(?:been|was|is|being) (?:\w+ )?\**(?:removed|locked)|^\W*removed\b"
)
_WRAPPERS = ("json", "data", "things", "children", "replies", "comments", "submission", "post")


def matches_json(value: Any) -> bool:
    record = as_dict(value)
    if record.get("kind") in ("Listing", "t1", "t3", "more") and "data" in record:
        return True
    if "things" in as_dict(as_dict(record.get("json")).get("data")):
        return True
    if listed := as_list(record.get("data")):  # how the archives' search services answer
        record = as_dict(listed[0])
    return ("kind" in record and "data" in record) or is_record(record)


def is_record(record: Mapping[str, Any]) -> bool:
    if "id" not in record:
        return False
    if "link_id" in record:
        return "body" in record and "parent_id" in record
    return (
        "title" in record
        and "created_utc" in record
        and ("selftext" in record or "num_comments" in record)
    )


def matches_table(table: Table) -> bool:
    return is_record(dict.fromkeys(name.lower() for name in table.sample))


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    return join(sources, run, _collect)


def is_notice(author: Any, body: str, distinguished: Any) -> bool:
    """A bot's post, or a moderator's word that something was removed. Their views are posts."""
    return (
        author in ("AutoModerator", "DeltaBot", "RemindMeBot")
        or str(author).endswith("-ModTeam")
        or (distinguished in ("moderator", "admin") and bool(_MODERATION.search(body[:1000])))
        or "I am a bot, and this action was performed automatically" in body
    )


def clean(text: str) -> str:
    """On top of Markdown, Reddit escapes three characters and marks spoilers and small print."""
    text = re.sub(r">!([^\n]{1,2000}?)!<", r"\1", unescape(text))
    text = re.sub(r"(?<![^\s\[])\^+(?:\(([^()\n]{0,500})\)|(?=[\w|\[]))", r"\1", text)
    return markdown_to_text(text)


def _collect(source: Source, run: Run) -> Iterator[Draft]:
    if source.container == "table":
        for table in find_tables(source, run):
            for item in table.items(run):
                with run.guard(item.place, 1, item.folded.get("id")):
                    yield _draft({k.lower(): v for k, v in item.values.items()}, item.place, None)
        return
    thread = None
    for record in records(source, run.refuse):
        thread = yield from drafts_in(record.value, record.place, thread, run)


def drafts_in(
    value: Any, place: str, thread: str | None, run: Run
) -> Generator[Draft, None, str | None]:
    """`thread` is for the posts that name none. Returns that of the last post."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
            continue
        node = as_dict(value)
        if node.get("kind") == "more":
            yield _stub(as_dict(node.get("data")), place, thread)
            continue
        inner = [node[key] for key in _WRAPPERS if isinstance(node.get(key), dict | list)]
        if "body" in node or "title" in node or not (inner or node.get("kind")):
            with run.guard(place, 1, node.get("id")):
                draft = _draft(node, place, thread)
                thread = draft.thread
                yield draft
        pending += reversed(inner)
    return thread


def thread_of(value: Any) -> str | None:
    """The id of the thread that a dump's record names, without reading its text."""
    record = as_dict(value)
    parent = str(record.get("parent_id"))
    is_comment = "body" in record or "parent_id" in record
    own = record.get("id") or record.get("name")
    name = (
        (record.get("link_id") or (parent if parent[:3] == "t3_" else None)) if is_comment else own
    )
    return _bare(name) if isinstance(name, str | int) else None


def _draft(record: dict[str, Any], place: str, thread: str | None) -> Draft:
    id = _bare(record.get("id") or record.get("name"))
    if id is None:
        raise ThreadError("not a Reddit comment or submission: it has no id")
    is_comment = "body" in record or "parent_id" in record
    body = to_text(record.get("body" if is_comment else "selftext"))
    author = record.get("author")
    draft = Draft(
        place,
        id,
        id,
        body if is_removal(body) else clean(body),
        author=author,
        time=to_time(record.get("created_utc")),
        meta=present(
            score=to_int(record.get("score")),
            notice=is_notice(author, body, record.get("distinguished")),
        )
        | pick(record, "permalink", "distinguished", "stickied"),
        thread_meta=pick(record, "subreddit"),
        is_private="dest" in record or record.get("subreddit_type") == "private",
    )
    if is_comment:
        parent = to_id(record.get("parent_id")) or ""
        link = record.get("link_id") or (parent if parent.startswith("t3_") else None)
        draft.thread = _bare(link) or thread
        draft.parent = _bare(parent) or draft.thread
        if draft.parent == id:  # the oldest dumps make a top-level comment its own parent
            draft.parent = draft.thread
    else:
        title = unescape(to_text(record.get("title")))
        url = unescape(to_text(record.get("url")))
        draft.text = paragraphs(title, draft.text)
        draft.thread_meta |= present(title=title, url=url)
        draft.declared = (to_int(record.get("num_comments")) or 0) + 1
    if is_removal(body) or _OVERWRITTEN.search(body) or (not body and is_removal(draft.text)):
        draft.meta["deleted"] = True
    draft.root = draft.thread
    return draft


def _stub(data: dict[str, Any], place: str, thread: str | None) -> Draft:
    parent = str(data.get("parent_id"))
    thread = _bare(parent) if parent.startswith("t3_") else thread
    stubs = [str(id) for id in as_list(data.get("children"))]
    return Draft(place, thread, parent=_bare(parent), stubs=stubs, is_post=False)


def _bare(name: Any) -> str | None:
    """An id without the prefix that gives its kind."""
    id = to_id(name) if not isinstance(name, str) else name.strip()
    return re.sub(r"^t[13]_", "", id) if id else None
