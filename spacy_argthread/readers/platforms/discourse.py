"""Discourse: a topic's JSON, its further pages of posts, and lists of posts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from ...io.json_stream import records
from ...io.sources import Source
from ...thread import Thread
from ..dates import to_time
from ..drafts import Draft
from ..markup import html_to_text, markdown_to_text
from ..pool import join
from ..run import Run
from ..values import (
    as_dict,
    as_list,
    paragraphs,
    pick,
    present,
    required_id,
    to_id,
    to_int,
    to_text,
)

_LISTS = ("posts", "latest_posts", "private_posts")
_STAFF_TYPE, _ACTION_TYPE, _WHISPER_TYPE = 2, 3, 4
# Older sites wrote what a moderator did as a staff post, with no action code.
_ACTION = re.compile(
    r"(?:This topic (?:is (?:now|no longer)|was automatically)|I moved (?:a|\d+) posts?"
    r"|(?:A|\d+) posts? (?:was|were) (?:split|merged|moved)) (?s:.{0,250})"
)
_CHROME = "aside.quote > .title, .lightbox-wrapper .meta, .poll-info, .post-excerpt-meta"


def matches_json(value: Any) -> bool:
    post = as_dict(next(iter(_posts(as_dict(value))), None))
    return "post_stream" in as_dict(value) or (
        "post_number" in post and ("cooked" in post or "raw" in post)
    )


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    return join(sources, run, _collect, _link)


def _posts(record: dict[str, Any]) -> list[Any]:
    holder = as_dict(record.get("post_stream")) or record
    return as_list(next((holder[key] for key in _LISTS if key in holder), [record]))


def _collect(source: Source, run: Run) -> Iterator[Draft]:
    for record in records(source, run.refuse):
        value = as_dict(record.value)
        topic = value if "post_stream" in value else {}
        for post in map(as_dict, _posts(value)):
            with run.guard(record.place, 1, post.get("id")):
                yield (draft := _draft(post, topic, record.place, source.label))
                kinds = (topic.get("archetype"), post.get("topic_archetype"), post.get("archetype"))
                if "private_message" in kinds or "private_posts" in value:
                    yield Draft(record.place, draft.thread, is_private=True, is_post=False)


def _draft(post: dict[str, Any], topic: dict[str, Any], place: str, default_thread: str) -> Draft:
    thread = to_id(post.get("topic_id") or topic.get("id")) or default_thread
    number = to_int(post.get("post_number"))
    title = to_text(topic.get("title") or post.get("topic_title"))
    quotes: list[dict[str, Any]] = []
    if "cooked" in post:
        text = html_to_text(to_text(post["cooked"]), lambda page: _tidy(page, quotes))
    else:
        text = markdown_to_text(_without_bbcode(to_text(post.get("raw")), quotes), html=True)
    for quote in quotes:
        if quote.get("topic") == thread:
            del quote["topic"]
    likes = [
        a.get("count") for a in as_list(post.get("actions_summary")) if as_dict(a).get("id") == 2
    ]
    id = required_id(post.get("id") or number)
    return Draft(
        place,
        thread,
        id,
        paragraphs(title if number == 1 else "", text),
        author=post.get("username"),
        time=to_time(post.get("created_at")),
        meta=present(
            post_number=number,
            reply_to_post_number=to_int(post.get("reply_to_post_number")),
            quotes=quotes,
            likes=next(iter(likes), None),
            notice=number != 1 and _is_notice(post, text),
            deleted=any(post.get(key) for key in ("user_deleted", "deleted_at", "hidden")),
        )
        | pick(post, "action_code", "hidden"),
        root=id if number == 1 else None,
        thread_meta=present(title=title),
        declared=len(as_list(as_dict(topic.get("post_stream")).get("stream")))
        or to_int(topic.get("posts_count")),
        is_private=to_int(post.get("post_type")) == _WHISPER_TYPE,
    )


def _is_notice(post: dict[str, Any], text: str) -> bool:
    """What staff write in the staff colour is a post like any other."""
    kind = to_int(post.get("post_type"))
    return (
        kind == _ACTION_TYPE
        or bool(post.get("action_code"))
        or post.get("username") in ("system", "discobot")
        or (kind == _STAFF_TYPE and (not text or bool(_ACTION.fullmatch(text))))
    )


def _tidy(page: LexborHTMLParser, quotes: list[dict[str, Any]]) -> None:
    """Note whom each quote names, and drop what Discourse adds around the author's words."""
    for preview in reversed(page.css("aside.onebox")):
        link = preview.css_first("a")
        address = preview.attributes.get("data-onebox-src")
        if link and not address:
            address = link.attributes.get("href")
        for child in list(preview.iter(include_text=True)):
            child.decompose()
        preview.insert_child(address or "")
    for aside in page.css("aside.quote:not(blockquote aside)"):
        heading, given = aside.css_first(".title"), aside.attributes
        said = re.fullmatch(r"(\S+?)(?: said)?:", heading.text().strip()) if heading else None
        author = given.get("data-username") or (said[1] if said else None)
        quotes += _quote(author, given.get("data-post"), given.get("data-topic"))
    for node in reversed(page.css(_CHROME)):
        node.decompose()


def _without_bbcode(raw: str, quotes: list[dict[str, Any]]) -> str:
    def opening(match: re.Match[str]) -> str:
        author, *rest = (match[1] or "").strip('"“”').split(",")
        given = dict(re.findall(r"(post|topic):\s*(\d+)", ",".join(rest)))
        quotes.extend(_quote(author, given.get("post"), given.get("topic")))
        return "\n\n<blockquote>\n\n"

    raw = re.sub(r"\[quote(?:=([^\]\n]{0,200}))?\]", opening, raw)
    return raw.replace("[/quote]", "\n\n</blockquote>\n\n")


def _quote(author: str | None, number: str | None, topic: str | None) -> list[dict[str, Any]]:
    quote = present(author=author, post_number=to_int(number), topic=topic)
    return [quote] if quote else []


def _link(drafts: list[Draft]) -> None:
    """Turn post numbers into ids. With no number, a post answers what it quotes, or the topic."""
    drafts.sort(key=lambda draft: draft.meta.get("post_number", 0))
    ids = {draft.meta.get("post_number"): draft.id for draft in drafts}
    for draft in drafts:
        own = draft.meta.get("post_number", 0)
        number = draft.meta.pop("reply_to_post_number", None)
        if own == 1:
            continue
        if number is None or number == own:
            quoted = [
                q.get("post_number", own) for q in draft.meta.get("quotes", ()) if "topic" not in q
            ]
            number = next((n for n in quoted if n < own and n in ids), 1)
            draft.meta["parent_inferred"] = True
        draft.parent = ids.get(number, f"number-{number}")
