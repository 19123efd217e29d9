"""What the steps of project.yml share. They run in the project's folder."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_argthread.cli import messages
from spacy_argthread.io.files import replace_atomically

from .project import Project

PROJECT = Path()
DATA = Path("corpus/data")
METRICS = Path("metrics")
STATES = Path("training/states.db")

Corpora = Annotated[str, typer.Option(help="A folder of corpora, searched before assets/.")]


def folders(corpora: str) -> list[Path]:
    local = [Path(corpora)] if corpora and "://" not in corpora else []
    return [*local, Path("assets")]


def open_project(corpora: str) -> Project:
    return Project(PROJECT, folders(corpora), messages.say)


def record(name: str, measured: dict[str, Any], shown: dict[str, Any]) -> None:
    METRICS.mkdir(exist_ok=True)
    with replace_atomically(METRICS / f"{name}.json") as stream:
        stream.write(json.dumps(measured, indent=2) + "\n")
    messages.say(f"{METRICS / name}.json: {json.dumps(shown)}")
