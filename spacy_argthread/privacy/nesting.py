"""The fields of a thread, at any depth."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from ..thread import Sentence, Thread

Path = tuple[str, ...]
"""What holds the field (`thread`, `post` or `sentence`), and then the keys that lead to it."""

DROPPED: Any = object()
_MAX_DEPTH = 30


def leaves(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(inner, (*path, str(key)))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item, path)
    else:
        yield path, value


def map_leaves(
    value: Any, path: Path, leaf: Callable[[Any, Path], Any], key: Callable[[str, Path], str]
) -> Any:
    """With each leaf and key changed. What holds only DROPPED leaves is DROPPED too."""
    kept: Any
    if isinstance(value, dict):
        kept = {}
        for name, item in value.items():
            if (changed := map_leaves(item, (*path, str(name)), leaf, key)) is not DROPPED:
                kept[key(name, path) if isinstance(name, str) else name] = changed
    elif isinstance(value, list | tuple):
        items = (map_leaves(item, path, leaf, key) for item in value)
        kept = [item for item in items if item is not DROPPED]
    else:
        return leaf(value, path)
    return DROPPED if value and not kept else kept


def without_deep_fields(thread: Thread, on_drop: Callable[[str], None]) -> Thread:
    """What is nested too deeply can be neither stored nor searched."""

    def shallow(holder: Any, *names: str) -> Any:
        for name in names if holder else ():
            fields = getattr(holder, name)
            for key in [key for key, value in fields.items() if _is_deep(value, _MAX_DEPTH)]:
                on_drop(str(key))
                fields = {other: value for other, value in fields.items() if other != key}
                holder = replace(holder, **{name: fields})
        return holder

    def sentence(given: Sentence) -> Sentence:
        link, relation = shallow(given.link, "extra"), shallow(given.relation, "extra")
        if link is not given.link or relation is not given.relation:
            given = replace(given, link=link, relation=relation)
        return shallow(given, "extra")

    thread = shallow(thread.map_sentences(sentence), "meta", "extra")
    thread.posts = [shallow(post, "meta", "extra") for post in thread.posts]
    return thread


def _is_deep(value: Any, limit: int) -> bool:
    if not isinstance(value, dict | list | tuple):
        return False
    items = value.values() if isinstance(value, dict) else value
    return not limit or any(_is_deep(item, limit - 1) for item in items)
