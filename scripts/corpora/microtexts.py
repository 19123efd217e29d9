"""The English argumentative microtexts (Peldszus and Stede 2015) as threads of one post.

The corpus's segments are the sentences. The root of a text's tree is its claim, and every other
segment is a premise. The corpus also has edges that point to edges, which the scheme lacks:

- An undercutter attacks the segment that the undercut edge comes from.
- A segment that works only together with another takes that one's target and label.

Texts on one topic are one group, so they share a fold.
"""

from __future__ import annotations

from pathlib import Path
from xml.etree import ElementTree

from spacy_argthread.errors import ArgthreadError
from spacy_argthread.thread import Link, Post, Sentence, Thread

from .sources import read_files

_FILES = r"corpus/en/micro_\w+\.xml"
_LABELS = {"sup": "support", "exa": "support", "reb": "attack", "und": "attack"}


def convert(source: Path) -> list[Thread]:
    threads = []
    for name, data in read_files(source, _FILES).items():
        try:
            threads.append(_read_graph(ElementTree.fromstring(data)))
        except (ElementTree.ParseError, KeyError) as error:
            raise ArgthreadError(f"{name} in {source} is no argument graph: {error!r}") from error
    if not threads:
        raise ArgthreadError(f"{source} holds no microtexts: it has no corpus/en/micro_*.xml")
    return threads


def _read_graph(graph: ElementTree.Element) -> Thread:
    name = graph.attrib["id"]
    segments = {edu.attrib["id"]: (edu.text or "").strip() for edu in graph.iter("edu")}
    numbers = {segment: i for i, segment in enumerate(segments)}
    edges = {edge.attrib["id"]: edge.attrib for edge in graph.iter("edge")}
    units = {edge["trg"]: numbers[edge["src"]] for edge in edges.values() if edge["type"] == "seg"}
    links = {}
    for edge in edges.values():
        if edge["type"] == "seg":
            continue
        source, unseen = units[edge["src"]], dict(edges)
        while edge["type"] == "add":
            edge = unseen.pop(edge["trg"])
        target = edges[edge["trg"]]["src"] if edge["trg"] in edges else edge["trg"]
        links[source] = Link(name, units[target], _LABELS[edge["type"]])
    sentences, start = [], 0
    for i, text in enumerate(segments.values()):
        link = links.get(i)
        role = "premise" if link else "claim"
        sentences.append(Sentence(start, start + len(text), role=role, link=link, no_link=not link))
        start += len(text) + 1
    post = Post(" ".join(segments.values()), id=name, sentences=sentences)
    return Thread([post], id=name, meta={"group": graph.get("topic_id", name)})
