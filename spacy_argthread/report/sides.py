"""For and against: the headline, the counts, and each side's reasons."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ..thread import SIDES
from .blocks import Block, Heading, Item, Paragraph, Section, Series, Table
from .quoting import has_campaign, question_name, quote, theme_name, themes_by_id
from .words import Words

_REASONS_SHOWN = 3


def headline(digest: Item, words: Words) -> list[str]:
    """Which side is larger, if that is known; then the counts, and where they come from."""
    proposal, sample = digest["proposal"], digest["sample"]
    sentences = [words(f"lead_{proposal['lead']}" if proposal["lead"] else "no_lead")]
    people = words("n_people", proposal["people"])
    counts = split(proposal["verdicts"], words)
    sentences.append(words(f"counted_{proposal['source']}", people=people, split=counts))
    if proposal["source"] == "column":
        sentences.append(_meaning_of_ticks(proposal, words))
    if _campaign_moves_sides(digest):
        sentences.append(words("counted_once", split=split(proposal["distinct_verdicts"], words)))
    if sample and sample["shares"]:
        shares = {side: interval(sample["shares"][side], words) for side in SIDES}
        sentences.append(words("counted_sample", sample["checked"], **shares))
    if not proposal["lead"] and proposal["checks_needed"]:
        sentences.append(words("checks_needed", proposal["checks_needed"]))
    return list(filter(None, sentences))


def split(people: dict[str, int], words: Words, key: str = "split") -> str:
    """The three counts, which are never shown apart."""
    return words(key, None, **dict(zip(SIDES, side_cells(people, words), strict=True)))


def side_cells(people: dict[str, int], words: Words) -> list[str]:
    everyone = sum(people.values()) or 1
    return [words.share(people[side], people[side] / everyone) for side in SIDES]


def side_names(words: Words) -> list[str]:
    return [words(f"side_{side}") for side in SIDES]


def side_series(crowds: list[Item], words: Words) -> list[Series]:
    return [
        Series(side, name, [crowd["verdicts"][side] for crowd in crowds])
        for side, name in zip(SIDES, side_names(words), strict=True)
    ]


def side_fact(typical: Item, digest: Item, words: Words) -> list[str]:
    """The side of a quote's writer, marked if it is a guess."""
    if typical["verdict"] not in SIDES[:2]:
        return []
    is_sure = typical["corrected"] or digest["proposal"]["source"] == "column"
    return [words(f"{'is' if is_sure else 'seems'}_{typical['verdict']}")]


def interval(estimate: Item, words: Words) -> str:
    """Rounded outwards."""
    return words(
        "interval",
        share=words.percent(estimate["share"]),
        low=math.floor(round(100 * estimate["low"], 9)),
        high=words("percent", math.ceil(round(100 * estimate["high"], 9))),
    )


def side_sections(digest: Item, words: Words) -> Iterator[Section]:
    if digest["proposal"]:
        blocks = [_counts(digest, words), *_reasons(digest, words)]
        yield Section("sides", words("sides"), blocks)


def _campaign_moves_sides(digest: Item) -> bool:
    proposal = digest["proposal"]
    return has_campaign(digest) and proposal["distinct_verdicts"] != proposal["verdicts"]


def _meaning_of_ticks(proposal: Item, words: Words) -> str:
    meanings = []
    for side in SIDES[:2]:
        ticks = [words.quoted(tick["value"]) for tick in proposal["values"] if tick["side"] == side]
        if ticks:
            meanings.append(words(f"means_{side}", ticks=words.series(ticks, "or")))
    return words.sentences(*meanings)


def _counts(digest: Item, words: Words) -> Table:
    proposal = digest["proposal"]
    header = [words("side"), words("people")]
    names = [_with_ticks(side, proposal, words) for side in SIDES]
    columns = [names, side_cells(proposal["verdicts"], words)]
    if _campaign_moves_sides(digest):
        header.append(words("once"))
        columns.append(side_cells(proposal["distinct_verdicts"], words))
    people = words("n_people", proposal["people"])
    caption = words("table_sides", people=people, basis=words(f"basis_{proposal['source']}"))
    return Table(caption, header, list(map(list, zip(*columns, strict=True))))


def _with_ticks(side: str, proposal: Item, words: Words) -> str:
    name = words(f"side_{side}")
    ticks = [
        words.counted(words.quoted(tick["value"]), tick["people"])
        for tick in proposal["values"] or ()
        if tick["side"] == side
    ]
    if not ticks:
        return name
    key = "including" if side == "neither" else "named"  # which also holds those with no tick
    return words(key, name=name, what=words.series(ticks))


def _reasons(digest: Item, words: Words) -> Iterator[Block]:
    themes = themes_by_id(digest)
    given = [question["reasons"] for question in digest["questions"] if question["reasons"]]
    by_side = {side: [reason for own in given for reason in own[side]] for side in SIDES[:2]}
    if not any(by_side.values()):
        return
    for side, reasons in by_side.items():
        reasons.sort(key=lambda reason: -reason["people"])
        yield Heading(words(f"reasons_{side}"))
        yield Paragraph(words(f"reasons_{side}_about" if reasons else "no_reasons"), "note")
        for reason in reasons[:_REASONS_SHOWN]:
            theme = themes[reason["theme"]]
            yield Heading(theme_name(theme, words), 3, theme["id"])
            raised = words(
                f"raised_{side}",
                people=words.share(reason["people"], reason["share"]),
                others=words.percent(reason["other_share"]),
            )
            asked = theme["question"] and question_name(theme["question"], words)
            where = words("in_answer_to", question=asked) if asked else ""
            yield Paragraph(words.sentences(raised, where), "note")
            for typical in reason["typical"][:1]:
                yield quote(typical["text"], typical["source"], words)
