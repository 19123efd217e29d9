"""The steps of project.yml. They run in the project's folder."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer
from spacy.util import load_config

from ..cli import messages
from ..languages import blank
from ..loading import PIPELINES as BUNDLED
from ..loading import load
from ..ml.pretrained import vector_cache
from ..readers import read
from ..thread import Thread
from . import japanese
from .bundle import build_all_wheels
from .corpora import cmv_modes
from .corpora.sources import find_corpus
from .corpus import require_labels
from .crossval import outside, pool, predict_folds, save_threads
from .discourse.materials import Materials
from .discourse.recipes import DiscourseRecipes
from .fitting import fit, training_examples
from .folds import assign_folds, split
from .levers import measure_levers
from .recipes import PIPELINES, Recipes
from .release import release, release_japanese
from .statistics import headline, summarize
from .steps import DATA, METRICS, PROJECT, VECTORS, Corpora, folders, record, workshop

TRAINED = Path("training/model-last")
SHIPPED = PROJECT / "spacy_argthread" / BUNDLED.relative_to(BUNDLED.parents[1])

OtherGold = Annotated[str, typer.Option(help="Another conversion of the same folds to score on.")]

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
@messages.guarded
def prepare(threads: str = "", corpora: Corpora = "", fold: int = 0) -> None:
    """Write cmv-modes, or your own gold `threads`, to corpus/data with one fold held out."""
    if threads:
        gold = _read_gold(threads)
    else:
        gold = cmv_modes.convert(find_corpus("cmv-modes", folders(corpora)), cmv_modes.SUBSET)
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
    wheels = build_all_wheels(pipelines.values(), PROJECT, output)
    messages.say(f"install with: pip install {' '.join(map(str, wheels))}")


@app.command()
@messages.guarded
def rebuild(corpora: Corpora = "", gold: OtherGold = "") -> None:
    """Cross-validate the English recipes, then replace those pipelines in the package."""
    recipes = Recipes(workshop(corpora))
    discourse = DiscourseRecipes(Materials(recipes.shop))
    other = _read_gold(gold) if gold else None
    with vector_cache(VECTORS):
        for fold in (*recipes.shop.folds, None):
            for name in PIPELINES:
                recipes.student(name, fold)
        for name in PIPELINES:
            measured = release(
                recipes,
                name,
                target=SHIPPED,
                metrics=METRICS,
                other_gold=other,
                discourse=discourse,
            )
            record(name, measured, measured["intervals"])


@app.command()
@messages.guarded
def rebuild_ja(
    corpora: Corpora = "",
    gold: Annotated[str, typer.Option(help="Fold 0 of cmv-modes in Japanese, to score on.")] = "",
) -> None:
    """Train the Japanese pipelines, and replace them in the package."""
    recipes = japanese.JapaneseRecipes(Recipes(workshop(corpora)))
    discourse = DiscourseRecipes(Materials(recipes.shop))
    translated = _read_gold(gold) if gold else None
    with vector_cache(VECTORS):
        for name in japanese.PIPELINES:
            measured = release_japanese(
                recipes, discourse, name, target=SHIPPED, metrics=METRICS, gold=translated
            )
            record(name, measured, measured.get("intervals", {}))


@app.command()
@messages.guarded
def levers(corpora: Corpora = "") -> None:
    """Measure what each step of the en_trf recipe adds."""
    rows = {}
    with vector_cache(VECTORS):
        for row, scores in measure_levers(Recipes(workshop(corpora))):
            rows[row] = scores
            record("levers", rows, {row: scores})


def _read_gold(path: str | Path) -> list[Thread]:
    threads = list(read(path))
    require_labels(threads, path)
    return threads


if __name__ == "__main__":
    app()
