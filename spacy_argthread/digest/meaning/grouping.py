"""Groups statements that say the same thing, and pairs the groups that say the opposite.

A false match credits people with what they did not say, so only equal wordings are grouped. The
themes gather the same view in other words.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from .tokens import plain_form
from .wording import Wording, read_wording

_MIN_SUBJECTS = 2


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence to be grouped.

    scope: only statements with the same scope are compared.
    context: what the sentence answers. One that cannot stand alone, such as "That is a bad idea"
        or "It would hurt small shops", is compared only with those in the same context.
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
    """`members` index the statements, commonest text first; `opposites` index the groups.

    `typicality` is high for a group whose terms many other statements use.
    """

    members: list[int]
    typicality: float
    opposites: list[int] = field(default_factory=list)
    attitudes: dict[Hashable, str] = field(default_factory=dict)

    def admits(self, statement: Statement) -> bool:
        return all(self.attitudes.get(target, own) == own for target, own in statement.attitudes)


def group_statements(statements: Sequence[Statement]) -> list[Group]:
    """Put every statement in exactly one group."""
    texts = [plain_form(statement.text) for statement in statements]
    n_uses = Counter(texts)
    wordings = {text: read_wording(text) for text in n_uses}
    frequency = Counter(term for wording in wordings.values() for term in set(wording.subjects))

    groups: list[Group] = []
    homes: dict[tuple[Hashable, Wording], list[int]] = defaultdict(list)
    for number in sorted(range(len(texts)), key=lambda n: (-n_uses[texts[n]], len(texts[n]))):
        statement, wording = statements[number], wordings[texts[number]]
        alike = homes[_scope(statement, wording), wording]
        home = next((groups[found] for found in alike if groups[found].admits(statement)), None)
        if home is None:
            alike.append(len(groups))
            groups.append(home := Group([], _typicality(wording, frequency)))
        home.members.append(number)
        home.attitudes.update(statement.attitudes)

    for (scope, wording), [first, *_] in homes.items():
        for opposite in wording.opposites():
            for other in homes.get((scope, opposite), [])[:1]:
                groups[first].opposites.append(other)
                groups[other].opposites.append(first)
    return groups


def _scope(statement: Statement, wording: Wording) -> Hashable:
    asks_for_change = wording.is_wish and any(clause.scale for clause in wording.clauses)
    if len(wording.subjects) + asks_for_change >= _MIN_SUBJECTS and "pronoun" not in wording.kinds:
        return (statement.scope,)
    if any(clause.terms or clause.scale for clause in wording.clauses):
        return statement.scope, statement.antecedent or statement.context
    # Bare verdicts, such as "I agree" or 反対です, are alike. Other empty remarks are not.
    return statement.scope, statement.context, wording.is_wish or plain_form(statement.text)


def _typicality(wording: Wording, frequency: Counter[str]) -> float:
    """Mean log frequency of the subjects, shrunk so that a sentence of a word or two ranks low."""
    return sum(math.log(frequency[term]) for term in wording.subjects) / (len(wording.subjects) + 4)
