"""What a table seems to hold besides the columns that were chosen: more text, or replies."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ...errors import brief
from ...io.column_names import NAMES, fold
from ..values import as_dict, to_id
from .columns import Columns, is_other_field, is_prose, words_in
from .questions import is_question, is_sentence, own_words
from .table import Table

_PARENT_HINT = re.compile(r"parent|repl|respon|answer|refer|antwort|répon|respue|padre|返信|親")
_COUNT_HINT = re.compile(r"count|total|^n(um)?repl|^(replies|responses|answers)$|respondent|数")
_MAX_DEPTH = 4


def unread(table: Table, columns: Columns, given: Mapping[str, str]) -> Iterator[str]:
    """A warning for each kind, which names the option that reads it."""
    used = {*columns.names.values(), *columns.other_texts}
    rest = {name: values for name, values in table.sample.items() if values and name not in used}
    if "text" not in given and (texts := [n for n, values in rest.items() if _is_text(n, values)]):
        yield (
            f"only {brief(columns.names['text'])} is read as the text, and more text in "
            f"{', '.join(map(brief, texts[:5]))} goes to meta. --column "
            f"{brief('text=' + texts[0], 200)} reads that instead, and --format survey reads each "
            "column of text as a thread"
        )
    if nests := [name for name, values in rest.items() if _holds_posts(values)]:
        yield (
            f"{brief(nests[0])} seems to hold replies, which go to meta and are not analysed. "
            f"--column {brief('replies=' + nests[0].partition('.')[0])} reads them as posts"
        )
    if not columns.names.keys() & {"parent", "path"} and "parent" not in given:
        ids = _ids(table.sample.get(columns.names.get("id", ""), []))
        if links := [name for name, values in rest.items() if _holds_parents(name, values, ids)]:
            yield (
                f"{brief(links[0])} seems to say which post each one replies to, but goes to meta. "
                f"--column {brief('parent=' + links[0])} reads it so"
            )


def _is_text(name: str, values: list[Any]) -> bool:
    words = words_in(values)
    is_about = fold(name) in NAMES["title"] or re.match(r"(user|author|account|owner)\.", name)
    if not words or is_other_field(name) or is_about:
        return False
    return is_prose(words) or (is_question(name) and any(map(is_sentence, own_words(words))))


def _holds_posts(values: list[Any]) -> bool:
    """Whether a list in one of the cells has records with sentences in them."""
    level = [inner for value in values[:50] if isinstance(value, list) for inner in value[:20]]
    for _ in range(_MAX_DEPTH):
        fields = [pair for record in level for pair in as_dict(record).items()]
        if any(
            isinstance(value, str) and fold(key) in NAMES["text"] and _is_said(value)
            for key, value in fields
        ):
            return True
        level = [value for _, value in fields]
    return False


def _is_said(text: str) -> bool:
    return is_prose([text]) or text.rstrip().endswith(tuple(".!?。！？"))


def _ids(values: list[Any]) -> set[str]:
    return {id for value in values if type(value) in (str, int, float) and (id := to_id(value))}


def _holds_parents(name: str, values: list[Any], ids: set[str]) -> bool:
    """Small numbers are in any list of ids, so for them the column's name has to hint at it."""
    named = _ids(values) - {"0", "-1"}
    if not named or named == ids or _COUNT_HINT.search(fold(name)):
        return False
    if _PARENT_HINT.search(fold(name)):
        return 2 * len(named & ids) >= len(named)
    return named <= ids and not any(id.isdecimal() and len(id) < 4 for id in named)
