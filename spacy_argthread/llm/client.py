"""Questions with a JSON schema and a validator: the budget, the cache, a second try, the counts."""

from __future__ import annotations

import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.pool import AsyncResult, ThreadPool
from pathlib import Path
from typing import Any, Generic, TypeVar

from ..errors import ArgthreadError, brief
from .cache import Cache
from .dialects import MAX_ANSWER_TOKENS
from .server import AnswerError, Completion, Server

T = TypeVar("T")
Item = TypeVar("Item")

DEFAULT_CONTEXT = 4096  # Ollama's
MIN_CONTEXT = 2048
DEFAULT_REQUESTS = 4
MAX_OPENING_REFUSALS = 20  # with no success before them, they end a run
_ANSWER_SHARE = 0.25
_RESERVED_TOKENS = 150  # for the chat template, and the error in a second try
_MAX_ERROR_CHARS = 240
_SMALLEST_CUT = 250  # no context is smaller, so a lower count leaves out what the server had cached
_AHEAD = 8  # items for each request under way
_SINGLE_TOKEN = re.compile(r"[0-9!-/:-@\[-`{-~\n]")
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Question(Generic[T]):
    """Servers may neither show the model `schema` nor enforce it. So `instructions` describe the
    answer, and `parse` checks all of it: it raises ValueError with a reason that the model reads.
    """

    instructions: str
    text: str
    schema: dict[str, Any]
    parse: Callable[[dict[str, Any]], T]


def estimate_tokens(text: str) -> int:
    """On the high side: one for each digit or mark, three ASCII letters, or two other bytes."""
    rest, n_marks = _SINGLE_TOKEN.subn("", text)
    n_ascii = len(rest.encode("ascii", errors="ignore"))
    return n_marks + n_ascii // 3 + (len(rest.encode(errors="replace")) - n_ascii) // 2 + 1


