"""Each question's findings: who answered, a chart and a table of its themes, and their quotes."""

from __future__ import annotations

from collections.abc import Iterator

from ..thread import SIDES
from .blocks import Block, Chart, Heading, Item, Paragraph, Section, Series, Table
from .quoting import excerpt, has_campaign, quote, quoted_name, theme_name, themes_of
from .sides import side_fact, side_names, side_series
from .words import Words

_THEMES_CHARTED = 15
_THEMES_QUOTED = 25
_THEMES_WITH_THREE_QUOTES = 5
_WORDING_WIDTH = 30


def question_sections(digest: Item, words: Words) -> Iterator[Section]:
    for question in digest["questions"]:
        themes = themes_of(question, digest)
        raised = [theme for theme in themes if theme["people"]]
        if not (themes or question["text"]):
            continue
        blocks: list[Block] = [Paragraph(turnout(question, words))]
        if themes:
            blocks.append(_table(question, themes, digest, words))
            blocks.append(Paragraph(_table_note(themes, digest, words), "note"))
        elif question["people"]:
            blocks.append(Paragraph(words("too_few"), "note"))
        for place, theme in enumerate(raised[:_THEMES_QUOTED]):
            blocks += _theme(theme, 3 if place < _THEMES_WITH_THREE_QUOTES else 2, digest, words)
        if len(raised) > _THEMES_QUOTED:
            blocks.append(Paragraph(words("themes_unquoted", len(raised) - _THEMES_QUOTED), "note"))
        yield Section("question", question["text"] or words("themes"), blocks, question["text"])


def turnout(question: Item, words: Words) -> str:
    """How many answered, and how many answers were set aside."""
    answered = words("answered" if question["text"] else "commented", question["people"])
    aside = question["set_aside"]
    if not aside["posts"]:
        return answered
    commonest = aside["wordings"][0]
    example = excerpt(commonest["text"], words, _WORDING_WIDTH)
    said = words("set_aside", aside["posts"], example=example)
    if commonest["posts"] > 1:
        example = words("n_times", commonest["posts"], text=example)
        share = words.percent(aside["posts"] / (aside["posts"] + question["posts"]))
        said = words("set_aside_commonest", aside["posts"], share=share, example=example)
    return words.sentences(answered, said)


def _table(question: Item, themes: list[Item], digest: Item, words: Words) -> Table:
    named = [(theme_name(theme, words), theme) for theme in themes]
    chart = _chart([pair for pair in named[:_THEMES_CHARTED] if pair[1]["people"]], themes, words)
    if question["no_theme"]["people"]:
        named.append((words("no_theme"), question["no_theme"]))
    has_copies = _has_copies(themes, digest)
    header = [words("theme"), words("people")]
    if has_copies:
        header += [words("comments"), words("once")]
    if digest["proposal"]:
        header += side_names(words)
    rows = []
    for name, crowd in named:
        row = [name, words.share(crowd["people"], crowd["share"])]
        if has_copies:
            row += [words.number(crowd["posts"]), words.number(crowd["distinct"])]
        if digest["proposal"]:
            row += [words.share(crowd["verdicts"][side], crowd["shares"][side]) for side in SIDES]
        rows.append(row)
    caption = words("table_themes", people=words("n_people", question["people"]))
    return Table(caption, header, rows, chart)


def _chart(named: list[tuple[str, Item]], themes: list[Item], words: Words) -> Chart | None:
    if not named:
        return None
    shown = [theme for _, theme in named]
    if shown[0]["verdicts"]:
        series = side_series(shown, words)
    else:
        series = [Series("people", words("people"), [theme["people"] for theme in shown])]
    is_whole = len(themes) <= _THEMES_CHARTED
    title = words("chart_themes" if is_whole else "chart_largest", len(shown))
    largest = words.series(
        words("named", name=words.quoted(name), what=words.people(own["people"], own["share"]))
        for name, own in named[:3]
    )
    description = words("chart_about", title=title, largest=largest)
    return Chart(title, description, [name for name, _ in named], series)


def _table_note(themes: list[Item], digest: Item, words: Words) -> str:
    sentences = [words("themes_overlap")]
    if proposal := digest["proposal"]:
        sentences.append(words("theme_sides", basis=words(f"basis_{proposal['source']}")))
    if _has_copies(themes, digest):
        sentences.append(words("once_about"))
    if any(claim["votes"] for claim in digest["claims"]):
        sentences.append(words("themes_votes"))
    return words.sentences(*sentences)


def _has_copies(themes: list[Item], digest: Item) -> bool:
    return has_campaign(digest) and any(theme["distinct"] < theme["posts"] for theme in themes)


def _theme(theme: Item, n_quotes: int, digest: Item, words: Words) -> Iterator[Block]:
    yield Heading(theme_name(theme, words), theme=theme["id"])
    facts = [words("raised", people=words.people(theme["people"], theme["share"]))]
    if parts := [part for part in theme["subthemes"] if part["people"]]:
        named = (words.counted(quoted_name(part, words), part["people"]) for part in parts)
        facts.append(words("subthemes", themes=words.series(named)))
    yield Paragraph(words.sentences(*facts, theme["description"]), "note")
    if theme["summary"]:
        statements = (_cited(statement, words) for statement in theme["summary"])
        yield Paragraph(words.sentences(*statements), label=words("generated_summary"))
    for typical in _quotes(theme, n_quotes):
        yield quote(typical["text"], typical["source"], words, *side_fact(typical, digest, words))


def _cited(statement: Item, words: Words) -> str:
    return f"{statement['text']} [{', '.join(map(str, statement['posts']))}]"


def _quotes(theme: Item, n: int) -> list[Item]:
    """All that a person chose, or the most typical and the one that speaks for the other side."""
    typical = theme["typical"]
    if len(typical) <= n or any(own["chosen"] for own in typical):
        return typical
    *first, last = typical[:n]
    heard = {"neither", *(own["verdict"] for own in first)}
    return [*first, next((own for own in typical[n - 1 :] if own["verdict"] not in heard), last)]
