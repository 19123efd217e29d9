"""The results as Markdown tables."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, median
from typing import Any

from . import paper
from .measures import Result, compare, depth_bins, depth_trend

Results = dict[str, Result]
DEPTH_MODELS = ("ours", "pn", "pn-seq2seq", "stag", "position")
_TASKS = {"role_macro_f": "Role macro F1", "intra_f": "Intra F1", "inter_f": "Inter F1"}
_MEASURES = {"p": "P", "r": "R", "f": "F1"}
_SIGNIFICANT = 0.05
_NO_VALUE = "–"


def score_table(
    results: Results,
    kinds: Sequence[str],
    published: Mapping[str, tuple[float, ...]] | None = None,
    columns: Sequence[str] = (),
) -> str:
    """Precision, recall and F1 of each kind, with the `published` figures in brackets."""
    keys = {
        f"{kind}_{m}": f"{kind.title()} {name}" for kind in kinds for m, name in _MEASURES.items()
    }
    if "none" in kinds:
        keys["role_macro_f"] = "Macro F1"
    rows = []
    for name, result in results.items():
        theirs = dict(zip(columns, (published or {}).get(name, ()), strict=False))
        cells = [
            _percent(result.overall[key]) + (f" ({theirs[key]:.1f})" if key in theirs else "")
            for key in keys
        ]
        rows.append([result.title, *cells])
    return _table(["Model", *keys.values()], rows)


def wilcoxon_table(
    results: Results, findings: dict[str, list[tuple[str, str]]], keys: Iterable[str] = _TASKS
) -> str:
    """Each cell: the difference in points, the opening posts won and lost, and p."""
    rows = []
    for finding, pairs in findings.items():
        for names in (pair for pair in pairs if set(pair) <= results.keys()):
            first, second = (results[name] for name in names)
            cells = [_wilcoxon_cell(first, second, key) for key in keys]
            rows.append([finding, f"{first.title} − {second.title}", *cells])
    return _table(["Finding", "Difference", *(_TASKS[key] for key in keys)], rows, n_labels=2)


def _wilcoxon_cell(first: Result, second: Result, key: str) -> str:
    if (found := compare(first, second, key)) is None:
        return _NO_VALUE
    text = f"{100 * found.difference:+.1f} ({found.wins}:{found.losses}, {_p(found.p)})"
    return f"**{text}**" if found.p < _SIGNIFICANT else text


def depth_table(results: Results) -> str:
    shown = [results[name] for name in DEPTH_MODELS if name in results]
    bins = depth_bins(shown[0].gold) if shown else {}
    rows = []
    for key in ("intra_f", "inter_f") if bins else ():
        for result in shown:
            cells = [_percent(result.score(members)[key]) for members in bins.values()]
            trend = depth_trend(result, key)
            cells.append(f"{trend[0]:+.2f} ({_p(trend[1])})" if trend else _NO_VALUE)
            rows.append([_TASKS[key], result.title, *cells])
    depths = [f"Depth {name} (n = {len(members)})" for name, members in bins.items()]
    return _table(["Score", "Model", *depths, "Spearman's ρ"], rows, n_labels=2)


def training_table(results: Results, runs: dict[str, list[dict[str, Any]]]) -> str:
    rows = []
    for name, own in runs.items():
        result = results[name]
        epochs = [run["epoch"] for run in own if "epoch" in run]
        kept = f"{median(epochs):g} ({min(epochs)}–{max(epochs)})" if epochs else _NO_VALUE
        alone = [Result(name, result.gold, [seed]).overall for seed in result.seeds]
        spreads = [", ".join(_percent(s[key]) for s in alone) for key in paper.TABLE_3_COLUMNS]
        seconds = f"{fmean(run['cpu_seconds'] for run in own):.0f}"
        rows.append([result.title, str(len(result.seeds)), *spreads, kept, seconds])
    header = ["Model", "Seeds", "Intra F1 by seed", "Inter F1 by seed", "Epoch kept", "CPU s a run"]
    return _table(header, rows)


def _table(header: list[str], rows: list[list[str]], *, n_labels: int = 1) -> str:
    if not rows:
        return "No results."
    rule = ["---" if i < n_labels else "--:" for i in range(len(header))]
    lines = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in (header, rule, *rows))
    return "\n".join(f"| {line} |" for line in lines)


def _percent(value: float | None) -> str:
    return _NO_VALUE if value is None else f"{100 * value:.1f}"


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