class Client:
    """`context` is the number of tokens that a question and its answer may have together, and
    `requests` the number under way at once. `cache` is a folder; by default, the user's own."""

    def __init__(
        self,
        url: str,
        model: str,
        *,
        context: int = DEFAULT_CONTEXT,
        requests: int = DEFAULT_REQUESTS,
        cache: str | Path | None = None,
    ) -> None:
        if context < MIN_CONTEXT or requests < 1:
            raise ArgthreadError(f"context must be at least {MIN_CONTEXT}, and requests at least 1")
        self.url, self.model, self.context, self.requests = url, model, context, requests
        self.answer_budget = min(int(context * _ANSWER_SHARE), MAX_ANSWER_TOKENS)
        self._server = Server(url, model)
        self.usage = self._server.usage
        self._cache = Cache(None if cache is None else Path(cache))
        self._has_answered, self._n_refused = False, 0

    def room(self, instructions: str) -> int:
        """The estimated tokens that the text of a question with these instructions may have."""
        return self.context - self.answer_budget - _RESERVED_TOKENS - estimate_tokens(instructions)

    def ask(self, question: Question[T]) -> T:
        """The parsed answer. Raises AnswerError if the second try is unusable too, and another
        ArgthreadError if the server cannot be used at all."""
        if estimate_tokens(question.text) > self.room(question.instructions):
            raise AnswerError(f"a request does not fit in a context of {self.context:,} tokens")
        key = [self.url.rstrip("/"), self.model, question.instructions, question.text]
        if isinstance(answer := self._cache.get([*key, question.schema]), dict):
            with suppress(ValueError):
                parsed = question.parse(answer)
                self._server.count_cached()
                self._has_answered = True
                return parsed
        note = ""
        for _ in range(2):
            text = (question.text + note).encode(errors="replace").decode()
            completion = self._server.complete(
                question.instructions, text, question.schema, self.answer_budget
            )
            if completion.finish_reason == "content_filter":
                raise AnswerError(f"{self.model} refused the text, or its content filter did")
            try:
                self._check_whole(completion, text)
                answer = _last_object(completion.content)
                parsed = question.parse(answer)
            except ValueError as error:
                problem = str(error)[:_MAX_ERROR_CHARS]
                note = f"\n\nAn earlier answer was rejected: {problem}. Give a whole, valid answer."
            else:
                self._cache.put([*key, question.schema], answer)
                self._has_answered = True
                return parsed
        raise AnswerError(f"{self.model} gave no usable answer in two tries: {problem}")

    def split(
        self, work: Callable[[Sequence[Item]], T], items: Sequence[Item]
    ) -> Iterator[tuple[Sequence[Item], T | AnswerError]]:
        """`work` asks about the items together, and if that fails about each half, and so on.

        So each AnswerError is that of a single item. Parts come in order, with their results.
        """
        result: T | AnswerError
        try:
            result = work(items)
        except AnswerError as error:
            result = error
        if isinstance(result, AnswerError) and len(items) > 1:
            yield from self.split(work, items[: len(items) // 2])
            yield from self.split(work, items[len(items) // 2 :])
            return
        self._n_refused += isinstance(result, AnswerError)
        if self._n_refused >= MAX_OPENING_REFUSALS and not self._has_answered:
            raise ArgthreadError(
                f"stopping, as the first {MAX_OPENING_REFUSALS} comments were all refused: {result}"
            )
        yield items, result

    def map(
        self, work: Callable[[Item], T], items: Iterable[Item]
    ) -> Iterator[tuple[Item, T | AnswerError]]:
        """Each item with its result, in order, side by side. `work` is `ask`, or calls it."""

        def attempt(item: Item) -> tuple[Item, T | AnswerError]:
            try:
                return item, work(item)
            except AnswerError as error:
                return item, error

        # An executor would keep an interrupted program alive until every request had ended.
        with ThreadPool(self.requests) as pool:
            waiting: deque[AsyncResult[tuple[Item, T | AnswerError]]] = deque()
            for item in items:
                waiting.append(pool.apply_async(attempt, (item,)))
                while waiting and (waiting[0].ready() or len(waiting) >= _AHEAD * self.requests):
                    yield waiting.popleft().get()
            while waiting:
                yield waiting.popleft().get()

    def _check_whole(self, completion: Completion, text: str) -> None:
        if completion.finish_reason == "length":
            raise ValueError(
                f"the answer was cut off; a context of {self.context:,} tokens allows it "
                f"{self.answer_budget:,}"
            )
        if not (n_read := completion.prompt_tokens):
            return
        n_answered = min(completion.answer_tokens, self.answer_budget)  # the rest was thought
        if n_read + n_answered > self.context:
            raise ValueError(
                f"the request and its answer took {n_read + completion.answer_tokens:,} tokens, "
                f"more than the stated context of {self.context:,}"
            )
        # A prompt that was cut silently has fewer tokens than words, or just fills a context of a
        # usual size. One that has that size by chance will not in the second, longer try.
        fills = any(abs(n_read - 2**power) <= 4 for power in range(11, 18))
        if fills or _SMALLEST_CUT <= n_read < 0.9 * len(_WORD.findall(text)):
            raise ValueError(
                f"the server seems to have cut the request to {n_read:,} tokens, so its context "
                f"is smaller than the stated {self.context:,}"
            )


def _last_object(content: str) -> dict[str, Any]:
    """A server that ignores the schema lets drafts come before it, and remarks after it."""
    text = content.rpartition("</think>")[2].partition("<think>")[0]
    end = len(text.rstrip().removesuffix("```").rstrip())
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    last, done, is_broken = None, 0, False
    for brace in re.finditer(r'\{\s*["}]', text):
        if brace.start() >= done:
            try:
                last, done = decoder.raw_decode(text, brace.start())
            except (json.JSONDecodeError, RecursionError):
                is_broken = True  # so what follows may be a part of it
    if last is not None and (done == end or not is_broken):
        return last
    if not text.strip():
        raise ValueError("the answer is empty")
    raise ValueError(f"the answer must be a JSON object, not {brief(text.strip(), 60)}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("the answer has a key twice")
    return found
