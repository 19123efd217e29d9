"""Slack: a workspace's export, slackdump's files, and the answers of the conversations API."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from xml.sax.saxutils import unescape

from ...io.json_stream import records
from ...io.sources import Source
from ...thread import Thread
from ..dates import to_time
from ..drafts import Draft
from ..pool import join
from ..run import Run
from ..values import as_dict, as_list, dig, paragraphs, present, required_id, to_id, to_int, to_text
from .chat import Channels, attachments, by_time

_PUBLIC_LISTS, _PRIVATE_LISTS = ("org_users", "users", "channels"), ("groups", "dms", "mpims")
_LISTS = {*_PUBLIC_LISTS, *_PRIVATE_LISTS, "integration_logs", "lists", "canvases"}
_LISTS |= {"file_conversations", "huddle_transcripts", "content_flags"}
_SPOKEN = (None, "thread_broadcast", "reply_broadcast", "file_share", "file_comment", "me_message")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_PRIVATE_NAME = re.compile(r"[DG](?=[A-Z]*\d)[A-Z\d]{8,}(?:-[\d.]+)?|mpdm-.*")
_EMPHASIS = re.compile(r"(?<![^\s(])([*_])(?=\S)([^*_\n]{1,2000})(?<=\S)\1(?![^\s).,:;!?])")


def matches_json(value: Any) -> bool:
    return any(
        message.get("type") == "message" and "ts" in message for message in _messages(value)[:5]
    )


def is_companion(source: Source) -> bool:
    patterns = ("*/????-??-??.json*", "[CDG][0-9A-Z][0-9A-Z]*.json*")
    return (
        source.suffix == ".json"
        and source.stem in _LISTS
        and any(any(source.path.parent.glob(pattern)) for pattern in patterns)
    )


class _Workspace:
    """What the lists at the top of an export say of its users and channels."""

    def __init__(self, folder: Path, run: Run) -> None:
        self.names: dict[str, dict[str, Any]] = {}
        self._is_private: dict[str, bool] = {}
        n_refused = len(run.receipt.refused)
        for stem in (*_PUBLIC_LISTS, *_PRIVATE_LISTS):
            for path in folder.glob(f"{stem}.json*"):
                with run.guard(str(path)):
                    for record in records(Source(path, str(path)), run.refuse):
                        self._add(as_dict(record.value), stem)
        # A folder's name may be garbled by unpacking, and a list may be damaged.
        self.hides_unlisted = any(self._is_private.values()) or len(run.receipt.refused) > n_refused

    def _add(self, entry: dict[str, Any], stem: str) -> None:
        is_private = stem in _PRIVATE_LISTS or _says_private(entry)
        if not is_private:
            self.names[str(entry.get("id"))] = entry
        if not stem.endswith("users"):
            self._is_private |= {str(entry.get(key)): is_private for key in ("id", "name")}

    def is_private(self, channel: str, *, in_export: bool) -> bool:
        channel = unicodedata.normalize("NFC", channel)
        is_likely = bool(_PRIVATE_NAME.fullmatch(channel)) or (in_export and self.hides_unlisted)
        return self._is_private.get(channel, is_likely)


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    channels = Channels()
    workspace_in = cache(lambda folder: _Workspace(folder, run))

    def collect(source: Source, run: Run) -> Iterator[Draft]:
        folder = source.path.resolve().parent
        is_day = bool(_DAY.match(source.stem))
        workspace = workspace_in(folder.parent if is_day else folder)
        for record in records(source, run.refuse):
            dump = record.value if "messages" in as_dict(record.value) else {}
            id = to_id(dump.get("channel_id")) or (folder.name if is_day else source.stem)
            channel = to_text(dump.get("name")) or (
                id if is_day or "name" in dump else source.label
            )
            is_private = _says_private(dump) or any(
                workspace.is_private(name, in_export=is_day) for name in (id, channel)
            )
            run.attached |= {folder / "attachments", folder.parent / "__uploads", folder / id}
            source.skipped = is_private  # its path may say who wrote to whom
            for message in _messages(record.value):
                if message.get("subtype") in ("message_changed", "message_deleted"):
                    continue  # the log of a change to a message that is listed itself
                with run.guard(record.place, 1, message.get("ts")):
                    draft = _draft(message, workspace.names, record.place)
                    draft.thread_meta = {"title": f"#{channel}"}
                    draft.is_private = is_private or _says_private(message)
                    yield channels.place(channel, draft)

    return join(sources, run, collect, by_time)


def _says_private(record: dict[str, Any]) -> bool:
    """Of a channel, or of a message that names its channel."""
    about = record | as_dict(record.get("channel"))
    return (
        any(about.get(key) for key in ("is_private", "is_im", "is_mpim", "is_group"))
        or about.get("channel_type") in ("im", "mpim", "group")
        or bool(_PRIVATE_NAME.fullmatch(str(about.get("channel"))))
    )


def _messages(value: Any) -> list[dict[str, Any]]:
    found = []
    for message in map(as_dict, as_list(as_dict(value).get("messages", [value]))):
        replies = map(as_dict, as_list(message.get("slackdump_thread_replies")))
        found += [message, *({"thread_ts": message.get("ts")} | reply for reply in replies)]
    return found


def _draft(message: dict[str, Any], names: dict[str, dict[str, Any]], place: str) -> Draft:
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
        None if is_gone else user.get("name") or message.get("username"),
        to_time(id),
        present(
            display_name=user.get("real_name") or dig(user, "profile", "real_name"),
            reactions=sum(reactions) or None,
            deleted=is_gone,
            notice=not is_gone
            and bool(is_bot or not text or message.get("subtype") not in _SPOKEN),
        ),
        stubs=[str(dig(reply, "ts")) for reply in as_list(message.get("replies"))],
        n_replies=to_int(message.get("reply_count")),
        account=None if is_gone else to_id(message.get("user")),
    )


def _plain(text: str, names: dict[str, dict[str, Any]]) -> str:
    """Slack's own markup: references in angle brackets, three escapes and single marks."""

    def reference(match: re.Match[str]) -> str:
        target, _, label = match[1].partition("|")
        if target[:1] in ("@", "#", "!"):
            name = dig(names, target[1:], "name") or label or target[1:]
            return ("#" if target[0] == "#" else "@") + str(name).lstrip("@")
        target = target.removeprefix("mailto:").removeprefix("tel:")
        return target if label in target else f"{label} ({target})"

    text = unescape(re.sub(r"<([^<>\n]+)>", reference, text))
    pieces = re.split(r"```(.*?)```", text, flags=re.DOTALL)
    return paragraphs(
        *(
            "```\n" + piece.strip("\n") + "\n```" if i % 2 else _EMPHASIS.sub(r"\2", piece.strip())
            for i, piece in enumerate(pieces)
        )
    )
