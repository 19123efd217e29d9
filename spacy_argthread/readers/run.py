"""What every reader is handed: the user's settings, and somewhere to report."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import ArgthreadError, ThreadError, ThreadWarning, brief, locate
from ..io.sources import NotADiscussion, Source
from ..thread import Thread
from .exclusion import Exclusion, without_posts
from .pages import Pages
from .receipt import Receipt


@dataclass
class Run:
    columns: Mapping[str, list[str]] = field(default_factory=dict)
    on_error: Callable[[ThreadError], object] | None = None
    date_order: str | None = None
    receipt: Receipt = field(default_factory=Receipt)
    exclusion: Exclusion = field(default_factory=lambda: Exclusion(()))
    sources: list[Source] = field(default_factory=list)  # every file of the input
    attached: set[Path] = field(default_factory=set)  # files and folders that an export owns
    pages: Pages = field(default_factory=Pages)
    share_built: float | None = None  # set by readers that take in every file before they yield
    _is_quiet: bool = False
    _stopping: bool = False

    def quiet(self) -> Run:
        """For a first look at a file, whose problems are reported when it is read in earnest."""
        return Run(self.columns, lambda error: None, self.date_order, _is_quiet=True)

    def refuse(self, error: ThreadError, n_posts: int | None = None) -> None:
        """Hand the error to `on_error`. If there is none, or it raises, the run ends.

        A single post that the user has excluded is no error.
        """
        if n_posts == 1 and error.post and self.exclusion.lists(error.thread, error.post):
            self.receipt.excluded += 1
            return
        self.receipt.refuse(error, n_posts)
        self._stopping = True
        if self.on_error is None:
            raise error
        self.on_error(error)
        self._stopping = False

    def without(self, thread: Thread, problems: list[ThreadError]) -> Iterator[Thread]:
        """Refuse the posts that the errors name, and yield what is left of their thread."""
        for error in problems:
            error.source, error.thread = error.source or thread.source, thread.id
            self.refuse(error, 1)
        thread = without_posts(thread, {str(error.post) for error in problems}, "refused")
        if thread.posts or not problems:
            yield thread

    def skip(self, source: Source, reason: str) -> None:
        source.skipped = True
        self.receipt.skipped.append({"path": source.name, "reason": reason})

    def skip_sheet(self, source: Source, sheet: str | None, reason: str) -> None:
        self.warn(f"sheet {brief(sheet)} is not read: {reason}", source.name)
        self.receipt.skipped.append({"path": f"{source.name}, {sheet}", "reason": reason})

    def warn(self, message: str, source: str | None = None, thread: str | None = None) -> None:
        if not self._is_quiet:
            warnings.warn(
                locate(message, source=source, thread=thread), ThreadWarning, stacklevel=2
            )

    @contextmanager
    def guard(self, place: str, n_posts: int | None = None, post: object = None) -> Iterator[None]:
        """Refuse what fails in the block, and go on after it. `post` is its id, if it is one."""
        try:
            yield
        except (ArgthreadError, OSError) as error:
            if self._stopping:
                raise
            if not isinstance(error, ThreadError):
                error = ThreadError(getattr(error, "strerror", None) or str(error))
            error.source = error.source or place
            error.post = error.post or (str(post) if isinstance(post, str | int) else None)
            self.refuse(error, n_posts)

    @contextmanager
    def reading(self, source: Source) -> Iterator[None]:
        """Like `guard`, for a whole file. What a folder holds besides discussions is skipped."""
        with self.guard(source.name):
            try:
                yield
            except NotADiscussion as error:
                if not source.in_folder:
                    raise
                self.skip(source, str(error))
