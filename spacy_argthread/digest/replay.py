"""Replays a list of edits. Of two that set one thing, the later counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

from ..edits import schema
from ..edits.sentences import Outcome
from ..errors import ArgthreadError, brief
from ..export.text import one_line
from .consultation import Consultation
from .meaning import plain_form
from .themes import Code

Place = tuple[str | None, str]  # a question, and the id of one of its themes


class Edited:
    """What a person set, by post, and each question's themes as they now stand.

    Codes with one name are one theme, under the id of the first. `revived` names the found themes
    that edits refer to and this run lacks.
    """

    def __init__(self, consultation: Consultation, edits: Iterable[schema.Edit]) -> None:
        self._consultation = consultation
        questions = consultation.questions.values()
        self.codes = {own.text: list(own.codes) for own in questions}
        self.given = {post: ids for own in questions for post, ids in own.given.items()}
        self.themes: dict[int, list[str]] = {}
        self.verdicts: dict[int, str] = {}
        self.set_aside: dict[int, bool] = {}
        self.quotes: dict[str, list[int]] = {}
        self.post_cells: dict[int, dict[str, str]] = {}
        self.theme_cells: dict[str, dict[str, str]] = {}
        self.named: set[str] = set()
        self.revived: list[str] = []
        self.outcome = Outcome()
        self._former: dict[tuple[str | None, str], str] = {}
        taken = {code.id for codes in self.codes.values() for code in codes}
        self._new_ids = (f"n{number}" for number in count(1) if f"n{number}" not in taken)
        for edit in edits:
            self._apply(edit)

    @property
    def posts(self) -> set[int]:
        return self.themes.keys() | self.verdicts.keys() | self.set_aside.keys()

    def group(self, question: str | None, id: str) -> list[Code]:
        """The codes that are one theme with this one."""
        codes = self.codes[question]
        own = next(code for code in codes if code.id == id)
        if own.parent:
            return [own]
        return [c for c in codes if not c.parent and plain_form(c.name) == plain_form(own.name)]

    def _apply(self, edit: schema.Edit) -> None:
        match edit:
            case schema.Check():
                self._check(edit)
            case schema.Rename():
                self._rename(edit)
            case schema.Add() | schema.Delete() | schema.Split() | schema.Quotes():
                with self._trying(edit.where):
                    getattr(self, f"_{edit.edit}")(edit)

    @contextmanager
    def _trying(self, where: str, n_applied: int = 1) -> Iterator[None]:
        try:
            yield
            self.outcome.n_applied += n_applied
        except ArgthreadError as error:
            self.outcome.problems.append(f"{where}: {error}")

    def _check(self, edit: schema.Check) -> None:
        consultation = self._consultation
        ticks = consultation.ticks
        subjects = filter(None, (consultation.proposal, ticks.column if ticks else None))
        is_on_subject = edit.proposal in map(schema.proposal_key, subjects)
        stayed = consultation.locator.have_rows_stayed(own.comment for own in edit.comments)
        n_verdicts: Counter[bool] = Counter()
        for own in edit.comments:
            n_verdicts[is_on_subject] += own.verdict is not None
            verdict = own.verdict if is_on_subject else None
            is_set = (verdict, own.themes, own.set_aside) != (None, None, None)
            if not (is_set or any(own.added.values())):
                continue
            with self._trying(own.where, is_set):
                post = self._post(own.comment, stayed)
                self.post_cells[post] = self.post_cells.get(post, {}) | own.added
                if verdict:
                    self.verdicts[post] = verdict
                if own.set_aside is not None:
                    self.set_aside[post] = own.set_aside
                if own.themes is not None:
                    question = consultation.corpus.question_of(post)
                    parents = {code.id: code.parent for code in self.codes[question]}
                    ids = (self._find(theme, question) for theme in own.themes)
                    self.themes[post] = [parents.get(id) or id for id in ids]
                if own.set_aside is None and (own.themes or verdict in ("for", "against")):
                    self.set_aside.pop(post, None)
        if n_verdicts[False]:
            self.outcome.problems.append(
                f"{edit.where}: verdicts left out: {n_verdicts[False]:,}. Give the --proposal that "
                "they were made for"
            )

    def _rename(self, edit: schema.Rename) -> None:
        found: list[tuple[schema.Renamed, str | None, list[Code]]] = []
        for own in edit.themes:
            if own.name or own.description is not None or any(own.added.values()):
                with self._trying(own.where, bool(own.name)):
                    places = self._places(own.theme)
                    found += ((own, place[0], self.group(*place)) for place in places)
        before = {
            code.id: (code, len(self.group(q, code.id))) for _, q, own in found for code in own
        }
        for own, question, group in found:
            self.theme_cells[group[0].id] = self.theme_cells.get(group[0].id, {}) | own.added
            name = one_line(own.name or "")
            for code in group:
                self._former.setdefault((question, plain_form(code.name)), code.id)
                if name:
                    self.named.add(group[0].id)
                    code = replace(code, name=name, generated=False)
                if own.description is not None:
                    code = replace(code, description=own.description)
                self.codes[question] = [
                    code if c.id == code.id else c for c in self.codes[question]
                ]
        for question, codes in self.codes.items():
            for place, code in enumerate(codes):
                old, size = before.get(code.id, (code, len(codes)))
                if len(self.group(question, code.id)) > size:
                    codes[place] = replace(code, former_text=old.former_text or old.text)

    def _add(self, edit: schema.Add) -> None:
        question = self._question(edit.question)
        codes = (code for code in self.codes[question] if code.parent is None)
        twins = [code.id for code in codes if plain_form(code.name) == plain_form(edit.name)]
        id = twins[0] if twins else self._append(question, edit.name, edit.description)
        for post in self._posts(edit.comments, edit.where):
            self.themes[post] = [id]

    def _delete(self, edit: schema.Delete) -> None:
        for question in self._questions(edit.theme):
            if id := self._known(edit.theme, question):
                self._replace(question, id, [], lambda _: [])

    def _split(self, edit: schema.Split) -> None:
        [(question, id), *_] = self._places(edit.theme)
        first, second = (
            replace(Code.from_dict(half.model_dump()), id=own)
            for half, own in zip(edit.halves, (id, next(self._new_ids)), strict=True)
        )
        moved = set(self._posts(edit.moved, edit.where))
        halves = [first, second]
        self._replace(question, id, halves, lambda post: [halves[post in moved].id])

    def _quotes(self, edit: schema.Quotes) -> None:
        [(question, id), *_] = self._places(edit.theme)
        for code in self.group(question, id):
            self.quotes.pop(code.id, None)
        self.quotes[id] = self._posts(edit.comments, edit.where)

    def _post(self, comment: schema.Comment, rows_stayed: bool | None = None) -> int:
        corpus = self._consultation.corpus
        post = self._consultation.locator.find(comment, rows_stayed=rows_stayed)
        if corpus.entries[post].post.is_skipped or not corpus.own_lines(post):
            raise ArgthreadError("it is no longer counted as a comment")
        return post

    def _posts(self, comments: list[schema.Comment], where: str) -> list[int]:
        posts = []
        for comment in comments:
            with self._trying(where, 0):
                posts.append(self._post(comment))
        return posts

    def _question(self, text: str | None) -> str | None:
        if text not in self.codes and len(self.codes) != 1:
            raise ArgthreadError(f"the input has no question {brief(text)}")
        return text if text in self.codes else next(iter(self.codes))

    def _questions(self, theme: schema.Theme) -> list[str | None]:
        """Before each question had themes of its own, a theme named none."""
        return [theme.question] if theme.question in self.codes else list(self.codes)

    def _places(self, theme: schema.Theme) -> list[Place]:
        questions = self._questions(theme)
        places = [(own, id) for own in questions if (id := self._known(theme, own))]
        if not (places or len(questions) == 1):
            raise ArgthreadError(f"this run has no theme {brief(theme.name, 60)}")
        return places or [(questions[0], self._find(theme, questions[0]))]

    def _find(self, theme: schema.Theme, question: str | None) -> str:
        """A found theme that is gone comes back under its old name."""
        if id := self._known(theme, question):
            return id
        if theme.source != "found":
            raise ArgthreadError(f"this run has no theme {brief(theme.name, 60)}")
        self.revived.append(theme.name)
        return self._append(question, theme.name, "")

    def _known(self, theme: schema.Theme, question: str | None) -> str | None:
        codes = self.codes[question]
        alike = [code for code in codes if plain_form(code.name) == plain_form(theme.name)]
        named = [code.id for code in sorted(alike, key=lambda code: code.parent is not None)]
        is_lasting = theme.source in (None, self._consultation.method["source"])
        ids = [theme.id] * (theme.id in named) + named
        ids.append(self._former.get((question, plain_form(theme.name))))
        ids += [theme.id] * (is_lasting and theme.source != "found")
        return next((id for id in ids if any(code.id == id for code in codes)), None)

    def _append(self, question: str | None, name: str, description: str) -> str:
        code = Code(next(self._new_ids), one_line(name), description, question=question)
        self.codes[question].append(code)
        return code.id

    def _replace(
        self, question: str | None, id: str, new: list[Code], heirs: Callable[[int], list[str]]
    ) -> None:
        """Its sub-themes go with it. A post that was given the theme gets its `heirs` instead."""
        old = {code.id for code in self.group(question, id)}
        kept = (c for c in self.codes[question] if c.id not in old and c.parent not in old)
        self.codes[question] = [*kept, *new]
        for table in (self.themes, self.given):
            for post, ids in table.items():
                table[post] = [new for id in ids for new in (heirs(post) if id in old else [id])]
