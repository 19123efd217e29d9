"""A ConvoKit corpus: an utterance for each post, with its sentences in the metadata."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..thread import Thread, tree
from ..thread.codec import dumps, encode_post, encode_sentence
from .view import UniqueNames, describe_models, model_of, reading_order

_NO_AUTHOR = "[unknown]"


def write_convokit(threads: Iterable[Thread], folder: Path) -> None:
    """Files are ASCII, because ConvoKit opens them in the system's encoding."""
    names, models = UniqueNames(), []
    speakers: dict[str, Any] = {}
    conversations: dict[str, Any] = {}
    index: dict[str, Any] = {
        f"{kind}-index": defaultdict(list)
        for kind in ("utterances", "speakers", "conversations", "overall")
    }

    def indexed(kind: str, meta: dict[str, Any]) -> dict[str, Any]:
        for key, value in meta.items():
            types = index[f"{kind}-index"][key]
            if value is not None and str(type(value)) not in types:
                types.append(str(type(value)))
        return meta

    with (folder / "utterances.jsonl").open("w", encoding="ascii", newline="") as stream:
        for thread in threads:
            models.append(model_of(thread))
            subject = {"argthread_question": thread.question, "argthread_proposal": thread.proposal}
            about = {**thread.meta, "argthread_thread": thread.id}
            about |= {key: text for key, text in subject.items() if text is not None}
            conversation = {"meta": indexed("conversations", about), "vectors": []}
            for utterance in _utterances(thread, names):
                indexed("utterances", utterance["meta"])
                speakers.setdefault(utterance["speaker"], {"meta": {}, "vectors": []})
                conversations[utterance["conversation_id"]] = conversation
                stream.write(dumps(utterance, ensure_ascii=True) + "\n")
    corpus = {f"argthread_{key}": value for key, value in describe_models(models).items()}
    for name, content in {
        "corpus": indexed("overall", corpus),
        "speakers": speakers,
        "conversations": conversations,
        "index": {**index, "version": 1, "vectors": []},
    }.items():
        (folder / f"{name}.json").write_text(dumps(content, ensure_ascii=True), encoding="ascii")


def _utterances(thread: Thread, names: UniqueNames) -> Iterator[dict[str, Any]]:
    """ConvoKit wants ids that are unique in the corpus, and one root in a conversation."""
    ids = {post.id: names(post.id) for post in thread.posts}
    roots: dict[str, str] = {}
    for post in reading_order(thread):
        roots[post.id] = roots[post.parent] if post.parent else ids[post.id]
    for post in thread.posts:
        sentences = []
        for sentence in post.sentences or ():
            data = encode_sentence(sentence)
            if sentence.link:
                data["link"]["post"] = ids[sentence.link.post]
            sentences.append(data)
        meta = {**post.meta, "argthread_post": post.id, "argthread_sentences": sentences}
        if post.verdict:
            meta["argthread_verdict"] = encode_post(post)["verdict"]
        seconds = tree.timestamp(post.time)
        yield {
            "id": ids[post.id],
            "conversation_id": roots[post.id],
            "reply-to": ids[post.parent] if post.parent else None,
            "speaker": post.author or _NO_AUTHOR,
            "timestamp": None if seconds is None else int(seconds),
            "text": post.text,
            "meta": meta,
            "vectors": [],
        }
