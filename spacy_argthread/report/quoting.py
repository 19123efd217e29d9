"""What several sections show: writers' own words, themes and campaigns."""

from __future__ import annotations

from .blocks import Item, Quote
from .words import Words, shorten

_QUOTE_WIDTH = 360
_QUESTION_WIDTH = 200
_CAMPAIGN_COPIES, _CAMPAIGN_SHARE = 10, 0.02


def quote(text: str, source: Item, words: Words, *facts: str) -> Quote:
    """Its writer is known by the comment's number, never by name."""
    cited = words("comma").join([words("comment_number", number=source["number"]), *facts])
    return Quote(excerpt(text, words), cited, source["number"], source["url"])


def excerpt(text: str, words: Words, width: int = _QUOTE_WIDTH) -> str:
    return words.quoted(shorten(text, width))


def theme_name(theme: Item, words: Words) -> str:
    return words("generated_name", name=theme["name"]) if theme["generated"] else theme["name"]


def quoted_name(theme: Item, words: Words) -> str:
    """For use within a sentence."""
    return theme_name(theme | {"name": words.quoted(theme["name"])}, words)


def question_name(text: str, words: Words) -> str:
    return excerpt(text, words, _QUESTION_WIDTH)


def has_campaign(digest: Item) -> bool:
    """A few people who happen to write the same words do not call for every count twice."""
    totals = digest["totals"]
    n_copies = totals["posts"] - totals["distinct"]
    return n_copies > 0 and n_copies >= min(_CAMPAIGN_COPIES, _CAMPAIGN_SHARE * totals["posts"])


def themes_by_id(digest: Item) -> dict[str, Item]:
    return {theme["id"]: theme for theme in digest["themes"]}


def themes_of(question: Item, digest: Item) -> list[Item]:
    return [theme for theme in digest["themes"] if theme["question"] == question["text"]]
