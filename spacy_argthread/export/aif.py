"""The Argument Interchange Format, in the JSON of AIFdb."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import IO, Any

from ..thread import Post, Thread, tree
from .stances import ATTACK, SUPPORT
from .text import to_json
from .view import argument_maps, describe_models, model_of

# The node's type, and the scheme's name and number in AIFdb
_SCHEMES = {SUPPORT: ("RA", "Default Inference", "72"), ATTACK: ("CA", "Default Conflict", "71")}


def write_aif(threads: Iterable[Thread], stream: IO[str]) -> None:
    """An I-node for each argument, and an RA- or CA-node for each link that has a side."""
    nodes: list[dict[str, Any]] = []
    edges: list[dict[str, Any]] = []
    fulfillments: list[dict[str, str]] = []
    participants: dict[str, str] = {}
    models = []

    def participant(author: str | None) -> str | None:
        return participants.setdefault(author, str(len(participants) + 1)) if author else None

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
                participantID=participant(unit.post.author),
                role=unit.sentence.role,
                score=unit.sentence.score,
                corrected=unit.corrected,
            )
            for unit in units
        }
        for unit in units:
            if not (link := unit.sentence.link):
                continue
            source, target = ids[unit.place], ids[link.post, link.sentence]
            if link.label is None:
                answer = {"nodeID": target, "score": link.score, "neutral": link.neutral}
                nodes[int(source) - 1]["argthread"]["answers"] = answer
                continue
            kind, name, number = _SCHEMES[link.label]
            scheme = add_node(kind, name, unit.post, score=link.score)
            fulfillments.append({"nodeID": scheme, "schemeID": number})
            add_edge(source, scheme)
            add_edge(scheme, target)
    graph = {
        "nodes": nodes,
        "edges": edges,
        "schemefulfillments": fulfillments,
        "participants": [
            {"participantID": number, "firstname": author, "surname": ""}
            for author, number in participants.items()
        ],
        "locutions": [],
        "argthread": describe_models(models),
    }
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
