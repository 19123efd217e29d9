"""The project's own Japanese civic threads. They are model-written and model-labelled, and are
never scored."""

from __future__ import annotations

import json
import random
from pathlib import Path
from typing import Any

from ..thread import Link, Post, Sentence, Thread

THREADS = Path("corpus/ja-civic")  # in the project's folder
PHRASES = Path("corpus/stance-phrases-ja.json")
_POSTS_IN_THREAD = 8


def convert(folder: Path) -> list[Thread]:
    """A sentence there is [role, text], or [role, text, "POST.SENTENCE", label]."""
    return [
        Thread([_post(thread["id"], post) for post in thread["posts"]], id=thread["id"])
        for path in sorted(folder.glob("*.json"))
        for thread in json.loads(path.read_text(encoding="utf-8"))
    ]


def stock_claims(phrases: Path, threads: list[Thread]) -> list[Thread]:
    """Flat comments that open or close with a stock stance or demand, which is a claim however
    short it is. Their other sentences come from `threads`, and teach nothing."""
    stock, chance = json.loads(phrases.read_text(encoding="utf-8")), random.Random(0)
    others = [
        post.text[s.start : s.end]
        for thread in threads
        for post in thread.posts
        for s in post.sentences or ()
        if not s.quote
    ]
    posts: list[Post] = []
    for phrase in (stock["support"] + stock["attack"]) * 2 + stock["demands"] * 12:
        claim = phrase.format(chance.choice(stock["clauses"]))
        rows: list[list[Any]] = [
            [None, text] for text in chance.sample(others, chance.choice([0, 1, 2, 3]))
        ]
        rows.insert(chance.choice([0, len(rows)]), ["claim", claim])
        rows[0][1] = chance.choice(["", "・", "・ "]) * (rows[0][0] == "claim") + rows[0][1]
        posts.append(_post("stock", {"id": len(posts), "parent": None, "sentences": rows}))
    chance.shuffle(posts)
    starts = range(0, len(posts), _POSTS_IN_THREAD)
    return [Thread(posts[i : i + _POSTS_IN_THREAD], meta={"supervises": ["role"]}) for i in starts]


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
