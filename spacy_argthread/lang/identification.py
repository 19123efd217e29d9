"""Which language a text or a thread is in.

py3langid is slow to load, so it is asked only about text that no
language's own quick test claims.
"""

from __future__ import annotations

import heapq
import io
import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from typing import Any, cast

from ..io.disk_cache import cached
from ..thread import Thread
from .base import EMOJI
from .blocks import Kind, find_blocks
from .names import NAMES
from .registry import DEFAULT, LANGUAGES

_N_POSTS = 16  # the longest
_READ_CHARS = 6000  # of a post, in search of its prose
_PROSE_CHARS = 500  # of a post, so that a long one does not outvote all others
# Lengths are in UTF-8 bytes, since a kanji or a kana says about as much as three letters.
_MIN_BYTES = 20
_SHORT_BYTES = 40
_MIN_PROBABILITY = 0.5
_SURE, _SURE_IF_SHORT, _RULED_OUT = 0.5, 0.8, 0.01
_NO_FOLDER_ODDS = 0.25  # short Spanish often passes for Galician
_DEFAULT_ODDS = 3.0
# Without a letter or a small word of another language, no post is put to py3langid.
_FOREIGN_SIGN = re.compile(
    r"[^\W\x00-\x7f]|\b(?:de|del|la|las|el|els|los|les|le|que|en|es|est|une?|una|por|para|per|pas"
    r"|des|du|je|con|amb|muy|molt|y|et|der|das|den|ist|und|ich|nicht|eine?|wir|sie|zu|il|di|che"
    r"|non|het|een|niet|nie|na|se|um|uma|ve|bir|yn|yr|och|og|ja|ya|dan|ang)\b"
)
_NOT_PROSE = re.compile(r"`[^`\n]{1,200}+`|(?<![!-~])(?=[!-~]*?(?:://|www\.|@))[!-~]++")
# Not \W, which would also take the vowel signs of Hindi and Thai
_SIGNS = re.compile(
    rf"[\0-&(-@\[-`{{-¶¸-¿\u2000-\u2018\u201a-\u2bff\u3000-\u3004\u3008-\u3020\ud800-\udfff"
    rf"\ufe00-\uff20{EMOJI}]+"
)


def identify(source: Thread | str) -> str | None:
    """The code of the language that most of the prose is in, or None if that cannot be told."""
    samples = _samples(source)
    weights: dict[str, float] = defaultdict(float)
    half = sum(weight for _, weight in samples) / 2
    for text, weight in samples:
        if code := _evident(text):
            weights[code] += weight
            if weights[code] > half:
                return code
    return next(iter(_shares(samples)), None)


def other_language(text: str, usual: str) -> str | None:
    """The language of a post that is clearly not in its thread's `usual` one, or else None."""
    is_usual = LANGUAGES[usual].is_evident if usual in LANGUAGES else None
    start = text[:_PROSE_CHARS].lower()
    if is_usual and is_usual(start):
        return None
    if usual == DEFAULT and not _FOREIGN_SIGN.search(start):
        return None
    prose = _prose(text)
    is_long = len(prose.encode()) >= _MIN_BYTES
    if code := _evident(prose):
        return code if code != usual and (is_long or not prose.isascii()) else None
    if not is_long:
        return None
    odds = dict(_identifier().rank(prose))
    best = _classify(prose)
    is_short = len(prose.encode()) < _SHORT_BYTES
    is_sure = best and odds[best] >= (_SURE_IF_SHORT if is_short else _SURE)
    return best if is_sure and best != usual and odds.get(usual, 0.0) < _RULED_OUT else None


def language_shares(source: Thread | str) -> dict[str, float]:
    """Each language's share of the prose that can be told, the largest first."""
    return _shares(_samples(source))


