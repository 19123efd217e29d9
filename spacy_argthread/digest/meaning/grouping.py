"""Groups statements that say the same thing, and pairs the groups that say the opposite.

Wordings are taken from the commonest down. Each joins the most similar group that it agrees with,
or starts one. Similarity is measured to the group's first wording only, so that a group cannot
drift, and each wording is compared with a bounded number of groups, so that time and memory grow
in step with the input.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from .wording import Wording, plain_form, read_wording

MIN_SIMILARITY = 0.65
MIN_OPPOSITE_SIMILARITY = 0.8
_MIN_SUBJECTS = 2
_MAX_GROUPS_PER_TERM = 100
_MAX_CANDIDATES = 20
_MAX_WORDINGS_CHECKED = 30

Vector = dict[str, float]


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence to be grouped.

    scope: only statements with the same scope are compared.
    context: what the sentence answers. One that names too little to stand alone, such as "That
        is a bad idea", is compared only with those in the same context.
    attitudes: pairs of a target and "support" or "attack". Statements with different attitudes
        to one target are never grouped.
    antecedent: what its author said before it, if anything. It is then the context of a remark
        such as "It is unsafe", though not of a bare "I agree".
    """

    text: str
    scope: Hashable = None
    context: Hashable = None
    attitudes: tuple[tuple[Hashable, str], ...] = ()
    antecedent: Hashable = None


@dataclass(slots=True)
class Group:
    """`members` index the statements, commonest wording first; `opposites` index the groups.

    `typicality` is high for a group whose terms many other statements use.
    """

    members: list[int]
    typicality: float
    opposites: list[int] = field(default_factory=list)


@dataclass(slots=True)
class _Draft:
    group: Group
    vector: Vector
    wordings: list[Wording]
    attitudes: dict[Hashable, str] = field(default_factory=dict)

    def take(self, number: int, statement: Statement) -> bool:
        """Add a statement, unless a member has the other attitude to one of its targets."""
        if any(self.attitudes.get(target, own) != own for target, own in statement.attitudes):
            return False
        self.attitudes.update(statement.attitudes)
        self.group.members.append(number)
        return True


def group_statements(statements: Sequence[Statement]) -> list[Group]:
    """Put every statement in exactly one group."""
    texts = [plain_form(statement.text) for statement in statements]
    wordings = {text: read_wording(text) for text in dict.fromkeys(texts)}
    frequency = Counter(term for wording in wordings.values() for term in wording.terms)

    same: dict[tuple[Hashable, str], list[int]] = defaultdict(list)
    for number, (statement, text) in enumerate(zip(statements, texts, strict=True)):
        alone = wordings[text].n_subjects >= _MIN_SUBJECTS
        context = (wordings[text].terms and statement.antecedent) or statement.context
        same[(statement.scope, None if alone else context), text].append(number)

    drafts: list[_Draft] = []
    index: dict[Hashable, list[int]] = defaultdict(list)
    for scope, text in sorted(same, key=lambda key: (-len(same[key]), len(key[1]))):
        wording = wordings[text]
        vector = _vector(wording, frequency, len(wordings))
        keys = [(scope, term) for term in _rarest(vector)]
        hits = Counter(found for key in keys for found in index.get(key, ()))
        near = sorted(
            (-_cosine(vector, drafts[found].vector), found)
            for found, _ in hits.most_common(_MAX_CANDIDATES)
        )
        homes = [
            drafts[found]
            for distance, found in near
            if -distance >= MIN_SIMILARITY and all(map(wording.agrees_with, drafts[found].wordings))
        ]
        for number in same[scope, text]:
            home = next((draft for draft in homes if draft.take(number, statements[number])), None)
            if home is None:
                home = _Draft(Group([], _typicality(wording, frequency)), vector, [wording])
                home.take(number, statements[number])
                for distance, found in near:
                    other = drafts[found]
                    if -distance >= MIN_OPPOSITE_SIMILARITY and wording.opposes(other.wordings[0]):
                        home.group.opposites.append(found)
                        other.group.opposites.append(len(drafts))
                for key in keys:
                    if len(index[key]) < _MAX_GROUPS_PER_TERM:
                        index[key].append(len(drafts))
                drafts.append(home)
                homes.append(home)
            elif len(home.wordings) < _MAX_WORDINGS_CHECKED and wording not in home.wordings:
                home.wordings.append(wording)
    return [draft.group for draft in drafts]


def _vector(wording: Wording, frequency: Counter[str], n_wordings: int) -> Vector:
    """Unit-length TF-IDF. Bare verdicts, such as "I agree" or 反対です, share one term."""
    if not wording.terms:
        return {"<verdict>": 1.0} if wording.wish else {}
    # The added counts keep a handful of sentences from making every shared word look common.
    weights = {t: 1 + math.log((n_wordings + 20) / (frequency[t] + 2)) for t in wording.terms}
    norm = math.hypot(*weights.values())
    return {term: weight / norm for term, weight in weights.items()}


def _rarest(vector: Vector) -> Iterator[str]:
    """The heaviest terms: enough that any two similar vectors have one of them in common."""
    rest = 1.0
    for term in sorted(vector, key=lambda term: (-vector[term], term)):
        if rest < MIN_SIMILARITY**2:
            return
        yield term
        rest -= vector[term] ** 2


def _cosine(a: Vector, b: Vector) -> float:
    return math.fsum(a[term] * b[term] for term in a.keys() & b.keys())


def _typicality(wording: Wording, frequency: Counter[str]) -> float:
    """Mean log frequency of the terms, shrunk so that a sentence of a word or two ranks low."""
    return sum(math.log(frequency[term]) for term in wording.terms) / (len(wording.terms) + 4)
