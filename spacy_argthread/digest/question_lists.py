"""One question of the JSON digest: who answered, its themes with their quotes, and its reasons."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping

from ..export.text import one_line
from .counts import Item, count_crowd, count_sides, everyone, share
from .findings import Findings
from .meaning import plain_form
from .sources import sentence_source
from .themes import Code, Point

N_TYPICAL = 3
_N_WORDINGS = 5
_N_EXAMPLES = 15
_EXAMPLE_CHARS = 1000
_MIN_VOICE = 0.2  # of a theme's people, for their side to be quoted in any case
_MIN_REASON_PEOPLE = 3
_REASON_RATIO = 1.5
_MIN_REASON_Z = 1.64
_OTHER_SIDE = {"for": "against", "against": "for"}


class QuestionWriter:
    """`claim_ids` are by line."""

    def __init__(self, findings: Findings, text: str | None, claim_ids: Mapping[int, int]) -> None:
        self._findings, self._corpus, self._claim_ids = findings, findings.corpus, claim_ids
        self._question, self._coding = findings.consultation.questions[text], findings.codings[text]
        self._answers = [p for p in self._question.points.posts if p not in findings.set_aside]
        self._crowd = count_crowd(findings, self._answers)
        self.themes = self._themes(None)

    def question(self) -> Item:
        findings = self._findings
        unthemed = [post for post in self._answers if not findings.assigned[post]]
        reasons = {side: self._reasons(side) for side in _OTHER_SIDE if self._crowd["verdicts"]}
        return {
            "text": self._question.text,
            **self._crowd,
            "set_aside": self._set_aside(),
            "themes": [theme["id"] for theme in self.themes],
            "no_theme": count_crowd(findings, unthemed, self._crowd["people"]),
            "reasons": reasons or None,
        }

    def _set_aside(self) -> Item:
        posts = [post for post in self._question.points.posts if post in self._findings.set_aside]
        texts = [one_line(self._corpus.entries[post].post.text) for post in posts]
        usual = {plain_form(text): text for text, _ in reversed(Counter(texts).most_common())}
        wordings = Counter(map(plain_form, texts)).most_common(_N_WORDINGS)
        return {
            "people": len(self._findings.people(posts)),
            "posts": len(posts),
            "wordings": [{"text": usual[key], "posts": n} for key, n in wordings],
        }

    def _themes(self, parent: str | None) -> list[Item]:
        themes = [self._theme(code) for code in self._coding.themes if code.parent == parent]
        return sorted(themes, key=lambda theme: -theme["people"])

    def _theme(self, code: Code) -> Item:
        edited, points = self._findings.edited, self._coding.quotes[code.id]
        by_post = {point.post: point for point in points}
        crowd = count_crowd(self._findings, by_post, self._crowd["people"])
        ids = [own.id for own in edited.group(self._question.text, code.id)]
        chosen = [by_post[p] for id in ids for p in edited.quotes.get(id, ()) if p in by_post]
        sides = [s for s in _OTHER_SIDE if crowd["shares"] and crowd["shares"][s] >= _MIN_VOICE]
        quotes = chosen or self._typical(code, points, sides)
        statements = self._question.summaries.get(code.id, ())
        summary = [own for own in statements if all(post in by_post for post in own.posts)]
        return {
            "id": code.id,
            "name": code.name,
            "description": code.description,
            "generated": code.generated,
            "question": self._question.text,
            **crowd,
            "typical": [self._quote(point) | {"chosen": bool(chosen)} for point in quotes],
            "subthemes": [] if code.parent else self._themes(code.id),
            "summary": [{"text": s.text, "posts": [p + 1 for p in s.posts]} for s in summary]
            or None,
            "examples": self._examples(code, points),
            "added": {k: v for id in ids for k, v in edited.theme_cells.get(id, {}).items()},
        }

    def _typical(self, code: Code, points: list[Point], sides: Iterable[str] = ()) -> list[Point]:
        """The first few by different people that differ from the name and from each other, and
        the first of each of `sides` that they miss.
        """
        findings, wanted = self._findings, set(sides)
        chosen: list[Point] = []
        seen: set[object] = {plain_form(code.name)}
        for point in points:
            if len(chosen) >= N_TYPICAL and not wanted:
                break
            if len(chosen) < N_TYPICAL or self._side(point) in wanted:
                original = findings.consultation.originals.get(point.post, point.post)
                keys = {plain_form(point.text), findings.person(point.post), (original,)}
                if seen.isdisjoint(keys):
                    chosen.append(point)
                    seen |= keys
                    wanted.discard(self._side(point))
        return chosen or points[:1]

    def _side(self, point: Point) -> str:
        return self._findings.sides.get(self._findings.person(point.post), "neither")

    def _quote(self, point: Point) -> Item:
        """A piece of a sentence has neither the claim nor the reasons of the whole."""
        corpus, findings = self._corpus, self._findings
        source, lines = sentence_source(corpus, point.line), corpus.lines
        is_whole = plain_form(point.text) == plain_form(source["text"])
        floor = findings.consultation.min_confidence
        reasons = [
            sentence_source(corpus, number)
            for number in corpus.own_lines(point.post)
            if is_whole
            and (lines[number].target, lines[number].label) == (point.line, "support")
            and min(lines[number].confidence, lines[number].link_confidence) >= floor
        ]
        return {
            "text": corpus.claim_text(point.line)
            if corpus.entries[point.post].votes
            else point.text,
            "source": source,
            "claim": self._claim_ids.get(point.line) if is_whole else None,
            "verdict": findings.consultation.subject and self._side(point),
            "corrected": point.post in findings.checks,
            "reasons": reasons,
        }

    def _examples(self, code: Code, points: list[Point]) -> list[str]:
        """From the most typical to the least, so that they span the theme when read back."""
        own = [point for point in points if self._findings.assigned[point.post][0] == code.id]
        n, texts = min(len(own), _N_EXAMPLES), []
        for point in (own[i * len(own) // n] for i in range(n)):
            whole = self._corpus.entries[point.post].post.text
            texts.append(whole if len(whole) <= _EXAMPLE_CHARS else point.text[:_EXAMPLE_CHARS])
        return list(dict.fromkeys(map(one_line, texts)))

    def _reasons(self, side: str) -> list[Item]:
        """The themes that this side raises clearly more than the other does.

        What both raise alike is no reason for either. Nor are the answers to a question that draws
        the other side, such as the drawbacks that supporters grant.
        """
        findings, other, reasons = self._findings, _OTHER_SIDE[side], []
        writers = count_sides(findings, findings.people(findings.answers))["verdicts"]
        totals = count_sides(findings, everyone(findings))["verdicts"]
        if _exceeds(self._crowd["verdicts"], writers, other):
            return []
        for theme in self.themes:
            counts = theme["verdicts"]
            shares = {own: share(counts[own], totals[own]) for own in _OTHER_SIDE}
            is_large = counts[side] >= _MIN_REASON_PEOPLE and shares[side] > shares[other]
            if is_large and (not writers[other] or _exceeds(counts, writers, side, _REASON_RATIO)):
                code = self._findings.themes[theme["id"]]
                points = [own for own in self._coding.quotes[code.id] if self._side(own) == side]
                reasons.append(
                    {
                        "theme": code.id,
                        "people": theme["verdicts"][side],
                        "share": shares[side],
                        "other_share": shares[other],
                        "typical": list(map(self._quote, self._typical(code, points))),
                    }
                )
        return sorted(reasons, key=lambda reason: -reason["people"])


def _exceeds(counts: Item, totals: Item, side: str, ratio: float = 1.0) -> bool:
    """Whether this side's share is `ratio` times the other's, with a gap beyond chance."""
    other = _OTHER_SIDE[side]
    if not (totals[side] and totals[other]):
        return False
    own, others = (counts[s] / totals[s] for s in (side, other))
    pooled = (counts[side] + counts[other]) / (totals[side] + totals[other])
    spread = math.sqrt(pooled * (1 - pooled) * (1 / totals[side] + 1 / totals[other]))
    return own >= ratio * others and own - others > _MIN_REASON_Z * spread
