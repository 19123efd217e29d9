"""The JSON digest's lists of claims. Claims are numbered from 1, and the others cite those ids."""

from __future__ import annotations

from typing import Any

from .counts import Item, one_of_each
from .findings import Findings
from .sources import post_source, sentence_source
from .tally import Objection, Side, Tally, Voices, count_claims


class ClaimLists:
    """They are slow to write and few edits touch them, so they outlast a recount."""

    def __init__(self, findings: Findings) -> None:
        self._findings, self._corpus = findings, findings.corpus
        claims = findings.claims
        lists = count_claims(claims, findings.set_aside, findings.consultation.min_confidence)
        self._ids = {tally.group: number for number, tally in enumerate(lists.claims, 1)}
        self.id_of_line = {line: self._ids[tally.group] for line, tally in lists.claim_of.items()}
        copies = ([p for p in posts if p not in findings.set_aside] for posts in claims.copies)
        repeated = [self._repeated(posts) for posts in copies if len(posts) > 1]
        self.data: dict[str, list[Any]] = {
            "claims": list(map(self._claim, lists.claims)),
            "contested": [self._ids[tally.group] for tally in lists.contested],
            "unanswered": list(map(self._objection, lists.unanswered)),
            "held_by_few": [self._ids[tally.group] for tally in lists.few],
            "repeated": sorted(repeated, key=lambda same: (-same["people"], -same["posts"])),
        }

    def hold_for(self, findings: Findings) -> bool:
        own = self._findings
        return findings.claims is own.claims and findings.set_aside == own.set_aside

    def _claim(self, tally: Tally) -> Item:
        findings, voices = self._findings, tally.voices
        agrees, disagrees = tally.votes
        return {
            "id": self._ids[tally.group],
            **self._point(voices),
            "text": self._corpus.claim_text(voices.lines[0]),
            "question": self._corpus.question_of(min(voices.posts)),
            "copies": len(findings.consultation.originals.keys() & voices.posts),
            "distinct": len(one_of_each(findings, voices.posts)),
            "stand_in": findings.claims.stand_ins.issuperset(voices.lines),
            "votes": {"agrees": agrees, "disagrees": disagrees} if agrees or disagrees else None,
            "people_for": tally.n_people("for"),
            "people_against": tally.n_people("against"),
            "people_neither": tally.n_people("other_replies"),
            "opposites": [self._ids[other.group] for other in tally.opposites],
            **{name: self._side(side) for name, side in tally.sides.items()},
        }

    def _objection(self, objection: Objection) -> Item:
        target = self._corpus.lines[objection.voices.lines[0]].target
        return self._point(objection.voices) | {
            "claim": self._ids[objection.claim.group],
            "target": sentence_source(self._corpus, target),
        }

    def _side(self, side: Side) -> Item:
        return _counts(side.voices) | {"points": list(map(self._point, side.points))}

    def _point(self, voices: Voices) -> Item:
        return {
            "text": self._corpus.lines[voices.lines[0]].text,
            **_counts(voices),
            "sources": [sentence_source(self._corpus, line) for line in voices.lines],
        }

    def _repeated(self, posts: list[int]) -> Item:
        return {
            "text": self._corpus.entries[posts[0]].post.text,
            "people": len(self._findings.people(posts)),
            "posts": len(posts),
            "sources": [post_source(self._corpus, post) for post in posts],
        }


def _counts(voices: Voices) -> Item:
    return {"people": len(voices.people), "posts": len(voices.posts)}
