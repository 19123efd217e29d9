"""What every view tells its reader about how far to trust it."""

from __future__ import annotations

import math
from typing import Any

from ..digest.corpus import Corpus
from ..digest.findings import Findings
from ..lang import DEFAULT, get_language
from .words import all_words, phrase

Item = dict[str, Any]
_SLACK = 1e-9


def provenance(models: list[Item], is_guessed: bool, lang: str) -> list[str]:
    """Sentences that say where the labels come from, and how accurate they were measured to be."""
    said: list[tuple[str, str]] = []
    for model in models:
        name = " ".join(str(model[key]) for key in ("name", "version") if model.get(key))
        source = phrase(lang, "model_named", model=name) if name else phrase(lang, "model")
        said.append((source, _accuracy(model.get("accuracy"), lang)))
    if not said and is_guessed:
        said.append((phrase(lang, "model"), phrase(lang, "accuracy_unknown")))
    sentences = [s for pair in dict.fromkeys(said) for s in pair] or [phrase(lang, "labels_given")]
    return sentences + list(filter(None, [phrase(lang, "translated")]))


def warnings_about(corpus: Corpus, lang: str) -> list[str]:
    """What a reader must know before any count."""

    def name(code: str) -> str:
        return all_words().get(code, {}).get("language") or get_language(code).name

    counts = {
        "missing": corpus.n_missing,
        "attachments": sum(entry.post.has_attachments for entry in corpus.entries),
    }
    return [
        phrase(lang, f"language_{own['status']}", own["threads"], language=name(own["detected"]))
        for own in corpus.language_warnings()
    ] + [phrase(lang, f"{key}_warning", n) for key, n in counts.items() if n]


def theme_note(findings: Findings, lang: str) -> str:
    themes = findings.themes
    model, is_found = themes.language_model, themes.source == "found"
    keys = {
        f"themes_{'llm_' * bool(model)}{themes.source}": True,
        "themes_overlap": themes.source != "column",
        "themes_by_words": themes.source != "column" and not (model or themes.old_encoder),
        "themes_quoted": is_found and any(theme.name.startswith("“") for theme in themes.themes),
        "themes_votes": any(entry.votes for entry in findings.corpus.entries),
    }
    said = (key for key, holds in keys.items() if holds)
    return " ".join(phrase(lang, key, model=model, column=themes.column) for key in said)


def digest_notes(digest: Item, is_guessed: bool, lang: str) -> list[str]:
    """The provenance, and what was left out of the counts."""
    notes, totals = provenance(digest["models"], is_guessed, lang), digest["totals"]
    if digest["min_confidence"]:
        notes.append(phrase(lang, "cut_off", value=f"{digest['min_confidence']:.0%}"))
    counts = {
        "anonymous": totals["anonymous_posts"],
        "rejected": totals["rejected"],
        "corrections": sum(digest["corrections"].values()),
    }
    return notes + [phrase(lang, f"{key}_note", n) for key, n in counts.items() if n]


def sample_notes(sample: Item, lang: str) -> tuple[str, list[str]]:
    """What was checked, and each figure with its interval. assets/check.js says the same."""

    def figure(key: str, found: Item) -> str:
        # An interval is rounded outwards.
        low, high = math.floor(100 * found["low"] + _SLACK), math.ceil(100 * found["high"] - _SLACK)
        share = math.floor(100 * found["share"] + 0.5)
        return phrase(lang, "interval", what=phrase(lang, key), share=share, low=low, high=high)

    key = "sample_people" if sample["shares"] else "sample_comments"
    figures = [figure(f"verdict_{side}", own) for side, own in (sample["shares"] or {}).items()]
    figures += [figure(k, sample[k]) for k in ("verdict_accuracy", "theme_accuracy") if sample[k]]
    return phrase(lang, key, sample["checked"], all=f"{sample['of']:,}"), figures


def proposal_note(proposal: Item, lang: str) -> str:
    n = proposal["not_judged"]
    return " ".join([phrase(lang, "proposal_about"), *[phrase(lang, "not_judged", n)] * (n > 0)])


def split_text(key: str, sides: dict[str, int], lang: str) -> str:
    """The three counts, which are never shown apart."""
    return phrase(lang, key, None, **{side: f"{n:,}" for side, n in sides.items()})


def _accuracy(accuracy: Any, lang: str) -> str:
    measured = accuracy if isinstance(accuracy, dict) else {}
    scores = [
        phrase(lang, f"score_{key}", score=f"{measured[key]:.0f}")
        for key in ("role_macro", "intra", "inter", "stance_macro", "verdict_macro")
        if isinstance(measured.get(key), int | float)
    ]
    if not scores:
        return phrase(lang, "accuracy_unknown")
    if (data := measured.get("data")) == phrase(DEFAULT, "data_forums"):
        data = phrase(lang, "data_forums")
    key = "accuracy_on" if data else "accuracy"
    return phrase(lang, key, scores=phrase(lang, "comma").join(scores), data=data)
