"""The formats by name. A reader's module is imported only when a file needs it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module

from ..thread import Thread


@dataclass(frozen=True)
class Format:
    """A reader takes a source and the run, or all its sources if the format `joins` files."""

    module: str
    function: str = "read"
    joins: bool = False

    def reader(self) -> Callable[..., Iterator[Thread]]:
        return getattr(import_module(f"{__package__}.{self.module}"), self.function)


FORMATS = {
    "threads": Format("native", "read_threads"),
    "posts": Format("native", "read_posts"),
    "text": Format("native", "read_text"),
    "empty": Format("native", "read_nothing"),
    "table": Format("generic"),
    "json": Format("generic"),
    "decidim": Format("decidim", joins=True),
    "consul": Format("consul", joins=True),
    "polis": Format("polis"),
    "reddit": Format("reddit", joins=True),
    "hackernews": Format("hackernews", joins=True),
    "discourse": Format("discourse", joins=True),
    "github": Format("github", joins=True),
    "mbox": Format("mail", joins=True),
    "convokit": Format("convokit", joins=True),
    "dat": Format("dat"),
    "disrpt": Format("disrpt"),
    "pdtb": Format("pdtb"),
    "parquet": Format("parquet"),
    "docbin": Format("docbin"),
    "sheet": Format("corrected", "read_sheet"),
    "brat": Format("corrected", "read_brat"),
}
# What --format offers, and the other spellings that it takes
NAMES = (
    *("threads", "text", "csv", "tsv", "xlsx", "json", "decidim", "consul", "polis", "reddit"),
    *("hackernews", "discourse", "github", "mbox", "convokit", "dat", "docbin", "sheet", "brat"),
    *("disrpt", "pdtb"),
)
ALIASES = {
    **dict.fromkeys(("csv", "tsv", "xlsx", "table"), "table"),
    **dict.fromkeys(("jsonl", "ndjson"), "json"),
    **dict.fromkeys(("2ch", "5ch", "shitaraba"), "dat"),
    **{"thread": "threads", "txt": "text", "hn": "hackernews", "eml": "mbox", "spacy": "docbin"},
    **{"rels": "disrpt", "pipe": "pdtb"},
}
