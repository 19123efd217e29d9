"""The steps of project.yml. They run in the project's folder."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any

import spacy
import typer
from spacy.util import load_config

from ..cli import messages
from ..files import replace_atomically
from ..loading import PIPELINES as BUNDLED
from ..loading import load
from ..ml.pretrained import vector_cache
from ..readers import read
from ..thread import Thread
from . import cmv_modes
from .bundle import build_wheels
from .corpus import require_labels
from .crossval import outside, pool, predict_folds, save_threads
from .fitting import fit, training_examples
from .folds import assign_folds, split
from .levers import measure_levers
from .recipes import PIPELINES, Recipes
from .release import release
from .sources import find_corpus
from .statistics import headline, summarize
from .workshop import Workshop

PROJECT = Path()
DATA = Path("corpus/data")
METRICS = Path("metrics")
VECTORS = Path("training/vectors.db")

Corpora = Annotated[str, typer.Option(help="A folder of corpora, searched before assets/.")]
OtherGold = Annotated[str, typer.Option(help="Another conversion of the same folds to score on.")]

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
@messages.guarded
def prepare(threads: str = "", corpora: Corpora = "", fold: int = 0) -> None:
    """Write cmv-modes, or your own gold `threads`, to corpus/data with one fold held out."""
    if threads:
        gold = _read_gold(threads)
    else:
        gold = cmv_modes.convert(find_corpus("cmv-modes", _folders(corpora)), cmv_modes.SUBSET)
    save_threads(gold, DATA / "all.jsonl")
    train, dev = split(gold, fold)
    for name, part in {"train.jsonl": train, "dev.jsonl": dev, "dev.spacy": dev}.items():
        save_threads(part, DATA / name)
    messages.say(f"{len(train)} threads to train on and {len(dev)} held out, in {DATA}")


@app.command()
@messages.guarded
def finetune(
    base: str, threads: str, output: Path, epochs: int = 8, learn_rate: float = 0.001
) -> None:
    """Go on training the pipeline `base` on gold threads or a corrected sheet."""
    gold, trained = _read_gold(threads), load(base)
    config = trained.config.copy()
    config["initialize"]["after_init"] = {"@callbacks": "argthread.copy_weights.v1", "source": base}
    config["training"].update(max_epochs=epochs, dropout=0.2)
    config["training"]["batcher"] = {"@batchers": "spacy.batch_by_sequence.v1", "size": 4}
    config["training"]["optimizer"]["learn_rate"] = learn_rate
    nlp = fit(config, training_examples(trained, gold))
    nlp.meta.update(name=f"{trained.meta['name']}_tuned", version=trained.meta["version"])
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
    messages.say(f"fine-tuned on {len(gold)} threads. Use it with --model {output}")


@app.command()
@messages.guarded
def crossvalidate(config: Path, gold: OtherGold = "") -> None:
    """Train `config` without each fold of corpus/data/all.jsonl, and score the pooled folds."""
    threads, recipe = _read_gold(DATA / "all.jsonl"), load_config(config)
    examples = training_examples(spacy.blank(recipe["nlp"]["lang"]), threads)
    models = {}
    for fold in sorted(set(assign_folds(threads))):
        messages.say(f"training without fold {fold}")
        models[fold] = fit(recipe, outside(fold, threads, examples))
    pairs = pool(predict_folds(models, _read_gold(gold) if gold else threads))
    name = f"crossvalidate-{config.stem}"
    save_threads((predicted for _, predicted in pairs), METRICS / f"{name}.jsonl")
    _record(name, summarize(pairs), headline(pairs))


@app.command()
@messages.guarded
def package(model: str, name: str, output: Path = Path("packages")) -> None:
    """Build the wheel of a pipeline, and this library's beside it."""
    wheels = build_wheels(load(model), name, PROJECT, output)
    messages.say(f"install with: pip install {' '.join(map(str, wheels))}")


@app.command()
@messages.guarded
def rebuild(corpora: Corpora = "", gold: OtherGold = "") -> None:
    """Cross-validate the shipped recipes, then replace the pipelines in the package."""
    recipes = Recipes(Workshop(PROJECT, _folders(corpora)))
    other = _read_gold(gold) if gold else None
    with vector_cache(VECTORS):
        for fold in (*recipes.shop.folds, None):
            for name in PIPELINES:
                recipes.student(name, fold)
        target = PROJECT / "spacy_argthread" / BUNDLED.relative_to(BUNDLED.parents[1])
        for name in PIPELINES:
            measured = release(recipes, name, target=target, metrics=METRICS, other_gold=other)
            _record(name, measured, measured["intervals"])


@app.command()
@messages.guarded
def levers(corpora: Corpora = "") -> None:
    """Measure what each step of the en_trf recipe adds."""
    rows = {}
    with vector_cache(VECTORS):
        for row, scores in measure_levers(Recipes(Workshop(PROJECT, _folders(corpora)))):
            rows[row] = scores
            _record("levers", rows, {row: scores})


def _folders(corpora: str) -> list[Path]:
    local = [Path(corpora)] if corpora and "://" not in corpora else []
    return [*local, Path("assets")]


def _read_gold(path: str | Path) -> list[Thread]:
    threads = list(read(path))
    require_labels(threads, path)
    return threads


def _record(name: str, measured: dict[str, Any], shown: dict[str, Any]) -> None:
    METRICS.mkdir(exist_ok=True)
    with replace_atomically(METRICS / f"{name}.json") as stream:
        stream.write(json.dumps(measured, indent=2) + "\n")
    messages.say(f"{METRICS / name}.json: {json.dumps(shown)}")


if __name__ == "__main__":
    app()
