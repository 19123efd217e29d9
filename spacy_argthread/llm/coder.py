"""A language model names a digest's themes, assigns its comments and judges them on a proposal."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from ..digest.corpus import Corpus
from ..digest.findings import Findings
from ..digest.meaning import plain_form
from ..digest.proposal import answering_posts
from ..digest.themes import Theme, Themes
from ..digest.verdicts import Verdict
from ..errors import ArgthreadError, brief
from .client import MAX_OPENING_REFUSALS, Client, estimate_tokens
from .questionnaire import NAMING, Survey, name_question, side_survey, theme_survey
from .quoting import quote
from .server import AnswerError

T = TypeVar("T")

_AT_ONCE = 20  # comments; one slip voids an answer
_N_SHOWN = 12  # sentences of a theme that is to be named
_LINE_TOKENS = 6
_NAME_TOKENS = 80
_THEME_TOKENS = 150


class Coder:
    """Only the corpus's text is sent, so pseudonymize that first.

    `warn` is told of all that got no usable answer, and `progress` of requests done and in all.
    """

    def __init__(
        self,
        client: Client,
        corpus: Corpus,
        warn: Callable[[str], None],
        progress: Callable[[int, int], None] = lambda *_: None,
    ) -> None:
        self.client, self.corpus = client, corpus
        self._warn, self._progress = warn, progress

    def code(self, findings: Findings) -> Findings:
        """Themes that were given keep their names, and those of a column their comments too."""
        verdicts = {} if findings.proposal is None else self._judge(findings.proposal)
        themes = findings.themes
        if themes.are_guessed:
            themes = self._assign(self._name(themes) if themes.source == "found" else themes)
        return replace(findings, themes=themes, verdicts=verdicts)

    def _judge(self, proposal: str) -> dict[int, Verdict]:
        """By post. A comment with no usable answer is left unjudged."""
        quoted, is_clipped = quote(proposal, self.client.room(side_survey("").instructions) // 2)
        if is_clipped:
            raise ArgthreadError("--proposal is too long: shorten it, or raise --llm-context")
        posts = answering_posts(self.corpus)
        sides = self._ask(side_survey(quoted), posts, "not put to the proposal")
        if posts and not sides:
            raise ArgthreadError(f"{self.client.model} judged no comment on the proposal")
        return {post: Verdict(sides[post], 1.0) for post in posts if post in sides}

    def _name(self, themes: Themes) -> Themes:
        """A theme keeps its phrases if it gets no usable name, or one that another has."""
        share = self.client.room(NAMING) // (_N_SHOWN + 2) - _LINE_TOKENS

        def ask(theme: Theme) -> str:
            texts = list(dict.fromkeys(map(self.corpus.claim_text, theme.lines)))
            shown = texts[:: max(1, len(texts) // (2 * _N_SHOWN))][:_N_SHOWN]
            phrases, *sentences = (quote(text, share)[0] for text in (theme.name, *shown))
            return self.client.ask(name_question(phrases, sentences))

        every = [*themes.themes, *(part for theme in themes.themes for part in theme.subthemes)]
        names: dict[str, str] = {}
        taken = {plain_form(theme.name) for theme in every}
        for done, (theme, name) in enumerate(self.client.map(ask, every), 1):
            self._progress(done, len(every))
            if isinstance(name, AnswerError):
                self._warn(f"the theme {brief(theme.name, 60)} was not named: {name}")
            elif plain_form(name) not in taken:
                names[theme.id] = name
                taken.add(plain_form(name))
        return themes.renamed(names, generated=True)

    def _assign(self, themes: Themes) -> Themes:
        """A comment with no usable answer keeps the themes that it has, as does an example."""
        if not (survey := self._theme_survey(themes)):
            self._warn(
                f"the {len(themes.themes):,} themes do not fit in a request, so the comments are "
                "matched to them without the language model. Raise --llm-context"
            )
            return themes
        posts = [post for post in self.corpus.comments() if post not in themes.pinned]
        if not (places := self._ask(survey, posts, "matched to themes without the language model")):
            return themes
        return replace(themes.reassigned(self.corpus, places), language_model=self.client.model)

    def _theme_survey(self, themes: Themes) -> Survey[list[int]] | None:
        """With what describes each theme, or if that takes too much room with their names alone."""

        def described(theme: Theme) -> str:
            is_found = themes.source == "found" and theme.lines
            about = self.corpus.claim_text(theme.lines[0]) if is_found else theme.description
            text = f"{theme.name}. {'For example: ' * bool(is_found)}{about}"
            return quote(text if about else theme.name, _THEME_TOKENS)[0]

        for show in (described, lambda theme: quote(theme.name, _NAME_TOKENS)[0]):
            survey = theme_survey([show(theme) for theme in themes.themes])
            if estimate_tokens(survey.preamble) <= self.client.room(survey.instructions) * 2 // 3:
                return survey
        return None

    def _ask(self, survey: Survey[T], posts: Iterable[int], outcome: str) -> dict[int, T]:
        """Posts with the same text are asked about once. `outcome` is that of a refusal."""
        room = self.client.room(survey.instructions) - estimate_tokens(survey.question([]).text)
        same: dict[str, list[int]] = defaultdict(list)
        n_clipped = 0
        for post in posts:
            text = " ".join(self.corpus.lines[line].text for line in self.corpus.own_lines(post))
            quoted, is_clipped = quote(text, room - _LINE_TOKENS)
            same[quoted].append(post)
            n_clipped += is_clipped
        if n_clipped:
            self._warn(f"comments read only in part: {n_clipped:,}. Raise --llm-context")

        batches = _batches(sorted(same), room)
        results = self.client.map(lambda batch: self.client.ask(survey.question(batch)), batches)
        answers: dict[int, T] = {}
        for done, (batch, result) in enumerate(results, 1):
            self._progress(done, len(batches))
            if not isinstance(result, AnswerError):
                pairs = zip(batch, result, strict=True)
                answers |= {post: answer for text, answer in pairs for post in same[text]}
                continue
            ids = (self.corpus.entries[post].post.id for text in batch for post in same[text])
            self._warn(f"{outcome}: posts {brief(', '.join(ids), 300)}: {result}")
            if done == MAX_OPENING_REFUSALS and not answers:
                raise ArgthreadError(f"stopping, as the first {done} requests were all refused")
        return answers


def _batches(texts: Iterable[str], room: int) -> list[list[str]]:
    batches: list[list[str]] = []
    left = 0
    for text in texts:
        cost = estimate_tokens(text) + _LINE_TOKENS
        if cost > left or len(batches[-1]) == _AT_ONCE:
            batches.append([])
            left = room
        batches[-1].append(text)
        left -= cost
    return batches
