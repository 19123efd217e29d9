"""The kind of one column, judged by its values first and by its heading where they leave doubt."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from ...io.column_names import fold, plain
from ..scales import asks_for_side, is_on_a_scale
from ..values import is_null
from . import headings
from .cells import NUMBER, is_code, is_contact, is_date, is_sentence, is_words, share, size_in_words

ALWAYS_TEXT = {"text", "body", "comment", "本文", "コメント"}

_FEW = 12  # values, which make a category however few the rows
_MANY = 20  # answers, from which their variety is no accident
_LONG = 20  # words. Hardly an option is so long, so an answer that repeats is a form letter.
_IN_NAMES = {"of", "the", "and", "&", "for", "de", "del", "la", "du", "des", "i", "y", "-"}
_OPTION_BREAK = re.compile(r"[;,|、\n]")
_NOTHING = re.compile(
    r"nothing( else| more)?|no comments?|no thanks?( you)?|(as|see) above|nada|ningun[oa]?|res|cap"
    r"|rien|aucune?|ras|nichts|keine?|(特に)?(なし|無し|ない|ありません)"
)
_COMMENT = re.compile(r"(?i)comm?ent|kommentar|feedback|remar[kq]|意見|コメント|自由記")


@dataclass
class Column:
    """`label` is the heading in words, where `name` may be a code. `counts` has the first values.

    `can_type` is whether people could write in it, where the survey's tool says so. `note` tells
    the user what was assumed.
    """

    name: str
    label: str
    counts: Counter[str]
    can_type: bool | None = None
    kind: str = "other"
    note: str | None = None

    @property
    def is_unique(self) -> bool:
        return len(self.counts) == self.counts.total()

    @property
    def hides_answers(self) -> bool:
        """Whether a question that was taken for closed has sentences that only one person wrote."""
        is_closed = self.kind in ("category", "other") and self.can_type is None and not self.note
        if not (is_closed and headings.is_question(self.label)):
            return False
        return any(is_sentence(value) and is_words(value) for value in _own_words(self.counts))

    @property
    def is_worded(self) -> bool:
        return share(self.counts, is_words) >= 0.5


def kind_of(column: Column) -> str:
    """`text`, `side`, `category`, `time`, `id`, `contact` or `other`."""
    heading = column.label
    counts = Counter({value: n for value, n in column.counts.items() if not is_null(value)})
    if fold(heading) in ALWAYS_TEXT and column.is_worded:
        return "text"
    if not counts:
        return "other"
    if share(dict(islice(counts.items(), 20)), is_date) > 0.7:
        return "contact" if headings.asks_for_contact(heading) else "time"
    is_coded = share(counts, is_code) > 0.9
    is_own = 2 * len(counts) > counts.total() or headings.rank(heading, "account") is not None
    is_asked = headings.asks_for_contact(heading)
    if is_coded and is_own and headings.names_an_id(heading) and not is_asked:
        return "id"
    if share(counts, is_contact) >= 0.5:
        return "contact"
    if column.can_type is not False and _is_open(column, counts):
        return "text"
    if headings.is_name(heading) or (is_asked and _is_exact(counts)):
        return "contact"
    if is_coded and column.is_unique and share(counts, lambda v: len(v) > 7 and is_words(v)) > 0.9:
        return "id"
    is_numbers = share(counts, NUMBER.fullmatch) > 0.5
    if len(counts) > max(_FEW, 0 if is_numbers else counts.total() / 2):
        return "other"
    return "side" if asks_for_side(heading, counts) else "category"


def _is_exact(counts: Counter[str]) -> bool:
    """Neither a yes to being written to, nor a postal district, leads to a person."""
    return share(counts, lambda value: len(value) <= 4 or is_on_a_scale(value)) < 0.9


def _is_open(column: Column, counts: Counter[str]) -> bool:
    """Whether people gave their views in their own words."""
    heading = column.label
    is_field = headings.is_name(heading) or headings.names_another_field(heading)
    if is_field or share(counts, is_words) < 0.5:
        return False
    said = Counter({value: n for value, n in counts.items() if _says_something(value)})
    own = list(said) if column.can_type else _own_words(said)
    size = sum(map(size_in_words, own)) / max(len(own), 1)
    n_sentences = sum(map(is_sentence, own))
    own_share = share(said, set(own).__contains__)
    invites = headings.invites_views(heading)
    if not invites and (headings.asks_for_contact(heading) or headings.asks_for_fact(heading)):
        return size >= 12 or (size >= 6 and 2 * n_sentences > len(own))
    if column.can_type:
        return invites or size >= 2.5
    if headings.offers_choice(heading) and (size < 10 or own_share < 0.5):
        return False
    copies = [value for value, n in said.items() if n > 1 and is_sentence(value)]
    if share(said, set(copies).__contains__) >= 0.5:
        return _are_form_letters(column, copies, n_sentences)
    if invites and len(own) >= _MANY and own_share > 0.5:
        return True
    # "Traffic" may fill much of an open column, so where there are many the longer answers decide.
    if n_sentences or len(own) >= _MANY:
        longer = Counter({value: n for value, n in said.items() if size_in_words(value) >= 3})
        own_share = max(own_share, share(longer, set(own).__contains__))
    is_varied = own_share > (0.2 if invites and n_sentences else 0.5)
    return is_varied and (size >= _enough_words(heading, own) or 2 * n_sentences > len(own))


def _says_something(value: str) -> bool:
    is_short = len(value) < 60
    return is_words(value) and not (
        is_short and (is_on_a_scale(value) or _NOTHING.fullmatch(plain(value)))
    )


def _enough_words(heading: str, own: list[str]) -> float:
    """The mean length from which answers are views, and not labels or the names of places."""
    if headings.invites_views(heading):
        return 2
    if 2 * sum(map(_is_proper_name, own)) > len(own):
        return 8
    return 2.5 if headings.is_question(heading) and len(own) >= 10 else 3.5


def _are_form_letters(column: Column, copies: list[str], n_own_sentences: int) -> bool:
    """Sentences that many gave are a campaign's, or else the form's own options."""
    if n_own_sentences > len(copies) or _COMMENT.search(column.label):
        return True
    is_long = any(size_in_words(copy) >= _LONG for copy in copies)
    invites = headings.invites_views(column.label)
    if (is_long and (invites or n_own_sentences)) or (
        invites and len(copies) == 1 and len(column.counts) != 2
    ):
        column.note = "repeated answers were taken for form letters, and not for options"
        return True
    column.note = "repeated sentences were taken for options, and not for comments"
    return False


def _own_words(said: Counter[str]) -> list[str]:
    """The answers that are neither an option, which others gave too, nor a list of options."""

    def parts(answer: str) -> set[str]:
        return {part.strip(' []"').casefold() for part in _OPTION_BREAK.split(answer)} - {""}

    uses = Counter(part for answer in said for part in parts(answer))

    def is_list(answer: str) -> bool:
        if re.fullmatch(r'[^&]*;|\[".*"\]', answer):  # from Microsoft Forms and Decidim
            return True
        chosen = sum(len(part) for part in parts(answer) if uses[part] > 1)
        return 3 * chosen > sum(map(len, parts(answer))) and not answer.endswith((".", "。", "!"))

    return [answer for answer, n in said.items() if n == 1 and not is_list(answer)]


def _is_proper_name(text: str) -> bool:
    words = [word for word in text.split() if word not in _IN_NAMES]
    return len(words) > 1 and all(word[0].isupper() for word in words) and not text.isupper()
