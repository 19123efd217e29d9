"""What survey tools put in and under their headers, and what that says of the columns."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import dropwhile, pairwise, zip_longest

from ...io.column_names import fold, plain
from ..dates import to_time
from .cells import is_date
from .headings import is_question
from .table import Table

_QUALTRICS = {"responseid", "recordeddate", "userlanguage", "distributionchannel", "finished"}
_QUALTRICS |= {"durationinseconds", "progress", "responseset", "startdate", "enddate"}
_OPEN = {"openendedresponse", "respuestaabierta", "réponseouverte", "offeneantwort", "自由回答形式"}
_CLOSED = {"response", "respuesta", "réponse", "antwort", "回答"}
_EMAIL_OR_NOBODY = re.compile(r"\S+@\S+|(?i:an[oóò]n[iy]m\w*)|匿名")
_TRIAL = re.compile(
    r"preview|test|spam|previa|prueba|prova|no deseado|apercu|previsuali|indesirable|pourriel"
    r"|vorschau|プレビュー|テスト|スパム"
)
_TRIAL_FLAGS = 1 | 2 | 8  # Qualtrics adds up its codes: a preview, a test, spam
# Headings that only one tool writes together
_SIGNS = {
    "limesurvey": {"submitdate", "lastpage", "startlanguage"},
    "typeform": {"#", "networkid"},
    "smartsurvey": {"userid", "userno", "started", "ended"},
    "citizenspace": {"responseid", "consultationstate"},
}


def with_tool(table: Table) -> Table:
    """The table under a known tool's header, with what the tool says. Any other is unchanged."""
    if found := _qualtrics(table) or _surveymonkey(table) or _microsoft(table) or _decidim(table):
        return found
    table.tool = next((t for t, signs in _SIGNS.items() if signs <= table.folded_names), None)
    if table.tool == "smartsurvey":
        table.blank = "-"
        table.fields = {"id": next(name for name in table.sample if fold(name) == "userid")}
    return table


def is_trial(table: Table, cells: Mapping[str, str]) -> bool:
    """Whether Qualtrics marks the row as a preview, a test or spam, in codes or in words."""
    if table.tool != "qualtrics":
        return False
    marks = {fold(name): cell for name, cell in cells.items()}
    status = marks.get("status") or marks.get("responsetype") or ""
    code = re.fullmatch(r"(\d{1,4})(?:[.,]0+)?", status)
    is_marked = int(code[1]) & _TRIAL_FLAGS if code else _TRIAL.search(plain(status))
    return bool(is_marked) or plain(marks.get("distributionchannel", "")) in ("preview", "test")


def _qualtrics(table: Table) -> Table | None:
    """Codes, then the questions' words, then in CSV their ImportIds. People delete any of them."""
    rows = table.top
    pairs = enumerate(pairwise([*rows[:10], []]))
    starts = (i for i, (row, below) in pairs if _is_qualtrics(row) or _are_codes(row, below))
    start = next(starts, None)
    if start is None or table.under is None:
        return None
    if start and rows[start - 1][:2] == ["V1", "V2"]:  # the legacy export
        start -= 1
    end = start + 1 + any(map(_is_wording, rows[start + 1 : start + 2]))
    words, imports = rows[end - 1], []
    if end < len(rows) and any("ImportId" in cell for cell in rows[end]):
        imports, end = rows[end], end + 1
    is_legacy = rows[start][0] == "V1"
    header = [
        label if is_legacy and re.fullmatch(r"V\d+", code) else code
        for code, label in zip_longest(rows[start], words, fillvalue="")
    ]
    found = table.under(header, end)
    found.tool = "qualtrics"
    for name, label, about in zip_longest(found.sample, words, imports, fillvalue=""):
        if fold(label) != fold(name) and name:
            found.labels[name] = " ".join(label.split()) or name
        if "_TEXT" in about + name:
            found.can_type[name] = True
        elif about and not re.search(r"QID\d+[_#]\d", about):  # those may be the fields of a form
            found.can_type[name] = False
    return found


def _is_qualtrics(row: list[str]) -> bool:
    names = set(map(fold, row))
    return len(names & _QUALTRICS) >= (3 if "responseid" in names else 5)


def _are_codes(row: list[str], below: list[str]) -> bool:
    """Q1, Q2 and so on over the questions' words, where the tool's own columns were deleted."""
    words = [b for a, b in zip(row, below, strict=False) if re.fullmatch(r"Q\d+(_\w+)?", a)]
    return len(words) > 1 and all(words) and 2 * sum(map(is_question, words)) > len(words)


def _is_wording(row: list[str]) -> bool:
    """The second row is in the account's language. Unlike a response it has no date or id."""
    is_response = any(is_date(c) or re.fullmatch(r"R_\w+|\d+", c) or "ImportId" in c for c in row)
    return _is_qualtrics(row) or not is_response


def _surveymonkey(table: Table) -> Table | None:
    """A question heads the first of its columns, and a second row says what each one holds."""
    rows = table.top[:11]
    folded = [set(map(fold, row)) for row in rows] + [set()]
    signs = {"respondentid", "collectorid"}
    starts = (i for i in range(len(rows)) if signs <= folded[i] or folded[i + 1] & _OPEN)
    if (start := next(starts, None)) is None or table.under is None:
        return None
    below = rows[start + 1] if start + 1 < len(rows) else []
    ids = (cell for name, cell in zip(rows[start], below, strict=False) if fold(name) in signs)
    kinds = [] if "".join(ids).strip() else below
    header, question = [], ""
    for heading, kind in zip_longest(rows[start], kinds, fillvalue=""):
        question = question if re.fullmatch(r"\s*|Unnamed: \d+", heading) else heading
        header.append(question if fold(kind) in {"", *_OPEN, *_CLOSED} else f"{question} - {kind}")
    found = table.under(header, start + 1 + bool(kinds))
    found.tool = "surveymonkey"
    for (name, values), kind in zip(found.sample.items(), kinds, strict=False):
        if fold(kind) in _OPEN | _CLOSED or set(values) == {kind}:
            found.can_type[name] = fold(kind) in _OPEN
    return found


def _microsoft(table: Table) -> Table | None:
    """In any language: an id, the times of starting and of finishing, an e-mail and a name."""
    folded = {fold(name): name for name in table.sample}
    if len(folded) > 3 and {"id", "starttime", "completiontime"} <= folded.keys():
        table.tool, table.fields = "forms", {"id": folded["id"], "time": folded["completiontime"]}
        return table
    names = _from_first_filled(table)
    if len(names) < 6 or fold(names[0]) != "id" or not _all(table, names[3], _EMAIL_OR_NOBODY):
        return None
    if not (_has_dates(table, names[1]) and _has_dates(table, names[2])):
        return None
    table.tool, table.fields = "forms", {"id": names[0], "time": names[2]}
    return table


def _decidim(table: Table) -> Table | None:
    """In any language: a session's token, the time, a hash of the IP address and a status."""
    names = _from_first_filled(table)
    if len(names) < 5 or not {"ip", "hash"} <= set(plain(names[2]).split()):
        return None
    table.tool, table.fields = "decidim", {"id": names[0], "time": names[1]}
    return table


def _from_first_filled(table: Table) -> list[str]:
    return list(dropwhile(lambda name: not table.sample[name], table.sample))


def _all(table: Table, name: str, pattern: re.Pattern[str]) -> bool:
    return bool(table.sample[name]) and all(pattern.fullmatch(str(v)) for v in table.sample[name])


def _has_dates(table: Table, name: str) -> bool:
    return any(to_time(v, "dmy") or to_time(v, "mdy") for v in table.sample[name][:20])
