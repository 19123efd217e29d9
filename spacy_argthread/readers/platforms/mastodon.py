"""Mastodon and its kin: statuses and their contexts from the API, and an account's outbox."""

from __future__ import annotations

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
from ..values import (
    as_dict,
    as_list,
    dig,
    paragraphs,
    pick,
    present,
    required_id,
    to_id,
    to_int,
    to_text,
)

_LISTS = ("ancestors", "status", "descendants", "statuses", "orderedItems")
_PUBLIC = (None, "public", "unlisted", "local")


def matches_json(value: Any) -> bool:
    record = as_dict(value)
    return {"ancestors", "descendants"} <= record.keys() or any(
        "content" in status
        and ("acct" in as_dict(status.get("account")) or "attributedTo" in status)
        for status in _statuses(record)[:5]
    )


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    return join(sources, run, _collect)


def _statuses(record: dict[str, Any]) -> list[dict[str, Any]]:
    """A boost stands for the status that it repeats. In an outbox it has only that address."""
    holder = as_dict(record.get("context")) | record
    held = [holder[key] for key in _LISTS if isinstance(holder.get(key), list | dict)]
    items = [i for part in held or [record] for i in (part if isinstance(part, list) else [part])]
    inner = (dig(item, "reblog") or dig(item, "object") or item for item in items)
    return [as_dict(status) for status in inner if not isinstance(status, str)]


def _collect(source: Source, run: Run) -> Iterator[Draft]:
    for record in records(source, run.refuse):
        value = as_dict(record.value)
        for status in _statuses(value):
            with run.guard(record.place, 1, status.get("id")):
                yield _draft(status, record.place)
        # A context lacks the status that it is the context of, which joins its two halves.
        above, below = as_list(value.get("ancestors")), as_list(value.get("descendants"))
        with run.guard(record.place):
            if above and below and (id := to_id(dig(below[0], "in_reply_to_id"))):
                parent = to_id(dig(above[-1], "id"))
                if id not in {to_id(dig(status, "id")) for status in above}:
                    meta = {"placeholder": True}
                    yield Draft(record.place, None, id, "", parent, meta=meta, stubs=[id])


def _draft(status: dict[str, Any], place: str) -> Draft:
    account = as_dict(status.get("account"))
    actor = status["attributedTo"] if isinstance(status.get("attributedTo"), str) else None
    media = as_list(status.get("media_attachments") or status.get("attachment"))
    return Draft(
        place,
        None,
        required_id(status.get("id")),
        paragraphs(
            to_text(status.get("spoiler_text") or status.get("summary")),
            html_to_text(to_text(status.get("content"))),
            " ".join("[image]" for _ in media),
        ),
        to_id(status.get("in_reply_to_id") or status.get("inReplyTo")),
        account.get("acct") or account.get("username") or (actor and actor.rpartition("/")[2]),
        to_time(status.get("created_at") or status.get("published")),
        pick(status, "url", "language", "visibility", "favourites_count", "reblogs_count")
        | present(display_name=account.get("display_name"), bot=account.get("bot")),
        n_replies=to_int(status.get("replies_count")),
        account=to_text(account.get("url")) or actor,
        is_private=not _is_public(status),
    )


def _is_public(status: dict[str, Any]) -> bool:
    """An outbox has no visibility, and names the public among a post's recipients."""
    if status.keys() & {"to", "cc"}:
        given = [status.get("to"), status.get("cc")]
        recipients = [one for part in given for one in as_list(part) or [part]]
        return any(re.search(r"(?:^|[#:])Public$", str(one)) for one in recipients)
    return status.get("visibility") in _PUBLIC
