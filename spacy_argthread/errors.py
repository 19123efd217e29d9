"""The errors and warnings that users are meant to read."""

from __future__ import annotations


class ArgthreadError(ValueError):
    """Unusable input or settings. The command line prints the message, with no traceback."""


class ThreadError(ArgthreadError):
    """One thread is refused. The message names as much of its place as is known."""

    def __init__(
        self,
        reason: str,
        source: str | None = None,
        thread: str | None = None,
        post: str | None = None,
    ) -> None:
        super().__init__(reason, source, thread, post)
        self.reason = reason
        self.source = source
        self.thread = thread
        self.post = post

    def __str__(self) -> str:
        return locate(self.reason, source=self.source, thread=self.thread, post=self.post)


class ReadOnlyError(ArgthreadError, AttributeError):
    """A value was assigned to an extension that only shows a Doc's thread."""


class ThreadWarning(UserWarning):
    """A thread was kept, but something in it had to be interpreted."""


def locate(
    message: str, *, source: str | None = None, thread: str | None = None, post: str | None = None
) -> str:
    """Prefix a message with its place, as in `a.jsonl:3, thread 't', post 'p': message`."""
    place = [source] if source else []
    if thread is not None:
        place.append(f"thread {brief(thread)}")
    if post is not None:
        place.append(f"post {brief(post)}")
    return f"{', '.join(place)}: {message}" if place else message


def brief(value: object, limit: int = 80) -> str:
    """Quote a user's value for a message: short, and with control characters escaped."""
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 3] + "..."
