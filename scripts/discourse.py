"""The steps of project.yml that concern discourse relations."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Annotated

import typer

from spacy_argthread.cli import messages
from spacy_argthread.cli.commands.pretrain import pretrain as pretrain_on
from spacy_argthread.io.files import replace_atomically
from spacy_argthread.ml.state_cache import state_cache

from .common import DATA, METRICS, STATES, Corpora, open_project, record
from .corpora import treebanks
from .crossval import save_threads
from .experiments.coherence.linkers import measure_linkers
from .experiments.coherence.runs import Budget, run_experiments
from .experiments.coherence.tables import tables
from .recipes.discourse import DiscourseRecipes
from .recipes.pretraining_data import PretrainingData

Pdtb = Annotated[str, typer.Option(help="A folder of PDTB pipe files, in place of GDTB.")]

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
@messages.guarded
def prepare(corpora: Corpora = "", pdtb: Pdtb = "") -> None:
    """Write the implicit relations to corpus/data/relations-PART.jsonl."""
    for part, pairs in _implicit(corpora, pdtb).items():
        save_threads(pairs, DATA / f"relations-{part}.jsonl")
        messages.say(f"{len(pairs):,} relations in {DATA}/relations-{part}.jsonl")


@app.command()
@messages.guarded
def pretrain(
    output: Path, raw: str = "", corpora: Corpora = "", negatives: str = "topic", steps: int = 3000
) -> None:
    """`argthread pretrain --resume` on `raw`, or else on the project's large raw corpus."""
    if not raw and not output.exists():
        pretraining = PretrainingData(open_project(corpora))
        pretraining.corpus("large")
        shutil.copytree(pretraining.folder / "raw-large", output / ".tokens")
    pretrain_on([raw] * bool(raw), output, negatives, steps, resume=True)


@app.command()
@messages.guarded
def experiments(
    corpora: Corpora = "",
    pdtb: Pdtb = "",
    seeds: int = 3,
    small_steps: int = 400,
    large_steps: int = 1500,
    steps: int = 300,
    binary_steps: int = 200,
) -> None:
    """Train the cells of the paper's Tables 1 and 3 that are missing, and write the tables."""
    budget = Budget(seeds, small_steps, large_steps, steps, binary_steps)
    name = f"{'pdtb' if pdtb else 'gdtb'}-{small_steps}-{large_steps}-{steps}-{binary_steps}"
    output = METRICS / "discourse" / name
    run_experiments(
        PretrainingData(open_project(corpora)), _implicit(corpora, pdtb), budget, output
    )
    with replace_atomically(output / "results.md") as stream:
        stream.write(tables(output))
    messages.say(f"the tables are in {output / 'results.md'}")


@app.command()
@messages.guarded
def linkers(corpora: Corpora = "", seeds: int = 2) -> None:
    """Measure whether discourse features improve the argument components."""
    rows = {}
    with state_cache(STATES):
        for row, scores in measure_linkers(
            DiscourseRecipes(PretrainingData(open_project(corpora))), seeds
        ):
            rows[row] = scores
            record("discourse-linkers", rows, {row: scores})


def _implicit(corpora: str, pdtb: str) -> treebanks.Splits:
    splits = (
        treebanks.pdtb(Path(pdtb)) if pdtb else treebanks.gdtb(open_project(corpora).find("gum"))
    )
    return treebanks.implicit(splits)


if __name__ == "__main__":
    app()
