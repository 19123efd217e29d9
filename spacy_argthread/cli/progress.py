"""The progress bar."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from rich.progress import (
    BarColumn,
    Progress,
    ProgressColumn,
    RenderableColumn,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)
from rich.text import Text

from ..thread import Thread
from .messages import stderr

T = TypeVar("T")


def track(
    results: Iterable[T],
    fraction: Callable[[], float | None],
    *,
    shown: bool = False,
    note: Callable[[], str] = str,
) -> Iterator[T]:
    """Show progress on stderr if that is a terminal.

    If the threads are themselves `shown` on the terminal, the bar makes way at the first.
    `note` is read whenever the bar is drawn, also between threads.
    """
    progress = _bar(RenderableColumn(_Note(note)))
    n_posts = 0
    with progress:
        task = progress.add_task("", total=None)
        for n_threads, result in enumerate(results, 1):
            n_posts += len(result.posts) if isinstance(result, Thread) else 0
            done = fraction()
            progress.update(
                task,
                description=f"{n_threads:,} threads, {n_posts:,} posts",
                total=None if done is None else 1.0,
                completed=min(done or 0.0, 0.99),
            )
            if shown:
                progress.stop()
            yield result


@contextmanager
def stages() -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function that shows a digest's stage, how much of it is done, and of how much."""
    with _bar(title="{task.fields[stage]}") as progress:
        task = progress.add_task("", total=None, stage="Reading")
        yield lambda stage, done, total: progress.update(
            task,
            description=f"{done:,} of {total:,}",
            total=total,
            completed=done,
            stage=stage.title(),
        )


@contextmanager
def count(noun: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function that shows how many things are done, and of how many."""
    with _bar() as progress:
        task = progress.add_task("", total=None)
        yield lambda done, total: progress.update(
            task, description=f"{done:,} {noun}", total=total, completed=done
        )


@dataclass
class _Note:
    read: Callable[[], str]

    def __rich__(self) -> Text:
        return Text(self.read(), "dim")


def _bar(*more: ProgressColumn, title: str = "Analysing") -> Progress:
    return Progress(
        TextColumn(title),
        BarColumn(),
        TaskProgressColumn(),
        TextColumn("{task.description}"),
        TimeElapsedColumn(),
        *more,
        console=stderr,
        transient=True,
        redirect_stdout=False,
        disable=not stderr.is_terminal,
    )
