"""Discord: the JSON of DiscordChatExporter, and the messages that Discord's API gives."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ...io.json_stream import records
from ...io.sources import Source
from ...thread import Thread
from ..dates import to_time
from ..drafts import Draft
from ..markup import markdown_to_text
from ..pool import join
from ..run import Run
from ..values import as_dict, as_list, dig, paragraphs, present, required_id, to_id, to_int, to_text
from .chat import Channels, attachments, by_time

_PLAIN, _REPLY = ("Default", "0", "None"), ("Reply", "19")
_PRIVATE = re.compile(r"Direct.*|\w*PrivateThread|1|3|12")  # kinds of channel
_EPHEMERAL = 64  # the flag of what only one person sees


def matches_json(value: Any) -> bool:
    record = as_dict(value)
    return {"guild", "channel", "messages"} <= record.keys() or (
        {"channel_id", "content", "timestamp"} <= record.keys()
        and "username" in as_dict(record.get("author"))
    )


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    channels = Channels()

    def collect(source: Source, run: Run) -> Iterator[Draft]:
        run.attached.add(source.path.resolve().with_name(f"{source.path.name}_Files"))
        for record in records(source, run.refuse):
            value = as_dict(record.value)
            name, kind = dig(value, "channel", "name"), dig(value, "channel", "type")
            is_private = bool(_PRIVATE.fullmatch(str(value.get("channel_type", kind))))
            is_private |= dig(value, "guild", "name") == "Direct Messages"
            for message in map(as_dict, as_list(value.get("messages", [value]))):
                with run.guard(record.place, 1, message.get("id")):
                    channel = to_id(dig(value, "channel", "id") or message.get("channel_id"))
                    draft = _draft(message, channel, record.place)
                    draft.thread_meta = present(title=name and f"#{name}")
                    draft.is_private |= is_private
                    yield channels.place(channel or source.label, draft)

    return join(sources, run, collect, by_time)


def _draft(message: dict[str, Any], channel: str | None, place: str) -> Draft:
    author, kind = as_dict(message.get("author")), str(message.get("type"))
    # Pins, forwards and posts from other channels have a reference too, and answer nothing.
    target = as_dict(message.get("reference") or message.get("message_reference"))
    is_reply = kind in _REPLY or (
        kind in _PLAIN
        and target.get("type") not in ("Forward", 1)
        and to_id(target.get("channelId") or target.get("channel_id")) == channel
    )
    files = as_list(message.get("attachments"))
    text = paragraphs(
        _plain(to_text(message.get("content")), as_list(message.get("mentions"))),
        attachments(dig(file, "fileName") or dig(file, "filename") for file in files),
        "[image]" if message.get("stickers") or message.get("sticker_items") else "",
    )
    name = author.get("name") or author.get("username")
    shown = author.get("nickname") or author.get("global_name")
    is_bot = author.get("isBot") or author.get("bot")
    reactions = (to_int(dig(one, "count")) or 0 for one in as_list(message.get("reactions")))
    return Draft(
        place,
        None,
        required_id(message.get("id")),
        text,
        to_id(target.get("messageId") or target.get("message_id")) if is_reply else None,
        name,
        to_time(message.get("timestamp")),
        present(
            display_name=shown if shown != name else None,
            reactions=sum(reactions) or None,
            notice=bool(is_bot or not text or kind not in (*_PLAIN, *_REPLY)),
        ),
        # All deleted accounts share one id, and so do all who write through one webhook.
        account=None if is_bot or name == "Deleted User" else to_id(author.get("id")),
        is_private=bool((to_int(message.get("flags")) or 0) & _EPHEMERAL),
    )


def _plain(text: str, mentions: list[Any]) -> str:
    """Unlike in Markdown, a quote ends with its line, unless `>>>` starts it."""
    names = {str(dig(one, "id")): dig(one, "name") or dig(one, "username") for one in mentions}
    text = re.sub(r"<@!?(\d+)>", lambda match: f"@{names.get(match[1]) or match[1]}", text)
    text = re.sub(r"<a?(:\w+:)\d+>", r"\1", text)
    text = re.sub(r"\|\|([^|\n]{1,2000})\|\|", r"\1", text)
    text = re.sub(r"(?ms)^>>> (.*)", lambda match: "> " + match[1].replace("\n", "\n> "), text)
    return markdown_to_text(re.sub(r"(?m)^(>.*\n)(?!>)", r"\1\n", text))
