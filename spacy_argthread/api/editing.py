"""The edits that a `Digest` takes. Each method checks its arguments and adds one to the list."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from ..digest.findings import Findings
from ..digest.meaning import plain_form
from ..digest.themes import Code, assign_themes, split_theme
from ..edits import schema
from ..errors import ArgthreadError, brief
from ..export.text import one_line
from .sources import as_list

Changes = dict[str, Any]
_AS_IT_IS: Any = object()


class Editing(ABC):
    """Comments are given by their `number` and themes by their `id`, as in `to_dict`.

    Each method returns the numbers of the other comments whose `themes` or `verdicts` moved, and
    the `lead` before and after. With a bad argument it raises ArgthreadError and changes nothing.
    """

    _findings: Findings

    @abstractmethod
    def _add_edit(self, edit: dict[str, Any]) -> Changes: ...

    def check(
        self,
        numbers: int | Iterable[int],
        *,
        themes: str | Iterable[str] | None = None,
        verdict: str | None = None,
        set_aside: bool | None = None,
    ) -> Changes:
        """Correct or confirm comments. Only what is given counts as seen; `themes=[]` is none."""
        ids = None if themes is None else as_list(themes)
        values = {"themes": ids, "verdict": verdict, "set_aside": set_aside}
        return self.check_all({"number": number, **values} for number in as_list(numbers))

    def check_all(self, checks: Iterable[Mapping[str, Any]]) -> Changes:
        """As one step of `undo`. Each has a `number`, and the keywords of `check`."""
        subject, comments = self._findings.consultation.subject, []
        for own in checks:
            post, ids = self._post(own.get("number")), own.get("themes")
            values = {key: own[key] for key in ("verdict", "set_aside") if own.get(key) is not None}
            if "verdict" in values and subject is None:
                raise ArgthreadError("a verdict needs a proposal or a column of sides")
            if ids is not None:
                values["themes"] = [self._theme(id, [post]) for id in ids]
            if not values:
                raise ArgthreadError("a check needs themes, a verdict or set_aside")
            comments.append({"comment": self._comment(post), **values})
        proposal = schema.proposal_key(subject)
        return self._add_edit({"edit": "check", "comments": comments, "proposal": proposal})

    def rename_theme(self, id: str, name: str, description: str | None = None) -> Changes:
        """The new name draws the comments that fit it."""
        name = self._free_name(name, self._code(id).question, [id])
        renamed = {"theme": self._theme(id), "name": name, "description": description}
        return self._add_edit({"edit": "rename", "themes": [renamed]})

    def merge_themes(self, ids: Iterable[str], name: str | None = None) -> Changes:
        """Under `name`, or else under that of the first."""
        codes = [self._code(id, is_main=True) for id in dict.fromkeys(ids)]
        if len(codes) < 2 or len({code.question for code in codes}) > 1:
            raise ArgthreadError("a merge needs two or more themes of one question")
        name = self._free_name(name or codes[0].name, codes[0].question, [c.id for c in codes])
        themes = [{"theme": self._theme(code.id), "name": name} for code in codes]
        return self._add_edit({"edit": "rename", "themes": themes})

    def split_theme(self, id: str) -> Changes:
        """Into the two parts that its comments fall into, each with a name of its own."""
        findings, question = self._findings, self._code(id, is_main=True).question
        edited, points = findings.edited, findings.consultation.questions[question].points
        new_id = f"{id} half"
        codes = split_theme(points, edited.codes[question], findings.codings[question], id, new_id)
        halves = [next(code for code in codes if code.id == own) for own in (id, new_id)]
        nearer = assign_themes(points, halves).assigned
        fixed = [p for p in points.posts if p in edited.themes or p in edited.given]
        moved = [p for p in fixed if id in findings.assigned[p] and nearer[p][:1] == [new_id]]
        return self._add_edit(
            {
                "edit": "split",
                "theme": self._theme(id),
                "halves": [half.to_dict() for half in halves],
                "moved": list(map(self._comment, moved)),
            }
        )

    def add_theme(
        self,
        name: str,
        description: str = "",
        *,
        question: str | None = None,
        comments: Iterable[int] = (),
    ) -> Changes:
        """`comments` get it as their only theme, and the others that fit it follow."""
        posts, questions = list(map(self._post, comments)), self._findings.codings
        asked = {self._findings.corpus.question_of(post) for post in posts}
        asked |= {question} if question is not None else set() if asked else set(questions)
        if len(asked) != 1 or (question := asked.pop()) not in questions:
            raise ArgthreadError("a theme needs one of the questions, and comments on that alone")
        edit = {"edit": "add", "name": self._free_name(name, question), "question": question}
        edit_comments = list(map(self._comment, posts))
        return self._add_edit({**edit, "description": description, "comments": edit_comments})

    def delete_theme(self, id: str) -> Changes:
        """Its comments take another theme that fits them, or none."""
        return self._add_edit({"edit": "delete", "theme": self._theme(id)})

    def choose_quotes(self, id: str, numbers: Iterable[int]) -> Changes:
        """The comments by which the theme is shown. With none, the typical ones are again."""
        posts = list(dict.fromkeys(map(self._post, numbers)))
        members = {
            point.post for point in self._findings.codings[self._code(id).question].quotes[id]
        }
        if strangers := [post + 1 for post in posts if post not in members]:
            raise ArgthreadError(f"comment {strangers[0]} is not in that theme")
        comments = list(map(self._comment, posts))
        return self._add_edit({"edit": "quotes", "theme": self._theme(id), "comments": comments})

    def correct_sentence(
        self, number: int, sentence: int, role: str, link: Mapping[str, Any] | None = _AS_IT_IS
    ) -> Changes:
        """`sentence` counts from 0. A link is None, or has a `number`, `sentence` and `stance`."""
        edit = {"edit": "sentence", **self._sentence(number, sentence), "role": role}
        if link is not _AS_IT_IS:
            target = self._sentence(link.get("number"), link.get("sentence")) if link else {}
            edit |= {"sets_link": True, "link": link and {**target, "stance": link.get("stance")}}
        return self._add_edit(edit)

    def _post(self, number: Any) -> int:
        if isinstance(number, bool) or not hasattr(number, "__index__"):
            raise ArgthreadError(f"a comment is given by its number, not by {brief(number)}")
        if number - 1 not in self._findings.assigned:
            raise ArgthreadError(f"there is no comment number {number}")
        return int(number) - 1

    def _comment(self, post: int) -> schema.Comment:
        return self._findings.consultation.locator.describe(post)

    def _sentence(self, number: Any, index: Any) -> dict[str, Any]:
        post, corpus = self._post(number), self._findings.corpus
        entry = corpus.entries[post]
        if index not in range(len(entry.lines)):
            raise ArgthreadError(f"comment {number} has no sentence {brief(index)}")
        line = corpus.lines[entry.lines[index]]
        seen = {"sentence": index, "text": line.text, "role": line.sentence.role or "none"}
        return seen | {"comment": self._comment(post), "post": entry.post.id}

    def _code(self, id: str, *, is_main: bool = False) -> Code:
        code = self._findings.themes.get(id)
        if code is None or (is_main and code.parent):
            raise ArgthreadError(f"there is no {'main ' * is_main}theme with the id {brief(id)}")
        return code

    def _theme(self, id: str, posts: Iterable[int] = ()) -> schema.Theme:
        code, findings = self._code(id), self._findings
        if any(findings.corpus.question_of(post) != code.question for post in posts):
            raise ArgthreadError(f"the theme {brief(code.name)} is one of another question")
        source = findings.consultation.method["source"]
        return schema.Theme(name=code.name, question=code.question, id=id, source=source)

    def _free_name(self, name: str, question: str | None, own: Iterable[str] = ()) -> str:
        if not plain_form(name := one_line(name)):
            raise ArgthreadError("a theme needs a name")
        others = (
            c for c in self._findings.codings[question].themes if not c.parent and c.id not in own
        )
        if plain_form(name) in (plain_form(code.name) for code in others):
            raise ArgthreadError(f"another theme is called {brief(name)}: merge the two instead")
        return name
