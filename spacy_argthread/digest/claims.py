"""Gathers a corpus's claims into groups, each with the sentences that bear on it.

Nothing here depends on a confidence threshold or a filter. tally.py applies those and counts.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from ..thread import tree
from .copies import find_copies, unnumbered
from .corpus import Corpus, Entry
from .meaning import Statement, group_statements, plain_form, read_wording
from .verdicts import SIGN

SIDES = ("reasons", "reservations", "for", "against", "other_replies")
_OWN_SIDE = {1: "reasons", -1: "reservations"}
_REPLY_SIDE = {1: "for", 0: "other_replies", -1: "against"}
_MAX_STAND_IN_DEPTH = 1
_FULL_SENTENCE_SUBJECTS = 2


@dataclass(slots=True)
class Bearing:
    """A sentence that bears on the claim in line `claim`, directly or through premises.

    `confidence` is that of the weakest sentence or link on the way. Bearings of one group that say
    the same thing share a `fold`. `unanswered` marks an objection that nobody took up.
    """

    line: int
    claim: int
    side: str
    confidence: float
    unanswered: bool = False
    fold: int = -1


@dataclass(slots=True)
class ClaimGroup:
    """Lines that make the same claim, commonest wording first. `opposites` are group numbers."""

    lines: list[int]
    opposites: list[int]
    bearings: list[Bearing] = field(default_factory=list)


@dataclass(slots=True)
class Claims:
    """`groups` run from the most typical of the corpus to the least.

    `stand_ins` are the lines that speak for comments in which no claim was found. A post
    with votes is one claim, whatever the model found in it, and is never hidden or grouped.
    """

    corpus: Corpus
    groups: list[ClaimGroup]
    copies: list[list[int]]
    stand_ins: set[int]

    def confidence(self, line: int) -> float:
        if self.corpus.entry_of(line).votes:
            return 1.0
        return 0.0 if line in self.stand_ins else self.corpus.lines[line].confidence


def gather_claims(corpus: Corpus) -> Claims:
    lines = corpus.lines
    bearings = list(_bearings(corpus))
    stated = {i for i, line in enumerate(lines) if line.sentence.role == "claim" and line.is_own}
    voted = [e.lines for e in corpus.entries if e.votes and any(lines[i].is_own for i in e.lines)]
    stated -= {line for own in voted for line in own}
    stated |= {next(line for line in own if lines[line].is_own) for own in voted}
    stated |= {b.claim for b in bearings if b.side in _REPLY_SIDE.values()}
    stand_ins = {
        _stand_in(corpus, entry)
        for entry in corpus.entries
        if entry.depth <= _MAX_STAND_IN_DEPTH
        and stated.isdisjoint(entry.lines)
        and any(lines[i].is_own for i in entry.lines)
    }
    copies = find_copies(corpus)
    groups = _group(corpus, sorted(stated | stand_ins), stand_ins, set(chain(*copies)))

    group_of = {line: number for number, group in enumerate(groups) for line in group.lines}
    for fold, same in enumerate(_folds(corpus, bearings, group_of)):
        for bearing in same:
            bearing.fold = fold
            groups[group_of[bearing.claim]].bearings.append(bearing)
    return Claims(corpus, groups, copies, stand_ins)


def _group(
    corpus: Corpus, lines: list[int], stand_ins: set[int], copies: set[int]
) -> list[ClaimGroup]:
    found = group_statements([_statement(corpus, line, copies) for line in lines])

    def rank(i: int) -> tuple[bool, float]:
        return all(lines[m] in stand_ins for m in found[i].members), -found[i].typicality

    place = {old: new for new, old in enumerate(sorted(range(len(found)), key=rank))}
    return [
        ClaimGroup([lines[m] for m in found[i].members], [place[o] for o in found[i].opposites])
        for i in place
    ]


def _folds(
    corpus: Corpus, bearings: list[Bearing], group_of: dict[int, int]
) -> list[list[Bearing]]:
    """The bearings on each side of each group, folded by meaning, the surest first."""
    sides: dict[tuple[int, str], list[Bearing]] = defaultdict(list)
    for bearing in bearings:
        if bearing.claim in group_of:
            sides[group_of[bearing.claim], bearing.side].append(bearing)
    folds: list[list[Bearing]] = []
    compared: list[Bearing] = []
    statements: list[Statement] = []
    for side, own in sides.items():
        if len({corpus.lines[b.line].entry for b in own}) == 1:  # the usual case: nothing to count
            folds += ([bearing] for bearing in own)
        else:
            compared += own
            statements += (Statement(corpus.lines[b.line].text, scope=side) for b in own)
    folds += ([compared[i] for i in same.members] for same in group_statements(statements))
    return sorted(folds, key=lambda same: (-max(b.confidence for b in same), same[0].line))


def _statement(corpus: Corpus, number: int, copies: set[int]) -> Statement:
    line, entry = corpus.lines[number], corpus.entry_of(number)
    # An author stands by their own post, so an objection never joins the claim that it echoes.
    attitudes: dict[Hashable, str] = {line.entry: "support"}
    if line.target >= 0 and line.label:
        target = corpus.lines[line.target]
        # The target's text is a key too, so that copies of it in other threads count as the same.
        attitudes |= dict.fromkeys((target.entry, plain_form(target.text)), line.label)
    context = (entry.thread, entry.parent)
    text = corpus.claim_text(number)
    if line.entry in copies and number == entry.lines[0]:
        text = unnumbered(plain_form(text))
    follows = number != entry.lines[0] and line.entry not in copies
    return Statement(
        text,
        number if entry.votes else corpus.threads[entry.thread].question,
        context,
        tuple(attitudes.items()),
        (line.entry,) if follows else None,
    )


def _stand_in(corpus: Corpus, entry: Entry) -> int:
    """The first sentence that asks for something, else the first of some length, else the first."""

    def rank(number: int) -> tuple[bool, bool, bool]:
        line = corpus.lines[number]
        wording = read_wording(line.text)
        return line.target < 0, wording.is_wish, len(wording.subjects) >= _FULL_SENTENCE_SUBJECTS

    return max((i for i in entry.lines if corpus.lines[i].is_own), key=rank)


def _bearings(corpus: Corpus) -> Iterator[Bearing]:
    """Follow each link to the claim that it ends at. Attacking a reservation counts as for.

    A guessed link counts only from a direct reply: one further down answers someone else.
    """
    lines = corpus.lines
    answered = _answered(corpus)
    # For each line: the claim that it serves, whether it is for it, and how sure that is
    serves: dict[int, tuple[int, int, float]] = {}
    for number, _ in tree.walk([line.target for line in lines]):
        line = lines[number]
        entry = corpus.entries[line.entry]
        serves[number] = (number, 1, line.confidence)
        if entry.votes and line.is_own:
            serves[number] = (corpus.own_lines(line.entry)[0], 1, 1.0)
        if line.target < 0 or not line.is_own:
            continue
        claim, sign, confidence = serves[line.target]
        confidence = min(confidence, line.confidence, line.link_confidence)
        if not lines[claim].is_own:
            continue
        is_answer = entry.parent == lines[claim].entry or line.is_link_given
        if line.entry == lines[claim].entry:
            if entry.votes:
                continue
            sign *= SIGN[line.label] or 1
            yield Bearing(number, claim, _OWN_SIDE[sign], confidence)
            if line.sentence.role != "claim":
                serves[number] = (claim, sign, confidence)
        elif is_answer and entry.person != corpus.entry_of(claim).person:
            sign *= SIGN[line.label]
            unanswered = sign < 0 and line.entry not in answered
            yield Bearing(number, claim, _REPLY_SIDE[sign], confidence, unanswered)


def _answered(corpus: Corpus) -> set[int]:
    """The posts that another person replied or linked to with more than agreement."""
    answered = set()
    for entry in corpus.entries:
        if entry.post.is_skipped:
            continue
        labels: dict[int, set[str | None]] = {}
        for line in (corpus.lines[i] for i in entry.lines):
            if line.target >= 0:
                labels.setdefault(corpus.lines[line.target].entry, set()).add(line.label)
        for number in {entry.parent, *labels} - {-1}:
            other = corpus.entries[number]
            # Agreement from the person who was objected to is a concession, and so an answer.
            concedes = other.parent >= 0 and corpus.entries[other.parent].person == entry.person
            if other.person != entry.person and (concedes or labels.get(number) != {"support"}):
                answered.add(number)
    return answered
