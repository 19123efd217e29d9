"""Bluesky: threads, feeds and lists of posts from its API, and the records of a repository."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...errors import ThreadError
from ...io.json_stream import records
from ...io.sources import Source
from ...thread import Thread
from ..dates import to_time
from ..drafts import Draft
from ..pool import join
from ..run import Run
from ..values import as_dict, as_list, dig, paragraphs, present, to_id, to_int, to_text

_LISTS = ("thread", "feed", "posts", "records", "data")


def matches_json(value: Any) -> bool:
    return any(
        post["uri"].startswith("at://") and ("text" in _record(post) or _is_hidden(post))
        for post, _ in islice(_walk(value), 5)
    )


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    return join(sources, run, _collect)


def _walk(value: Any) -> Iterator[tuple[dict[str, Any], str | None]]:
    """Each post, and the parent that its place gives it. Ancestors come first."""
    pending: list[tuple[Any, str | None, bool]] = [(value, None, False)]
    while pending:
        node, above, is_due = pending.pop()
        if isinstance(node, list):
            pending += [(item, above, False) for item in reversed(node)]
        elif not (post := _post_in(node)):
            pending += [(node[k], None, False) for k in reversed(_LISTS) if k in as_dict(node)]
        elif not is_due and (parent := node.get("parent") or dig(node, "reply", "parent")):
            pending += [(node, _post_in(parent).get("uri"), True), (parent, None, False)]
        else:
            yield post, above
            pending.append((as_list(node.get("replies")), post["uri"], False))


def _post_in(node: Any) -> dict[str, Any]:
    for post in (dig(node, "post"), dig(node, "value", "post"), node):
        if isinstance(dig(post, "uri"), str):
            return post
    return {}


def _record(post: dict[str, Any]) -> dict[str, Any]:
    return as_dict(post.get("record") or post.get("value"))


def _is_hidden(post: dict[str, Any]) -> bool:
    return any(post.get(key) for key in ("notFound", "not_found", "blocked"))


def _collect(source: Source, run: Run) -> Iterator[Draft]:
    for record in records(source, run.refuse):
        posts = list(_walk(record.value))
        if not posts and not as_dict(record.value).keys() & set(_LISTS):
            run.refuse(ThreadError("not a Bluesky post, thread or feed", record.place))
        n_replies = sum(to_int(_field(post, "replyCount", "reply_count")) or 0 for post, _ in posts)
        for post, above in posts:
            with run.guard(record.place, 1, post["uri"]):
                draft = _draft(post, above, record.place)
                draft.declared = 1 + n_replies if "thread" in as_dict(record.value) else None
                yield draft


def _draft(post: dict[str, Any], above: str | None, place: str) -> Draft:
    record, uri = _record(post), post["uri"]
    root = to_id(dig(record, "reply", "root", "uri"))
    has_images = dig(record, "embed", "images") or dig(record, "embed", "media", "images")
    if "text" not in record:  # removed, blocked, or only named
        meta = {"deleted": True} if _is_hidden(post) else {"placeholder": True}
        return Draft(place, None, uri, "", above, meta=meta)
    return Draft(
        place,
        root,
        uri,
        paragraphs(_with_addresses(record), "[image]" if has_images else ""),
        to_id(dig(record, "reply", "parent", "uri")) or above,
        dig(post, "author", "handle") or uri.removeprefix("at://").partition("/")[0],
        to_time(_field(record, "createdAt", "created_at") or post.get("indexedAt")),
        present(
            display_name=_field(as_dict(post.get("author")), "displayName", "display_name"),
            likes=_field(post, "likeCount", "like_count"),
            reposts=_field(post, "repostCount", "repost_count"),
        ),
        root=root,
    )


def _field(record: dict[str, Any], name: str, in_python: str) -> Any:
    """The Python client writes the fields under names of its own."""
    return record.get(name, record.get(in_python))


def _with_addresses(record: dict[str, Any]) -> str:
    """The text shows a shortened address. A facet has it whole, and the bytes that it covers."""
    if not isinstance(record["text"], str):
        return to_text(record["text"])
    data, links = record["text"].encode("utf-8", "replace"), {}
    for facet in as_list(record.get("facets")):
        index = as_dict(dig(facet, "index"))
        start, end = _field(index, "byteStart", "byte_start"), _field(index, "byteEnd", "byte_end")
        for feature in as_list(dig(facet, "features")):
            if type(start) is type(end) is int and isinstance(dig(feature, "uri"), str):
                links[start, end] = feature["uri"].encode("utf-8", "replace")
    for (start, end), address in sorted(links.items(), reverse=True):
        label = data[start:end]
        shown = address if label.rstrip(b".") in address else b"%s (%s)" % (label, address)
        data = data[:start] + shown + data[end:]
    return to_text(data.decode("utf-8", "replace"))
