"""What the readers of discourse treebanks share: each relation becomes a thread of one post."""

from __future__ import annotations

import re

from ...errors import ThreadError
from ...thread import Post, Sentence, Thread
from ...thread.senses import parse_sense

_WITHOUT_SENSE = ("entrel", "norel", "hypophora")
_JOINS = [
    (re.compile(r" (?=(?:[,.;:!?%)\]”…]+|n['’]t|['’](?:s|m|d|re|ve|ll)?)(?: |$))", re.I), ""),
    (re.compile(r"(?<!\S)([(\[“‘$£€]) "), r"\1"),
    (re.compile(r'(?<!\S)" ([^"]*) "'), r'"\1"'),
    (re.compile(r"(?<=\w) - (?=\w)"), "-"),
    (re.compile(r"\b(?:(gon|wan) (na)|(got) (ta)|(can) (not))\b", re.I), r"\1\2\3\4\5\6"),
]


def detokenize(text: str) -> str:
    """Undo a treebank's spaces, as in `do n't ,`, which users' text does not have."""
    text = " ".join(text.split())
    for pattern, joined in _JOINS:
        text = pattern.sub(joined, text)
    return text


def pair_thread(
    first: str, second: str, *, name: str, document: str, kind: str, sense: str
) -> Thread:
    """The two arguments, in the text's order, are the post's two sentences."""
    first, second, kind = " ".join(first.split()), " ".join(second.split()), kind.strip().lower()
    if not first or not second:
        raise ThreadError("an argument has no text")
    if not re.search(r"[^_\s]", first + second):
        raise ThreadError("the text is masked with underscores: restore it as the corpus describes")
    has_sense = kind not in _WITHOUT_SENSE and sense.strip().lower() not in _WITHOUT_SENSE
    text = f"{first} {second}"
    sentences = [
        Sentence(0, len(first)),
        Sentence(len(first) + 1, len(text), relation=parse_sense(sense) if has_sense else None),
    ]
    meta = {"group": document, "type": kind}
    return Thread([Post(text, id=name, sentences=sentences)], id=name, meta=meta)
