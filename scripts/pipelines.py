"""The steps of project.yml that train, score and package pipelines."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer
from spacy.util import load_config

from spacy_argthread.cli import messages
from spacy_argthread.cli.commands.finetune import EPOCHS, LEARN_RATE
from spacy_argthread.cli.commands.finetune import finetune as finetune_on
from spacy_argthread.cli.inputs import Inputs
from spacy_argthread.errors import ArgthreadError
from spacy_argthread.lang import blank
from spacy_argthread.loading import PIPELINES as BUNDLED
from spacy_argthread.loading import load
from spacy_argthread.ml.state_cache import state_cache
from spacy_argthread.readers import read
from spacy_argthread.thread import Thread
from spacy_argthread.training.corpus import require_labels, training_examples
from spacy_argthread.training.folds import assign_folds, split

from .common import DATA, METRICS, PROJECT, STATES, Corpora, open_project, record
from .corpora import chain_labels
from .crossval import outside, pool, predict_folds, save_threads
from .fitting import fit
from .recipes.ablations import measure_ablations
from .recipes.discourse import DiscourseRecipes
from .recipes.mixture import Mixture
from .recipes.pipelines import Recipes
from .recipes.pretraining_data import PretrainingData
from .recipes.release import release
from .summary import headline, summarize
from .verdicts import recipe as judges
from .wheels import build_wheels

TRAINED = Path("training/model-last")
SHIPPED = PROJECT / "spacy_argthread" / BUNDLED.relative_to(BUNDLED.parents[1])

OtherGold = Annotated[str, typer.Option(help="Another conversion of the same folds to score on.")]
Scored = Annotated[
    str, typer.Option(help="Gold to score on, a file or a folder of them. Its text is not learned.")
]

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
@messages.guarded
def prepare(threads: str = "", corpora: Corpora = "", fold: int = 0) -> None:
    """Write your own gold `threads` to corpus/data, with one fold held out.

    With none, write cmv-modes, and add the model-labelled cmv-chains to the training part.
    """
    project = open_project(corpora)
    gold = _read_gold(threads) if threads else project.gold
    save_threads(gold, DATA / "all.jsonl")
    train, dev = split(gold, fold)
    if not threads:
        try:
            project.find("cmv-chains")
        except ArgthreadError as error:
            messages.warn(f"{error}. Without it, the model will be much weaker")
        else:
            train += chain_labels.join(PROJECT / chain_labels.LABELS, project.chains)
    for name, part in {"train.jsonl": train, "dev.jsonl": dev, "dev.spacy": dev}.items():
        save_threads(part, DATA / name)
    messages.say(f"{len(train)} threads to train on and {len(dev)} held out, in {DATA}")


@app.command()
@messages.guarded
def finetune(
    base: str, threads: str, output: Path, epochs: int = EPOCHS, learn_rate: float = LEARN_RATE
) -> None:
    """`argthread finetune`, from the pipeline `base`."""
    output.parent.mkdir(parents=True, exist_ok=True)
    finetune_on(Inputs([threads]), output, base, epochs, learn_rate)


@app.command()
@messages.guarded
def crossvalidate(config: Path, gold: OtherGold = "") -> None:
    """Train `config` without each fold of corpus/data/all.jsonl, and score the pooled folds."""
    threads, recipe = _read_gold(DATA / "all.jsonl"), load_config(config)
    examples = training_examples(blank(recipe["nlp"]["lang"]), threads)
    models = {}
    for fold in sorted(set(assign_folds(threads))):
        messages.say(f"training without fold {fold}")
        models[fold] = fit(recipe, outside(fold, threads, examples))
    pairs = pool(predict_folds(models, _read_gold(gold) if gold else threads))
    name = f"crossvalidate-{config.stem}"
    save_threads((predicted for _, predicted in pairs), METRICS / f"{name}.jsonl")
    record(name, summarize(pairs), headline(pairs))


@app.command()
@messages.guarded
def package(model: str, name: str, output: Path = Path("packages")) -> None:
    """Build the wheel of a pipeline, and this library's beside it.

    For training/model-last, which need not exist, also those of the shipped pipelines.
    """
    pipelines, is_default = {}, Path(model) == TRAINED
    if is_default:
        for nlp in (load(path.name) for path in sorted(BUNDLED.iterdir())):
            pipelines[nlp.lang, nlp.meta["name"]] = nlp
    if not is_default or TRAINED.exists():
        nlp = load(model)
        is_named = nlp.meta["name"].startswith("argthread_")
        nlp.meta["name"] = name or (nlp.meta["name"] if is_named else "argthread_sm")
        pipelines[nlp.lang, nlp.meta["name"]] = nlp
    wheels = build_wheels(pipelines.values(), PROJECT, output)
    messages.say(f"install with: pip install {' '.join(map(str, wheels))}")


@app.command()
@messages.guarded
def verdicts(corpora: Corpora = "", pipelines: str = "") -> None:
    """Train the verdict classifiers of these shipped pipelines, or of all, and replace them."""
    project = open_project(corpora)
    for name in pipelines.split() or judges.JUDGES:
        if name not in judges.JUDGES:
            raise ArgthreadError(f"{name} is none of {', '.join(judges.JUDGES)}")
        held_out = list(judges.mixture_of(project).held_out(judges.JUDGES[name][0]))
        measured = judges.ship(judges.train(project, name), SHIPPED / name, held_out)
        record(f"{name}.verdicts", measured, measured)


@app.command()
@messages.guarded
def rebuild(corpora: Corpora = "", gold: Scored = "") -> None:
    """Train and score the English pipelines, and replace them in the package."""
    _rebuild(("en_trf", "en_sm"), corpora, gold)


@app.command()
@messages.guarded
def rebuild_ja(corpora: Corpora = "", gold: Scored = "") -> None:
    """The same for the multilingual and the Japanese pipelines."""
    _rebuild(("xx_trf", "ja_trf", "ja_sm"), corpora, gold)


@app.command()
@messages.guarded
def levers(
    corpora: Corpora = "", gold: Scored = "", config: str = "en_trf", steps: int = 800
) -> None:
    """Measure what each part of the English training data adds."""
    recipes, scored = _recipes(corpora, gold)
    rows = {}
    with state_cache(STATES):
        for row, scores in measure_ablations(recipes, config, steps, scored):
            rows[row] = scores
            record("levers", rows, {row: scores})


def _rebuild(names: tuple[str, ...], corpora: str, gold: str) -> None:
    recipes, scored = _recipes(corpora, gold)
    with state_cache(STATES):
        for name in names:
            measured = release(recipes, name, scored, target=SHIPPED, metrics=METRICS)
            shown = {key: own["headline"] for key, own in measured.items() if "headline" in own}
            record(name, measured, shown)


def _recipes(corpora: str, gold: str) -> tuple[Recipes, dict[str, list[Thread]]]:
    project = open_project(corpora)
    paths = (
        sorted(Path(gold).iterdir()) if gold and Path(gold).is_dir() else [Path(gold)] * bool(gold)
    )
    scored = {path.stem: _read_gold(path) for path in paths}
    mixture = Mixture(project, (thread for threads in scored.values() for thread in threads))
    return Recipes(mixture, DiscourseRecipes(PretrainingData(project))), scored


def _read_gold(path: str | Path) -> list[Thread]:
    threads = list(read(path))
    require_labels(threads, path)
    return threads


if __name__ == "__main__":
    app()
