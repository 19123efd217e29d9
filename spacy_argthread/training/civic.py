"""The project's own Japanese civic threads. They are model-written and model-labelled, and are
never scored."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ..thread import Link, Post, Sentence, Thread

THREADS = Path("corpus/ja-civic")  # in the project's folder
PHRASES = Path("corpus/stance-phrases-ja.json")


def convert(folder: Path) -> list[Thread]:
    """A sentence there is [role, text], or [role, text, "POST.SENTENCE", label]."""
    return [
        Thread([_post(thread["id"], post) for post in thread["posts"]], id=thread["id"])
        for path in sorted(folder.glob("*.json"))
        for thread in json.loads(path.read_text(encoding="utf-8"))
    ]


def _post(thread: str, post: dict[str, Any]) -> Post:
    text, sentences = "", []
    for role, words, *linked in post["sentences"]:
        link = None
        if linked:
            target, number = linked[0].split(".")
            link = Link(f"{thread}/{target}", int(number), linked[1])
        sentence = Sentence(len(text), len(text) + len(words.rstrip()), link=link, no_link=not link)
        sentence.role, sentence.quote = ("none", True) if role == "quote" else (role, False)
        sentences.append(sentence)
        text += words
    return Post(
        text,
        id=f"{thread}/{post['id']}",
        parent=post["parent"] and f"{thread}/{post['parent']}",
        author=post.get("author"),
        sentences=sentences,
    )
