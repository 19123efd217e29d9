"""`argthread finetune`: adapt a pipeline to corrected threads."""

from __future__ import annotations

import shutil
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Table

from ...errors import ArgthreadError
from ...gold.checked import count_labelled, only_checked
from ...running.analyzer import Analyzer
from ...thread import Thread
from .. import messages
from ..inputs import Inputs

if TYPE_CHECKING:
    from ...training.finetuning import Outcome

_ROWS = {
    "role_macro_f": "roles",
    "intra_f": "links within posts",
    "inter_f": "links between posts",
    "verdict_macro_f": "verdicts of replies",
}
_PIPELINE_FILES = ("config.cfg", "meta.json", "tokenizer", "vocab")
EPOCHS, LEARN_RATE = 4, 0.0005


def finetune(
    inputs: Inputs,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The new pipeline's folder.")
    ],
    model: Annotated[
        str,
        typer.Option(
            "--model",
            "-m",
            metavar="NAME",
            help="The pipeline to start from: sm or trf, for that of the gold's language; a "
            "bundled or installed pipeline; or a folder.",
        ),
    ] = "trf",
    epochs: Annotated[int, typer.Option(min=1, metavar="N")] = EPOCHS,
    learn_rate: Annotated[float, typer.Option(min=0.0, metavar="RATE")] = LEARN_RATE,
) -> None:
    """Adapt a pipeline to gold threads, a sheet's checked rows or the output of --model llm.

    Part of the gold is held out, to show the scores before and after.
    """
    from safetensors import SafetensorError

    from ...training.bundle import bundle
    from ...training.corpus import require_labels
    from ...training.finetuning import finetune as adapt

    _check_output(output, model)
    gold = list(inputs.threads())
    require_labels(gold, ", ".join(inputs.paths or ["stdin"]))
    gold = _checked(gold)
    analyzer = Analyzer(model)
    ((name, _),) = Counter(map(analyzer.name_for, gold)).most_common(1)
    nlp = analyzer.pipeline(name)
    outcome = adapt(nlp, gold, epochs=epochs, learn_rate=learn_rate, report=messages.say)
    named = (str(thread.meta["group"]) for thread in gold if "group" in thread.meta)
    groups = sorted({*nlp.meta.get("trained_on_groups", ()), *named})
    meta = {"name": f"{nlp.meta['name'].removesuffix('_tuned')}_tuned", "trained_on_groups": groups}
    with TemporaryDirectory(dir=output.resolve().parent, prefix=".argthread") as scratch:
        try:
            bundle(nlp, Path(scratch, "new"), meta)
        except (OSError, SafetensorError) as error:
            raise ArgthreadError(f"cannot write {output}: {error}") from error
        shutil.rmtree(output, ignore_errors=True)
        Path(scratch, "new").rename(output)
    _show(outcome, name)
    messages.say(f"use it with --model {output}")
    inputs.finish()


def _checked(threads: list[Thread]) -> list[Thread]:
    gold = only_checked(threads)
    n_labelled, n_checked = count_labelled(threads), count_labelled(gold)
    how = "In a sheet, set `corrected` to yes on each row that is right as it is"
    if n_labelled and not n_checked:
        raise ArgthreadError(f"all labels are a model's own, and none was checked. {how}")
    if n_checked < n_labelled:
        messages.say(
            f"learning from the {n_checked:,} of {n_labelled:,} sentences that were checked. {how}"
        )
    return gold


def _check_output(output: Path, model: str) -> None:
    from spacy.util import load_config

    if not output.resolve().parent.is_dir():
        raise ArgthreadError(f"cannot write {output}: there is no folder {output.parent}")
    if output.resolve() == Path(model).resolve():
        raise ArgthreadError(f"{output} is the pipeline to start from: name another folder")
    if not output.exists() or (output.is_dir() and not any(output.iterdir())):
        return
    meta = output / "meta.json"
    if not (meta.is_file() and b'_tuned"' in meta.read_bytes()):
        raise ArgthreadError(f"will not replace {output}: it is not a fine-tuned pipeline")
    parts = {*load_config(output / "config.cfg")["components"], *_PIPELINE_FILES}
    if others := sorted(path.name for path in output.iterdir() if path.name not in parts):
        raise ArgthreadError(f"will not replace {output}: {others[0]} in it would be lost")


def _show(outcome: Outcome, base: str) -> None:
    from ...training.finetuning import ENOUGH_SENTENCES

    held_out = f"{outcome.n_held_out:,} of {outcome.n_sentences:,} labelled sentences"
    table = Table(f"F1 on {held_out}, held out", box=None)
    for title in ("before", "after"):
        table.add_column(title, justify="right")
    for key, title in _ROWS.items():
        values = (outcome.before[key], outcome.after[key])
        table.add_row(title, *("-" if value is None else f"{100 * value:.1f}" for value in values))
    Console(markup=False).print(table)
    if outcome.n_held_out < ENOUGH_SENTENCES:
        messages.warn(
            f"too little gold to tell whether this is better than {base}, so it stays close to "
            f"that. Label about {5 * ENOUGH_SENTENCES} sentences to find out"
        )
    elif not outcome.blend:
        messages.warn(f"training did not help on the held-out posts, so {base}'s weights are kept")
