"""NICT's corpus of Japanese articles on Kyoto, with their English translations."""

from __future__ import annotations

import html
import re
from pathlib import Path

from .sources import read_files

# Some files are not well-formed XML.
_SENTENCE = re.compile(r"<sen\b.*?<j>(.*?)</j>(.*?)</sen>", re.DOTALL)
_ENGLISH = re.compile(r"<e\b[^>]*>(.*?)</e>", re.DOTALL)


def sections(source: Path) -> list[list[tuple[str, str]]]:
    """For each section of the files that end in 0.xml, its sentences in Japanese and English."""
    found = []
    for data in read_files(source, r"[A-Z]{3}\d+0\.xml").values():
        for section in re.split(r"</?sec\b", data.decode(errors="replace")):
            pairs = [
                (html.unescape(japanese).strip(), html.unescape(english[-1]).strip())
                for japanese, rest in _SENTENCE.findall(section)
                if (english := _ENGLISH.findall(rest))
            ]
            if pairs := [pair for pair in pairs if all(pair)]:
                found.append(pairs)
    return found