def choose_language(thread: Thread, among: Collection[str]) -> str | None:
    """The thread's language if it is one of `among`, and None if it is another.

    A thread that is too short to tell gets the closest of them.
    """
    if code := identify(thread):
        return code if code in among else None
    text = " ".join(text for text, _ in _samples(thread))
    return DEFAULT if text.isascii() and DEFAULT in among else closest_language(text, among)


def closest_language(text: str, among: Collection[str]) -> str:
    """The likeliest of these languages, however short the text. Doubt favours the default one."""
    prose = _prose(text)
    if len(prose.encode()) < _SHORT_BYTES:
        prose = _prose(text, ("prose", "quote"))
    if (code := _evident(prose)) in among:
        return cast(str, code)
    if (code or not prose) and DEFAULT in among:
        return DEFAULT
    odds = defaultdict(float, _identifier().rank(prose))
    odds[DEFAULT] *= _DEFAULT_ODDS
    return max(among, key=odds.__getitem__)


def _shares(samples: list[tuple[str, float]]) -> dict[str, float]:
    weights: dict[str, float] = defaultdict(float)
    for text, weight in samples:
        if code := _evident(text) or _classify(text):
            weights[code] += weight
    total = sum(weights.values())
    return {code: weights[code] / total for code in sorted(weights, key=lambda c: -weights[c])}


def _samples(source: Thread | str) -> list[tuple[str, float]]:
    """Pieces of prose and their weights. The short posts are read as one, which weighs little."""
    if isinstance(source, str):
        texts = [source]
    else:
        read = (post.text for post in source.posts if not post.is_skipped)
        texts = heapq.nlargest(_N_POSTS, read, key=len)
    sizes = {prose: len(prose.encode()) for prose in map(_prose, texts) if prose}
    samples = [(prose, float(size)) for prose, size in sizes.items() if size >= _SHORT_BYTES]
    if short := " ".join(prose for prose, size in sizes.items() if size < _SHORT_BYTES):
        samples.append((short, min(len(short.encode()) / 2, _SHORT_BYTES)))
    return samples


def _prose(text: str, kinds: tuple[Kind, ...] = ("prose",)) -> str:
    """The first words of these kinds of block, in lower case and without addresses or signs."""
    text = text[:_READ_CHARS]
    own = " ".join(text[start:end] for start, end, kind in find_blocks(text) if kind in kinds)
    own = _NOT_PROSE.sub(" ", own[: 3 * _PROSE_CHARS])[:_PROSE_CHARS]
    return _SIGNS.sub(" ", own.lower()).strip()


def _evident(prose: str) -> str | None:
    claims = (c for c, lang in LANGUAGES.items() if lang.is_evident and lang.is_evident(prose))
    return next(claims, None)


def _classify(prose: str) -> str | None:
    if len(prose.encode()) < _MIN_BYTES:
        return None
    odds = {c: p if c in LANGUAGES else p * _NO_FOLDER_ODDS for c, p in _identifier().rank(prose)}
    best = max(odds, key=odds.__getitem__)
    return best if odds[best] >= _MIN_PROBABILITY * sum(odds.values()) else None


@cache
def _identifier() -> Any:
    """Its model is kept unpacked, since unpacking takes most of a second."""
    import numpy as np
    import py3langid
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    def unpack() -> bytes:
        model, file = LanguageIdentifier.from_model_file(MODEL_FILE), io.BytesIO()
        model.set_languages(set(codes).intersection(model.labels))
        for name in ("nb_ptc", "nb_pc", "nb_classes", "tk_nextmove", "tk_output", "tk_row"):
            np.save(file, getattr(model, name))
        return file.getvalue()

    codes = sorted({*NAMES, *LANGUAGES})
    file = io.BytesIO(cached(ascii(("langid", 1, py3langid.__version__, codes)).encode(), unpack))
    ptc, pc, classes, moves, output, rows = (np.load(file) for _ in range(6))
    return LanguageIdentifier(
        ptc, pc, classes.tolist(), moves.data, output.tolist(), True, tk_row=rows.tolist()
    )
