"""Argdown: a section for each thread, with each statement's reasons and objections under it."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import IO, Any

from ..thread import Thread
from .stances import ATTACK, SUPPORT
from .text import escape_in_json, one_line, to_json
from .view import Place, Unit, argument_maps, describe_models, model_of

# Deeper statements go on in a block of their own, since Argdown's parser recurses.
_MAX_INDENT = 6
_FRONT_MATTER = "===\nmodel:\n  removeTagsFromText: true\n===\n\n"
_ARROWS = {SUPPORT: "<+", ATTACK: "<-"}
# A dot or colon is markup only in a shortcode such as :smile:, and a slash only in a comment.
_MARKUP = re.compile(r"[\\@#*_\[\]<>{}=]|[.:](?=\S)|(?<=/)/|-(?=-)")
_ENDS_DATA = re.compile("[{}\ufffe\uffff]")


def write_argdown(threads: Iterable[Thread], stream: IO[str]) -> None:
    n_statements = 0
    for number, (thread, units) in enumerate(argument_maps(threads, "Argdown"), 1):
        if number == 1:
            stream.write(_FRONT_MATTER)
        titles = {unit.place: f"[S{i}]" for i, unit in enumerate(units, n_statements + 1)}
        n_statements += len(units)
        heading = _escape(f"Thread {thread.id or number}")
        stream.write(
            f"# {heading} {_data(thread=thread.id, **describe_models([model_of(thread)]))}\n\n"
        )
        stream.writelines(_lines(units, titles))


def _lines(units: list[Unit], titles: dict[Place, str]) -> Iterator[str]:
    sources: dict[Place | None, list[Unit]] = defaultdict(list)
    for unit in units:
        sources[unit.target if unit.side else None].append(unit)
    defined: set[Place] = set()

    def statement(unit: Unit) -> str:
        if unit.place in defined:
            return titles[unit.place]
        defined.add(unit.place)
        sentence, post = unit.sentence, unit.post
        tag = f" #{sentence.role}" if sentence.role else ""
        data = _data(
            author=post.author,
            post=post.id,
            score=sentence.score,
            answers=titles[unit.target].strip("[]") if unit.target and not unit.side else None,
            neutral=(sentence.link and sentence.link.neutral) or None,
        )
        return f"{titles[unit.place]}: {_escape(unit.text)}{tag} {data}"

    def branches(unit: Unit, depth: int) -> Iterator[str]:
        for source in sources.pop(unit.place, ()):
            assert source.side
            yield f"{'  ' * depth}{_ARROWS[source.side]} {statement(source)}\n"
            if depth < _MAX_INDENT:
                yield from branches(source, depth + 1)
            elif source.place in sources:
                blocks.append(source)

    # After the roots, only the members of a cycle in given labels are still undefined.
    for root in (*sources.pop(None, ()), *units):
        blocks = deque([] if root.place in defined else [root])
        while blocks:
            top = blocks.popleft()
            yield statement(top) + "\n"
            yield from branches(top, 1)
            yield "\n"


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def _data(**fields: Any) -> str:
    """YAML data, of which JSON is a form. Argdown finds its end by looking for a brace."""
    json = to_json({key: value for key, value in fields.items() if value is not None})
    return "{" + escape_in_json(_ENDS_DATA, json[1:-1]) + "}"
