"""What every reader is handed: the user's settings, and somewhere to report."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..errors import ArgthreadError, ThreadError, ThreadWarning, locate
from ..io.sources import NotADiscussion, Source
from .receipt import Receipt


@dataclass
class Run:
    columns: Mapping[str, str] = field(default_factory=dict)
    on_error: Callable[[ThreadError], object] | None = None
    date_order: str | None = None
    receipt: Receipt = field(default_factory=Receipt)
    share_built: float | None = None  # set by readers that take in every file before they yield
    _is_quiet: bool = False
    _stopping: bool = False

    def quiet(self) -> Run:
        """For a first look at a file, whose problems are reported when it is read in earnest."""
        return Run(self.columns, lambda error: None, _is_quiet=True)

    def refuse(self, error: ThreadError, n_posts: int | None = None) -> None:
        """Hand the error to `on_error`. If there is none, or it raises, the run ends."""
        self.receipt.refuse(error, n_posts)
        self._stopping = True
        if self.on_error is None:
            raise error
        self.on_error(error)
        self._stopping = False

    def warn(self, message: str, source: str | None = None, thread: str | None = None) -> None:
        if not self._is_quiet:
            warnings.warn(
                locate(message, source=source, thread=thread), ThreadWarning, stacklevel=2
            )

    @contextmanager
    def guard(self, place: str, n_posts: int | None = None) -> Iterator[None]:
        """Refuse what fails in the block, and go on after it."""
        try:
            yield
        except (ArgthreadError, OSError) as error:
            if self._stopping:
                raise
            if not isinstance(error, ThreadError):
                error = ThreadError(getattr(error, "strerror", None) or str(error))
            error.source = error.source or place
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
                source.skipped = True
                self.receipt.skipped.append({"path": source.name, "reason": str(error)})
