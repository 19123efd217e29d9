"""The coherence paper's tables in Markdown, from the experiments' results."""

from __future__ import annotations

import json
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from .runs import BINARY_ROWS, ROWS

_INTRODUCTION = """# The coherence paper's tables

Each cell is the mean and standard deviation over the seeds, on the test part, in percent. The
paper's figure is in brackets. It calls Table 3's measure macro F1, but its figures follow the
classes' sizes as the F1 of the one class does, so they stand beside that."""
_TITLES = {
    "none": "no pretraining",
    "order-small": "order, small",
    "order-large": "order, large",
    "topic-small": "topic, small",
    "topic-large": "topic, large",
}
# Nishida and Nakayama's figures on PDTB 2.0, in the order of the columns here
_TABLE_1 = {
    "none": (51.49, 42.29, 37.49, 24.81, None),
    "order-small": (52.16, 41.39, 37.77, 25.46, 57.96),
    "order-large": (52.29, 42.48, 41.29, 30.70, 64.24),
    "topic-small": (51.70, 40.84, 37.91, 25.35, 83.04),
    "topic-large": (53.54, 45.03, 41.39, 29.67, 91.53),
}
_TABLE_3 = {"none": (67.11, 51.94, 33.79, 28.30), "topic-large": (66.95, 51.82, 37.12, 29.11)}
_COLUMNS_1 = {
    "classes: accuracy": ("label", "acc"),
    "macro F1": ("label", "macro_f"),
    "senses: accuracy": ("sense", "acc"),
    "macro F1 ": ("sense", "macro_f"),
    "coherence accuracy": ("label", "coherence"),
}
_COLUMNS_3 = ("expansion", "contingency", "comparison", "temporal")


def tables(results: Path) -> str:
    def runs(row: str, task: str) -> list[dict[str, Any]]:
        return [json.loads(p.read_bytes()) for p in sorted(results.glob(f"{row}_{task}_*.json"))]

    def line(row: str, columns: list[tuple[str, str]], paper: Any, title: str = "") -> list[str]:
        cells = (
            _cell([run[key] for run in runs(row, task) if key in run], theirs)
            for (task, key), theirs in zip(columns, paper, strict=True)
        )
        return [_TITLES[row] + title, *cells]

    first = [line(row, list(_COLUMNS_1.values()), _TABLE_1[row]) for row in ROWS]
    third = [
        line(row, [(label, key) for label in _COLUMNS_3], paper or _TABLE_3[row], title)
        for key, paper, title in (("positive_f", None, ""), ("macro_f", [None] * 4, ", macro F1"))
        for row in BINARY_ROWS
    ]
    parts = [
        _INTRODUCTION,
        "## Table 1: four classes and 11 senses",
        _markdown(["pretraining", *_COLUMNS_1], first),
        "## Table 3: one class against the rest",
        _markdown(["pretraining", *_COLUMNS_3], third),
    ]
    return "\n\n".join(parts) + "\n"


def _cell(values: list[float], paper: float | None) -> str:
    ours = f"{100 * fmean(values):.1f}" if values else "-"
    spread = f" ± {100 * stdev(values):.1f}" if len(values) > 1 else ""
    return ours + spread + ("" if paper is None else f" ({paper:.1f})")


def _markdown(header: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(cell.strip() for cell in row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])
