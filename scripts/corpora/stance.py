"""Pairs of a text and a reply to it, which people labelled with the reply's side."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from spacy.util import minibatch

from spacy_argthread.lang import split_sentences
from spacy_argthread.thread import Link, Post, Thread

from .sources import read_files, read_lines

_REPLIES_IN_THREAD = 6


class Pair(NamedTuple):
    parent: str
    reply: str
    side: str | None


def key_points(source: Path) -> Iterator[Pair]:
    """ArgKP (Bar-Haim et al. 2020): arguments for and against a motion."""
    for row in read_lines(source, r"arguments\.jsonl"):
        yield Pair(row["topic"], row["text"], "support" if row["stance"] == "pro" else "attack")


def stance_pairs(source: Path, name: str) -> Iterator[Pair]:
    """One file of the stance-pairs collection, such as Perspectrum (Chen et al. 2019)."""
    for row in read_lines(source, rf"{name}\.jsonl"):
        side = row["label"] if row["label"] in ("support", "attack") else None
        yield Pair(row["parent"], row["reply"], side)


def subreddit_agreement(source: Path) -> Iterator[Pair]:
    """Lei and Huang 2022: Reddit replies that disagree, are neutral or agree."""
    sides = {"0": "attack", "1": None, "2": "support"}
    for data in read_files(source, r"SubReddit-\w+\.csv").values():
        for row in csv.DictReader(io.StringIO(data.decode("cp1252", errors="replace"), newline="")):
            if row["relation"] in sides:
                yield Pair(row["quote_text"], row["response_text"], sides[row["relation"]])


def arguebase(source: Path) -> Iterator[Pair]:
    """The Internet Argument Corpus (Walker et al. 2012): quotes and responses."""
    for data in read_files(source, r"iac/format=aif,lang=en/nodeset\d+\.json").values():
        graph = json.loads(data)
        texts = {node["nodeID"]: node["text"] for node in graph["nodes"] if node["type"] == "I"}
        into = {edge["toID"]: texts.get(edge["fromID"]) for edge in graph["edges"]}
        out_of = {edge["fromID"]: texts.get(edge["toID"]) for edge in graph["edges"]}
        for node in graph["nodes"]:
            label = {"RA": "support", "CA": "attack"}.get(node["type"])
            quote, response = out_of.get(node["nodeID"]), into.get(node["nodeID"])
            if label and quote and response:
                yield Pair(quote, response, label)


def as_proposals(pairs: Iterable[Pair], name: str) -> list[Thread]:
    """Comments under a stated proposal, as `--proposal` presents them. A comment of one sentence
    is a claim that answers it. Longer ones are left out, since their roles are unknown."""
    short = (pair for pair in pairs if len(split_sentences(pair.reply)) == 1)
    return _threads(short, name, ["role", "inter", "label", "no_link"], role="claim")


def as_verdicts(pairs: Iterable[Pair], name: str) -> list[Thread]:
    """Only what the whole reply says of its parent is known, and not which sentence says it."""
    return _threads(pairs, name, ["verdict"], role=None)


def _threads(
    pairs: Iterable[Pair], name: str, supervises: list[str], role: str | None
) -> list[Thread]:
    threads: list[Thread] = []
    ordered = sorted(dict.fromkeys(pairs), key=lambda pair: pair.parent)
    for parent, replies in groupby(ordered, lambda pair: pair.parent):
        for batch in minibatch(replies, _REPLIES_IN_THREAD):
            top = Post(parent, id=f"{name}-{len(threads)}", sentences=split_sentences(parent))
            posts = [top]
            for pair in batch:
                sentences = split_sentences(pair.reply)
                own = [s for s in sentences if not (s.quote or s.code)]
                if own and top.sentences:
                    own[0].role = role
                    own[0].link = Link(top.id, 0, pair.side, neutral=pair.side is None)
                    number = f"{top.id}-{len(posts)}"
                    posts.append(Post(pair.reply, id=number, parent=top.id, sentences=sentences))
            if len(posts) > 1:
                meta: dict[str, Any] = {"source": name, "supervises": supervises}
                threads.append(Thread(posts, id=top.id, meta=meta))
    return threads
