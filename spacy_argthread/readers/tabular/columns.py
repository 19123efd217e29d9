"""How a table is read: the kind of each column, and which columns hold a post's fields."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping

from ...errors import ArgthreadError, brief
from ...io.column_names import NAMES, fold, hints_at_text
from ...io.sources import NotADiscussion
from ..dates import CLOCK, to_time
from . import headings, links
from .cells import cell_text, is_role, share
from .choices import Choices, find_column, listing
from .headings import rank
from .kinds import Column, kind_of
from .table import Table

_ONE_COLUMN_EACH = ("id", "parent", "thread", "author", "time", "title")
_OF_A_DISCUSSION = {"text", "body", "message", "content", "本文"}
_REPLY = {"response", "reply", "answer", "回答", "respuesta", "resposta", "réponse", "antwort"}


class Columns:
    """`fields` maps a post's fields to columns. `texts` are the columns that are read as posts,
    and `names` those that make the author's name. `unread` have text that is not read, and
    `problem` says why none is.

    In a survey each of `texts` is a question. Otherwise there is one, or a record has one of them.
    """

    def __init__(
        self,
        table: Table,
        given: Choices,
        counts: Mapping[str, Counter[str]] | None = None,
        *,
        as_survey: bool = False,
    ) -> None:
        self._table = table
        self._given = {k: [find_column(table, n) for n in names] for k, names in given.items()}
        self._fixed = {name for names in self._given.values() for name in names}
        self.all: dict[str, Column] = {}
        for name, values in table.sample.items():
            found = counts[name] if counts else Counter(filter(None, map(cell_text, values)))
            column = Column(name, table.labels.get(name, name), found, table.can_type.get(name))
            column.kind = "other" if self._is_nested(name) else kind_of(column)
            self.all[name] = column
        self.fields = {f: names[0] for f in _ONE_COLUMN_EACH if (names := self._given.get(f))}
        self.problem: ArgthreadError | None = None
        self.is_survey = self._is_survey(as_survey)
        self._overrule()
        self.texts = self._given.get("text") or self._find_texts()
        self._find_fields()
        self.names = self._find_names()
        rest = [c for c in self._free() if c.name not in {*self._taken(), *self.names}]
        self.unread = [c.name for c in rest if c.kind == "text" or c.hides_answers]
        self._settle_kinds()

    def of_kind(self, *kinds: str) -> list[Column]:
        return [column for column in self.all.values() if column.kind in kinds]

    @property
    def is_named(self) -> bool:
        """Whether the text was known by more than its looks."""
        is_headed = any(hints_at_text(name) or headings.is_question(name) for name in self.texts)
        return self.is_survey or "text" in self._given or is_headed

    def _is_nested(self, name: str) -> bool:
        return any(isinstance(value, dict | list) for value in self._table.sample[name])

    def _free(self) -> list[Column]:
        return [column for column in self.all.values() if column.name not in self._fixed]

    def _is_survey(self, is_asked: bool) -> bool:
        """A row for each respondent: a tool's export, a form, or several open questions."""
        if len(self._given.get("text", ())) > 1:
            return True
        if self.fields.keys() & {"parent", "thread", "title"}:
            return False
        if is_asked or self._table.tool:
            return True
        joins = (field for field in ("parent", "thread") if field not in self._given)
        if any(rank(name, field) is not None for field in joins for name in self.all):
            return False
        texts = [c.label for c in self.of_kind("text") if not self._is_aside(c)]
        texts = [text for text in texts if not headings.is_derived(text)]
        asked = [text for text in texts if headings.is_question(text)]
        if not asked and (self._table.folded_names & _OF_A_DISCUSSION or not self._table.top):
            return False
        if len(texts) > 1:
            unnamed = [text for text in texts if rank(text, "text") is None]
            is_all_named = len(unnamed) in (0, len(texts))
            return is_all_named or bool(asked) or any(map(headings.invites_views, unnamed))
        questions = sum(headings.is_question(column.label) for column in self.all.values())
        is_form = not self._table.folded_names.isdisjoint(NAMES["form"])
        return bool(texts) and (questions > 1 or (is_form and questions > 0))

    def _is_aside(self, column: Column) -> bool:
        """What the council wrote beside a comment is none of the public's."""
        has_comments = any(
            rank(c.name, "text") is not None and fold(c.name) not in _REPLY
            for c in self.of_kind("text")
        )
        return headings.is_by_staff(column.label) or (has_comments and fold(column.name) in _REPLY)

    def _overrule(self) -> None:
        for column in self.of_kind("side") if "side" in self._given else ():
            column.kind = "category"
        for kind, names in self._given.items():
            for name in names:
                self.all[name].kind, self.all[name].note = kind, None

    def _find_texts(self) -> list[str]:
        texts = [c.name for c in self.of_kind("text") if not self._is_aside(c)]
        if self.is_survey and texts:
            return texts
        free = [c for c in self._free() if c.kind not in ("contact", "time")]
        named = [c.name for c in free if rank(c.name, "text") is not None]
        worded = [c.name for c in free if c.is_worded and not self._is_nested(c.name)]
        rest = [n for n in worded if rank(n, "title") == 0 or not headings.names_another_field(n)]
        rest = [name for name in rest if not headings.is_label(name)]
        likely = [name for name in named if name in worded]
        if len(likely) > 1 and not self._table.top and self._table.are_alternatives(likely):
            return likely
        tiers = [
            [name for name in texts if name in named],
            [name for name in texts if hints_at_text(name)],
            [name for name in texts if not headings.is_derived(name)],
            texts or [c.name for c in self.of_kind("text")],
            [c.name for c in free if c.note],
        ]
        if not self.is_survey:  # short comments, which look like no open answers
            tiers += [likely, list(filter(hints_at_text, rest)), named]
            tiers += [[c.name for c in free if not c.counts and hints_at_text(c.name)]]
            tiers += [rest if len(rest) == 1 else []]
        found = next(filter(None, tiers), [])
        if len(found) > 1 and not self.is_survey:
            self.problem = ArgthreadError(
                f"more than one column could be the text: {', '.join(map(brief, found[:8]))}. "
                f"Choose with --column {brief('text=' + found[0])}, or read each as a thread with "
                f"--format survey. {listing(self._table)}"
            )
        elif not found:
            self.problem = NotADiscussion(
                "no column has open answers or looks like a post's text; name one with "
                f"--column text=NAME. {listing(self._table)}"
            )
        for column in (self.all[name] for name in found if self.all[name].kind != "text"):
            column.note = column.note and "repeated sentences were taken for comments"
        return found

    def _find_fields(self) -> None:
        self.fields |= {f: n for f, n in self._table.fields.items() if self._may_hold(f, n)}
        if self.is_survey:
            self._claim("id", "response id", lambda column: column.counts)
            self._claim("time", "form time", _has_dates)
        else:
            self._claim("parent", "parent")
        is_tree = "parent" in self.fields
        self._claim("id", "id")
        self._claim("id", "id or thread", lambda column: is_tree or column.is_unique)
        self._claim("id", "number", lambda column: is_tree or column.is_unique)
        self._claim("time", "time", _has_dates)
        self._claim("time", "time")
        self._claim("clock", "time", lambda column: share(column.counts, CLOCK.fullmatch) == 1)
        if self.is_survey:
            return
        self._claim("thread", "thread")
        self._claim("thread", "topic", lambda column: is_tree)
        if "thread" not in self.fields and "thread" not in self._given:
            self._claim("question", "question", lambda column: not column.is_unique)
        self._claim("title", "title")
        self._claim("deleted", "deleted")
        free = [column for column in self._free() if column.name not in self._taken()]
        if is_tree and "id" not in self.fields.keys() | self._given.keys():
            self.fields |= links.id_column(free, self.all[self.fields["parent"]])
        elif "id" in self.fields and not is_tree and "parent" not in self._given:
            self.fields |= links.path_column(free, self.all[self.fields["id"]])

    def _may_hold(self, field: str, name: str) -> bool:
        return field not in self.fields.keys() | self._given.keys() and name not in self._fixed

    def _taken(self) -> set[str]:
        return {*self.fields.values(), *self.texts}

    def _claim(self, field: str, names: str, fits: Callable[[Column], object] = bool) -> None:
        found = [c for c in self._usual(names) if self._may_hold(field, c.name) and fits(c)]
        if found:
            self.fields[field] = found[0].name

    def _usual(self, names: str) -> list[Column]:
        """The free columns that have one of these names, the likeliest first."""
        found = [c for c in self._free() if rank(c.name, names) is not None]
        found = [c for c in found if c.name not in self._taken() and not self._is_nested(c.name)]
        return sorted(found, key=lambda column: (not column.counts, rank(column.name, names)))

    def _find_names(self) -> list[str]:
        if "author" in self._given:
            return self._given["author"]
        named = [c for c in self._usual("author") if share(c.counts, is_role) < 0.5]
        usual = [c.name for c in named if share(c.counts, lambda value: "@" in value[1:]) < 0.5]
        parts = [c for c in self._free() if headings.is_name(c.label) and c.name not in self.texts]
        parts.sort(key=lambda column: headings.is_surname(column.label))
        is_by_parts = parts and (self.is_survey or all(map(headings.names_an_id, usual)))
        return [column.name for column in parts] if is_by_parts else usual[:1]

    def _settle_kinds(self) -> None:
        kinds = {"clock": "time", "path": "parent", "question": "thread", "deleted": "other"}
        for column in self.of_kind("text"):
            column.kind = "other"
        for field, name in self.fields.items():
            self.all[name].kind = kinds.get(field, field)
        for kind, names in (("author", self.names), ("text", self.texts)):
            for name in names:
                self.all[name].kind = kind


def _has_dates(column: Column) -> bool:
    return any(to_time(v, "dmy") or to_time(v, "mdy") for v in list(column.counts)[:20])
