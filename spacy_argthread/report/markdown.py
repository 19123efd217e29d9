"""The digest as Markdown. Each quoted line links to its post, which is given whole at the end."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ..digest.claims import SIDES, Claims
from ..digest.plain import digest_to_dict
from .words import phrase, provenance

_POINTS_SHOWN = 3
_MARKUP = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)])|(?=[-+#=]))")

Item = dict[str, Any]


def digest_to_markdown(claims: Claims, *, lang: str, top: int, min_confidence: float = 0.0) -> str:
    """Each list is cut after `top` items, and says how many it leaves out."""
    digest = digest_to_dict(claims, min_confidence=min_confidence)
    return "\n".join(_Writer(claims, digest, lang, top).document())


def _escape(text: str) -> str:
    """One line of Markdown that shows `text` and does nothing else."""
    text = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return _BLOCK_START.sub(r"\g<0>\\", text)


class _Writer:
    def __init__(self, claims: Claims, digest: Item, lang: str, top: int) -> None:
        self.corpus = claims.corpus
        self.digest = digest
        self.lang = lang
        self.say = partial(phrase, lang)
        self.top = top
        self.cited: set[int] = set()

    def document(self) -> Iterator[str]:
        say, digest, totals = self.say, self.digest, self.digest["totals"]
        yield f"# {say('digest')}\n"
        counts = (say(f"n_{key}", totals[key]) for key in ("threads", "posts", "people", "claims"))
        yield " · ".join(counts) + "\n"
        notes = provenance(self.corpus, self.lang)
        if digest["min_confidence"]:
            notes.append(say("cut_off", value=f"{digest['min_confidence']:.0%}"))
        if totals["anonymous_posts"]:
            notes.append(say("anonymous_note", totals["anonymous_posts"]))
        yield _escape(" ".join(notes)) + "\n"
        if digest["topics"]:
            yield from self.section("topics", digest["topics"], self.topic)
        yield from self.section("claims", digest["claims"], self.claim)
        yield from self.section("contested", self.claims(digest["contested"]), self.dispute)
        yield from self.section("unanswered", digest["unanswered"], self.objection)
        yield from self.section("few", self.claims(digest["held_by_few"]), self.claim)
        yield from self.section("repeated", digest["repeated"], self.repeated)
        yield from self.posts()

    def section(
        self, name: str, items: list[Item], write: Callable[[Item], Iterator[str]]
    ) -> Iterator[str]:
        yield f"## {self.say(name)}\n"
        yield self.say(f"{name}_about" if items else "nothing_found") + "\n"
        for item in items[: self.top]:
            yield "\n".join(write(item)) + "\n"
        if len(items) > self.top:
            yield self.say("n_left_out", len(items) - self.top) + "\n"

    def topic(self, topic: Item) -> Iterator[str]:
        yield f"- **{_escape(topic['name'])}** · {self.say('n_claims', len(topic['claims']))}"
        for claim in self.claims(topic["claims"][:_POINTS_SHOWN]):
            yield f"  - {self.quote(claim)}"

    def claim(self, claim: Item, sides: tuple[str, ...] = SIDES) -> Iterator[str]:
        say = self.say
        facts = [self.counts(claim)]
        if claim["copies"]:
            facts.append(say("n_copies", claim["copies"]))
        if claim["votes"]:
            facts.append(say("votes", **claim["votes"]))
        if claim["stand_in"]:
            facts.append(say("stand_in"))
        yield f"- {self.link(claim['text'], claim['sources'][0])} — **{' · '.join(facts)}**"
        wordings = {s["text"]: s for s in claim["sources"] if s["text"] not in claim["text"]}
        links = [self.link(text, wordings[text]) for text in list(wordings)[:_POINTS_SHOWN]]
        yield from self.sublist(say("wordings"), links, len(wordings))
        for name in sides:
            heading = f"{say(f'side_{name}')} · {self.counts(claim[name])}"
            yield from self.points(heading, claim[name]["points"])
        yield from self.points(say("opposites"), self.claims(claim["opposites"]))

    def dispute(self, claim: Item) -> Iterator[str]:
        first, *rest = self.claim(claim, ("for", "against"))
        yield first
        yield f"  - {self.say('balance', pro=claim['people_for'], con=claim['people_against'])}"
        yield from rest

    def objection(self, objection: Item) -> Iterator[str]:
        target = objection["target"]
        yield f"- {self.quote(objection)}"
        yield f"  - {self.say('objects_to')}: {self.link(target['text'], target)}"

    def repeated(self, same: Item) -> Iterator[str]:
        first = self.corpus.entries[same["sources"][0]["number"] - 1]
        opening = next(self.corpus.lines[i] for i in first.lines if self.corpus.lines[i].is_own)
        yield f"- {self.link(opening.text, same['sources'][0])} — **{self.counts(same)}**"

    def posts(self) -> Iterator[str]:
        if self.cited:
            yield f"## {self.say('posts_cited')}\n"
        for number in sorted(self.cited):
            entry = self.corpus.entries[number - 1]
            post = entry.post
            yield f"### {self.say('post_number', number=number)}\n"
            facts = [
                post.author or self.say("anonymous"),
                self.corpus.title(entry.thread),
                self.say("post_id", id=post.id),
            ]
            original = f" · <{entry.url}>" if entry.url else ""
            yield _escape(" · ".join(facts)) + original + "\n"
            paragraphs = (f"> {_escape(line)}" for line in post.text.splitlines() if line.strip())
            yield "\n>\n".join(paragraphs) + "\n"

    def points(self, heading: str, points: list[Item]) -> Iterator[str]:
        return self.sublist(heading, [self.quote(p) for p in points[:_POINTS_SHOWN]], len(points))

    def sublist(self, heading: str, lines: list[str], total: int) -> Iterator[str]:
        if lines:
            yield f"  - {heading.lstrip('+＋− ')}"
        yield from (f"    - {line}" for line in lines)
        if total > len(lines):
            yield f"    - {self.say('n_left_out', total - len(lines))}"

    def quote(self, point: Item) -> str:
        link = self.link(point["text"], point["sources"][0])
        return link if point["posts"] == 1 else f"{link} — {self.counts(point)}"

    def link(self, text: str, source: Item) -> str:
        self.cited.add(source["number"])
        anchor = self.say("post_number", number=source["number"]).lower().replace(" ", "-")
        return f"[{_escape(text)}](#{anchor})"

    def counts(self, item: Item) -> str:
        return f"{self.say('n_people', item['people'])} · {self.say('n_posts', item['posts'])}"

    def claims(self, ids: list[int]) -> list[Item]:
        return [self.digest["claims"][number - 1] for number in ids]
