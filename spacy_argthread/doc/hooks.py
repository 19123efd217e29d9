"""Teaching a Language object to take threads.

The replacements are partials of module-level functions, so the object still pickles.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..errors import ArgthreadError
from ..thread import MAX_THREAD_CHARS, MAX_THREAD_POSTS, Thread
from . import record
from .build import make_doc

_CACHED_WORDS = 60_000


def attach(nlp: Language) -> Language:
    """Let `nlp(...)`, `nlp.pipe` and `nlp.evaluate` take threads, also after saving and loading.

    A pipeline that has an `after_creation` callback of its own keeps it, and needs `attach` again
    after loading.
    """
    vars(nlp).update(
        _ensure_doc=partial(_ensure_doc, nlp),
        pipe=partial(_pipe, nlp),
        evaluate=partial(_evaluate, nlp),
    )
    longest = MAX_THREAD_CHARS + MAX_THREAD_POSTS * len(record.POST_SEPARATOR)
    nlp.max_length = max(nlp.max_length, longest)
    if isinstance(nlp.tokenizer, Tokenizer):  # spaCy's 10,000 fill up within a few threads
        nlp.tokenizer.max_cache_size = max(nlp.tokenizer.max_cache_size, _CACHED_WORDS)  # type: ignore[attr-defined]
    if not nlp.config["nlp"].get("after_creation"):
        nlp.config["nlp"]["after_creation"] = {"@callbacks": "argthread.thread_input.v1"}
    return nlp


@registry.callbacks("argthread.thread_input.v1")
def make_thread_input() -> Callable[[Language], Language]:
    return attach


def _ensure_doc(nlp: Language, value: Any) -> Doc:
    if isinstance(value, Doc | bytes):
        return type(nlp)._ensure_doc(nlp, value)
    return make_doc(nlp, value)


def _pipe(nlp: Language, texts: Any, **options: Any) -> Any:
    if isinstance(texts, Thread | Mapping):  # a dict would be read as a stream of its keys
        raise ArgthreadError("nlp.pipe takes several threads. For one, call nlp(thread)")
    return type(nlp).pipe(nlp, texts, **options)


def _evaluate(nlp: Language, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
    return type(nlp).evaluate(nlp, [_with_posts(nlp, eg) for eg in examples], **options)


def _with_posts(nlp: Language, example: Example) -> Example:
    """spaCy's own corpus reader rebuilds `predicted` from the text, which loses the posts."""
    gold = record.find(example.reference)
    if gold is None or record.KEY in example.predicted.user_data:
        return example
    return Example(make_doc(nlp, gold.thread), example.reference)
