"""Four small linear models that judge a text by its words, in any language and with no encoder.

| model | how likely it is that |
|---|---|
| `non_answer` | a whole comment is no answer |
| `point` | a sentence makes a key point, unlike a greeting or a bare verdict |
| `heading` | a sentence was written as a key point, and so can stand alone as a heading |
| `subject` | a phrase is from the name of a theme, as "parking" is and "drive" is not |

scripts/train_text_scores.py trains them on the model-written consultations and names.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load
from scipy import sparse
from scipy.special import expit
from sklearn.feature_extraction.text import HashingVectorizer

from ..meaning import read_wording, tokenize
from ..meaning.tokens import character_pairs

WEIGHTS = files("spacy_argthread").joinpath("data", "themes", "text_scores.safetensors")
_N_FEATURES = 2**16
_NUMBER = re.compile(r"[-+]?\d.*")

Model = Literal["non_answer", "point", "heading", "subject"]


def score(model: Model, texts: Sequence[str]) -> NDArray[np.float64]:
    if not texts:
        return np.zeros(0)
    weights = _weights()[model].astype(np.float32)
    return expit(features(texts) @ weights[:-1] + weights[-1])


def features(texts: Sequence[str]) -> sparse.csr_matrix:
    return HashingVectorizer(analyzer=_features, n_features=_N_FEATURES).transform(texts)


def _features(text: str) -> list[str]:
    tokens = ["0" if _NUMBER.match(token) else token for token in tokenize(text)]
    wording = read_wording(text)
    found = {
        *tokens,
        *(f"{first} {second}" for first, second in pairwise(["<", *tokens, ">"])),
        *(pair for token in tokens for pair in character_pairs(token)),
        # These mean the same in every language, so each learns from the others' examples.
        *(f"<{kind}>" for kind in wording.kinds),
        f"<mood {wording.mood}>",
        f"<subjects {len(wording.subjects).bit_length()}>",
    }
    return list(found)


@cache
def _weights() -> dict[str, NDArray[np.float16]]:
    """Each model's last weight is its intercept."""
    return load(WEIGHTS.read_bytes())
