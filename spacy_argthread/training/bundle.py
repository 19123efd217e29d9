"""Making a trained pipeline fit to hand out: as a folder, and as a wheel."""

from __future__ import annotations

import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_config

from ..about import __version__
from ..errors import ArgthreadError
from ..lang import get_language
from .quick_affixes import skip_hopeless_places
from .warm_start import copy_weights

_KEPT_META = ("description", "accuracy", "languages", "trained_on_groups", "performance")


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


def build_wheels(pipelines: Iterable[Language], project: Path, output: Path) -> list[Path]:
    """The pipelines' wheels and this library's, which they require and which no index holds."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "out").mkdir()
        for trained in pipelines:
            bundle(trained, folder / "pipeline", {"name": trained.meta["name"]})
            _run("spacy", "package", folder / "pipeline", folder / "out", "--build", "none")
        for source in (*(folder / "out").iterdir(), project.resolve()):
            _run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder / "wheels", source)
        output.mkdir(parents=True, exist_ok=True)
        return [Path(shutil.copy(wheel, output)) for wheel in sorted(folder.glob("wheels/*.whl"))]


def _run(module: str, *arguments: object) -> None:
    command = [sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise ArgthreadError(f"{module} {arguments[0]} failed:\n{done.stdout}{done.stderr}")
