"""Findings with a reviewer's corrections. assets/edits.js applies them in the same way."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ..corrections.placing import Placing
from ..corrections.review import PostCorrection, Review, ThemeCorrection, proposal_key
from ..errors import ArgthreadError, brief
from ..export.text import one_line
from .changes import Changes
from .claims import gather_claims
from .corpus import Corpus
from .findings import Findings
from .meaning import plain_form
from .themes import Theme, Themes
from .verdicts import Verdict


def correct(guessed: Findings, placing: Placing) -> Findings:
    """`placing` was made for the threads of `guessed`."""
    corpus, changes = guessed.corpus, Changes()
    numbers = {(entry.thread, entry.post.id): n for n, entry in enumerate(corpus.entries)}
    finders = {id(review): _ThemeFinder(guessed.themes, review) for review in placing.reviews}
    for review in placing.reviews:
        _rename(guessed.themes, finders[id(review)], review, changes, placing)
    comments = set(corpus.comments())
    on_others: dict[str, int] = {}
    for review, own, thread, post_id in placing.posts:
        post = numbers[thread, post_id]
        if own.added:
            changes.post_cells[post] = {**changes.post_cells.get(post, {}), **own.added}
        if not own.is_on_comment:
            continue
        if post not in comments:
            placing.refuse(f"{own.where}: it is no longer counted as a comment")
            continue
        if own.verdict and review.proposal != proposal_key(guessed.proposal):
            on_others[review.source] = on_others.get(review.source, 0) + 1
            own = replace(own, verdict=None)
        if problem := _correct_comment(post, own, finders[id(review)], changes):
            placing.refuse(f"{own.where}: {problem}")
        elif own.is_on_comment:
            placing.n_applied += 1
    for source, n in on_others.items():
        placing.refuse(
            f"{source}: verdicts left out: {n:,}. Give the --proposal that they were made for"
        )

    claims = guessed.claims
    if placing.changes_graph:
        claims = gather_claims(replace(Corpus.of(placing.threads), n_missing=corpus.n_missing))
    themes = guessed.themes.reassigned(corpus, changes.themes).renamed(changes.names)
    verdicts = guessed.verdicts | {post: Verdict(side) for post, side in changes.verdicts.items()}
    return Findings(claims, themes, guessed.proposal, verdicts, changes, guessed)


def _correct_comment(
    post: int, own: PostCorrection, finder: _ThemeFinder, changes: Changes
) -> str | None:
    """Returns what is wrong with its themes. Its verdict holds all the same."""
    if own.verdict:
        changes.verdicts[post] = own.verdict
    if own.checked:
        changes.checked.add(post)
    try:
        if own.themes is not None:
            changes.themes[post] = finder.places(own.themes)
    except ArgthreadError as error:
        return f"{error}{'. Only its verdict was applied' * bool(own.verdict)}"
    return None


def _rename(
    themes: Themes, finder: _ThemeFinder, review: Review, changes: Changes, placing: Placing
) -> None:
    wanted: list[tuple[ThemeCorrection, Theme, str]] = []
    for own in review.themes:
        theme, name = finder.find(own), one_line(own.renamed or "")
        if theme is None and (name or any(own.added.values())):
            placing.refuse(f"{own.where}: {finder.absence(own.name)}")
        if theme and own.added:
            changes.theme_cells[theme.id] = own.added
        if theme and name and name != theme.name:
            wanted.append((own, theme, name))
    names = changes.names | {theme.id: name for _, theme, name in wanted}
    taken = [plain_form(names.get(theme.id, theme.name)) for theme in themes.themes]
    for own, theme, name in wanted:
        if theme in themes.themes and taken.count(plain_form(name)) > 1:
            placing.refuse(
                f"{own.where}: another theme is called {brief(name)}. To merge the two, give the "
                "sheet of themes to --themes"
            )
        else:
            changes.names[theme.id] = name
            placing.n_applied += 1


class _ThemeFinder:
    """Found themes are numbered anew when the input changes, so only their names tell them."""

    def __init__(self, themes: Themes, review: Review) -> None:
        self._themes = themes
        self._every = [*themes.themes, *(p for theme in themes.themes for p in theme.subthemes)]
        places = {theme.id: place for place, theme in enumerate(themes.themes)}
        self._places: dict[str, int | None] = {}
        self._names: dict[str, str] = {}
        for rank in range(3):  # a name as it was shown comes before a new one
            for own in (own for own in review.themes if rank < len(own.keys)):
                theme = self.find(own)
                for key in (own.keys[rank], _key(own.keys[rank])):
                    self._places.setdefault(key, places.get(theme.id) if theme else None)
                self._names.setdefault(_key(own.keys[rank]), own.name)
        for place, theme in enumerate(themes.themes):
            self._places.setdefault(_key(theme.name), place)

    def find(self, own: ThemeCorrection) -> Theme | None:
        is_lasting = own.source == self._themes.source != "found"
        for name in filter(None, (own.name, own.renamed)):
            if named := [theme for theme in self._every if _key(theme.name) == _key(name)]:
                return next((theme for theme in named if theme.id == own.id), named[0])
        return next((theme for theme in self._every if is_lasting and theme.id == own.id), None)

    def places(self, pieces: Iterable[str]) -> list[int]:
        """A name with a semicolon in it comes from a sheet in several pieces."""
        found, pending = [], ""
        for piece in pieces:
            pending = f"{pending}; {piece}" if pending else piece
            key = pending if pending in self._places else _key(pending)
            if key in self._places:
                if (place := self._places[key]) is None:
                    break
                found.append(place)
                pending = ""
        if pending:
            raise ArgthreadError(self.absence(self._names.get(_key(pending), pending)))
        return list(dict.fromkeys(found))

    def absence(self, name: str) -> str:
        advice = ". Found themes change with the input: fix them with --themes"
        is_found = self._themes.source == "found" and name in self._names.values()
        return f"this run has no theme {brief(name, 60)}{advice * is_found}"


def _key(name: str) -> str:
    return one_line(name.replace("；", ";").replace(";", "; ")).replace(" ;", ";").casefold()
