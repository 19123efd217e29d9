"""The report's own words, in English and Japanese."""

from __future__ import annotations

import json
import re
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any

from ..digest.corpus import Corpus
from ..errors import ArgthreadError, brief

_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")


class Language(StrEnum):
    EN = "en"
    JA = "ja"


def asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text("utf-8")


@cache
def all_words() -> dict[str, dict[str, Any]]:
    return {lang: json.loads(asset(f"words.{lang}.json")) for lang in map(str, Language)}


def choose_language(corpus: Corpus, wanted: str | None) -> str:
    """The language asked for, else Japanese if most posts have kana in them, else English."""
    if wanted is None:
        texts = [entry.post.text for entry in corpus.entries if not entry.post.is_skipped]
        return "ja" if 2 * sum(bool(_KANA.search(text)) for text in texts) > len(texts) else "en"
    if wanted not in all_words():
        raise ArgthreadError(f"the language must be en or ja, not {brief(wanted)}")
    return str(wanted)


def phrase(lang: str, key: str, n: int | None = None, **values: object) -> str:
    """Fill in a phrase. One that is stored as a pair has a singular and a plural."""
    template = all_words()[lang][key]
    if isinstance(template, list):
        template = template[n != 1]
    return template.format(n=f"{n or 0:,}", **values)


def provenance(corpus: Corpus, lang: str) -> list[str]:
    """Sentences that say where the labels come from, and how accurate they were measured to be."""
    said = []
    for model in corpus.models():
        name = " ".join(str(model[key]) for key in ("name", "version") if model.get(key))
        said.append(phrase(lang, "model_named", model=name) if name else phrase(lang, "model"))
        said.append(_accuracy(model.get("accuracy"), lang))
    if said:
        return said
    if any(line.sentence.score is not None for line in corpus.lines):
        return [phrase(lang, "model"), phrase(lang, "accuracy_unknown")]
    return [phrase(lang, "labels_given")]


def _accuracy(accuracy: Any, lang: str) -> str:
    measured = accuracy if isinstance(accuracy, dict) else {}
    scores = [
        phrase(lang, f"score_{key}", score=f"{measured[key]:.0f}")
        for key in ("role_macro", "intra", "inter", "stance_macro")
        if isinstance(measured.get(key), int | float)
    ]
    if not scores:
        return phrase(lang, "accuracy_unknown")
    key = "accuracy_on" if measured.get("data") else "accuracy"
    return phrase(lang, key, scores=phrase(lang, "comma").join(scores), data=measured.get("data"))
