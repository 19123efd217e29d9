"""The `.rels` files of the DISRPT shared tasks, with PDTB senses."""

from __future__ import annotations

from collections.abc import Iterator

from ...errors import ArgthreadError, ThreadError
from ...io.sources import Source
from ...thread import Thread
from ..run import Run
from .relation_pairs import detokenize, pair_thread

_COLUMNS = ("doc", "unit1_txt", "unit2_txt", "orig_label")
_GAP = "<*>"  # where a unit is interrupted


def matches_text(source: Source) -> bool:
    header = source.text_head().lstrip().partition("\n")[0].split()
    return source.suffix == ".rels" or {"unit1_txt", "unit2_txt"} <= set(header)


def read(source: Source, run: Run) -> Iterator[Thread]:
    lines = (
        (number, line.rstrip("\r\n"))
        for number, line in enumerate(source.lines(), 1)
        if line.strip()
    )
    names = [name.strip() for name in next(lines, (0, ""))[1].split("\t")]
    if missing := [name for name in _COLUMNS if name not in names]:
        raise ArgthreadError(f"is not a DISRPT .rels file: it has no column {', '.join(missing)}")
    for number, line in lines:
        with run.guard(f"{source.name}:{number}"):
            source.check_decoded(line)
            cells = line.split("\t")
            if len(cells) != len(names):
                raise ThreadError(f"the row has {len(cells)} columns, and the header {len(names)}")
            row = dict(zip(names, cells, strict=True))
            first, second = (
                row.get(f"u{i}_raw") or detokenize(row[f"unit{i}_txt"].replace(f" {_GAP}", ""))
                for i in (1, 2)
            )
            thread = pair_thread(
                first.replace(_GAP, ""),
                second.replace(_GAP, ""),
                name=f"{source.label}:{number}",
                document=row["doc"],
                kind=row.get("rel_type", "unknown"),
                sense=row["orig_label"].split(";")[0],
            )
            thread.source = f"{source.name}:{number}"
            yield thread
