"""Building the wheels of trained pipelines."""

from __future__ import annotations

import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.language import Language

from spacy_argthread.errors import ArgthreadError
from spacy_argthread.training.bundle import bundle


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
