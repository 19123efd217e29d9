"""What each step toward `en_trf` adds, and two that were tried and not kept."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from thinc.api import Config

from ..loading import load
from .corpora.cmv_chains import hide_quotes
from .crossval import outside, pool, predict, predict_folds
from .fitting import fit
from .recipes import EMBED, WITH_COMMENTS, Recipes
from .statistics import headline

_LINKERS = ("intra_post_linker", "inter_post_linker")
_SEQUENTIAL = {f"components.{linker}.role_trade": 0.0 for linker in _LINKERS}
_SHORT = {"training.max_epochs": 8}  # cmv-modes alone is overfitted sooner
_TUNED = {f"{EMBED}.tuned_layers": [4, 4], **_SHORT}
_QUOTES = {"training.max_epochs": 3, "training.batcher.size": 8, f"{EMBED}.dropout": 0.3}


def measure_levers(recipes: Recipes) -> Iterator[tuple[str, dict[str, float]]]:
    """Each row's five-fold scores, with one seed and the config's decoding settings."""
    shop = recipes.shop

    def trial(name: str, config: Callable[[], Config], comments: bool) -> Callable[[int], Path]:
        def train(fold: int) -> Path:
            examples = outside(fold, shop.gold, shop.gold_examples)
            examples += shop.comment_examples if comments else []
            return shop.stage(f"without-{fold}/{name}", lambda: fit(config(), examples))

        return train

    def after_quotes() -> Config:
        quotes = shop.stage(
            "quotes",
            lambda: fit(shop.config("en_trf", _QUOTES), shop.examples([*hide_quotes(shop.chains)])),
        )
        starts = {"paths.init": str(quotes), "paths.cues": str(shop.cues())}
        return shop.config("en_trf", WITH_COMMENTS | starts)

    plain = trial("plain", lambda: _without_structure(shop.config("en_trf", _SHORT)), False)
    structure = trial("structure", lambda: shop.config("en_trf", _SHORT), False)
    rows: dict[str, Callable[[int], Path]] = {
        "1. frozen vectors alone": plain,
        "2. + structure in the scorers": structure,
        "3. + joint decoding": structure,
        "4. + CDCP": trial("cdcp", lambda: shop.config("en_trf", WITH_COMMENTS), True),
        "5. + stance corpora": recipes.teacher,
        "6. + self-training from five teachers": lambda fold: recipes.student("en_trf", fold),
        "5 + quote pretraining": trial("after-quotes", after_quotes, True),
        "3 + a fine-tuned layer": trial("tuned", lambda: shop.config("en_trf", _TUNED), False),
    }
    for number, (row, train) in enumerate(rows.items(), 1):
        decoding = _SEQUENTIAL if number < 3 else {}
        models = {fold: load(train(fold), config=decoding) for fold in shop.folds}
        on_comments = headline(predict(models[shop.folds[0]], shop.comments[1]))["intra"]
        yield row, {**headline(pool(predict_folds(models, shop.gold))), "cdcp_intra": on_comments}


def _without_structure(config: Config) -> Config:
    encoder = config["components"]["thread_encoder"]["model"]["encoder"]
    encoder["embed"] = encoder["embed"]["embed"]
    for linker in _LINKERS:
        config["components"][linker]["model"].update(features=None, barriers=False)
    return config
