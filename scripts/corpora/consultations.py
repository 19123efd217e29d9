"""Invented consultations, written and labelled by a language model, as gold threads."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly

from spacy_argthread.thread import Link, Post, Sentence, Thread

FOLDER = Path("corpus")  # in the project's folder
_UNDER_PROPOSAL_EVERY = 3
_FORUM_COPIES = 5  # or real threads, in which a plain reply is rare, would drown them


def read(folder: Path, lang: str) -> Iterator[dict[str, Any]]:
    for part in ("written", "written-threads"):
        for path in (folder / part).glob(f"{lang}.jsonl"):
            yield from srsly.read_jsonl(path)


def is_forum(record: dict[str, Any]) -> bool:
    """Those of `written-threads` are mostly replies, and have no key points."""
    return not record["key_points"]


def convert(folder: Path, lang: str) -> Iterator[Thread]:
    """Forums, and a third of the others, open with the proposal. A digest meets them flat."""
    for number, record in enumerate(read(folder, lang)):
        group = f"written-{lang}-{record['id']}"
        meta = {"source": "consultations", "lang": lang, "group": group}
        is_opened = is_forum(record) or number % _UNDER_PROPOSAL_EVERY == 0
        copies = (f"{group}.{n}" for n in range(_FORUM_COPIES))
        for key in copies if is_forum(record) else [group]:
            posts = _posts(key, record, record["proposal"] if is_opened else None)
            yield Thread(posts, id=key, meta=meta)


def _posts(key: str, record: dict[str, Any], opening: str | None) -> list[Post]:
    top = None
    if opening:
        claim = Sentence(0, len(opening), role="claim", no_link=True)
        top = Post(opening, id=key, sentences=[claim])
    posts: list[Post] = []
    for comment in record["comments"]:
        parent = top if comment["reply_to"] is None else posts[comment["reply_to"]]
        posts.append(_post(f"{key}-{len(posts)}", comment["sentences"], parent, record["lang"]))
    return [top, *posts] if top else posts


def _post(key: str, written: list[dict[str, Any]], parent: Post | None, lang: str) -> Post:
    text, sentences = "", []
    for each in written:
        text += " " if text and lang != "ja" else ""
        link = _link(each.get("link"), key, parent)
        end = len(text) + len(each["text"])
        sentences.append(Sentence(len(text), end, role=each["role"], link=link, no_link=not link))
        text += each["text"]
    return Post(text, id=key, parent=parent.id if parent else None, sentences=sentences)


def _link(written: dict[str, Any] | None, key: str, parent: Post | None) -> Link | None:
    """The corpus does not say which of its parent's sentences a reply answers: the first claim."""
    if written is None:
        return None
    label = written.get("label")
    if written["to"] != "parent":
        return Link(key, written["to"], label, neutral=label is None)
    if parent is None:
        return None
    roles = [sentence.role for sentence in parent.sentences or ()]
    target = roles.index("claim") if "claim" in roles else 0
    return Link(parent.id, target, label, neutral=label is None)
