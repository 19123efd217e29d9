"""ConvoKit corpora: the utterances, and the conversations' metadata beside them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...io.json_stream import records
from ...io.sources import Source
from ...thread import Thread
from ...thread.codec import pop_verdict
from ..dates import to_time
from ..drafts import Draft
from ..pool import join
from ..run import Run
from ..values import (
    as_dict,
    as_list,
    is_removal,
    paragraphs,
    present,
    required_id,
    to_id,
    to_text,
)
from . import reddit

_COMPANIONS = ("conversations", "speakers", "users", "index", "corpus")


def matches_json(value: Any) -> bool:
    keys = as_dict(value).keys()
    return (
        "text" in keys
        and bool(keys & {"conversation_id", "root"})
        and bool(keys & {"speaker", "user"})
        and ("reply-to" in keys or {"reply_to", "meta"} <= keys)
    )


def is_companion(source: Source) -> bool:
    """Whether the file is part of a corpus and holds no utterances."""
    named = source.stem in _COMPANIONS or source.stem.startswith("info.")
    return named and any(source.path.parent.glob("utterances.json*"))


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    """Each corpus alone, since ids repeat from one to the next."""
    for source in sources:
        yield from map(_with_subject, join([source], run, _collect, _restore_ids))


def _with_subject(thread: Thread) -> Thread:
    """This project's export has the question, the proposal and the verdicts in its metadata."""
    own = {key: thread.meta.pop(f"argthread_{key}", None) for key in ("question", "proposal")}
    thread.question, thread.proposal = (to_text(text) or None for text in own.values())
    for post in thread.posts:
        post.verdict = pop_verdict({"verdict": post.meta.pop("argthread_verdict", None)})
    return thread


def _conversations(source: Source, run: Run) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for path in sorted(source.path.parent.glob("conversations.json*"))[:1]:
        with run.guard(str(path)):
            for record in records(Source(path, str(path), source.given_encoding), run.refuse):
                found |= as_dict(record.value)
    return found


def _collect(source: Source, run: Run) -> Iterator[Draft]:
    conversations = _conversations(source, run)
    for record in records(source, run.refuse):
        with run.guard(record.place, 1, as_dict(record.value).get("id")):
            yield _draft(as_dict(record.value), conversations, record.place)


def _draft(utterance: dict[str, Any], conversations: dict[str, Any], place: str) -> Draft:
    id = required_id(utterance.get("id"))
    thread = to_id(utterance.get("conversation_id", utterance.get("root")))
    parent = to_id(utterance.get("reply-to", utterance.get("reply_to")))
    entry = as_dict(conversations.get(thread or id))
    about = as_dict(entry.get("meta", entry))  # older corpora have no "meta" level
    meta = dict(as_dict(utterance.get("meta")))
    speaker = utterance.get("speaker", utterance.get("user"))
    if "argthread_post" in meta:
        return _own_draft(utterance, about, place)
    text = to_text(utterance.get("text"))
    meta |= present(
        deleted=is_removal(text),
        notice=reddit.is_notice(speaker, text, meta.get("distinguished")),
    )
    if meta.keys() & {"subreddit", "author_flair_text"}:
        text = reddit.clean(text)
    title = about.get("title") or about.get("op-title")
    if parent is None and id == (thread or id) and isinstance(title, str):
        text = text if text.startswith(title) else paragraphs(to_text(title), text)
    time = utterance.get("timestamp")
    n_comments = about.get("num_comments")
    return Draft(
        place,
        thread,
        id,
        text,
        parent,
        as_dict(speaker).get("id", speaker),
        to_time(time) or time if isinstance(time, str) or _is_epoch(time) else time,
        meta,
        root=thread,
        thread_meta=about if parent is None else {},
        declared=n_comments + 1 if isinstance(n_comments, int) else None,
    )


def _own_draft(utterance: dict[str, Any], about: dict[str, Any], place: str) -> Draft:
    """This project's export makes ids unique in the corpus, and gives each root a conversation."""
    meta, about = dict(utterance["meta"]), dict(about)
    sentences = as_list(meta.pop("argthread_sentences", None))
    speaker, time = utterance.get("speaker"), utterance.get("timestamp")
    return Draft(
        place,
        to_id(about.pop("argthread_thread", None) or utterance.get("conversation_id")),
        str(utterance["id"]),
        utterance.get("text"),
        to_id(utterance.get("reply-to")),
        speaker,
        to_time(time) if _is_epoch(time) else time,
        meta,
        sentences or None,
        thread_meta=about,
    )


def _restore_ids(drafts: list[Draft]) -> None:
    """Give exported posts their own ids again, unless two threads of one name were merged."""
    ids = {draft.id: str(draft.meta.pop("argthread_post", draft.id)) for draft in drafts}
    if len(set(ids.values())) < len(ids):
        return
    for draft in drafts:
        draft.id = ids[draft.id]
        draft.parent = draft.parent and ids.get(str(draft.parent), draft.parent)
        for sentence in draft.sentences or ():
            if link := as_dict(as_dict(sentence).get("link")):
                link["post"] = ids.get(str(link.get("post")), link.get("post"))


def _is_epoch(time: Any) -> bool:
    """Some corpora give a turn number, or the seconds into a recording."""
    return isinstance(time, int | float) and time >= 1e8
