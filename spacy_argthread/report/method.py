"""The last page: how the findings were made, and how far to trust them."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ..lang import DEFAULT, get_language
from .blocks import Block, Item, Paragraph, Section
from .sides import interval
from .words import LANGUAGES, Words

_SCORES = ("role_macro", "intra", "inter", "verdict_macro")
_FILES_NAMED = 3


def warnings(digest: Item, words: Words) -> list[str]:
    """What a reader must know before any count."""
    lists = {"threads": digest["language_warnings"], "posts": digest["other_languages"]}
    found = [
        words(f"{unit}_{own['status']}", own[unit], language=_language(own["detected"]))
        for unit, languages in lists.items()
        for own in languages
    ]
    return found + list(_counted(digest["totals"], ("missing", "attachments"), words))


def method_section(digest: Item, words: Words) -> Section:
    topics = {
        "people": _people,
        "sides": _sides,
        "themes": _themes,
        "quotes": _quotes,
        "checks": _checks,
        "accuracy": _accuracy,
        "privacy": _privacy,
    }
    blocks: list[Block] = [
        Paragraph(text, label=words(f"method_{topic}"))
        for topic, write in topics.items()
        if (text := words.sentences(*write(digest, words)))
    ]
    if translated := words("translated"):
        blocks.append(Paragraph(translated, "note"))
    return Section("method", words("method"), blocks)


def _people(digest: Item, words: Words) -> Iterator[str]:
    totals, sources = digest["totals"], digest["sources"]
    if len(sources) > _FILES_NAMED:
        yield words("read_from", files=words("n_files", len(sources)))
    elif sources:
        yield words("read_from", files=words.series(sources))
    yield words("counting")
    yield from _counted(totals, ("anonymous_posts", "rejected", "set_aside"), words)
    if totals["distinct"] < totals["posts"]:
        yield words("found_copies", totals["posts"], once=words.number(totals["distinct"]))
        yield words("copies_count")


def _sides(digest: Item, words: Words) -> Iterator[str]:
    if not (proposal := digest["proposal"]):
        return
    if proposal["source"] == "column":
        yield words("sides_column", column=words.quoted(proposal["column"]))
        yield from _counted(proposal, ("without_comment",), words)
        return
    yield words("sides_model")
    yield from _counted(proposal, ("not_judged",), words)
    if proposal["share_error"] is None:
        yield words("sides_unmeasured")
    else:
        yield words("sides_error", math.ceil(round(100 * proposal["share_error"], 9)))


def _themes(digest: Item, words: Words) -> Iterator[str]:
    if not (themes := digest["themes"]):
        return
    method = digest["theme_method"]
    source, model = method["source"], method["language_model"]
    if source == "column":
        yield words("themes_column", column=words.quoted(method["column"]))
        return
    yield words(f"themes_{'llm_' if model else ''}{source}", model=model)
    if not (model or method["encoder"]):
        yield words("themes_by_words")
    yield words("themes_estimated")
    if any(theme["generated"] or theme["summary"] for theme in themes):
        yield words("themes_generated")


def _quotes(digest: Item, words: Words) -> Iterator[str]:
    yield words("quotes")
    if any(typical["chosen"] for theme in digest["themes"] for typical in theme["typical"]):
        yield words("quotes_chosen")


def _checks(digest: Item, words: Words) -> Iterator[str]:
    n_corrections = sum(digest["corrections"].values())
    yield words("corrections" if n_corrections else "no_corrections", n_corrections)
    if sample := digest["sample"]:
        key = "sample_people" if sample["shares"] else "sample_comments"
        yield words(key, sample["checked"], all=words.number(sample["of"]))
        for key in ("verdict_accuracy", "theme_accuracy"):
            if sample[key]:
                yield words(key, share=interval(sample[key], words))
        yield words("intervals")


def _accuracy(digest: Item, words: Words) -> Iterator[str]:
    if not digest["guessed"]:
        yield words("labels_given")
        return
    yield from dict.fromkeys(_model(model, words) for model in digest["models"] or [{}])
    if digest["min_confidence"]:
        yield words("cut_off", value=words.percent(digest["min_confidence"]))


def _model(model: Item, words: Words) -> str:
    name = " ".join(str(model[key]) for key in ("name", "version") if model.get(key))
    marked = words("model_named", model=name) if name else words("model")
    measured = model["accuracy"] if isinstance(model.get("accuracy"), dict) else {}
    scores = [
        words(f"score_{key}", score=f"{measured[key]:.0f}")
        for key in _SCORES
        if isinstance(measured.get(key), int | float)
    ]
    if not scores:
        return words.sentences(marked, words("accuracy_unknown"))
    data = measured.get("data")
    if data == Words(DEFAULT)("data_forums"):
        data = words("data_forums")
    tested = words("accuracy_on", data=data) if data else ""
    return words.sentences(marked, words("accuracy", scores=words.series(scores)), tested)


def _privacy(digest: Item, words: Words) -> Iterator[str]:
    if columns := digest["left_out"]:
        yield words("left_out", len(columns), columns=words.series(map(words.quoted, columns)))
    yield words("privacy")


def _counted(counts: Item, keys: tuple[str, ...], words: Words) -> Iterator[str]:
    return (words(f"count_{key}", counts[key]) for key in keys if counts[key])


def _language(code: str) -> str:
    return Words(code)("language") if code in LANGUAGES else get_language(code).name
