"""The digest as a document. Each quoted line links to its post, which is given whole at the end."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ..digest.claims import SIDES
from ..digest.findings import Findings
from ..digest.verdicts import VERDICTS
from .blocks import Block, Chart, Run
from .notes import (
    Item,
    digest_notes,
    proposal_note,
    sample_notes,
    split_text,
    theme_note,
    warnings_about,
)
from .words import phrase

_POINTS_SHOWN = 3
_EXCERPT_CHARS = 300

Blocks = Iterator[Block]


def outline(findings: Findings, digest: Item, lang: str, top: int) -> list[Block | Chart]:
    """Each list but the themes is cut after `top` items, and says how many it leaves out."""
    return list(_Writer(findings, digest, lang, top).document())


def _block(kind: str, *runs: Run | str, level: int = 1) -> Block:
    own = [Run(run) if isinstance(run, str) else run for run in runs]
    return Block(kind, own, level)  # type: ignore[arg-type]


class _Writer:
    def __init__(self, findings: Findings, digest: Item, lang: str, top: int) -> None:
        self.findings, self.corpus = findings, findings.corpus
        self.digest = digest
        self.lang = lang
        self.say = partial(phrase, lang)
        self.top = top
        self.is_guessed = self.corpus.is_guessed()
        self.cited: set[int] = set()

    def document(self) -> Iterator[Block | Chart]:
        say, digest, totals = self.say, self.digest, self.digest["totals"]
        yield _block("heading", say("digest"))
        keys = ("threads", "posts", "people", "claims")
        yield _block("text", " · ".join(say(f"n_{key}", totals[key]) for key in keys))
        for warning in warnings_about(self.corpus, self.lang):
            yield _block("warning", Run(warning, bold=True))
        yield _block("note", " ".join(digest_notes(digest, self.is_guessed, self.lang)))
        if proposal := digest["proposal"]:
            yield _block("heading", say("proposal"), level=2)
            yield _block("quote", proposal["text"])
            yield _block("text", Run(self.crowd(proposal), bold=True))
            yield _block("note", proposal_note(proposal, self.lang))
        if digest["sample"]:
            about, figures = sample_notes(digest["sample"], self.lang)
            yield _block("heading", say("sample"), level=2)
            yield _block("note", about)
            yield from (_block("item", figure) for figure in figures)
        if digest["themes"]:
            yield from self.themes()
        yield from self.section("claims", digest["claims"], self.claim)
        lists = [
            ("contested", self.claims(digest["contested"]), self.dispute),
            ("unanswered", digest["unanswered"], self.objection),
            ("few", self.claims(digest["held_by_few"]), self.claim),
            ("repeated", digest["repeated"], self.repeated),
        ]
        for name, items, write in lists:
            yield from self.section(name, items, write)
        yield from self.posts()

    def section(self, name: str, items: list[Item], write: Callable[[Item], Blocks]) -> Blocks:
        yield _block("heading", self.say(name), level=2)
        yield _block("note", self.say(f"{name}_about" if items else "nothing_found"))
        yield from self.cut(items, write)

    def cut(self, items: list[Item], write: Callable[[Item], Blocks]) -> Blocks:
        for item in items[: self.top]:
            yield from write(item)
        if len(items) > self.top:
            yield _block("text", self.say("n_left_out", len(items) - self.top))

    def themes(self) -> Iterator[Block | Chart]:
        say, digest = self.say, self.digest
        rest = digest["no_theme"] | {"name": say("no_theme"), "generated": False}
        sides = VERDICTS if digest["proposal"] else ()
        yield _block("heading", say("themes"), level=2)
        notes = [theme_note(self.findings, self.lang), *[say("sides_about")] * bool(sides)]
        yield _block("note", " ".join(notes))
        yield Chart(
            [say("theme"), say("people"), *(say(f"verdict_{side}") for side in sides)],
            [
                (self.name(theme), [theme["people"], *(theme["verdicts"][side] for side in sides)])
                for theme in [*digest["themes"], *[rest] * bool(rest["posts"])]
            ],
        )
        for theme in (theme for theme in digest["themes"] if theme["posts"]):
            yield _block("heading", self.name(theme), level=3)
            if theme["description"]:
                yield _block("note", theme["description"])
            yield _block("text", Run(self.crowd(theme), bold=True))
            for typical in theme["typical"]:
                yield from self.typical(typical)
            if theme["subthemes"]:
                yield _block("item", say("subthemes"))
            for part in theme["subthemes"]:
                yield _block(
                    "item", Run(self.name(part), bold=True), f" — {self.crowd(part)}", level=2
                )
                for typical in part["typical"][:1]:
                    yield _block("item", self.link(typical["text"], typical["source"]), level=3)
        if rest["posts"]:
            yield _block("heading", rest["name"], level=3)
            yield _block("text", Run(self.crowd(rest), bold=True))
            yield from self.cut(rest["sources"], self.excerpt)

    def name(self, theme: Item) -> str:
        return theme["name"] + f" ({self.say('generated')})" * theme["generated"]

    def crowd(self, crowd: Item) -> str:
        facts = [self.counts(crowd)]
        if crowd["copies"]:
            facts.append(self.say("n_copies", crowd["copies"]))
        if not crowd["verdicts"]:
            return " · ".join(facts)
        sides = split_text("split", crowd["verdicts"], self.lang)
        return f"{' · '.join(facts)} — {sides} ({self.say('estimate')})"

    def typical(self, typical: Item) -> Blocks:
        [claim] = self.claims([typical["claim"]]) if typical["claim"] else [None]
        facts = self.facts(claim) if claim and (claim["people"] > 1 or claim["votes"]) else []
        if typical["verdict"]:
            kind = "given" if typical["corrected"] else "guess"
            facts.append(self.say(f"{kind}_{typical['verdict']}"))
        note = [f" — {' · '.join(facts)}"] if facts else []
        yield _block("item", self.link(typical["text"], typical["source"]), *note)
        if claim:
            yield from self.sides(claim, ("reasons", "against"))

    def facts(self, claim: Item) -> list[str]:
        if claim["votes"]:
            return [self.say("votes", **claim["votes"])]
        facts = [self.counts(claim)]
        if claim["copies"]:
            facts.append(self.say("n_copies", claim["copies"]))
        return facts + [self.say("stand_in")] * claim["stand_in"]

    def claim(self, claim: Item, sides: tuple[str, ...] = SIDES) -> Blocks:
        facts = Run(" · ".join(self.facts(claim)), bold=True)
        yield _block("item", self.link(claim["text"], claim["sources"][0]), " — ", facts)
        wordings = {s["text"]: s for s in claim["sources"] if s["text"] not in claim["text"]}
        links = [[self.link(text, wordings[text])] for text in list(wordings)[:_POINTS_SHOWN]]
        yield from self.sublist(self.say("wordings"), links, len(wordings))
        yield from self.sides(claim, sides)
        yield from self.points(self.say("opposites"), self.claims(claim["opposites"]))

    def sides(self, claim: Item, names: tuple[str, ...]) -> Blocks:
        answers = {side: claim[f"people_{side}"] for side in VERDICTS}
        if any(answers.values()):
            mark = f" ({self.say('estimate')})" * self.is_guessed
            yield _block("item", split_text("answers", answers, self.lang) + mark, level=2)
        for name in names:
            yield from self.points(self.say(f"side_{name}"), claim[name]["points"])

    def dispute(self, claim: Item) -> Blocks:
        return self.claim(claim, ("for", "against"))

    def objection(self, objection: Item) -> Blocks:
        target = objection["target"]
        yield _block("item", *self.quote(objection))
        yield _block(
            "item", f"{self.say('objects_to')}: ", self.link(target["text"], target), level=2
        )

    def repeated(self, same: Item) -> Blocks:
        for block in self.excerpt(same["sources"][0]):
            yield _block("item", *block.runs, " — ", Run(self.counts(same), bold=True))

    def excerpt(self, source: Item) -> Blocks:
        text = self.corpus.entries[source["number"] - 1].post.text.strip()
        cut = ["…"] if len(text) > _EXCERPT_CHARS else []
        yield _block("item", self.link(text[:_EXCERPT_CHARS], source), *cut)

    def posts(self) -> Blocks:
        if self.cited:
            yield _block("heading", self.say("posts_cited"), level=2)
        for number in sorted(self.cited):
            entry = self.corpus.entries[number - 1]
            post = entry.post
            title = self.say("post_number", number=number)
            yield Block("heading", [Run(title)], 3, self.anchor(number))
            facts = [
                post.author or self.say("anonymous"),
                self.corpus.title(entry.thread),
                self.say("post_id", id=post.id),
            ]
            original = [Run(" · "), Run(entry.url, url=entry.url)] if entry.url else []
            yield _block("note", " · ".join(facts), *original)
            yield from (_block("quote", line) for line in post.text.splitlines() if line.strip())

    def points(self, heading: str, points: list[Item]) -> Blocks:
        return self.sublist(heading, [self.quote(p) for p in points[:_POINTS_SHOWN]], len(points))

    def sublist(self, heading: str, lines: list[list[Run]], total: int) -> Blocks:
        if lines:
            yield _block("item", heading.lstrip("+＋− "), level=2)
        yield from (_block("item", *runs, level=3) for runs in lines)
        if total > len(lines):
            yield _block("item", self.say("n_left_out", total - len(lines)), level=3)

    def quote(self, point: Item) -> list[Run]:
        link = self.link(point["text"], point["sources"][0])
        return [link] if point["posts"] == 1 else [link, Run(f" — {self.counts(point)}")]

    def link(self, text: str, source: Item) -> Run:
        self.cited.add(source["number"])
        return Run(text, anchor=self.anchor(source["number"]))

    def anchor(self, number: int) -> str:
        """As Markdown viewers derive it from the heading."""
        return self.say("post_number", number=number).lower().replace(" ", "-")

    def counts(self, item: Item) -> str:
        return f"{self.say('n_people', item['people'])} · {self.say('n_posts', item['posts'])}"

    def claims(self, ids: list[int]) -> list[Item]:
        return [self.digest["claims"][number - 1] for number in ids]
