"""Names groups of comments by the phrases that they use and the other groups do not."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Container, Sequence

from .vocabulary import Phrase, Vocabulary

_N_PHRASES = 3
_PER_WORD = 0.6  # what each further word adds to a phrase's worth
_MIN_WORTH = 0.25  # beside the best phrase's
_MIN_USE = 0.125  # the share of a group that must use one of its name's phrases
_MAX_CHARS = 48
_UNUSED: Counter[str] = Counter()


def name_groups(
    groups: Sequence[Sequence[str]],
    vocabulary: Vocabulary,
    taken: str = "",
    people: Container[str] = (),
) -> list[str]:
    """`groups` holds the texts of each. No name repeats a word of `taken`, or another name.

    `people` are the casefolded names of those whom the comments address, who are no subject.
    """
    spellings: dict[Phrase, Counter[str]] = defaultdict(Counter)
    counts: list[Counter[Phrase]] = [Counter() for _ in groups]
    for texts, own in zip(groups, counts, strict=True):
        for text in texts:
            for phrase, said in dict(vocabulary.phrases(text)).items():
                own[phrase] += 1
                spellings[phrase][said] += 1
    n_texts = sum(map(len, groups))
    avoided = {term for term, _ in vocabulary.terms(taken)}

    def worth(phrase: Phrase, n: int, size: int) -> float:
        elsewhere = (spellings[phrase].total() - n + 1) / (n_texts - size + 10)
        length = 1 + _PER_WORD * (len(phrase) - 1)
        general = max(spellings.get((term,), _UNUSED).total() for term in phrase) / n_texts
        return (n - 0.8) * length * (1 - general) ** 2 * math.log(1 + n / size / elsewhere) ** 2

    names: list[str] = []
    for texts, own in zip(groups, counts, strict=True):
        worths = {phrase: worth(phrase, n, len(texts)) for phrase, n in own.items() if n > 1}
        ranked = sorted(worths, key=lambda phrase: (-worths[phrase], phrase))
        chosen: dict[str, int] = {}
        used, least = set(avoided), 0.0
        for phrase in ranked:
            if len(chosen) == _N_PHRASES or worths[phrase] < least:
                break
            said = _spelling(spellings[phrase])
            repeats = any(said in other or other in said for other in chosen)
            fits = not chosen or sum(map(len, chosen)) + len(said) <= _MAX_CHARS
            if used.isdisjoint(phrase) and fits and not repeats and said.casefold() not in people:
                chosen[said] = own[phrase]
                used.update(phrase)
                least = least or _MIN_WORTH * worths[phrase]
        is_shared = max(chosen.values(), default=0) >= _MIN_USE * len(texts)
        phrases = sorted(chosen, key=lambda said: -chosen[said])
        name = " · ".join(phrases) if is_shared else _opening(texts)
        name = name[:1].upper() + name[1:]
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
    return names


def _opening(texts: Sequence[str]) -> str:
    """Words that few comments use would make a name that promises more than there is."""
    text = " ".join(min(texts, key=len).split())
    return f"“{text}”" if len(text) <= _MAX_CHARS else f"“{text[:_MAX_CHARS].rsplit(' ', 1)[0]}…”"


def _spelling(seen: Counter[str]) -> str:
    """The commonest, without a capital that it only has for opening sentences."""
    said = max(sorted(seen), key=seen.__getitem__)
    return said.lower() if 3 * seen[said.lower()] >= seen[said] else said
