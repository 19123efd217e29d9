"""The JSON digest as the page reads it: with numbers in place of the texts that it has already."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..digest.corpus import Corpus
from ..thread import SIDES
from .blocks import Item
from .lists import telling_claims
from .outline import outline
from .questions import turnout
from .sides import headline
from .words import LANGUAGES, Words

_LONGEST_LIST = 200
_AS_WORDED = ("findings", "sides", "method")
_AS_THEY_ARE = ("proposal", "sample", "checking", "breakdowns", "min_confidence", "language")
_CROWD = ("people", "posts", "distinct", "share", "verdicts", "shares")
_CLAIM_SIDES = ("reasons", "reservations", "for", "against", "other_replies")


def page_findings(digest: Item, corpus: Corpus, title: str | None = None) -> Item:
    places = {question["text"]: n for n, question in enumerate(digest["questions"])}
    has_ticks = bool(digest["proposal"] and digest["proposal"]["column"])
    return _only(digest, _AS_THEY_ARE) | {
        "prose": {lang: _prose(digest, lang, title) for lang in LANGUAGES},
        "questions": [_question(question) for question in digest["questions"]],
        "themes": [_theme(theme, corpus) for theme in digest["themes"]],
        "assignments": [_assignment(row, places, has_ticks) for row in digest["assignments"]],
        "lists": _lists(digest, corpus),
    }


def _only(item: Item, keys: tuple[str, ...]) -> Item:
    return {key: item[key] for key in keys}


def _prose(digest: Item, lang: str, title: str | None) -> Item:
    """The report's sections and sentences. The page draws the other sections' blocks itself."""
    words = Words(lang)
    report = outline(digest | {"breakdowns": []}, lang, title, top=0).to_dict()
    for section in report["sections"]:
        if section["key"] not in _AS_WORDED:
            del section["blocks"]
    return report | {
        "headline": headline(digest, words) if digest["proposal"] else [],
        "turnout": [turnout(question, words) for question in digest["questions"]],
    }


def _question(question: Item) -> Item:
    rest = _only(question["no_theme"], _CROWD)
    return _only(question, ("text", "themes", "set_aside")) | {"no_theme": rest}


def _theme(theme: Item, corpus: Corpus) -> Item:
    quotes = [
        {
            "text": quote["text"],
            "number": quote["source"]["number"],
            "chosen": quote["chosen"],
            "reasons": [_line(source, corpus) for source in quote["reasons"]],
        }
        for quote in theme["typical"]
    ]
    return _only(theme, (*_CROWD, "id", "name", "description", "generated", "summary")) | {
        "typical": quotes,
        "subthemes": [_theme(part, corpus) for part in theme["subthemes"]],
    }


def _assignment(row: Item, places: dict[str | None, int], has_ticks: bool) -> list[Any]:
    return [
        row["comment"],
        places.get(row["question"]),
        row["themes"],
        row["subtheme"],
        [[point["theme"], point["start"], point["end"]] for point in row["points"]],
        row["judged"],
        row["person_verdict"] if has_ticks else row["verdict"] if row["judged"] else None,
        row["set_aside"],
        row["checked"],
        "verdict" in row["set"],
    ]


def _line(source: Item, corpus: Corpus) -> int:
    return corpus.entries[source["number"] - 1].lines[source["sentence"]]


def _lists(digest: Item, corpus: Corpus) -> Item:
    claims = {claim["id"]: claim for claim in digest["claims"]}

    def point(item: Item) -> Item:
        lines = [_line(source, corpus) for source in item["sources"]]
        return _only(item, ("text", "people")) | {"lines": lines}

    def claim(item: Item) -> Item:
        answers = {side: item[f"people_{side}"] for side in SIDES}
        sides = {side: [point(each) for each in item[side]["points"]] for side in _CLAIM_SIDES}
        return (point(item) | _only(item, ("votes", "stand_in")) | sides) | {
            "answers": answers if any(answers.values()) else None,
            "opposites": [point(claims[other]) for other in item["opposites"]],
        }

    def objection(item: Item) -> Item:
        return point(item) | {"target": _line(item["target"], corpus)}

    def repeated(item: Item) -> Item:
        return {"people": item["people"], "posts": [each["number"] for each in item["sources"]]}

    return {
        "claims": _cut(telling_claims(digest), claim),
        "contested": _cut([claims[each] for each in digest["contested"]], claim),
        "unanswered": _cut(digest["unanswered"], objection),
        "few": _cut([claims[each] for each in digest["held_by_few"]], claim),
        "repeated": _cut(digest["repeated"], repeated),
    }


def _cut(items: list[Item], shorten: Callable[[Item], Item]) -> Item:
    shown = items[:_LONGEST_LIST]
    return {"items": list(map(shorten, shown)), "left_out": len(items) - len(shown)}
