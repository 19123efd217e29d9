"""Stack Exchange: questions, answers and comments from the API, the data dump or Data Explorer."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from typing import Any

from ...errors import ThreadError
from ...io.json_stream import records
from ...io.sources import Source
from ...io.xml_stream import elements
from ...thread import Thread
from ..dates import to_time
from ..drafts import Draft
from ..markup import html_to_text, markdown_to_text
from ..pool import join
from ..run import Run
from ..tabular.table import Item, Table
from ..values import as_dict, as_list, dig, paragraphs, pick, present, to_id, to_int, to_text
from .chat import follow_mentions
from .civic import items

_IDS = ("comment_id", "answer_id", "question_id")
_DUMP = re.compile(rb"(?s).{0,1000}?<(?:posts|comments)>\s*<row Id=")
_POST_TYPES = {1: "question_id", 2: "answer_id"}  # the others are wiki pages


def matches(head: bytes) -> bool:
    return head.lstrip(b"\xef\xbb\xbf").startswith(b"<") and bool(_DUMP.match(head))


def matches_json(value: Any) -> bool:
    post = as_dict(next(iter(_posts(value)), None))
    return "creation_date" in post and "owner" in post and any(key in post for key in _IDS)


def matches_table(table: Table) -> bool:
    names = table.folded_names
    return {"id", "posttypeid", "body"} <= names or (
        {"id", "postid", "text", "creationdate", "score"} <= names
    )


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    return join(sources, run, _collect, _link_comments)


def _posts(value: Any) -> list[Any]:
    return as_list(as_dict(value).get("items", [value]))


def _collect(source: Source, run: Run) -> Iterator[Draft]:
    for place, posts in _records(source, run):
        pending: list[tuple[Any, str | None]] = [(post, None) for post in reversed(posts)]
        while pending:
            value, above = pending.pop()
            post = as_dict(value)
            key = next((key for key in _IDS if key in post), "")
            id = "comment-" * (key == "comment_id") + str(to_int(post.get(key)))
            with run.guard(place, 1, id):
                yield _draft(post, key, id, above, place)
            below = [*as_list(post.get("comments")), *as_list(post.get("answers"))]
            pending += [(reply, id) for reply in reversed(below)]


def _records(source: Source, run: Run) -> Iterator[tuple[str, list[Any]]]:
    if matches(source.head(2000)):
        numbered = enumerate(elements(source, "row"), 1)
        rows: Iterator[Item] = (
            Item(dict(e.attrib), f"{source.name}, row {n}") for n, e in numbered
        )
    elif source.container == "table" or source.is_frame:
        rows = items(source, run)
    else:
        yield from ((record.place, _posts(record.value)) for record in records(source, run.refuse))
        return
    yield from ((item.place, _as_in_api(item.folded)) for item in rows)


def _as_in_api(row: dict[str, Any]) -> list[Any]:
    kind = to_int(row.get("posttypeid"))
    if not (key := "comment_id" if "postid" in row else _POST_TYPES.get(kind or 0)):
        return []
    user = row.get("owneruserid") or row.get("userid")
    name = to_id(user) or row.get("ownerdisplayname") or row.get("userdisplayname")
    post = {
        "question_id": to_id(row.get("parentid")),
        key: to_id(row.get("id")),
        "post_id": row.get("postid"),
        "title": html.escape(to_text(row.get("title"))),
        "body": row.get("body"),
        "body_markdown": html.escape(to_text(row.get("text"))),
        "owner": {"display_name": name},
        "creation_date": row.get("creationdate"),
        "score": to_int(row.get("score")),
        "answer_count": row.get("answercount"),
        "comment_count": row.get("commentcount"),
    }
    return [post]


def _draft(post: dict[str, Any], key: str, id: str, above: str | None, place: str) -> Draft:
    if to_int(post.get(key)) is None:
        raise ThreadError("not a Stack Exchange question, answer or comment: it has no id")
    if not post.keys() & {"body", "body_markdown"} and key != "question_id":
        raise ThreadError("the API left out its text; ask with filter=withbody")
    if post.get("body"):
        text = html_to_text(to_text(post["body"]))
    else:
        text = markdown_to_text(html.unescape(to_text(post.get("body_markdown"))), html=True)
    question = to_id(post.get("question_id"))
    title = html.unescape(to_text(post.get("title"))) if key == "question_id" else ""
    parent = {"comment_id": to_id(post.get("post_id")), "answer_id": question}.get(key)
    n_comments = to_int(post.get("comment_count")) or len(as_list(post.get("comments")))
    return Draft(
        place,
        question,
        id,
        paragraphs(title, text),
        parent or above,
        html.unescape(to_text(dig(post, "owner", "display_name"))) or None,
        to_time(post.get("creation_date")),
        pick(post, "score", "is_accepted", "tags"),
        root=question,
        thread_meta=present(title=title, url=post.get("link") if title else None),
        n_replies=n_comments + (to_int(post.get("answer_count")) or 0),
        account=to_id(dig(post, "owner", "user_id") or dig(post, "owner", "account_id")),
    )


def _link_comments(drafts: list[Draft]) -> None:
    follow_mentions(draft for draft in drafts if draft.id.startswith("comment-"))
