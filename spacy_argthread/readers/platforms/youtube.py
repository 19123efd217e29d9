"""YouTube comments, from yt-dlp, the Data API, youtube-comment-downloader or Google Takeout."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from ...io.json_stream import records
from ...io.sources import Source
from ...thread import Thread
from ..dates import to_time
from ..drafts import Draft
from ..markup import html_to_text
from ..pool import join
from ..run import Run
from ..tabular.table import Table
from ..values import (
    as_dict,
    as_list,
    dig,
    first,
    paragraphs,
    present,
    required_id,
    to_id,
    to_int,
    to_text,
)
from .chat import Channels, follow_mentions
from .civic import items

_KINDS = re.compile(r"youtube#(?:comment(?:Thread)?|video)(?:ListResponse)?")
_TAKEOUT = {
    "id": "commentid",
    "videoId": "videoid",
    "parent": "parentcommentid",
    "author": "channelid",
    "publishedAt": "commentcreatetimestamp",
    "text": "commenttext",
}

Found = tuple[dict[str, Any], Any]  # a comment or a video, and the id of the video


def matches_json(value: Any) -> bool:
    record = as_dict(value)
    first = as_dict(next(iter(as_list(record.get("items", record.get("comments")))), record))
    return (
        bool(_KINDS.fullmatch(str(record.get("kind"))))
        or "topLevelComment" in as_dict(first.get("snippet"))
        or _is_download(record)
        or {"cid", "text", "votes"} <= first.keys()
        or {"text", "parent", "author_is_uploader"} <= first.keys()
    )


def matches_table(table: Table) -> bool:
    return {"commentid", "videoid", "commenttext", "channelid"} <= set(table.folded_names)


def _is_download(record: dict[str, Any]) -> bool:
    return {"id", "title"} <= record.keys() and bool(record.keys() & {"extractor", "extractor_key"})


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    videos = Channels()

    def collect(source: Source, run: Run) -> Iterator[Draft]:
        for place, record in _records(source, run):
            for post, video in _walk(record):
                with run.guard(place, 1, post.get("id") or post.get("cid")):
                    draft = _draft(post, to_id(video), place)
                    if video or "parentId" not in post:  # else it joins its parent's thread
                        videos.place(to_id(video) or source.label, draft)
                    yield draft

    return join(sources, run, collect, _link_replies)


def _records(source: Source, run: Run) -> Iterator[tuple[str, dict[str, Any]]]:
    """Takeout's rows are given the API's names."""
    if source.container != "table":
        yield from ((each.place, as_dict(each.value)) for each in records(source, run.refuse))
        return
    for item in items(source, run):
        row = {name: item.folded.get(column) or None for name, column in _TAKEOUT.items()}
        yield item.place, row | {"text": _join_segments(to_text(row["text"]))}


def _join_segments(cell: str) -> str:
    """Takeout writes a comment as JSON objects, one for each line, link or mention."""
    try:
        segments = json.loads(f"[{cell}]")
        return "".join(s.get("text", "") for s in dig(segments[0], "takeoutSegments") or segments)
    except (ValueError, LookupError, AttributeError, TypeError):
        return cell


def _walk(record: dict[str, Any]) -> Iterator[Found]:
    """The API's snippets are laid flat, as the other two programs have their fields."""
    pending: list[tuple[Any, Any]] = [(record, None)]
    while pending:
        value, video = pending.pop()
        node = as_dict(value) | as_dict(dig(value, "snippet"))
        video = node.get("videoId") or (node.get("id") if "title" in node else video)
        about = {key: node.get(key) for key in ("totalReplyCount", "isPublic")}
        below = [
            *([as_dict(node["topLevelComment"]) | about] if "topLevelComment" in node else []),
            *as_list(node.get("items") or node.get("entries") or node.get("comments")),
            *as_list(dig(node, "replies", "comments")),
        ]
        is_holder = node.keys() & {"items", "entries", "topLevelComment", "comments"}
        if node.get("_type") != "playlist" and ("title" in node or not is_holder):
            yield node, video
        pending += [(inner, video) for inner in reversed(below)]


def _draft(post: dict[str, Any], video: str | None, place: str) -> Draft:
    id = required_id(post.get("id") or post.get("cid"))
    time = first(post, "timestamp", "publishedAt", "time_parsed", "upload_date")
    draft = Draft(place, None, id, time=to_time(time), root=video)
    if "title" in post:
        title = to_text(post["title"])
        n_comments = post.get("comment_count") or dig(post, "statistics", "commentCount")
        draft.text = paragraphs(title, to_text(post.get("description")))
        draft.author = first(post, "uploader", "channel", "channelTitle")
        draft.account = to_id(first(post, "channel_id", "channelId"))
        draft.thread_meta = present(title=title, url=post.get("webpage_url"))
        draft.declared = 1 + (to_int(n_comments) or 0)
        return draft
    own, shown = first(post, "text", "textOriginal"), to_text(post.get("textDisplay"))
    is_html = re.search(r"<br>|</[abi]>|&#?\w+;", shown)
    draft.text = to_text(own) or (html_to_text(shown) if is_html else shown)
    draft.author = to_text(first(post, "author", "authorDisplayName")).lstrip("@") or None
    parent = to_id(first(post, "parent", "parentId")) or id.rpartition(".")[0]
    draft.parent = video if parent in ("root", "") else parent
    draft.meta = present(likes=to_int(first(post, "like_count", "likeCount", "votes")))
    draft.account = to_id(
        dig(post, "authorChannelId", "value") or first(post, "author_id", "channel")
    )
    draft.n_replies = to_int(first(post, "totalReplyCount", "replies"))
    is_held = post.get("moderationStatus") not in (None, "published")
    draft.is_private = is_held or post.get("isPublic") is False
    return draft


def _link_replies(drafts: list[Draft]) -> None:
    follow_mentions(draft for draft in drafts if draft.parent not in (None, draft.root))
