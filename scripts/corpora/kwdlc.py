"""KWDLC (Kawahara et al. 2014, Kishimoto et al. 2020): relations between Japanese clauses."""

from __future__ import annotations

import random
import re
import zlib
from dataclasses import dataclass, field
from itertools import cycle, pairwise
from pathlib import Path

from spacy_argthread.errors import ArgthreadError
from spacy_argthread.thread import Post, Relation, Sentence, Thread

from .sources import read_files

LABELS = {
    "原因・理由": "contingency",
    "目的": "contingency",
    "条件": "contingency",
    "根拠": "contingency",
    "対比": "comparison",
    "逆接": "comparison",
}
NO_SENSE = "談話関係なし"
_EXPERTS_NAMES = {"その他根拠": "根拠", "逆接・譲歩": "逆接", "逆接・条件": "逆接"}
_CONNECTIVES = {
    "原因・理由": "だから ですから したがって そのため よって なので その結果 なぜなら というのも",
    "目的": "そのために そのためには",
    "条件": "それなら そうすれば その場合",
    "対比": "一方 他方 それに対して 逆に",
    "逆接": "しかし だが でも ですが けれども ところが ただし とはいえ それでも",
    NO_SENSE: "また そして さらに 例えば ところで",
}
_DEV_ONE_IN = 8


@dataclass
class Document:
    """`votes` has, for pairs of clauses counted from 0, each sense's votes, most first."""

    id: str
    clauses: list[str] = field(default_factory=list)
    votes: dict[tuple[int, int], dict[str, int]] = field(default_factory=dict)

    @property
    def sentences(self) -> list[str]:
        return re.findall(r"[^。！？]+[。！？]*", "".join(self.clauses))

    def relation(self, first: int, second: int) -> Relation | None:
        sense = next(iter(self.votes.get((first, second), ())), NO_SENSE)
        return None if sense == NO_SENSE else Relation(LABELS[sense], sense)

    def to_thread(self) -> Thread:
        """One post whose sentences are the clauses. It has no place for those further apart."""
        sentences, start = [], 0
        for i, clause in enumerate(self.clauses):
            sentences.append(Sentence(start, start + len(clause), relation=self.relation(i - 1, i)))
            start += len(clause)
        post = Post("".join(self.clauses), id=self.id, sentences=sentences)
        return Thread([post], id=self.id, meta={"supervises": ["relation", "no_relation"]})


def experts(source: Path) -> list[Document]:
    return _read(source, "disc_expert.txt")


def crowd(source: Path) -> dict[str, list[Document]]:
    """The parts "train" and "dev", less the documents that the experts labelled too."""
    scored = {document.id for document in experts(source)}
    parts: dict[str, list[Document]] = {"train": [], "dev": []}
    for document in _read(source, "disc_crowdsourcing.txt"):
        if document.id not in scored:
            is_dev = zlib.crc32(document.id.encode()) % _DEV_ONE_IN == 0
            parts["dev" if is_dev else "train"].append(document)
    return parts


def with_connectives(documents: list[Document], n: int) -> list[Document]:
    """Pairs of their sentences under each connective in turn. The corpus has few such pairs."""
    chance = random.Random(0)
    pairs = [pair for document in documents for pair in pairwise(document.sentences)]
    senses = [(word, sense) for sense, words in _CONNECTIVES.items() for word in words.split()]
    made: list[Document] = []
    for (first, second), (word, sense) in zip(chance.choices(pairs, k=n), cycle(senses)):
        clauses = [first, word + chance.choice(["、", "、", ""]) + second]
        made.append(Document(f"given-{len(made)}", clauses, {(0, 1): {sense: 1}}))
    return made


def _read(source: Path, name: str) -> list[Document]:
    documents: list[Document] = []
    for line in b"".join(read_files(source, f"disc/{name}").values()).decode().splitlines():
        key, _, rest = line.strip().partition(" ")
        if key == "#":
            documents.append(Document(rest.removeprefix("A-ID:")))
        elif key.isdigit():
            documents[-1].clauses.append(rest)
        elif key:
            first, second = (int(number) - 1 for number in key.split("-"))
            documents[-1].votes[first, second] = dict(map(_vote, rest.split()))
    if not documents:
        raise ArgthreadError(f"{source} has no disc/{name}")
    return documents


def _vote(cell: str) -> tuple[str, int]:
    """As in 条件:6 or 原因・理由(順方向). An expert's :少数意見 follows the majority's label."""
    name, _, count = cell.partition(":")
    sense = name.partition("(")[0]
    sense = _EXPERTS_NAMES.get(sense, sense)
    if sense not in (*LABELS, NO_SENSE):
        raise ArgthreadError(f"KWDLC has the unknown relation {name}")
    return sense, int(count) if count.isdigit() else 1
