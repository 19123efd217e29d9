"""The digest as plain values: the JSON format of `argthread digest`, given in docs/digest.md."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .claims import Claims
from .corpus import Corpus
from .findings import Findings
from .sample import check_sample
from .tally import Digest, Objection, Side, Tally, Voices, count
from .theme_tally import Crowd, ThemeTally, count_crowd, count_themes

DIGEST_VERSION = 1


def digest_to_dict(findings: Findings, *, min_confidence: float = 0.0) -> dict[str, Any]:
    """Claims are numbered from 1 in the order of the list. Every other list cites those ids."""
    claims, corpus, found = findings.claims, findings.corpus, findings.themes
    digest = count(findings, min_confidence)
    ids = {tally.group: number for number, tally in enumerate(digest.claims, 1)}
    writer = _ThemeWriter(findings, digest, ids, min_confidence)
    themes = count_themes(findings, digest, min_confidence)
    comments = corpus.comments()
    unthemed = [post for post in comments if not found.assigned.get(post)]
    repeated = [_repeated(corpus, posts) for posts in claims.copies]
    return {
        "version": DIGEST_VERSION,
        "models": corpus.models(),
        "language_warnings": corpus.language_warnings(),
        "min_confidence": min_confidence,
        "totals": corpus.totals() | {"claims": len(ids)},
        "proposal": writer.proposal(comments),
        "theme_method": found.method(),
        "corrections": {
            "sentences": sum(line.is_corrected for line in corpus.lines),
            "comments": len(findings.changes.posts),
            "names": len(findings.changes.names),
        },
        "sample": check_sample(findings),
        "themes": [writer.theme(tally) for tally in themes],
        "no_theme": writer.crowd(count_crowd(findings, unthemed, min_confidence))
        | {"sources": [_post(corpus, post) for post in unthemed]},
        "assignments": writer.assignments(),
        "topics": [topic for topic in writer.topics(themes) if topic["claims"]],
        "claims": [_claim(claims, tally, ids) for tally in digest.claims],
        "contested": [ids[tally.group] for tally in digest.contested],
        "unanswered": [_objection(corpus, objection, ids) for objection in digest.unanswered],
        "held_by_few": [ids[tally.group] for tally in digest.few],
        "repeated": sorted(repeated, key=lambda same: (-same["people"], -same["posts"])),
    }


class _ThemeWriter:
    def __init__(
        self, findings: Findings, digest: Digest, ids: dict[int, int], min_confidence: float
    ) -> None:
        self.findings, self.corpus, self.min_confidence = findings, findings.corpus, min_confidence
        self.claim_ids = {line: ids[tally.group] for line, tally in digest.claim_of.items()}
        self.copies = {post for posts in findings.claims.copies for post in posts}

    def proposal(self, comments: list[int]) -> dict[str, Any] | None:
        findings = self.findings
        if findings.proposal is None:
            return None
        everyone = self.crowd(count_crowd(findings, comments, self.min_confidence))
        n_unjudged = len(comments) - len(findings.verdicts)
        return {"text": findings.proposal, **everyone, "not_judged": n_unjudged}

    def theme(self, tally: ThemeTally) -> dict[str, Any]:
        theme = tally.theme
        return {
            "id": theme.id,
            "name": theme.name,
            "description": theme.description,
            "generated": theme.generated,
            **self.crowd(tally.crowd),
            "typical": [self.typical(line) for line in tally.typical],
            "subthemes": [self.theme(part) for part in tally.subthemes],
        }

    def typical(self, line: int) -> dict[str, Any]:
        post = self.corpus.lines[line].entry
        return {
            "text": self.corpus.claim_text(line),
            "source": _sentence(self.corpus, line),
            "claim": self.claim_ids.get(line),
            "verdict": self.findings.side(post, self.min_confidence),
            "corrected": post in self.findings.changes.verdicts,
        }

    def crowd(self, crowd: Crowd) -> dict[str, Any]:
        return {
            "people": crowd.n_people,
            "posts": len(crowd.posts),
            "copies": len(self.copies.intersection(crowd.posts)),
            "verdicts": crowd.sides,
        }

    def topics(self, themes: list[ThemeTally]) -> Iterator[dict[str, Any]]:
        """The claims of each theme; with too few comments for themes, those that share a word."""
        corpus, ids = self.corpus, self.claim_ids
        members = [
            (
                tally.theme.name,
                [i for post in tally.crowd.posts for i in corpus.entries[post].lines],
            )
            for tally in themes
        ]
        for name, lines in members:
            yield {"name": name, "claims": sorted({ids[line] for line in lines if line in ids})}

    def assignments(self) -> list[dict[str, Any]]:
        findings, corpus, themes = self.findings, self.corpus, self.findings.themes
        parts = (part for theme in themes.themes for part in theme.subthemes)
        part_of = {corpus.lines[line].entry: part.id for part in parts for line in part.lines}
        corrected = findings.changes.posts
        return [
            {
                "thread": corpus.threads[entry.thread].id,
                "post": entry.post.id,
                "number": number + 1,
                "themes": [themes.themes[place].id for place in themes.assigned.get(number, ())],
                "subtheme": part_of.get(number),
                "verdict": findings.side(number, self.min_confidence),
                "judged": number in findings.verdicts,
                "corrected": number in corrected,
            }
            for number, entry in enumerate(corpus.entries)
        ]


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
        "people_for": tally.n_people("for"),
        "people_against": tally.n_people("against"),
        "people_neither": tally.n_people("other_replies"),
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
