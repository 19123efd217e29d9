"""Bluesky: threads, feeds and lists of posts from its API, and the records of a repository.

The Python client writes the fields in snake case.
"""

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
from ..values import as_dict, as_list, dig, first, paragraphs, present, to_id, to_int, to_text

_LISTS = ("thread", "feed", "posts", "records", "data")


def matches_json(value: Any) -> bool:
    return bool(_direct_messages(value)) or any(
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
            if _post_in(root := dig(node, "reply", "root")).get("uri") != _post_in(parent).get(
                "uri"
            ):
                pending.append((root, None, False))
        else:
            yield post, above
            pending.append((as_list(node.get("replies")), post["uri"], False))


def _direct_messages(value: Any) -> list[Any]:
    messages = as_list(dig(value, "messages"))
    return [one for one in messages if dig(one, "sender", "did") and dig(one, "rev")]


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
        run.receipt.private += len(_direct_messages(record.value))
        if not posts and not as_dict(record.value).keys() & {*_LISTS, "messages"}:
            run.refuse(ThreadError("not a Bluesky post, thread or feed", record.place))
        for post, above in posts:
            with run.guard(record.place, 1, post["uri"]):
                yield _draft(post, above, record.place)


def _draft(post: dict[str, Any], above: str | None, place: str) -> Draft:
    record, uri = _record(post), post["uri"]
    root = to_id(dig(record, "reply", "root", "uri"))
    has_images = dig(record, "embed", "images") or dig(record, "embed", "media", "images")
    if "text" not in record:  # removed, blocked, or only named
        meta = {"deleted": True} if _is_hidden(post) else {"placeholder": True}
        return Draft(place, None, uri, "", above, meta=meta)
    account, handle = uri.removeprefix("at://").partition("/")[0], dig(post, "author", "handle")
    return Draft(
        place,
        root,
        uri,
        paragraphs(_with_addresses(record), "[image]" if has_images else ""),
        to_id(dig(record, "reply", "parent", "uri")) or above,
        None if handle == "handle.invalid" else handle,  # as every lapsed handle is shown
        to_time(first(record, "createdAt", "created_at") or post.get("indexedAt")),
        present(
            display_name=first(as_dict(post.get("author")), "displayName", "display_name"),
            likes=first(post, "likeCount", "like_count"),
            reposts=first(post, "repostCount", "repost_count"),
        ),
        root=root,
        n_replies=to_int(first(post, "replyCount", "reply_count")),
        account=account,
    )


def _with_addresses(record: dict[str, Any]) -> str:
    """The text shows a shortened address. A facet has it whole, and the bytes that it covers."""
    if not isinstance(record["text"], str):
        return to_text(record["text"])
    data, links = record["text"].encode("utf-8", "replace"), {}
    for facet in as_list(record.get("facets")):
        index = as_dict(dig(facet, "index"))
        start, end = first(index, "byteStart", "byte_start"), first(index, "byteEnd", "byte_end")
        for feature in as_list(dig(facet, "features")):
            if type(start) is type(end) is int and isinstance(dig(feature, "uri"), str):
                links[start, end] = feature["uri"].encode("utf-8", "replace")
    for (start, end), address in sorted(links.items(), reverse=True):
        label = data[start:end]
        shown = address if label.rstrip(b".") in address else b"%s (%s)" % (label, address)
        data = data[:start] + shown + data[end:]
    return to_text(data.decode("utf-8", "replace"))
