"""Making a trained pipeline fit to hand out."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_config

from ..about import __version__
from ..lang import get_language
from .quick_affixes import skip_hopeless_places
from .warm_start import copy_weights

_KEPT_META = (
    "description",
    "accuracy",
    "share_error",
    "languages",
    "trained_on_groups",
    "performance",
)


def bundle(trained: Language, target: Path, meta: dict[str, Any]) -> None:
    """Copy a pipeline's config and weights, without the corpus's words or the trainer's paths."""
    config = trained.config.copy()
    config["paths"] = dict.fromkeys(config["paths"])
    nlp = load_model_from_config(config)
    copy_weights(trained, nlp)
    skip_hopeless_places(nlp)
    nlp.meta.update({key: trained.meta[key] for key in _KEPT_META if key in trained.meta})
    needs = get_language(nlp.lang or "").extra  # `spacy package` does not add a tokenizer's
    extra = f"[{needs}]" if needs else ""
    nlp.meta.update(
        version=__version__, requirements=[f"spacy-argthread{extra}>={__version__}"], **meta
    )
    shutil.rmtree(target, ignore_errors=True)
    target.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(target)
