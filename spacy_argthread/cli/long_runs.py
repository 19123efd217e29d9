"""The options of `analyze` for large inputs: resuming, and Ray."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..errors import ArgthreadError
from ..export.formats import choose_format
from ..running.journal import Journal
from ..thread import Thread
from . import messages
from .analysis import Analysis
from .edits import Edits
from .inputs import Inputs
from .outputs import Outputs
from .progress import count


class Engine(StrEnum):
    LOCAL = "local"
    RAY = "ray"


@dataclass
class LongRuns:
    resume: Annotated[
        bool,
        typer.Option(
            "--resume",
            help="Go on with the --output that a stopped run left.",
            rich_help_panel="Long runs",
        ),
    ] = False
    engine: Annotated[
        Engine,
        typer.Option(
            help="With ray, --output is a folder of shards, and --to is jsonl or parquet.",
            rich_help_panel="Long runs",
        ),
    ] = Engine.LOCAL
    ray_address: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Join this Ray cluster in place of starting a local one.",
            rich_help_panel="Long runs",
        ),
    ] = None

    def check(self, edits: Edits) -> None:
        if self.ray_address and self.engine != Engine.RAY:
            raise ArgthreadError("--ray-address needs --engine ray")
        if (self.resume or self.engine == Engine.RAY) and (edits.corrections or edits.pseudonymize):
            raise ArgthreadError(
                "--corrections and --pseudonymize need all threads in one run, so they do not go "
                "with --resume or --engine ray"
            )

    def journal(self, inputs: Inputs, outputs: Outputs, min_score: float) -> Journal | None:
        """None where the output is not a JSONL file, and so cannot be written bit by bit."""
        path = outputs.path
        folders = {Path(name).resolve() for name in inputs.paths or ()}
        if self.resume and path and folders.intersection(path.resolve().parents):
            raise ArgthreadError(f"cannot resume: {path} would be read as input. Move it away")
        is_file = path is not None and (path.is_file() or not path.exists())
        if path and is_file and choose_format(outputs.to, path).name == "jsonl":
            return Journal(path, resume=self.resume, min_score=min_score)
        if self.resume:
            raise ArgthreadError("--resume needs --output FILE.jsonl")
        return None

    def run_on_ray(self, inputs: Inputs, outputs: Outputs, analysis: Analysis) -> None:
        from ..running.cluster import connected, require_ray
        from ..running.distributed import analyze_on_ray
        from ..running.shards import SHARD_FORMATS, Shards

        require_ray()
        if (folder := outputs.path) is None:
            raise ArgthreadError("--engine ray writes a folder of shards: name it with --output")
        format = (outputs.to or ("parquet" if folder.suffix == ".parquet" else "jsonl")).lower()
        if format not in SHARD_FORMATS:
            raise ArgthreadError(f"with --engine ray, --to is {' or '.join(SHARD_FORMATS)}")
        shards, reading = Shards(folder, format, resume=self.resume), inputs.reading
        with (
            telling_how_to_resume(
                lambda: (
                    f"{len(list(folder.glob('part-*'))):,} shards are in {folder}" * folder.exists()
                )
            ),
            connected(self.ray_address, analysis.n_process, analysis.gpu_id) as ray,
            count("shards") as on_shard,
        ):
            kind = "GPU" if analysis.gpu_id >= 0 else "CPU"
            if not (available := int(ray.cluster_resources().get(kind, 0))):
                raise ArgthreadError(f"this Ray cluster has no {kind}")
            n_actors = min(analysis.n_process or available, available)
            analyze_on_ray(ray, reading, analysis.analyzer, shards, n_actors, on_shard)


def run_into(journal: Journal, inputs: Inputs, analysis: Analysis, edits: Edits) -> None:
    def model_of(thread: Thread) -> str:
        meta = analysis.pipeline_for(thread).meta
        return f"{meta['lang']}_{meta['name']}"

    def kept() -> str:
        can_resume = journal.n_threads and not (edits.corrections or edits.pseudonymize)
        return f"{journal.n_threads:,} threads are in {journal.path}" if can_resume else ""

    with telling_how_to_resume(kept):
        skip = partial(journal.skip_written, model_of=model_of)
        journal.write(edits.apply(analysis.run(inputs, skip=skip)))


@contextmanager
def telling_how_to_resume(kept: Callable[[], str]) -> Iterator[None]:
    try:
        yield
    except (ArgthreadError, OSError, KeyboardInterrupt) as error:
        if kept() and "cannot resume" not in str(error):
            messages.say(f"{kept()}. The same command with --resume goes on from there.")
        raise
