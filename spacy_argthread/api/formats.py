"""The formats in which a digest is saved."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path

from ..errors import ArgthreadError, brief


class Format(StrEnum):
    MARKDOWN = "markdown"
    JSON = "json"
    DOCX = "docx"
    XLSX = "xlsx"
    THEMES = "themes"
    HTML = "html"
    CORRECTIONS = "corrections"

    @classmethod
    def named(cls, name: str) -> Format:
        if name.lower() not in list(cls):
            raise ArgthreadError(f"unknown format {brief(name)}; choose from {', '.join(cls)}")
        return cls(name.lower())

    @classmethod
    def of(cls, path: Path) -> Format:
        if path.suffix.lower() not in _BY_SUFFIX:
            raise ArgthreadError(
                f"cannot tell the format of {path} from its name. End it in .md, .json, .docx, "
                ".xlsx, .csv or .html, or add --to FORMAT"
            )
        return _BY_SUFFIX[path.suffix.lower()]


_BY_SUFFIX = {
    **dict.fromkeys((".md", ".markdown", ".txt"), Format.MARKDOWN),
    **dict.fromkeys((".html", ".htm"), Format.HTML),
    ".json": Format.JSON,
    ".docx": Format.DOCX,
    ".xlsx": Format.XLSX,
    ".csv": Format.THEMES,
}
