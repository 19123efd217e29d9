"""The first page: key findings, in sentences that are made from the counts."""

from __future__ import annotations

from collections.abc import Iterator

from ..thread import SIDES
from .blocks import Block, Chart, Heading, Item, Paragraph, Section
from .lists import responses
from .method import warnings
from .questions import turnout
from .quoting import excerpt, has_campaign, quoted_name, themes_by_id, themes_of
from .sides import headline, side_series, split
from .words import Words, shorten

_LINES_OF_THEMES = 9  # shared among the questions, so that the findings fit on a page
_MOST_THEMES = 5
_PROPOSAL_WIDTH, _QUESTION_WIDTH, _CLAIM_WIDTH, _CAMPAIGN_WIDTH = 400, 160, 200, 100
_MIN_DISPUTE = 3  # people on each side


def findings_section(digest: Item, words: Words) -> Section:
    blocks: list[Block] = [Paragraph(text, "warning") for text in warnings(digest, words)]
    if digest["proposal"]:
        blocks += [*_sides(digest, words), *_reasons(digest, words)]
    blocks += [*_campaigns(digest, words), *_questions(digest, words), *_claims(digest, words)]
    is_estimated = digest["themes"] and digest["theme_method"]["source"] != "column"
    caveat = words.sentences(words("caveat"), words("caveat_themes") if is_estimated else "")
    return Section("findings", words("findings"), [*blocks, Paragraph(caveat, "note")])


def _sides(digest: Item, words: Words) -> Iterator[Block]:
    proposal = digest["proposal"]
    label = "asked" if proposal["text"] == proposal["column"] else "proposal"
    yield Paragraph(excerpt(proposal["text"], words, _PROPOSAL_WIDTH), "proposal", words(label))
    verdict, *rest = headline(digest, words)
    yield Paragraph(words.sentences(*rest), label=verdict)
    if proposal["people"]:
        description = words("chart_sides", split=split(proposal["verdicts"], words))
        yield Chart(words("sides"), description, [""], side_series([proposal], words))


def _reasons(digest: Item, words: Words) -> Iterator[Block]:
    themes = themes_by_id(digest)
    for side in SIDES[:2]:
        names = [
            quoted_name(themes[finding["theme"]], words)
            for finding in digest["key_findings"]
            if finding["kind"] == "reason" and finding["side"] == side
        ]
        if names:
            yield Paragraph(words(f"found_reasons_{side}", themes=words.series(names)), "bullet")


def _campaigns(digest: Item, words: Words) -> Iterator[Block]:
    if not has_campaign(digest):
        return
    totals = digest["totals"]
    both = words("found_copies", totals["posts"], once=words.number(totals["distinct"]))
    largest = [
        words(
            "found_campaign",
            people=words.people(finding["people"], finding["share"]),
            text=excerpt(finding["text"], words, _CAMPAIGN_WIDTH),
        )
        for finding in digest["key_findings"]
        if finding["kind"] == "campaign"
    ]
    yield Paragraph(words.sentences(both, *largest[:1]), "bullet")


def _questions(digest: Item, words: Words) -> Iterator[Block]:
    questions = digest["questions"]
    n_themes = min(max(1, _LINES_OF_THEMES // max(1, len(questions))), _MOST_THEMES)
    for question in questions:
        themes = [theme for theme in themes_of(question, digest)[:n_themes] if theme["people"]]
        if question["text"] or themes:
            yield Heading(shorten(question["text"] or words("themes"), _QUESTION_WIDTH))
        most = words("found_themes", len(themes)) if themes else ""
        yield Paragraph(words.sentences(turnout(question, words), most))
        for theme in themes:
            people = words.people(theme["people"], theme["share"])
            text = words("named", name=quoted_name(theme, words), what=people)
            yield Paragraph(text, "bullet", theme=theme["id"])


def _claims(digest: Item, words: Words) -> Iterator[Block]:
    claims = digest["claims"]
    found = [("found_agreed", claim) for claim in claims[:1] if claim["votes"]]
    for claim in (claims[number - 1] for number in digest["contested"][:1]):
        if claim["votes"] or min(claim["people_for"], claim["people_against"]) >= _MIN_DISPUTE:
            found.append(("found_contested", claim))
    for key, claim in found:
        yield Paragraph(words(key, text=excerpt(claim["text"], words, _CLAIM_WIDTH)))
        yield from responses(claim, words)
