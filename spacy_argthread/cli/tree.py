"""An analysed thread as a coloured tree, for a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.text import Text

from ..export.stances import ATTACK, SUPPORT
from ..thread import Post, Sentence, Thread, tree
from ..thread.subject import answers
from .messages import printable

_MAX_LEVELS = 6  # deeper posts stop moving right; their heading still names the parent
_ROLE_STYLES = {"claim": "bold", "premise": "", "none": "dim", "quote": "dim italic", "code": "dim"}
_WIDE = "\u3000-\u9fff\uff00-\uffef"
# A note, a word or a wide character, with the punctuation that may not open or close a line
_UNBREAKABLE = re.compile(
    rf"(?:→ \w+ \d+(?: \(\d+%\))?,?|no side|↑ \w+"
    rf"|[「『（]?(?:[^\s{_WIDE}]+|.)[。、，．！？」』）ー]*) *"
)
_VERBS = {SUPPORT: ("supports", "blue"), ATTACK: ("attacks", "dark_orange")}
_SIDE_STYLES = {"for": "blue", "against": "dark_orange"}


def show(threads: Iterable[Thread]) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    for thread in threads:
        console.print(Text("\n").join(_lines(thread, console)), soft_wrap=True)


def _lines(thread: Thread, console: Console) -> Iterator[Text]:
    count = f"{len(thread.posts):,} post{'' if len(thread.posts) == 1 else 's'}"
    yield Text.assemble((f"Thread {_flat(thread.id or '')}", "bold underline"), f"  {count}")
    for name, text in (("Question", thread.question), ("Proposal", thread.proposal)):
        if text:
            yield from _wrap(Text.assemble((f"{name}: ", "bold"), _flat(text)), console.width)
    on_proposal = answers(thread) if thread.proposal else ()
    numbers, total = {}, 0
    order = tree.walk(thread.parents())
    for i, _ in order:
        numbers[thread.posts[i].id] = total + 1
        total += len(thread.posts[i].sentences or ())
    for i, depth in order:
        post = thread.posts[i]
        margin = Text.assemble(("│ " * min(depth, _MAX_LEVELS), "dim"))
        yield margin
        yield margin + _heading(post) + _verdict(post, post.id in on_proposal)
        for number, sentence in enumerate(post.sentences or (), numbers[post.id]):
            kind = "quote" if sentence.quote else "code" if sentence.code else sentence.role or ""
            style = _ROLE_STYLES.get(kind, "")
            label = Text.assemble((f"{number:>{len(str(total))}} ", "dim"), (f"{kind:8}", style))
            body = Text.assemble((_flat(post.text[sentence.start : sentence.end]), style))
            body += _link(sentence, numbers)
            if sentence.relation:
                body.append(f"  ↑ {_flat(sentence.relation.label)}", "dim")
            for line in _wrap(body, max(20, console.width - len(margin) - len(label))):
                line.rstrip()
                yield margin + label + line
                label = Text(" " * len(label))
    yield Text()


def _wrap(text: Text, width: int) -> Iterable[Text]:
    """Rich breaks only at spaces, and Japanese has none."""
    cuts, used = [], 0
    for word in _UNBREAKABLE.finditer(text.plain):
        size = cell_len(word[0].rstrip())
        pieces = chop_cells(word[0], width) if size > width else [word[0]]
        place = word.start()
        for piece in pieces:
            if used and piece.strip() and used + cell_len(piece.rstrip()) > width:
                cuts.append(place)
                used = 0
            used, place = used + cell_len(piece), place + len(piece)
    return text.divide(cuts)


def _heading(post: Post) -> Text:
    details = f"post {_flat(post.id)}" + (f", reply to {_flat(post.parent)}" if post.parent else "")
    if post.is_skipped:
        details += ", not analysed"
    author = f"{_flat(post.author)}  " if post.author else ""
    return Text.assemble((author, "bold cyan"), (details, "dim"))


def _verdict(post: Post, is_on_proposal: bool) -> Text:
    if not (verdict := post.verdict):
        return Text()
    on = " the proposal" * is_on_proposal
    words = f"no side{' on' * is_on_proposal}" if verdict.side == "neither" else verdict.side
    # "No side" is mostly doubt between the sides, and its own probability is then low.
    score = "" if verdict.score is None or verdict.side == "neither" else f" ({verdict.score:.0%})"
    return Text.assemble("  ", (words + on + score, _SIDE_STYLES.get(verdict.side, "dim")))


def _link(sentence: Sentence, numbers: dict[str, int]) -> Text:
    if not (link := sentence.link):
        return Text()
    verb, style = _VERBS.get(link.label or "", ("answers", ""))
    score = "" if link.score is None else f" ({link.score:.0%})"
    note = f"→ {verb} {numbers[link.post] + link.sentence}{score}"
    note += "" if link.label else ", no side"
    return Text.assemble("  ", (note, style))


def _flat(text: str) -> str:
    return printable(" ".join(text.split()))
