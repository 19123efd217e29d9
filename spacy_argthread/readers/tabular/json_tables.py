"""Any JSON that holds comments, flat, wrapped or nested, as a table."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, TypeGuard

from ...errors import ThreadError
from ...io.column_names import NAMES, fold
from ...io.json_stream import Record, records
from ...io.sources import Source
from ...thread.values import describe
from ..run import Run
from ..values import as_dict
from .headers import column_names
from .table import SAMPLE_SIZE, Item, Table

_REPLIES = {"replies", "children", "responses", "answers", "返信"}
_COMMENTS = {"comments", "posts", "messages", "utterances", "コメント", "投稿"}
_TEXT_NAMES = frozenset(NAMES["text"])


def json_table(source: Source, run: Run, *, limit: int | None = None) -> Table:
    """Fields come and go between records, so all are looked at, unless there is a `limit`."""
    table = _table(source, partial(_items, source), run, limit)
    if source.is_frame:  # its first rows may be the rest of a survey's header
        names = list(table.sample)
        first = [item.values for item in islice(table.items(run.quiet()), 2)]
        table.top = [names, *([str(row.get(name) or "") for name in names] for row in first)]
        table.under = lambda header, n: _table(
            source, partial(_renamed, source, names, header, n - 1), run, limit
        )
    return table


def _renamed(
    source: Source, old: list[str], header: list[str], start: int, run: Run
) -> Iterator[Item]:
    new = dict(zip(old, column_names(header, len(old)), strict=False))
    for item in islice(_items(source, run), start, None):
        yield Item({new.get(name, name): value for name, value in item.values.items()}, item.place)


def _table(
    source: Source, items: Callable[[Run], Iterator[Item]], run: Run, limit: int | None
) -> Table:
    sample: dict[str, list[Any]] = {}
    quiet = run.quiet()
    with quiet.guard(source.name):
        for number, item in enumerate(items(quiet), 1):
            for name, value in item.values.items():
                values = sample.setdefault(name, [])
                if len(values) < SAMPLE_SIZE and value not in (None, "", [], {}):
                    values.append(value)
            if number == limit:
                break
    if not sample and quiet.receipt.refused:
        first = quiet.receipt.refused[0]
        raise ThreadError(first["reason"], first["source"])
    return Table(None, sample, items)


def _items(source: Source, run: Run) -> Iterator[Item]:
    text_names = _TEXT_NAMES | set(map(fold, run.columns.get("text", ())))
    header: list[str] | None = None
    for record in records(source, run.refuse):
        value = record.value
        if isinstance(value, list) and not any(isinstance(cell, dict | list) for cell in value):
            if header is None:  # rows, as a spreadsheet's API gives them
                header = [str(cell) for cell in value]
                continue
            value = dict(zip(header, value, strict=False))
        yield from _walk(value, record, text_names, run)


def _walk(root: Any, record: Record, text_names: frozenset[str], run: Run) -> Iterator[Item]:
    # Each value comes with an item that says where it hangs.
    pending = [(root, Item({}, record.place))]
    n_threads = 0
    nests = _REPLIES | _COMMENTS | set(map(fold, run.columns.get("replies", ())))
    while pending:
        value, spot = pending.pop()
        if isinstance(value, list):
            pending += [(inner, spot) for inner in reversed(value)]
            continue
        if isinstance(value, str):
            value = {"text": value}
        if not isinstance(value, dict):
            if value is not None:
                run.refuse(ThreadError(f"expected an object, not {describe(value)}", record.place))
            continue
        if _is_styled(pieces := value.get("text")):
            value = value | {"text": "".join(as_dict(piece).get("text", piece) for piece in pieces)}
        has_text = any(_holds_text(k, v, text_names) for k, v in value.items())
        if not has_text and (rows := _as_rows(value, text_names)) is not None:
            pending.append((rows, spot))
            continue
        nested = [k for k, v in value.items() if fold(k) in nests and _is_nest(v)]
        if not has_text and not nested and spot.above is None:
            nested = [k for k, v in value.items() if _leads_to_text(v, text_names)]
        own = {k: v for k, v in value.items() if k not in nested}
        item = Item(_flatten(own), record.place, spot.above, thread=spot.thread, about=spot.about)
        item.is_comment = spot.is_comment
        if spot.above is None and any(fold(key) in _COMMENTS for key in nested):
            n_threads += 1
            item.opens = has_text
            item.thread = _thread_name(own, record, n_threads) or spot.thread
        below = Item({}, record.place, thread=item.thread)
        if has_text or not nested or spot.above:
            below.above = item
            yield item
        else:
            below.is_comment = "comments" in map(fold, nested)
            below.about = {k: v for k, v in own.items() if not isinstance(v, dict | list)}
        pending += [(_unwrap(value[key]), below) for key in reversed(nested)]


def _thread_name(own: dict[str, Any], record: Record, number: int) -> str | None:
    """For a record that holds comments: its id, or else its position. A bare page has none."""
    if (id := own.get("id", own.get("thread_id"))) is not None:
        return str(id)
    if record.list_line is None and (record.number == number == 1 or not own):
        return None
    return f"{record.number}.{number}".removesuffix(".1")


def _holds_text(name: str, value: Any, text_names: frozenset[str]) -> bool:
    if isinstance(value, dict) and fold(name) in ("body", "content"):  # as in {"en": "..."}
        return all(isinstance(v, str | bool) and not k.isdecimal() for k, v in value.items())
    return isinstance(value, str) and (fold(name) in text_names or fold(name) == "description")


def _is_styled(pieces: Any) -> TypeGuard[list[Any]]:
    """One text in pieces, as Telegram writes `["No, ", {"type": "bold", "text": "never"}]`."""
    if not isinstance(pieces, list):
        return False
    styled = [as_dict(piece) for piece in pieces if not isinstance(piece, str)]
    return bool(styled) and all("type" in s and isinstance(s.get("text"), str) for s in styled)


def _is_nest(value: Any) -> bool:
    value = _unwrap(value)
    return isinstance(value, list) and all(
        isinstance(inner, dict)
        or (isinstance(inner, str) and (" " in inner or not inner.isascii()))
        for inner in value
    )


def _unwrap(value: Any) -> Any:
    """The list inside `{"data": [...]}` and its like."""
    lists = [inner for inner in as_dict(value).values() if isinstance(inner, list)]
    return (
        lists[0]
        if len(lists) == 1 and not any(isinstance(v, str) for v in value.values())
        else value
    )


def _leads_to_text(value: Any, text_names: frozenset[str], depth: int = 0) -> bool:
    """Whether a list of records with text lies within."""
    if depth > 4:
        return False
    if isinstance(value, list):
        return any(
            any(
                fold(key.rpartition(".")[2]) in text_names or _is_prose(v)
                for key, v in _flatten(inner).items()
            )
            or _leads_to_text(inner, text_names, depth + 1)
            for inner in value[:20]
            if isinstance(inner, dict)
        )
    return isinstance(value, dict) and (
        _as_rows(value, text_names) is not None
        or any(_leads_to_text(inner, text_names, depth + 1) for inner in value.values())
    )


def _is_prose(value: Any) -> bool:
    return isinstance(value, str) and (value.count(" ") >= 5 or "。" in value)


def _as_rows(value: dict[str, Any], text_names: frozenset[str]) -> list[Any] | None:
    """Records out of an object that is keyed by id or by column, as pandas writes them."""
    parts = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = [str(name) for name in value["columns"]]
        return [
            dict(zip(names, row, strict=False)) if isinstance(row, list) else row
            for row in value["data"]
        ]
    if not parts or not all(isinstance(part, dict | list) for part in parts):
        return None
    are_posts = [any(_holds_text(*pair, text_names) for pair in as_dict(p).items()) for p in parts]
    has_text_column = any(fold(key) in text_names - _COMMENTS for key in value)
    if has_text_column and not any(are_posts) and len(set(map(len, parts))) == 1:
        columns = {k: v if isinstance(v, dict) else dict(enumerate(v)) for k, v in value.items()}
        if not any(
            isinstance(cell, dict | list) for column in columns.values() for cell in column.values()
        ):
            return [{k: v.get(i) for k, v in columns.items()} for i in next(iter(columns.values()))]
    if all(are_posts):
        return [{"id": key, **part} for key, part in value.items()]
    return None


def _flatten(record: dict[str, Any], prefix: str = "", depth: int = 0) -> dict[str, Any]:
    """`{"user": {"name": ...}}` gives the column `user.name`."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict) and depth < 3 and prefix + key != "meta":
            flat |= _flatten(value, f"{prefix}{key}.", depth + 1)
        elif references := _references(value):
            flat |= {f"{prefix}{key}.{kind}": id for kind, id in references.items()}
        else:
            flat[prefix + key] = value
    return flat


def _references(value: Any) -> dict[str, Any]:
    """The ids by kind, from a list such as X's `[{"type": "replied_to", "id": "1"}]`."""
    if not isinstance(value, list) or any(as_dict(v).keys() != {"type", "id"} for v in value):
        return {}
    ids = {str(reference["type"]): reference["id"] for reference in value}
    return ids if len(ids) == len(value) else {}
