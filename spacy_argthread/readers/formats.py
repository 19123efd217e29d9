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
    "table": Format("tabular.generic"),
    "json": Format("tabular.generic"),
    "decidim": Format("platforms.decidim", joins=True),
    "consul": Format("platforms.consul", joins=True),
    "polis": Format("platforms.polis"),
    "reddit": Format("platforms.reddit", joins=True),
    "hackernews": Format("platforms.hackernews", joins=True),
    "discourse": Format("platforms.discourse", joins=True),
    "github": Format("platforms.github", joins=True),
    "mbox": Format("platforms.mail", joins=True),
    "convokit": Format("platforms.convokit", joins=True),
    "dat": Format("platforms.dat"),
    "disrpt": Format("treebanks.disrpt"),
    "pdtb": Format("treebanks.pdtb"),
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
