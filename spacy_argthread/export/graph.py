"""The argument graph for NetworkX, and through it GraphML."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, TYPE_CHECKING, Any

from ..errors import ArgthreadError
from ..thread import Post, Thread, as_thread
from .text import one_line, visible
from .view import UniqueNames, Unit, describe_models, model_of, segmented, units_of

if TYPE_CHECKING:
    import networkx as nx

_LABEL_CHARS = 60


def to_networkx(threads: Any) -> nx.DiGraph:
    """A node for each sentence, and an edge from a sentence to the one that it links to.

    `threads` is a Doc, a Thread, a thread dict, or an iterable of them. Nodes are named
    `THREAD/POST/SENTENCE`. docs/exports.md lists the attributes.
    """
    import networkx as nx

    graph = nx.DiGraph()
    thread_names, node_names, models = UniqueNames(), UniqueNames(), []
    for number, thread in enumerate(_as_threads(threads), 1):
        name = thread_names(thread.id or str(number))
        models.append(model_of(thread))
        units = units_of(segmented(thread))
        nodes = {place: node_names(one_line(f"{name}/{place[0]}/{place[1]}")) for place in units}
        graph.add_nodes_from((nodes[place], _node(name, unit)) for place, unit in units.items())
        graph.add_edges_from(
            (nodes[place], nodes[unit.target], _edge(unit))
            for place, unit in units.items()
            if unit.target
        )
    graph.graph.update(describe_models(models))
    return graph


def write_graphml(threads: Iterable[Thread], stream: IO[str]) -> None:
    import networkx as nx

    graph = to_networkx(threads)
    edges = (data for _, _, data in graph.edges(data=True))
    for data in (graph.graph, *graph.nodes.values(), *edges):
        data.update({key: visible(v) for key, v in data.items() if isinstance(v, str)})
    xml = io.BytesIO()
    nx.write_graphml(graph, xml)
    # A parser would turn a raw carriage return into a line feed.
    stream.write(xml.getvalue().decode().replace("\r", "&#13;"))


def _as_threads(given: Any) -> Iterator[Thread]:
    is_one = _is_doc(given) or isinstance(given, Mapping | str) or not isinstance(given, Iterable)
    for item in [given] if is_one else given:
        if _is_doc(item):
            from ..doc import to_thread

            yield to_thread(item)
        elif isinstance(item, Thread) or (isinstance(item, Mapping) and "posts" in item):
            yield as_thread(item)
        else:
            kind = "post" if isinstance(item, Post | Mapping) else type(item).__name__
            raise ArgthreadError(
                f"to_networkx takes a Doc, a Thread, a thread dict or several, not a {kind}. "
                "To analyse posts first, call to_networkx(nlp(posts))"
            )


def _is_doc(value: Any) -> bool:
    return hasattr(value, "user_data")  # isinstance would cost an import of spaCy


def _node(thread: str, unit: Unit) -> dict[str, Any]:
    post, sentence, line = unit.post, unit.sentence, one_line(unit.text)
    return _present(
        label=line if len(line) <= _LABEL_CHARS else line[: _LABEL_CHARS - 1] + "…",
        text=unit.text,
        role=sentence.role,
        score=None if sentence.score is None else float(sentence.score),
        relation=sentence.relation and sentence.relation.label,
        quote=sentence.quote,
        corrected=unit.corrected,
        thread=thread,
        post=post.id,
        parent=post.parent,
        sentence=unit.index,
        start=int(sentence.start),
        end=int(sentence.end),
        author=post.author,
        verdict=post.verdict and post.verdict.side,
        time=None if post.time is None else str(post.time),
    )


def _edge(unit: Unit) -> dict[str, Any]:
    link = unit.sentence.link
    assert link is not None
    return _present(
        label=link.label,
        neutral=link.neutral or None,
        score=None if link.score is None else float(link.score),
        kind="intra" if link.post == unit.post.id else "inter",
    )


def _present(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}
