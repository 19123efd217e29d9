"""Quote and response pairs, which teach only the label of a reply link.

From subreddit-agreement (Lei and Huang 2022), and from the Internet Argument Corpus (Walker et al.
2012) as arguebase holds it. Both are quarrels, so a list of model-written stock phrases adds the
plain agreement of civic forums.
"""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Iterator
from itertools import chain, cycle, product
from pathlib import Path

from ...thread import Link, Post, Sentence, Thread
from ...thread.segment import split_sentences
from .sources import read_files

PHRASES = Path("corpus/stance-phrases.json")  # in the project's folder
_STOCK_WEIGHT = (
    3  # their labels are certain, where the corpora's are often not plain from a sentence
)
_Pair = tuple[str, str, str]  # quote, response, label


def convert(subreddit_agreement: Path, arguebase: Path, phrases: Path) -> list[Thread]:
    """As many attacks as supports. The response's first sentence answers the quote's last."""
    pairs = list(dict.fromkeys(chain(_subreddit_pairs(subreddit_agreement), _iac_pairs(arguebase))))
    by_label = ([pair for pair in pairs if pair[2] == label] for label in ("support", "attack"))
    return _as_threads(chain(*zip(*by_label, strict=False), _stock_pairs(phrases)))


def stock_threads(phrases: Path) -> list[Thread]:
    """Each phrase once, with the clauses in turn."""
    stock = json.loads(phrases.read_text(encoding="utf-8"))
    return _as_threads(
        (clause, phrase.format(clause), label)
        for label in ("support", "attack")
        for phrase, clause in zip(stock[label], cycle(stock["clauses"]))
    )


def _as_threads(pairs: Iterable[_Pair]) -> list[Thread]:
    threads = []
    for number, (quote, response, label) in enumerate(pairs):
        name = f"stance-{number}"
        said = [quote[s.start : s.end] for s in split_sentences(quote)]
        answer = [response[s.start : s.end] for s in split_sentences(response) if not s.quote]
        if said and answer:
            labelled = Sentence(0, len(answer[0]), link=Link(f"{name}q", 0, label))
            posts = [
                Post("", id=name, meta={"placeholder": True}),
                Post(said[-1], id=f"{name}q", parent=name, sentences=[Sentence(0, len(said[-1]))]),
                Post(answer[0], id=f"{name}r", parent=f"{name}q", sentences=[labelled]),
            ]
            threads.append(Thread(posts, id=name, meta={"supervises": ["label"]}))
    return threads


def _stock_pairs(path: Path) -> Iterator[_Pair]:
    stock = json.loads(path.read_text(encoding="utf-8"))
    for label in ("support", "attack"):
        for phrase, clause in product(stock[label], stock["clauses"] * _STOCK_WEIGHT):
            yield clause, phrase.format(clause), label


def _subreddit_pairs(source: Path) -> Iterator[_Pair]:
    for data in read_files(source, r"SubReddit-\w+\.csv").values():
        for row in csv.DictReader(io.StringIO(data.decode("cp1252", errors="replace"), newline="")):
            if label := {"0": "attack", "2": "support"}.get(row["relation"]):
                yield row["quote_text"], row["response_text"], label


def _iac_pairs(source: Path) -> Iterator[_Pair]:
    for data in read_files(source, r"iac/format=aif,lang=en/nodeset\d+\.json").values():
        graph = json.loads(data)
        texts = {node["nodeID"]: node["text"] for node in graph["nodes"] if node["type"] == "I"}
        into = {edge["toID"]: texts.get(edge["fromID"]) for edge in graph["edges"]}
        out_of = {edge["fromID"]: texts.get(edge["toID"]) for edge in graph["edges"]}
        for node in graph["nodes"]:
            label = {"RA": "support", "CA": "attack"}.get(node["type"])
            quote, response = out_of.get(node["nodeID"]), into.get(node["nodeID"])
            if label and quote and response:
                yield quote, response, label
