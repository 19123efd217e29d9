"""The header rows of Qualtrics, SurveyMonkey, Google Forms and Microsoft Forms."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import dropwhile, zip_longest

from ...io.column_names import fold
from ..tabular.columns import has_dates
from ..tabular.table import Table

# The first heading of a Google form, in the languages of its interface
TIMESTAMPS = {
    fold(name)
    for name in (
        *("Timestamp", "タイムスタンプ", "Marca temporal", "Marca de temps", "Horodateur"),
        *("Horodatage", "Zeitstempel", "Carimbo de data/hora", "Informazioni cronologiche"),
        *(
            "Tijdstempel",
            "Sygnatura czasowa",
            "Отметка времени",
            "时间戳记",
            "時間戳記",
            "타임스탬프",
        ),
    )
}
_QUALTRICS = {"responseid", "recordeddate", "userlanguage", "distributionchannel", "finished"}
_QUALTRICS |= {"durationinseconds", "progress", "responseset", "startdate", "enddate"}
_OPEN = ("openendedresponse", "respuestaabierta", "réponseouverte", "自由回答形式")
_EMAIL_OR_NOBODY = re.compile(r"\S+@\S+|(?i:an[oó]n[iy]m\w*)|匿名")


@dataclass
class Survey:
    """A table of responses, and what the tool says of its columns.

    `typed` has the columns in which people could write, and `closed` those in which they could not.
    """

    table: Table
    tool: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    typed: set[str] = field(default_factory=set)
    closed: set[str] = field(default_factory=set)


def as_survey(table: Table) -> Survey:
    return _qualtrics(table) or _surveymonkey(table) or _microsoft(table) or Survey(table)


def _qualtrics(table: Table) -> Survey | None:
    """Codes, then the questions' words, then in CSV their ImportIds. People delete any of them."""
    rows = table.top
    start = next((i for i, row in enumerate(rows[:10]) if _is_qualtrics(row)), None)
    if start is None or table.under is None:
        return None
    if start and rows[start - 1][:2] == ["V1", "V2"]:  # the legacy export
        start -= 1
    end = start + 1 + any(map(_is_qualtrics, rows[start + 1 : start + 2]))
    words, imports = rows[end - 1], []
    if end < len(rows) and any('"ImportId"' in cell or "'ImportId'" in cell for cell in rows[end]):
        imports, end = rows[end], end + 1
    is_legacy = rows[start][0] == "V1"
    header = [
        label if is_legacy and re.fullmatch(r"V\d+", code) else code
        for code, label in zip_longest(rows[start], words, fillvalue="")
    ]
    survey = Survey(table.under(header, end), "qualtrics")
    for name, label, about in zip_longest(survey.table.sample, words, imports, fillvalue=""):
        if fold(label) != fold(name) and name:
            survey.table.labels[name] = " ".join(label.split()) or name
        if "_TEXT" in about + name:
            survey.typed.add(name)
        elif about and not re.search(r"QID\d+[_#]\d", about):  # those may be the fields of a form
            survey.closed.add(name)
    return survey


def _is_qualtrics(row: list[str]) -> bool:
    names = set(map(fold, row))
    return "responseid" in names and len(names & _QUALTRICS) >= 3


def _surveymonkey(table: Table) -> Survey | None:
    """A question heads the first of its columns, and a second row says what each one holds."""
    rows = table.top
    signs = {"respondentid", "collectorid"}
    start = next((i for i, row in enumerate(rows[:10]) if signs <= set(map(fold, row))), None)
    if start is None or table.under is None:
        return None
    below = rows[start + 1] if start + 1 < len(rows) else []
    at = [fold(cell) for cell in rows[start]].index("respondentid")
    kinds = below if below and not "".join(below[at : at + 1]).strip() else []
    header, question = [], ""
    for heading, kind in zip_longest(rows[start], kinds, fillvalue=""):
        question = question if re.fullmatch(r"\s*|Unnamed: \d+", heading) else heading
        is_plain = fold(kind) in ("", "response", *_OPEN)
        header.append(question if is_plain else f"{question} - {kind}")
    survey = Survey(table.under(header, start + 1 + bool(kinds)), "surveymonkey")
    for (name, values), kind in zip(survey.table.sample.items(), kinds, strict=False):
        if fold(kind) in _OPEN:
            survey.typed.add(name)
        elif fold(kind) == "response" or set(values) <= {kind}:
            survey.closed.add(name)
    return survey


def _microsoft(table: Table) -> Survey | None:
    """In any language: an id, the times of starting and of finishing, an e-mail and a name."""
    folded = {fold(name): name for name in table.sample}
    if len(folded) > 3 and {"id", "starttime", "completiontime"} <= folded.keys():
        return Survey(table, "forms", {"id": folded["id"], "time": folded["completiontime"]})
    names = list(dropwhile(lambda name: not table.sample[name], table.sample))
    if len(names) < 6 or fold(names[0]) != "id":
        return None
    started, finished, emails = (table.sample[name] for name in names[1:4])
    has_people = emails and all(_EMAIL_OR_NOBODY.fullmatch(str(email)) for email in emails)
    if not (has_people and has_dates(started) and has_dates(finished)):
        return None
    return Survey(table, "forms", {"id": names[0], "time": names[2], "author": names[4]})
