"""The Internet Argument Corpus (Walker et al. 2012): unlabelled forum posts."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from spacy_argthread.thread import MAX_POST_CHARS, Post

from .sources import read_files


def posts(source: Path) -> Iterator[Post]:
    """The posts of the threads whose id ends in 0, cut at the quotes, which the text leaves
    unmarked."""
    files = read_files(source, r"(?:discussions|ranges/quotes)/\d*0\.json")
    for name, data in files.items():
        if name.startswith("discussions/"):
            quotes: dict[int, list[list[int]]] = {}
            ranges = files.get(name.replace("discussions", "ranges/quotes"), b"[]")
            for post_id, (start, end, _) in json.loads(ranges):
                quotes.setdefault(post_id, []).append([start, end])
            for post_id, _, _, text, *_ in json.loads(data)[0]:
                place = 0
                for start, end in [*sorted(quotes.get(post_id, [])), [len(text), len(text)]]:
                    if text[place:start].strip():
                        yield Post(text[place:start][:MAX_POST_CHARS])
                    place = max(place, end)
