"""Fixed word vectors by their words' keys, and the text files that hold them."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id

from ..errors import ArgthreadError
from .layout import Floats, Ints

MAX_WORDS = 100_000


class WordVectors(NamedTuple):
    keys: Ints
    vectors: Floats


def read_glove(path: Path, width: int) -> WordVectors:
    """The first MAX_WORDS words of a GloVe or word2vec text file, in lower case."""
    found: dict[int, Floats] = {}
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                word, *values = line.rstrip().split(" ")
                is_header = number == 1 and len(values) == 1 and word.isdigit()
                if is_header or not line.strip():
                    continue
                if len(values) > width and found:  # a few of GloVe's words hold spaces
                    continue
                found.setdefault(get_string_id(word.lower()), _row(values, width, number))
                if len(found) == MAX_WORDS:
                    break
    except (OSError, ValueError) as error:
        raise ArgthreadError(f"cannot read word vectors from {path}: {error}") from error
    if not found:
        raise ArgthreadError(f"{path} holds no word vectors")
    keys = np.array(list(found), dtype=np.uint64).view(np.int64)
    return WordVectors(keys, np.stack(list(found.values())))


def _row(values: list[str], width: int, number: int) -> Floats:
    if len(values) != width:
        raise ValueError(f"line {number} has {len(values)} numbers, but vector_width is {width}")
    row = np.array(values, dtype=np.float32)
    if not (abs(row) < np.finfo(np.float16).max).all():
        raise ValueError(f"line {number} has a number that is too large or not finite")
    return row
