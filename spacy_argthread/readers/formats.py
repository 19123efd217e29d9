"""The registry of formats. A reader's module is imported only when files are read.

A module has `read(source, run)`, or `read(sources, run)` if its format `joins` files, and knows its
own files by any of these functions. Formats are asked in the order of the registry.

    matches(head: bytes)       the first bytes of any file
    matches_text(source)       a text file, before it is tried as JSON or a table
    matches_json(value)        one of the first values of a JSON file
    matches_table(table)       a sheet, or JSON records seen as a table
    is_companion(source)       a file that belongs to an export and holds none of its posts
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from ..thread import Thread


@dataclass(frozen=True)
class Format:
    """`names` is what `--format` offers for it, if not its key. `aliases` are taken too.

    A format that `is_table` is a kind of plain table: it takes `--column`, and any sheet of a
    workbook may be in it. One that `has_files` adds its attachments to `run.attached`.
    """

    module: str
    function: str = "read"
    joins: bool = False
    names: tuple[str, ...] | None = None
    aliases: tuple[str, ...] = ()
    is_table: bool = False
    has_files: bool = False

    def reader(self) -> Callable[..., Iterator[Thread]]:
        return getattr(import_module(f"{__package__}.{self.module}"), self.function)


FORMATS = {
    "threads": Format("native", "read_threads", aliases=("thread",)),
    "posts": Format("native", "read_posts", names=()),
    "text": Format("native", "read_text", aliases=("txt",)),
    "letters": Format("letters", joins=True, aliases=("pdf", "docx")),
    "empty": Format("native", "read_nothing", names=()),
    "table": Format("tabular.generic", names=("csv", "tsv", "xlsx"), aliases=("table",)),
    "json": Format("tabular.generic", aliases=("jsonl", "ndjson")),
    "discourse": Format("platforms.discourse", joins=True),
    "reddit": Format("platforms.reddit", joins=True),
    "hackernews": Format("platforms.hackernews", joins=True, aliases=("hn",)),
    "convokit": Format("platforms.convokit", joins=True),
    "github": Format("platforms.github", joins=True),
    "slack": Format("platforms.slack", joins=True, aliases=("slackdump",), has_files=True),
    "discord": Format("platforms.discord", joins=True, has_files=True),
    "telegram": Format("platforms.telegram", joins=True, has_files=True),
    "whatsapp": Format("platforms.whatsapp", has_files=True),
    "zoom": Format("platforms.zoom"),
    "mastodon": Format("platforms.mastodon", joins=True),
    "bluesky": Format("platforms.bluesky", joins=True),
    "stackexchange": Format("platforms.stackexchange", joins=True),
    "youtube": Format("platforms.youtube", joins=True),
    "regulations": Format(
        "platforms.regulations", joins=True, aliases=("regulations.gov",), has_files=True
    ),
    "haveyoursay": Format("platforms.haveyoursay", joins=True, has_files=True),
    "decidim": Format("platforms.decidim", joins=True),
    "consul": Format("platforms.consul", joins=True),
    "polis": Format("platforms.polis"),
    "survey": Format("platforms.survey", aliases=("qualtrics", "surveymonkey"), is_table=True),
    "mbox": Format("platforms.mail", joins=True, aliases=("eml",)),
    "wiki": Format("platforms.wiki", joins=True, aliases=("mediawiki",)),
    "disrpt": Format("treebanks.disrpt", aliases=("rels",)),
    "pdtb": Format("treebanks.pdtb", aliases=("pipe",)),
    "dat": Format("platforms.dat", aliases=("2ch", "5ch", "shitaraba")),
    "parquet": Format("parquet", names=()),
    "docbin": Format("docbin", aliases=("spacy",)),
    "sheet": Format("corrected", "read_sheet"),
    "brat": Format("corrected", "read_brat"),
}
_OFFERED = {
    name: key
    for key, format in FORMATS.items()
    for name in ((key,) if format.names is None else format.names)
}
NAMES = tuple(_OFFERED)
SPELLINGS = _OFFERED | {name: key for key, format in FORMATS.items() for name in format.aliases}


@cache
def recognisers(function: str) -> dict[str, Callable[[Any], bool]]:
    """By format, the functions of that name in the modules of platforms and treebanks."""
    modules = {
        name: import_module(f"{__package__}.{format.module}")
        for name, format in FORMATS.items()
        if format.module.startswith(("platforms.", "treebanks."))
    }
    return {name: getattr(m, function) for name, m in modules.items() if hasattr(m, function)}
