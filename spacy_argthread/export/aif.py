"""The Argument Interchange Format, in the JSON of AIFdb."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import IO, Any

from ..thread import Post, Thread, tree
from .text import to_json
from .view import argument_maps, describe_models, model_of

_SCHEMES = {"support": ("RA", "Default Inference"), "attack": ("CA", "Default Conflict")}


def write_aif(threads: Iterable[Thread], stream: IO[str]) -> None:
    """An I-node for each argument, and an RA- or CA-node for each link."""
    nodes: list[dict[str, Any]] = []
    edges: list[dict[str, Any]] = []
    models = []

    def add_node(kind: str, text: str, post: Post, /, **details: Any) -> str:
        node_id = str(len(nodes) + 1)
        node = {"nodeID": node_id, "type": kind, "text": text, **_timestamp(post)}
        nodes.append(node | {"argthread": details})
        return node_id

    def add_edge(source: str, target: str) -> None:
        edge_id = str(len(edges) + 1)
        edges.append({"edgeID": edge_id, "fromID": source, "toID": target, "formEdgeID": None})

    for thread, units in argument_maps(threads, "AIF"):
        models.append(model_of(thread))
        ids = {
            unit.place: add_node(
                "I",
                unit.text,
                unit.post,
                thread=thread.id,
                post=unit.post.id,
                sentence=unit.index,
                author=unit.post.author,
                role=unit.sentence.role,
                score=unit.sentence.score,
                corrected=unit.corrected,
            )
            for unit in units
        }
        for unit in units:
            if (link := unit.sentence.link) and link.label:
                scheme = add_node(*_SCHEMES[link.label], unit.post, score=link.score)
                add_edge(ids[unit.place], scheme)
                add_edge(scheme, ids[link.post, link.sentence])
    graph = {"nodes": nodes, "edges": edges, "locutions": [], "argthread": describe_models(models)}
    stream.write(to_json(graph) + "\n")


def _timestamp(post: Post) -> dict[str, str]:
    seconds = tree.timestamp(post.time)
    if seconds is None:
        return {}
    try:
        moment = datetime.fromtimestamp(seconds, UTC)
    except (OverflowError, OSError, ValueError):  # a number that is not seconds since 1970
        return {}
    return {"timestamp": moment.replace(tzinfo=None).isoformat(" ", "seconds")}
