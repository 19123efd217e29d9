"""The digest as plain values: the JSON format of `argthread digest`, given in docs/report.md."""

from __future__ import annotations

from typing import Any

from .claims import Claims
from .corpus import Corpus
from .tally import Objection, Side, Tally, Voices, count

DIGEST_VERSION = 1


def digest_to_dict(claims: Claims, *, min_confidence: float = 0.0) -> dict[str, Any]:
    """Claims are numbered from 1 in the order of the list. Every other list cites those ids."""
    corpus = claims.corpus
    digest = count(claims, min_confidence)
    ids = {tally.group: number for number, tally in enumerate(digest.claims, 1)}
    topics = [
        {"name": topic.name, "claims": sorted(ids[g] for g in topic.members if g in ids)}
        for topic in claims.topics
    ]
    repeated = [_repeated(corpus, posts) for posts in claims.copies]
    return {
        "version": DIGEST_VERSION,
        "models": corpus.models(),
        "min_confidence": min_confidence,
        "totals": corpus.totals() | {"claims": len(ids)},
        "topics": [topic for topic in topics if topic["claims"]],
        "claims": [_claim(claims, tally, ids) for tally in digest.claims],
        "contested": [ids[tally.group] for tally in digest.contested],
        "unanswered": [_objection(corpus, objection, ids) for objection in digest.unanswered],
        "held_by_few": [ids[tally.group] for tally in digest.few],
        "repeated": sorted(repeated, key=lambda same: (-same["people"], -same["posts"])),
    }


def _claim(claims: Claims, tally: Tally, ids: dict[int, int]) -> dict[str, Any]:
    corpus = claims.corpus
    agrees, disagrees = tally.votes
    return {
        "id": ids[tally.group],
        **_point(corpus, tally.voices),
        "text": corpus.claim_text(tally.voices.lines[0]),
        "copies": tally.n_copies,
        "stand_in": claims.stand_ins.issuperset(tally.voices.lines),
        "votes": {"agrees": agrees, "disagrees": disagrees} if agrees or disagrees else None,
        "people_for": tally.pro,
        "people_against": tally.con,
        "opposites": [ids[other.group] for other in tally.opposites],
        **{name: _side(corpus, side) for name, side in tally.sides.items()},
    }


def _objection(corpus: Corpus, objection: Objection, ids: dict[int, int]) -> dict[str, Any]:
    target = corpus.lines[objection.voices.lines[0]].target
    return _point(corpus, objection.voices) | {
        "claim": ids[objection.claim.group],
        "target": _sentence(corpus, target),
    }


def _side(corpus: Corpus, side: Side) -> dict[str, Any]:
    return _counts(side.voices) | {"points": [_point(corpus, point) for point in side.points]}


def _point(corpus: Corpus, voices: Voices) -> dict[str, Any]:
    return {
        "text": corpus.lines[voices.lines[0]].text,
        **_counts(voices),
        "sources": [_sentence(corpus, line) for line in voices.lines],
    }


def _counts(voices: Voices) -> dict[str, Any]:
    return {"people": len(voices.people), "posts": len(voices.posts)}


def _repeated(corpus: Corpus, posts: list[int]) -> dict[str, Any]:
    return {
        "text": corpus.entries[posts[0]].post.text,
        "people": len({corpus.entries[post].person for post in posts}),
        "posts": len(posts),
        "sources": [_post(corpus, post) for post in posts],
    }


def _post(corpus: Corpus, number: int) -> dict[str, Any]:
    entry = corpus.entries[number]
    return {
        "number": number + 1,
        "thread": corpus.threads[entry.thread].id,
        "post": entry.post.id,
        "author": entry.post.author,
        "url": entry.url,
    }


def _sentence(corpus: Corpus, number: int) -> dict[str, Any]:
    line = corpus.lines[number]
    return _post(corpus, line.entry) | {
        "sentence": corpus.entry_of(number).lines.index(number),
        "start": int(line.sentence.start),
        "end": int(line.sentence.end),
        "text": line.text,
        "score": None if line.sentence.score is None else line.confidence,
    }
