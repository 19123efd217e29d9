"""Cross-tables of sides and themes by a column, in which nobody can be singled out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping

from .counts import Item, count_sides, everyone, share
from .fields import Column
from .findings import Findings

MIN_GROUP = 5


def break_down(findings: Findings, column: Column) -> Item:
    values: dict[int, set[str]] = defaultdict(set)
    for entry, own in zip(findings.corpus.entries, column.values, strict=True):
        values[entry.person].update(own)
    values |= {-number: set(own) for number, own in enumerate(column.silent, 1)}

    def table(people: set[int], themes: Mapping[str, set[int]]) -> list[Item]:
        return [
            {
                "value": value,
                "pooled": is_pooled,
                "people": len(group),
                **count_sides(findings, group),
                "themes": {id: _cell(own & group, group) for id, own in themes.items()},
            }
            for value, is_pooled, group in _groups(people, values)
        ]

    questions = []
    for text, coding in findings.codings.items():
        people = findings.people(coding.assigned.keys() - findings.set_aside)
        themes = {
            code.id: findings.people(point.post for point in coding.quotes[code.id])
            for code in coding.themes
            if code.parent is None
        }
        questions.append({"question": text, "groups": table(people, themes)})
    has_sides = findings.consultation.subject is not None
    return {
        "column": column.name,
        "min_group": MIN_GROUP,
        "sides": table(everyone(findings), {}) if has_sides else None,
        "questions": questions,
    }


def _cell(people: Collection[int], group: Collection[int]) -> Item:
    return {"people": len(people), "share": share(len(people), len(group))}


def _groups(
    people: set[int], values: Mapping[int, set[str]]
) -> list[tuple[str | None, bool, set[int]]]:
    """Largest first, then those who left it blank, then the pool of small groups.

    The totals are published, so the pool takes in further groups until enough people are in it
    and in no other. Otherwise subtraction would give a small group away.
    """
    groups: dict[str | None, set[int]] = defaultdict(set)
    for person in people:
        for value in values[person] or [None]:
            groups[value].add(person)
    order = sorted(groups, key=lambda value: (-len(groups[value]), value or ""))
    shown = [value for value in order if len(groups[value]) >= MIN_GROUP]
    while 0 < len(people.difference(*map(groups.__getitem__, shown))) < MIN_GROUP and shown:
        shown.pop()
    if not shown:
        return []
    pool = people.difference(*map(groups.__getitem__, shown))
    rows = [(value, False, groups[value]) for value in sorted(shown, key=lambda v: v is None)]
    return rows + [(None, True, pool)] * bool(pool)
