"""The progress bar."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from ..thread import Thread
from .messages import stderr


def track(
    threads: Iterable[Thread], fraction: Callable[[], float | None], *, shown: bool = False
) -> Iterator[Thread]:
    """Show progress on stderr if that is a terminal.

    If the threads are themselves `shown` on the terminal, the bar makes way at the first.
    """
    progress = _bar()
    n_posts = 0
    with progress:
        task = progress.add_task("", total=None)
        for n_threads, thread in enumerate(threads, 1):
            n_posts += len(thread.posts)
            done = fraction()
            progress.update(
                task,
                description=f"{n_threads:,} threads, {n_posts:,} posts",
                total=None if done is None else 1.0,
                completed=min(done or 0.0, 0.99),
            )
            if shown:
                progress.stop()
            yield thread


@contextmanager
def count(noun: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function that shows how many things are done, and of how many."""
    with _bar() as progress:
        task = progress.add_task("", total=None)
        yield lambda done, total: progress.update(
            task, description=f"{done:,} {noun}", total=total, completed=done
        )


def _bar() -> Progress:
    return Progress(
        TextColumn("Analysing"),
        BarColumn(),
        TaskProgressColumn(),
        TextColumn("{task.description}"),
        TimeElapsedColumn(),
        console=stderr,
        transient=True,
        redirect_stdout=False,
        disable=not stderr.is_terminal,
    )
