"""`train` makes the runs, and `report` turns them into tables and a figure."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from spacy_argthread.cli.groups import expand_groups
from spacy_argthread.cli.messages import guarded, say, warn
from spacy_argthread.errors import ArgthreadError, brief
from spacy_argthread.io.files import replace_atomically

from .experiments.pointer.corpora import read_corpus, read_microtexts, read_predictions
from .experiments.pointer.figure import as_png, draw_depths
from .experiments.pointer.measures import Result
from .experiments.pointer.models import MICROTEXT_MODELS, MODELS, Row
from .experiments.pointer.results import Experiment, make_page, make_sections
from .experiments.pointer.runs import Runs
from .experiments.pointer.settings import Settings

Corpus = Annotated[Path, typer.Argument(help="Gold threads.", show_default=False)]
Output = Annotated[Path, typer.Option("--output", "-o", help="The folder of runs and results.")]
Corpora = Annotated[
    list[Path] | None,
    typer.Option(help="A folder to look for microtexts in, before assets/. May be repeated."),
]
OUTPUT = Path("metrics/experiments")
FIGURE = "depth.png"


def train(
    corpus: Corpus,
    settings: Settings,
    output: Output = OUTPUT,
    corpora: Corpora = None,
    model: Annotated[
        list[str] | None,
        typer.Option(help=f"Train only this: {', '.join(MODELS)} or microtexts. May be repeated."),
    ] = None,
    seeds: Annotated[int, typer.Option(help="Train each model so many times.", min=1)] = 1,
) -> None:
    """Train each model on each fold. Finished runs are kept, so it goes on where it stopped."""
    names = model or [*MODELS, "microtexts"]
    if unknown := [name for name in names if name not in (*MODELS, "microtexts")]:
        raise ArgthreadError(
            f"there is no model {brief(unknown[0])}; choose from {', '.join(MODELS)}, microtexts"
        )
    runs = Runs(output / "runs", read_corpus(corpus))
    jobs: list[tuple[str, Runs, str, Row, Settings]]
    jobs = [(name, runs, name, MODELS[name], settings) for name in names if name in MODELS]
    if "microtexts" in names and (outside := _microtext_runs(output, corpora)):
        english = replace(settings, lang="en")
        jobs += [
            (f"microtexts {name}", outside, name, row, english)
            for name, row in MICROTEXT_MODELS.items()
        ]
    for seed in range(seeds):
        for label, store, name, row, own in jobs:
            for run in store.train(name, row, own, seed):
                kept = f", kept epoch {run['epoch']}" if "epoch" in run else ""
                say(f"{label}, seed {seed}, fold {run['fold']}: {run['cpu_seconds']} CPU s{kept}")
    say(f"The runs are in {output}")


def report(
    corpus: Corpus,
    output: Output = OUTPUT,
    corpora: Corpora = None,
    extra: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=FILE",
            help="Add a row from held-out predictions for the corpus's threads. May be repeated.",
        ),
    ] = None,
) -> None:
    """Write results.md and depth.png from the finished runs. Nothing is trained."""
    files = dict(map(_parse_extra, extra or ()))
    main = Experiment.load(Runs(output / "runs", read_corpus(corpus)), MODELS)
    if not main.results:
        raise ArgthreadError(f"{output} has no finished model for {corpus}: run `train` first")
    if main.missing:
        warn(f"left out until `train` has finished them: {'; '.join(main.missing)}")
    for name, path in files.items():
        try:
            predicted = read_predictions(path, main.store.threads)
        except ArgthreadError as problem:
            warn(f"the row {name} is left out: {problem}")
            main.missing.append(name)
        else:
            main.results[f"extra {name}"] = Result(name, main.store.threads, [predicted])
    outside = _microtext_runs(output, corpora)
    sections = make_sections(main, Experiment.load(outside, MICROTEXT_MODELS) if outside else None)
    figure = draw_depths(main.results)
    with replace_atomically(output / "results.md") as file:
        file.write(make_page(sections, FIGURE if figure else None))
    say(f"Wrote {output / 'results.md'}")
    if figure is None:
        warn("there is no figure: it needs threads with replies, and a model that it shows")
        return
    with replace_atomically(output / FIGURE, binary=True) as file:
        file.write(as_png(figure))
    say(f"Wrote {output / FIGURE}")


def _parse_extra(value: str) -> tuple[str, Path]:
    name, _, path = value.partition("=")
    if not (name and path):
        raise ArgthreadError(f"--extra takes NAME=FILE, not {brief(value)}")
    return name, Path(path)


def _microtext_runs(output: Path, corpora: list[Path] | None) -> Runs | None:
    if threads := read_microtexts([*(corpora or ()), Path("assets")]):
        return Runs(output / "microtexts", threads)
    warn(
        "the microtexts table is left out: that corpus is neither in --corpora nor in assets/. "
        "`spacy project assets --extra` fetches it"
    )
    return None


app = typer.Typer(
    help="Rerun the comparisons of the pointer paper (Morio and Fujita) on a corpus of threads.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(guarded(expand_groups(train)))
app.command()(guarded(report))


if __name__ == "__main__":
    app()
