"""What is claimed, contested, unanswered, held by few and repeated."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..thread import SIDES
from .blocks import Block, Item, Paragraph, Section
from .quoting import quote
from .sides import split
from .words import Words


def list_sections(digest: Item, words: Words, top: int) -> Iterator[Section]:
    claims = {claim["id"]: claim for claim in digest["claims"]}
    lists: list[tuple[str, list[Item], Callable[[Item, Words], Iterator[Block]]]] = [
        ("claims", telling_claims(digest), _claim),
        ("contested", [claims[number] for number in digest["contested"]], _dispute),
        ("unanswered", digest["unanswered"], _objection),
        ("few", [claims[number] for number in digest["held_by_few"]], _claim),
        ("repeated", digest["repeated"], _repeated),
    ]
    for key, items, write in lists:
        if not items:
            continue
        guessed = words("lists_guessed") if digest["guessed"] and key != "repeated" else ""
        blocks: list[Block] = [Paragraph(words.sentences(words(f"{key}_about"), guessed), "note")]
        for item in items[:top]:
            blocks += write(item, words)
        if len(items) > top:
            blocks.append(Paragraph(words("n_left_out", len(items) - top), "note"))
        yield Section(key, words(key), blocks)


def telling_claims(digest: Item) -> list[Item]:
    """A claim that nobody took a side on adds nothing to its theme, and counts fewer people."""
    themed = {question["text"] for question in digest["questions"] if question["themes"]}
    return [
        claim
        for claim in digest["claims"]
        if claim["votes"] or _drew_sides(claim) or claim["question"] not in themed
    ]


def responses(claim: Item, words: Words) -> Iterator[Block]:
    if votes := claim["votes"]:
        cast = sum(votes.values())
        shares = {key: words.share(n, n / cast) for key, n in votes.items()}
        yield Paragraph(words("votes", None, **shares), "sub_bullet")
    if _drew_sides(claim):
        replies = {side: claim[f"people_{side}"] for side in SIDES}
        yield Paragraph(split(replies, words, "replies"), "sub_bullet")


def _drew_sides(claim: Item) -> bool:
    return bool(claim["people_for"] or claim["people_against"])


def _claim(claim: Item, words: Words, points: tuple[str, ...] = ("reasons",)) -> Iterator[Block]:
    yield quote(claim["text"], claim["sources"][0], words, *_crowd(claim, words))
    yield from responses(claim, words)
    for key in points:
        for point in claim[key]["points"][:1]:
            yield _aside(words(f"point_{key}"), point["text"], point["sources"][0], words)


def _dispute(claim: Item, words: Words) -> Iterator[Block]:
    return _claim(claim, words, ("for", "against"))


def _objection(objection: Item, words: Words) -> Iterator[Block]:
    target = objection["target"]
    yield quote(objection["text"], objection["sources"][0], words, *_crowd(objection, words))
    yield _aside(words("objects_to"), target["text"], target, words)


def _repeated(same: Item, words: Words) -> Iterator[Block]:
    people = words("n_people", same["people"])
    yield quote(
        same["text"], same["sources"][0], words, words("sent", same["posts"], people=people)
    )


def _crowd(point: Item, words: Words) -> list[str]:
    facts = [words("said_by", point["people"])] if point["people"] > 1 else []
    if point.get("distinct", point["posts"]) < point["posts"]:
        facts.append(words("n_once", point["distinct"]))
    return facts


def _aside(label: str, text: str, source: Item, words: Words) -> Paragraph:
    said = quote(text, source, words)
    return Paragraph(f"{said.text} — {said.source}", "sub_bullet", label)
