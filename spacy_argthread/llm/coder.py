"""A language model judges comments on a proposal, proposes themes, assigns to them and sums up."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from ..digest.corpus import is_rejected
from ..digest.themes import MIN_COMMENTS, Code, Coding, Points
from ..digest.themes.coding import merged
from ..errors import ArgthreadError, brief
from ..thread import Post, Thread
from ..thread.post import Verdict
from ..thread.subject import answers
from .client import Client, estimate_tokens
from .questionnaire import (
    PROPOSING,
    SUMMARISING,
    Survey,
    codebook_question,
    side_survey,
    summary_question,
    theme_survey,
)
from .quoting import quote
from .server import AnswerError

T = TypeVar("T")

_AT_ONCE = 20  # comments
_MAX_SAMPLE = 600  # points from which a codebook is proposed
_FEWEST_THEMES, _MOST_THEMES = 3, 20
_LINE_TOKENS = 6
_POINT_TOKENS = 80
_THEME_TOKENS = 150
_QUESTION_TOKENS = 200
_LEANS = {"for": 1.0, "against": -1.0, "neither": 0.0}


class Cited(NamedTuple):
    """A statement of a summary, and the posts that it rests on."""

    text: str
    posts: list[int]


class Coder:
    """The text is sent as it is given, so take out first what may not be sent.

    `warn` is told of all that got no usable answer, and `progress` of requests done and in all.
    """

    def __init__(
        self,
        client: Client,
        warn: Callable[[str], None],
        progress: Callable[[int, int], object] = lambda *_: None,
    ) -> None:
        self.client, self._warn, self._progress = client, warn, progress

    def judge(self, threads: Iterable[Thread]) -> list[Thread]:
        """Copies, in which each answer to a proposal has its verdict, or None if it got none."""
        copies = [replace(t, posts=[replace(post) for post in t.posts]) for t in threads]
        asked: dict[tuple[str, str | None], list[Post]] = defaultdict(list)
        for thread in copies:
            if thread.proposal is not None:
                ids = answers(thread)
                own = (post for post in thread.posts if post.id in ids and _own_text(post))
                asked[thread.proposal, thread.question] += own
        for (proposal, question), posts in asked.items():
            room = self.client.room(side_survey("", None).instructions)
            quoted, is_clipped = quote(proposal, room // 2)
            if is_clipped:
                raise ArgthreadError("--proposal is too long: shorten it, or raise --llm-context")
            survey = side_survey(quoted, _quoted(question))
            sides = self._ask(survey, dict(enumerate(posts)), "not put to the proposal")
            for number, post in enumerate(posts):
                side = sides.get(number)
                post.verdict = Verdict(side, 1.0, _LEANS[side]) if side else None
        everyone = [post for posts in asked.values() for post in posts]
        if everyone and not any(post.verdict for post in everyone):
            raise ArgthreadError(f"{self.client.model} judged no comment on the proposal")
        return copies

    def propose(
        self, points: Points, question: str | None, n_themes: int | None = None, first: int = 1
    ) -> list[Code]:
        """A codebook, from as many points as fit in a request. Empty if it gives no usable one."""
        if len(points.posts) - len(points.set_aside) < MIN_COMMENTS or not len(points.distinct):
            return []
        texts = [points.pieces[n].text for n in points.sample(points.distinct, _MAX_SAMPLE)]
        random.Random(0).shuffle(texts)
        quoted = [quote(text, _POINT_TOKENS)[0] for text in texts]
        room = self.client.room(PROPOSING) - 2 * _QUESTION_TOKENS
        bounds = (n_themes or _FEWEST_THEMES, n_themes or _MOST_THEMES)
        # A point that a content filter stops is unlikely to be in the second sample too.
        for sample in _batches(quoted, room, _MAX_SAMPLE)[:2]:
            try:
                themes = self.client.ask(codebook_question(sample, _quoted(question), *bounds))
            except AnswerError as error:
                problem = error
                continue
            return [
                Code(f"t{number}", name, description, question=question, generated=True)
                for number, (name, description) in enumerate(themes, first)
            ]
        self._warn(f"the themes are found without the language model: {problem}")
        return []

    def assign(
        self, points: Points, codes: Sequence[Code], question: str | None
    ) -> dict[int, list[str]]:
        """Each answer's themes by id. One that gets no usable answer is left out."""
        themes = [code for same in merged(codes) for code in same]
        if not themes:
            return {}
        if not (survey := self._theme_survey(themes, question)):
            self._warn(
                f"the {len(themes):,} themes do not fit in a request, so the comments are "
                "matched to them without the language model. Raise --llm-context"
            )
            return {}
        entries = points.corpus.entries
        posts = {post: entries[post].post for post in points.posts if post not in points.set_aside}
        places = self._ask(survey, posts, "matched to themes without the language model")
        return {post: [themes[place].id for place in own] for post, own in places.items()}

    def summarise(
        self, points: Points, coding: Coding, question: str | None
    ) -> dict[str, list[Cited]]:
        """By theme id, from a spread of each theme's quotes."""
        room = self.client.room(SUMMARISING) - 2 * _QUESTION_TOKENS

        def ask(theme: Code) -> list[Cited]:
            quotes = list({point.text: point for point in coding.quotes[theme.id]}.values())
            spread = quotes[:: max(1, len(quotes) // (2 * _AT_ONCE))]
            [shown, *_] = _batches((quote(p.text, _POINT_TOKENS)[0] for p in spread), room)
            name = quote(theme.name, _POINT_TOKENS)[0]
            statements = self.client.ask(summary_question(name, shown, _quoted(question)))
            return [Cited(text, [spread[n].post for n in cited]) for text, cited in statements]

        themes = [t for t in coding.themes if t.parent is None and coding.quotes[t.id]]
        summaries = {}
        for done, (theme, result) in enumerate(self.client.map(ask, themes), 1):
            self._progress(done, len(themes))
            if isinstance(result, AnswerError):
                self._warn(f"the theme {brief(theme.name, 60)} has no summary: {result}")
            else:
                summaries[theme.id] = result
        return summaries

    def _theme_survey(self, themes: list[Code], question: str | None) -> Survey[list[int]] | None:
        """With the themes' descriptions, or if those take too much room with their names alone."""
        for texts in ([theme.text for theme in themes], [theme.name for theme in themes]):
            survey = theme_survey([quote(t, _THEME_TOKENS)[0] for t in texts], _quoted(question))
            if estimate_tokens(survey.preamble) <= self.client.room(survey.instructions) * 2 // 3:
                return survey
        return None

    def _ask(self, survey: Survey[T], posts: Mapping[int, Post], outcome: str) -> dict[int, T]:
        """Posts with the same text are asked about once. `outcome` is that of a refusal."""
        room = self.client.room(survey.instructions) - estimate_tokens(survey.question([]).text)
        same: dict[str, list[int]] = defaultdict(list)
        n_clipped = 0
        for number, post in posts.items():
            quoted, is_clipped = quote(_own_text(post), room - _LINE_TOKENS)
            same[quoted].append(number)
            n_clipped += is_clipped
        if n_clipped:
            self._warn(f"comments read only in part: {n_clipped:,}. Raise --llm-context")

        def ask(batch: list[str]) -> list[tuple[Sequence[str], list[T] | AnswerError]]:
            return list(self.client.split(lambda p: self.client.ask(survey.question(p)), batch))

        batches = _batches(sorted(same), room)
        found: dict[int, T] = {}
        for done, (batch, parts) in enumerate(self.client.map(ask, batches), 1):
            self._progress(done, len(batches))
            for texts, result in [(batch, parts)] if isinstance(parts, AnswerError) else parts:
                if isinstance(result, AnswerError):
                    ids = ", ".join(posts[number].id for text in texts for number in same[text])
                    self._warn(f"{outcome}: posts {brief(ids, 300)}: {result}")
                    continue
                for text, answer in zip(texts, result, strict=True):
                    found |= dict.fromkeys(same[text], answer)
        return found


def _quoted(question: str | None) -> str | None:
    return quote(question, _QUESTION_TOKENS)[0] if question else None


def _own_text(post: Post) -> str:
    """Without what it quotes."""
    if post.is_skipped or is_rejected(post):
        return ""
    if post.sentences is None:
        return post.text.strip()
    return " ".join(post.text[s.start : s.end] for s in post.sentences if not (s.quote or s.code))


def _batches(texts: Iterable[str], room: int, size: int = _AT_ONCE) -> list[list[str]]:
    batches: list[list[str]] = []
    left = 0
    for text in texts:
        cost = estimate_tokens(text) + _LINE_TOKENS
        if cost > left or len(batches[-1]) == size:
            batches.append([])
            left = room
        batches[-1].append(text)
        left -= cost
    return batches
