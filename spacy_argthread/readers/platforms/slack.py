"""Slack: a workspace's export folder, and the messages that its conversations API gives."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ...io.json_stream import records
from ...io.sources import Source
from ...thread import Thread
from ..dates import to_time
from ..drafts import Draft
from ..pool import join
from ..run import Run
from ..values import as_dict, as_list, dig, paragraphs, present, required_id, to_id, to_int, to_text
from .chat import Channels, attachments, by_time

_LISTS = {"users", "org_users", "channels", "groups", "dms", "mpims", "integration_logs", "lists"}
_LISTS |= {"canvases", "file_conversations", "huddle_transcripts", "content_flags"}
_SPOKEN = (None, "thread_broadcast", "reply_broadcast", "file_share", "file_comment", "me_message")
_ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_EMPHASIS = re.compile(r"(?<![^\s(])([*_])(?=\S)([^*_\n]{1,2000})(?<=\S)\1(?![^\s).,:;!?])")

Names = dict[str, dict[str, Any]]


def matches_json(value: Any) -> bool:
    return any(
        as_dict(message).get("type") == "message" and "ts" in message
        for message in _messages(value)[:5]
    )


def is_companion(source: Source) -> bool:
    return (
        source.suffix == ".json"
        and source.stem in _LISTS
        and any(source.path.parent.glob("*/????-??-??.json*"))
    )


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    channels = Channels()

    @cache
    def names_in(folder: Path) -> Names:
        """The users and channels by id, from the lists at the top of the export."""
        names = {}
        for path in (folder / f"{stem}.json" for stem in ("org_users", "users", "channels")):
            with run.guard(str(path)):
                for record in records(Source(path, str(path)), run.refuse) if path.exists() else ():
                    names[str(dig(record.value, "id"))] = as_dict(record.value)
        return names

    def collect(source: Source, run: Run) -> Iterator[Draft]:
        folder = source.path.absolute().parent
        is_day = _DAY.fullmatch(source.stem)
        names = names_in(folder.parent if is_day else folder)
        channel = folder.name if is_day else source.label
        for record in records(source, run.refuse):
            for message in map(as_dict, _messages(record.value)):
                if message.get("subtype") in ("message_changed", "message_deleted"):
                    continue  # the log of a change to a message that is listed itself
                with run.guard(record.place, 1, message.get("ts")):
                    draft = _draft(message, names, record.place)
                    draft.thread = channels[channel].place(draft.id, draft.parent, draft.text)
                    draft.thread_meta = {"title": f"#{channel}"}
                    yield draft

    return join(sources, run, collect, by_time)


def _messages(value: Any) -> list[Any]:
    return as_list(as_dict(value).get("messages", [value]))


def _draft(message: dict[str, Any], names: Names, place: str) -> Draft:
    id, opener = required_id(message.get("ts")), to_id(message.get("thread_ts"))
    user = names.get(str(message.get("user"))) or as_dict(message.get("user_profile"))
    is_gone = message.get("subtype") == "tombstone"
    is_bot = user.get("is_bot") or message.get("user") == "USLACKBOT"
    is_bot = is_bot or (message.get("bot_id") and not user)  # else an app that a person wrote in
    files = attachments(dig(file, "name") for file in as_list(message.get("files")))
    text = paragraphs(_plain(to_text(message.get("text")), names), files)
    reactions = (to_int(dig(one, "count")) or 0 for one in as_list(message.get("reactions")))
    return Draft(
        place,
        None,
        id,
        text,
        None if opener == id else opener,
        None if is_gone else user.get("name") or message.get("username") or message.get("user"),
        to_time(id),
        present(
            display_name=user.get("real_name") or dig(user, "profile", "real_name"),
            reactions=sum(reactions) or None,
            deleted=is_gone,
            notice=not is_gone
            and bool(is_bot or not text or message.get("subtype") not in _SPOKEN),
        ),
        stubs=[str(dig(reply, "ts")) for reply in as_list(message.get("replies"))],
    )


def _plain(text: str, names: Names) -> str:
    """Slack's own markup: references in angle brackets, three escapes and single marks."""

    def reference(match: re.Match[str]) -> str:
        target, _, label = match[1].partition("|")
        if target[:1] in ("@", "#", "!"):
            name = dig(names, target[1:], "name") or label or target[1:]
            return ("#" if target[0] == "#" else "@") + str(name).lstrip("@")
        target = target.removeprefix("mailto:").removeprefix("tel:")
        return target if label in target else f"{label} ({target})"

    text = re.sub(r"<([^<>\n]+)>", reference, text)
    text = re.sub("|".join(_ESCAPES), lambda match: _ESCAPES[match[0]], text)
    pieces = re.split(r"```(.*?)```", text, flags=re.DOTALL)
    return paragraphs(
        *(
            "```\n" + piece.strip("\n") + "\n```" if i % 2 else _EMPHASIS.sub(r"\2", piece.strip())
            for i, piece in enumerate(pieces)
        )
    )
