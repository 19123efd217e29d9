"""The table of export formats. A writer is imported only when its format is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from ..errors import ArgthreadError, brief
from ..io.files import replace_atomically
from ..thread import Thread
from .folders import replace_folder


@dataclass(frozen=True)
class Format:
    """`writer` names a function of (threads, target); the target is a stream or a folder."""

    name: str
    suffixes: tuple[str, ...]
    kind: Literal["text", "binary", "folder"]
    writer: str

    def write(self, threads: Iterable[Thread], target: Any) -> None:
        module, function = self.writer.split(":")
        writer: Callable[..., None] = getattr(import_module(module, __package__), function)
        writer(threads, target)

    def save(self, threads: Iterable[Thread], path: Path) -> None:
        """Replace `path`, or leave it as it was if anything fails."""
        if self.kind == "folder":
            with replace_folder(path) as folder:
                self.write(threads, folder)
        else:
            with replace_atomically(path, binary=self.kind == "binary") as stream:
                self.write(threads, stream)


FORMATS = {
    format.name: format
    for format in (
        Format("jsonl", (".jsonl", ".ndjson"), "text", ".threads:write_jsonl"),
        Format("json", (".json",), "text", ".threads:write_json"),
        Format("csv", (".csv",), "text", ".sheet:write_csv"),
        Format("xlsx", (".xlsx",), "binary", ".xlsx:write_xlsx"),
        Format("docbin", (".spacy",), "binary", ".docbin:write_docbin"),
        Format("graphml", (".graphml",), "text", ".graph:write_graphml"),
        Format("aif", (".aif.json", ".aif"), "text", ".aif:write_aif"),
        Format("argdown", (".argdown", ".ad"), "text", ".argdown:write_argdown"),
        Format("brat", (".brat",), "folder", ".brat:write_brat"),
        Format("convokit", (".convokit",), "folder", ".convokit:write_convokit"),
    )
}


def choose_format(name: str | None, path: Path | None) -> Format:
    """The format with that name, else the one that the path's ending stands for, else JSONL."""
    if name is not None:
        if name.lower() not in FORMATS:
            raise ArgthreadError(f"--to must be one of {', '.join(FORMATS)}, not {brief(name)}")
        return FORMATS[name.lower()]
    if path is None or (path.exists() and not path.is_file() and not path.is_dir()):
        return FORMATS["jsonl"]
    by_suffix = {suffix: format for format in FORMATS.values() for suffix in format.suffixes}
    for suffix in sorted(by_suffix, key=len, reverse=True):
        if path.name.lower().endswith(suffix):
            return by_suffix[suffix]
    raise ArgthreadError(
        f"cannot tell the format of {path} from its name. End it in one of "
        f"{', '.join(by_suffix)}, or add --to with one of {', '.join(FORMATS)}"
    )
