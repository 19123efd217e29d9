"""Finding and loading a trained pipeline."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from . import pipeline  # noqa: F401  (registers the factories)
from .doc import attach
from .errors import ArgthreadError, brief

PIPELINES = Path(__file__).parent / "data" / "pipelines"
DEFAULT_PIPELINE = "en_sm"


def load(name: str | Path = DEFAULT_PIPELINE, **options: Any) -> Language:
    """Load a bundled pipeline, an installed pipeline package or a folder, ready to take threads.

    `options` are those of `spacy.load`, such as `disable` and `config`.
    """
    bundled = bundled_names()
    if name in bundled:
        name = PIPELINES / name
    elif Path(name).is_dir():
        if not (Path(name) / "config.cfg").is_file():
            raise ArgthreadError(
                f"{name} is not a pipeline: it has no config.cfg. Training leaves its pipelines "
                "in the subfolders model-last and model-best"
            )
        name = Path(name)
    elif not _is_pipeline_package(str(name)):
        raise ArgthreadError(
            f"no pipeline {brief(str(name), 200)}: give one of {', '.join(bundled)}, the name of "
            "an installed pipeline package, or a folder"
        )
    return attach(spacy.load(name, **options))


def load_for_analysis(name: str, **options: Any) -> Language:
    """As `load`, for a pipeline to which no component will be added.

    spaCy imports every installed package that offers a component, and transformers alone takes
    over a second. A bundled pipeline needs none of them.
    """
    if name not in bundled_names():
        return load(name, **options)
    plugins = spacy.util.registry._entry_point_factories
    plugins.entry_points = False
    try:
        return load(name, **options)
    finally:
        plugins.entry_points = True


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in PIPELINES.glob("*/config.cfg"))


def _is_pipeline_package(name: str) -> bool:
    return name in spacy.util.get_installed_models()
