"""`argthread evaluate`: scores on gold threads."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from ...errors import ThreadError
from ...gold.checked import count_labelled, only_checked
from ...llm.labeller import prepare
from ...thread import Thread
from ...thread.scoring import Scores, score_threads
from .. import messages
from ..analysis import Analysis
from ..figures import show_figures
from ..inputs import Inputs
from ..language_model import refuse
from ..progress import track

_ROWS = {
    "claim": "claims",
    "premise": "premises",
    "none": "neither",
    "role_macro": "roles, macro average",
    "intra": "links within posts",
    "inter": "links between posts",
    "inter_labelled": "the same, with their label",
    "stance_macro": "stance of those found, macro",
    "side": "sides that were given",
    "verdict_macro": "verdicts of replies, macro",
}
_RELATION_ROWS = {
    "relation_macro": "discourse relations, macro average",
    "sense_macro": "their senses, macro average",
    "sense_micro": "their senses, micro average",
}


def evaluate(
    inputs: Inputs,
    analysis: Analysis,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the scores as JSON here."),
    ] = None,
    pseudonymize: Annotated[  # the analysis reads it from the command's context
        bool,
        typer.Option(
            "--pseudonymize",
            help="Hide people's names in the text that is sent.",
            rich_help_panel="With --model llm",
        ),
    ] = False,
) -> None:
    """Score a pipeline on gold threads.

    Shows a table on a terminal, and otherwise writes JSON with the keys of `spacy evaluate`.
    """
    from ...training.corpus import require_labels
    from ...training.folds import group_of

    gold = list(inputs.threads())
    require_labels(gold, ", ".join(inputs.paths or ["stdin"]))
    if n_unchecked := count_labelled(gold) - count_labelled(only_checked(gold)):
        messages.warn(
            f"{n_unchecked:,} of the gold's labels are a model's own and are not marked as "
            "checked, so the scores favour that model"
        )
    results = list(track(analysis.attempt(gold), lambda: None, note=analysis.note))
    predicted = [
        _missed(thread, result, inputs) if isinstance(result, ThreadError) else result
        for thread, result in zip(gold, results, strict=True)
    ]
    if n_missed := sum(isinstance(result, ThreadError) for result in results):
        if n_missed == len(gold):
            inputs.finish()
        messages.warn(
            f"the labels of the refused threads, {n_missed} of {len(gold)}, count as missed"
        )
    scores = score_threads(zip(gold, predicted, strict=True))
    seen = [
        analysis.analyzer.name_for(thread)
        for thread in gold
        if not analysis.llm
        and group_of(thread) in analysis.pipeline_for(thread).meta.get("trained_on_groups", ())
    ]
    if seen:
        messages.warn(
            f"{seen[0]} was trained on {len(seen)} of these {len(gold)} threads, so these "
            "scores overstate its accuracy"
        )
    show_figures(scores, output, _table(scores))
    inputs.finish()


def _missed(thread: Thread, error: ThreadError, inputs: Inputs) -> Thread:
    """To leave out the threads on which a model fails would flatter it."""
    refuse(inputs, thread, error)
    return prepare(thread)


def _table(scores: Scores) -> Table:
    table = Table("", box=None)
    for title in ("precision", "recall", "F1"):
        table.add_column(title, justify="right")
    has_relations = "relation_acc" in scores
    has_arguments = any(scores.get(f"{key}_f") is not None for key in _ROWS)
    rows = [*_ROWS.items()] * has_arguments + [*_RELATION_ROWS.items()] * has_relations
    for key, title in rows:
        values = (scores.get(f"{key}_{kind}") for kind in "prf")
        table.add_row(title, *("-" if value is None else f"{100 * value:.1f}" for value in values))
    if (opposite := scores["verdict_reversed"]) is not None:
        table.caption = f"{100 * opposite:.1f}% of replies got the opposite verdict"
    return table
