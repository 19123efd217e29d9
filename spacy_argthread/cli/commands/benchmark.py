"""`argthread benchmark`: speed and memory beside the baselines."""

from __future__ import annotations

import os
import platform
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from ...about import __version__
from ...benchmark.result import Ratio
from .. import messages
from ..figures import show_figures
from ..inputs import Inputs

_MAX_CHARS = 10_000_000


def benchmark(
    inputs: Inputs,
    model: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "-m",
            metavar="NAME",
            help="As for analyze: sm unless given. May be repeated.",
        ),
    ] = None,
    scale: Annotated[
        bool,
        typer.Option(
            "--scale",
            help="Also measure the first pipeline on ten times the input, and on two processes. "
            "This takes minutes.",
        ),
    ] = False,
    posts: Annotated[
        int, typer.Option(min=1, max=4500, metavar="N", help="The small thread's size for --scale.")
    ] = 4000,
    live: Annotated[
        bool,
        typer.Option(
            "--live",
            help="Measure instead one new post of a 300-post thread, beside the whole thread.",
        ),
    ] = False,
    report: Annotated[
        bool,
        typer.Option(
            "--report",
            help="Measure instead what themes and the page add to each pipeline's analysis. With "
            "sm, themes are matched by words.",
        ),
    ] = False,
    comments: Annotated[
        int, typer.Option(min=10, metavar="N", help="How many comments to make for --report.")
    ] = 50_000,
    gpu_id: Annotated[
        int, typer.Option(min=-1, metavar="N", help="The GPU to use, or -1 for none.")
    ] = -1,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the figures as JSON here."),
    ] = None,
) -> None:
    """Measure speed and memory on your threads, beside stock baselines.

    Shows a table on a terminal, and otherwise writes JSON.
    """
    from ...benchmark.judging import measure_judging
    from ...benchmark.live import measure_live
    from ...benchmark.report import measure_report
    from ...benchmark.samples import without_repeats
    from ...benchmark.scale import measure_scale, peak_megabytes
    from ...benchmark.speed import measure_speed
    from ...running.analyzer import Analyzer

    threads = without_repeats(inputs.threads(), _MAX_CHARS)
    n_chars = sum(len(post.text) for thread in threads for post in thread.posts)
    if n_chars < 200_000:
        messages.warn(f"with only {n_chars:,} characters of text, the figures are rough")
    analyzers = [Analyzer(name, gpu_id) for name in model or ["sm"]]
    ratios: list[Ratio] = []
    for analyzer in analyzers:
        messages.say(f"timing {analyzer.name_for(threads[0])} and its baselines")
        if live:
            ratios += measure_live(analyzer, threads)
        if report:
            by_words = analyzer.model.rpartition("_")[2] == "sm"
            ratios += measure_report(analyzer, threads, comments, by_words)
        if not (live or report):
            ratios += measure_speed(analyzer, threads)
            ratios += measure_judging(analyzer, threads)
    if scale:
        messages.say("measuring on larger inputs")
        ratios += measure_scale(analyzers[0], threads, posts)
    peak = peak_megabytes()
    measured = {
        "version": 1,
        "library": __version__,
        "machine": {"platform": platform.platform(), "cores": os.cpu_count()},
        "peak_megabytes": round(peak) if peak == peak else None,
        "ratios": [asdict(each) | {"ratio": each.ratio} for each in ratios],
    }
    show_figures(measured, output, _table(ratios), f"Peak memory with baselines: {peak:,.0f} MB")
    if inputs.reading.receipt.refused:
        raise typer.Exit(messages.EXIT_REFUSED)


def _table(ratios: list[Ratio]) -> Table:
    table = Table("what", "", "baseline", "", "unit", "ratio", box=None)
    for column in table.columns[1::2]:
        column.justify = "right"
    for each in ratios:
        values = (f"{value:,.{int(value < 100)}f}" for value in (each.value, each.baseline_value))
        table.add_row(
            each.what,
            next(values),
            each.baseline,
            next(values),
            each.unit,
            f"{each.ratio:.{2 + (each.ratio < 0.1)}f}",
        )
    return table
