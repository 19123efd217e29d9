"""Telegram Desktop's JSON export of one chat, or of a whole account."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...io.json_stream import records
from ...io.sources import Source
from ...thread import Thread
from ..dates import to_time
from ..drafts import Draft
from ..pool import join
from ..run import Run
from ..values import (
    as_dict,
    as_list,
    dig,
    first,
    paragraphs,
    pick,
    present,
    required_id,
    to_id,
    to_text,
)
from .chat import Channels

_GROUPS = ("private_group", "private_supergroup", "private_channel")


def matches_json(value: Any) -> bool:
    return any(
        dig(message, "type") in ("message", "service") and message.keys() & {"from_id", "actor_id"}
        for chat in _chats(value)
        for message in as_list(chat.get("messages"))[:20]
    )


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    channels = Channels()

    def collect(source: Source, run: Run) -> Iterator[Draft]:
        folder = source.path.resolve().parent
        run.attached |= {folder / "files", folder / "chats"}
        for record in records(source, run.refuse):
            for chat in _chats(record.value):
                kind = str(chat.get("type", "public"))
                # Any group without a public link is "private". One that is exported alone is meant.
                is_meant = kind.startswith("public") or (kind in _GROUPS and chat is record.value)
                for message in map(as_dict, as_list(chat.get("messages"))):
                    with run.guard(record.place, 1, message.get("id")):
                        draft = _draft(message, record.place)
                        draft.thread_meta = present(title=chat.get("name"))
                        draft.is_private = not is_meant
                        yield channels.place(to_id(chat.get("id")) or source.label, draft)

    return join(sources, run, collect)


def _chats(value: Any) -> list[dict[str, Any]]:
    listed = [*as_list(dig(value, "chats", "list")), *as_list(dig(value, "left_chats", "list"))]
    return [as_dict(chat) for chat in listed or [value]]


def _draft(message: dict[str, Any], place: str) -> Draft:
    pieces = message.get("text")
    text = to_text("".join(map(_plain, pieces)) if isinstance(pieces, list) else pieces)
    text = text or to_text(dig(message, "poll", "question"))
    media = "[image]" if "photo" in message else "[file]" if "file" in message else ""
    return Draft(
        place,
        None,
        required_id(message.get("id")),
        paragraphs(text, media),
        None if "reply_to_peer_id" in message else to_id(message.get("reply_to_message_id")),
        first(message, "from", "actor"),
        to_time(first(message, "date_unixtime", "date")),
        pick(message, "action", "forwarded_from")
        | present(notice=message.get("type") != "message" or not text),
        account=to_id(first(message, "from_id", "actor_id")),
    )


def _plain(piece: Any) -> str:
    text, kind = str(as_dict(piece).get("text", piece)), dig(piece, "type")
    if kind == "blockquote":
        return "\n> " + text.strip().replace("\n", "\n> ") + "\n"
    if kind == "pre":
        return f"\n```\n{text}\n```\n"
    return f"{text} ({piece['href']})" if dig(piece, "href") else text
