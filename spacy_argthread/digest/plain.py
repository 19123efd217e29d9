"""The digest as plain values: the JSON format of `argthread digest`, given in docs/digest.md."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator

from .claim_lists import ClaimLists
from .counts import Item, count_crowd, everyone, one_of_each, share
from .findings import Findings
from .lead import find_lead
from .question_lists import QuestionWriter
from .sample import Sample
from .sources import post_source

DIGEST_VERSION = 1
_KEY_THEMES = 3
_KEY_REASONS = 2
_MIN_CAMPAIGN = 3  # people; in a large consultation one in fifty, or ten


def findings_to_dict(findings: Findings, sample: Sample, lists: ClaimLists) -> Item:
    corpus, consultation, edited = findings.corpus, findings.consultation, findings.edited
    writers = [QuestionWriter(findings, text, lists.id_of_line) for text in findings.codings]
    themes = [theme for writer in writers for theme in writer.themes]
    unthemed = [post for post in findings.answers if not findings.assigned[post]]
    totals = corpus.totals()
    n_copies = len(findings.answers) - len(one_of_each(findings, findings.answers))
    data = {
        "version": DIGEST_VERSION,
        "models": corpus.models(),
        "guessed": corpus.is_guessed(),
        "language": corpus.languages[0],
        "language_warnings": corpus.language_warnings(),
        "other_languages": corpus.other_languages(),
        "min_confidence": consultation.min_confidence,
        "totals": totals
        | {
            "claims": len(lists.data["claims"]),
            "set_aside": len(findings.set_aside),
            "distinct": totals["posts"] - n_copies,
        },
        "proposal": _proposal(findings, sample),
        "theme_method": consultation.method,
        "corrections": {
            "sentences": sum(line.is_corrected for line in corpus.lines),
            "comments": len(edited.posts),
            "names": len(edited.named),
        },
        "sample": sample.figures,
        "checking": {
            "checked": sample.n_checked,
            "of": len(sample.steps),
            "needed": sample.n_needed,
            "unit": "people" if sample.is_of_people else "comments",
        },
        "questions": [writer.question() for writer in writers],
        "themes": themes,
        "no_theme": count_crowd(findings, unthemed, len(findings.people(findings.answers)))
        | {"sources": [post_source(corpus, post) for post in unthemed]},
        "assignments": list(_assignments(findings, sample)),
        "topics": [topic for topic in _topics(findings, themes, lists) if topic["claims"]],
        **lists.data,
    }
    return data | {"key_findings": list(_key_findings(data))}


def _proposal(findings: Findings, sample: Sample) -> Item | None:
    consultation, ticks = findings.consultation, findings.consultation.ticks
    if consultation.subject is None:
        return None
    silent = everyone(findings) - findings.people(findings.answers)
    return {
        "text": consultation.subject,
        **count_crowd(findings, findings.answers, more=silent),
        "not_judged": sum(not findings.is_judged(post) for post in findings.answers),
        "source": "column" if ticks else "model",
        "column": ticks and ticks.column,
        "values": ticks and ticks.values,
        "without_comment": len(silent),
        **find_lead(findings, sample),
    }


def _assignments(findings: Findings, sample: Sample) -> Iterator[Item]:
    corpus, edited = findings.corpus, findings.edited
    has_sides = findings.consultation.subject is not None
    codings = findings.codings.values()
    subthemes = {post: id for coding in codings for post, id in coding.subtheme.items()}
    points: dict[int, dict[str, Item]] = defaultdict(dict)
    for id, quotes in (pair for coding in codings for pair in coding.quotes.items()):
        for point in quotes:
            points[point.post][id] = {"theme": id, "start": point.start, "end": point.end}
    steps = {post: number for number, step in enumerate(sample.steps, 1) for post in step}
    given: dict[str, Container[int]] = {
        "themes": edited.themes,
        "verdict": edited.verdicts,
        "set_aside": edited.set_aside,
    }
    for post, entry in enumerate(corpus.entries):
        thread, themes = corpus.threads[entry.thread], findings.assigned.get(post, [])
        verdict = findings.verdicts.get(post)
        was_set = [name for name, posts in given.items() if post in posts]
        yield {
            "thread": thread.id,
            "post": entry.post.id,
            "number": post + 1,
            "question": thread.question,
            "comment": post in findings.assigned,
            "set_aside": post in findings.set_aside,
            "themes": themes,
            "subtheme": subthemes.get(post),
            "points": [points[post][id] for id in themes],
            "verdict": findings.verdict(post),
            "score": verdict and verdict.score,
            "person_verdict": findings.sides.get(entry.person, "neither") if has_sides else None,
            "judged": findings.is_judged(post),
            "corrected": bool(was_set),
            "set": was_set,
            "checked": findings.is_checked(post),
            "sample": steps.get(post),
            "added": edited.post_cells.get(post, {}),
        }


def _topics(findings: Findings, themes: list[Item], lists: ClaimLists) -> Iterator[Item]:
    for theme in themes:
        points = findings.codings[theme["question"]].quotes[theme["id"]]
        ids = {lists.id_of_line.get(point.line, 0) for point in points} - {0}
        yield {"name": theme["name"], "claims": sorted(ids)}


def _key_findings(data: Item) -> Iterator[Item]:
    if data["proposal"]:
        yield {"kind": "sides"}
    for question in data["questions"]:
        text = question["text"]
        themes = [own for own in data["themes"] if own["question"] == text and own["people"]]
        for theme in themes[:_KEY_THEMES]:
            counts = {key: theme[key] for key in ("people", "share")}
            yield {"kind": "theme", "question": text, "theme": theme["id"], **counts}
    for side in ("for", "against") if data["proposal"] else ():
        reasons = [(own, q["text"]) for q in data["questions"] for own in q["reasons"][side]]
        for reason, text in sorted(reasons, key=lambda pair: -pair[0]["people"])[:_KEY_REASONS]:
            counts = {key: reason[key] for key in ("theme", "people", "share")}
            yield {"kind": "reason", "side": side, "question": text, **counts}
    for same in data["repeated"]:
        if same["people"] >= max(_MIN_CAMPAIGN, min(10, data["totals"]["people"] / 50)):
            counts = {key: same[key] for key in ("text", "people")}
            part = share(same["people"], data["totals"]["people"])
            yield {"kind": "campaign", **counts, "share": part}
