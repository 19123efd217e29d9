"""Invented proposals and short replies, written and labelled by a language model.

Real forums hold few bare verdicts such as "Bad idea.", and the debate corpora teach that a gloomy
comment agrees with a ban. Here the same replies meet proposals that build and that forbid.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import srsly

from spacy_argthread.thread import Link, Post, Sentence, Thread

REPLIES = Path("corpus/written-replies.json")  # in the project's folder
_SIDES = {"for": "support", "against": "attack", "neither": None}
_N_PLAIN = {"for": 5, "against": 5, "neither": 1, "no claim": 2}
_N_COPIES = 4


def convert(path: Path) -> Iterator[Thread]:
    """Each proposal comes several times, with other replies."""
    rng = random.Random(0)
    for lang, written in srsly.read_json(path)["languages"].items():
        copies = product(written["proposals"].items(), range(_N_COPIES))
        for number, ((proposal, reasons), _) in enumerate(copies):
            top = Post(proposal, id=f"written-{lang}-{number}")
            top.sentences = [Sentence(0, len(proposal), role="claim", no_link=True)]
            posts = [top]
            for side, claim, reason in _replies(written["replies"], reasons, rng):
                posts.append(_reply(f"{top.id}-{len(posts)}", top, side, claim, reason))
            yield Thread(posts, id=top.id, meta={"source": "written", "lang": lang})


def _replies(
    plain: dict[str, Any], reasons: dict[str, Any], rng: random.Random
) -> Iterator[tuple[str, str, str | None]]:
    """A reason stands alone, as a claim, or follows a plain verdict, as its premise."""
    for side, n in _N_PLAIN.items():
        for claim in rng.sample(plain[side], n):
            yield side, claim, None
        for reason in reasons.get(side, ()):
            alone = rng.random() < 0.6
            yield (side, reason, None) if alone else (side, rng.choice(plain[side]), reason)


def _reply(key: str, top: Post, side: str, claim: str, reason: str | None) -> Post:
    if side not in _SIDES:
        aside = Sentence(0, len(claim), role="none", no_link=True)
        return Post(claim, id=key, parent=top.id, sentences=[aside])
    text = f"{claim} {reason}" if reason else claim
    link = Link(top.id, 0, _SIDES[side], neutral=not _SIDES[side])
    sentences = [Sentence(0, len(claim), role="claim", link=link)]
    if reason:
        backs = Link(key, 0, "support")
        sentences.append(Sentence(len(claim) + 1, len(text), role="premise", link=backs))
    return Post(text, id=key, parent=top.id, sentences=sentences)
