"""Noticing that the files hold only some pages of what an API lists."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..io.column_names import fold
from .values import as_dict, first, to_int

_LISTS = (
    *("items", "data", "messages", "feed", "posts", "records", "hits", "children", "nodes"),
    *("edges", "feedback", "content", "comments", "results", "response", "orderedItems", "value"),
)
_WRAPPERS = {"meta", "page", "pageinfo", "paging", "pagination", "links", "cursor"}
_WRAPPERS |= {"responsemetadata"}
_GOES_ON = ("hasmore", "hasnextpage", "hasnext", "more")
_NEXT = (
    *("nextpagetoken", "nexttoken", "nextcursor", "nextpage", "next", "odatanextlink", "cursor"),
    "after",
)
_TOTALS = ("totalcount", "totalelements", "totalitems", "nbhits", "messagecount")
# One folder may hold the pages of several lists, which their items tell apart.
_SCOPES = ("kind", "videoId", "parentId", "publicationId", "thread_ts")
_KINDS = ("comment_id", "answer_id", "question_id")
_MAX_DEPTH = 5


@dataclass
class _Listing:
    file: str = ""  # the latest
    goes_on: bool = False
    has_end: bool = False
    numbers: set[int] = field(default_factory=set)
    n_pages: int = 0
    n_items: int = 0
    n_declared: int = 0


class Pages:
    """A list is whole if its last page is there, and as many pages and items as it declares."""

    def __init__(self) -> None:
        self._listings: dict[tuple[str, str], _Listing] = defaultdict(_Listing)
        self._ended: set[str] = set()  # by an empty page, which cannot say what it is the end of

    def note(self, file: str, value: Any) -> None:
        for path, items, facts in _pages(value, "", {}):
            listing = self._listings[path, _scope(items)]
            listing.file, listing.n_items = file, listing.n_items + len(items)
            listing.n_declared = max(listing.n_declared, to_int(first(facts, *_TOTALS)) or 0)
            number = to_int(first(facts, "number", "pagenumber", "currentpage", "page"))
            n_pages = to_int(first(facts, "totalpages", "nbpages"))
            if number is not None and n_pages:
                listing.numbers.add(number)
                listing.n_pages = max(listing.n_pages, n_pages)
            elif not items:
                self._ended.add(path)
            elif _goes_on(facts):
                listing.goes_on = True
            else:
                listing.has_end = True

    def incomplete(self) -> list[str]:
        """The last file of each list that has further pages."""
        files = []
        for (path, _), listing in self._listings.items():
            if listing.numbers:
                is_whole = len(listing.numbers) >= listing.n_pages
            else:
                is_whole = not listing.goes_on or listing.has_end or path in self._ended
            if listing.n_items and not (is_whole and listing.n_items >= listing.n_declared):
                files.append(listing.file)
        return list(dict.fromkeys(files))


def _pages(
    value: Any, path: str, outer: dict[str, Any]
) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    """Each list of items, the keys that lead to it, and what is said around it."""
    if not isinstance(value, dict) or path.count("/") > _MAX_DEPTH:
        return
    facts = outer | {fold(key): inner for key, inner in value.items()}
    for key, inner in value.items():
        if isinstance(inner, dict) and fold(key) in _WRAPPERS:
            facts |= {fold(name): fact for name, fact in inner.items()}
    if name := next((key for key in _LISTS if isinstance(value.get(key), list)), None):
        yield f"{path}/{name}", value[name], facts
        return
    for key, inner in value.items():
        yield from _pages(inner, f"{path}/{key}", facts)


def _goes_on(facts: dict[str, Any]) -> bool:
    """Some APIs give a cursor on their last page too, and then say outright that it is the last."""
    if isinstance(said := first(facts, *_GOES_ON), bool):
        return said
    is_graph = "cursors" in facts or isinstance(facts.get("cursor"), dict)
    return any(facts.get(name) for name in (("next",) if is_graph else _NEXT))


def _scope(items: list[Any]) -> str:
    """What the first and the last item have in common."""
    ends = [
        as_dict(item) | as_dict(as_dict(item).get("snippet")) for item in items[:1] + items[-1:]
    ]
    if not ends:
        return ""
    shared = [ends[0].get(key) if ends[0].get(key) == ends[1].get(key) else None for key in _SCOPES]
    return repr([*shared, next((key for key in _KINDS if key in ends[0]), None)])
