"""Which lines of a message are other people's, whether or not they are marked as quotes."""

from __future__ import annotations

import re
from itertools import groupby, pairwise

from .earlier import SURE, Context, letters, weight
from .headings import Heading, Kind, find_headings
from .lines import Line

_SURE_ALONE = 40  # letters; so many in a row are a copy even with no heading above them
_SENTENCE_GAP = re.compile(r"(?<=[.!?]) +|(?<=[。！？])(?=.)")
_OTHER_MARK = re.compile(r" {0,8}(?:[|｜#%:}》]|\w{1,20}>+) ?")
_TAG = re.compile(r"\s*(?:[\[(<【]{1,2}(\w[\w .]{0,30})[\])>】]|(\w[\w ]{0,30})[:>：])")


def mark_history(lines: list[Line], context: Context) -> list[Line]:
    """The lines without the headings of quoted messages, and with every copied line as a quote."""
    lines = [_with_usual_mark(line, context) for line in lines]
    headings = list(find_headings(lines, context))
    ends = [*(heading.start for heading in headings), len(lines)]
    marked = _own_part(lines[: ends[0]], context)
    is_first, in_copy = True, False
    for heading, end in zip(headings, ends[1:], strict=True):
        below, depth = lines[heading.end : end], lines[heading.start].depth
        opening = next((line for line in below if line.words), Line(depth, ""))
        is_marked = opening.depth > depth or depth > 0
        if is_marked and not in_copy:
            keeps = heading.kind is Kind.POSSIBLE and not depth and not _copies(below, context)
            marked += lines[heading.start : heading.end] if keeps else []
            marked += _own_part(below, context)
        elif (copy := _copy(heading, below, context, marked, is_first, in_copy)) is not None:
            marked += [Line(0, ""), *copy]
            is_first, in_copy = False, True
        else:
            marked += _own_part(lines[heading.start : end], context)
    return marked


def _with_usual_mark(line: Line, context: Context) -> Line:
    """Some quote with "|" or "Ada>", which is a mark only before someone's earlier words."""
    mark = None if line.depth else _OTHER_MARK.match(line.words)
    rest = line.words[mark.end() :] if mark else ""
    if weight(key := letters(rest)) >= SURE and context.has(key):
        return Line(1, rest)
    return line


def _copy(
    heading: Heading,
    lines: list[Line],
    context: Context,
    above: list[Line],
    is_first: bool,
    in_copy: bool,
) -> list[Line] | None:
    """What follows a heading with no quote marks, or None if the heading is the author's own."""
    is_parents = context.is_reply and not context.has_parent
    if heading.kind is Kind.ATTRIBUTION:  # with nothing above it, its quote may have been cut out
        is_trusted = is_parents and any(line.words and not line.depth for line in above)
    else:
        is_trusted = heading.kind is Kind.CERTAIN or (heading.kind is Kind.FIELDS and is_parents)
    is_absent = is_first and is_trusted and is_parents and context.parent is not None
    if not is_absent and (compared := _compared(lines, context)) is not None:
        return compared
    if not (is_trusted or in_copy):
        return None
    # There is nothing to compare it with. Mail from outside the thread is kept, as a quote.
    quoted, is_answer = [], False
    for line in lines:
        is_tagged = is_first and is_parents and not line.depth and _is_tagged(line.words, context)
        is_answer = is_tagged or (is_answer and bool(line.words))
        is_own = is_answer or not line.words
        quoted.append(line if is_own else Line(line.depth + 1, line.words, is_parents))
    return quoted


def _compared(lines: list[Line], context: Context) -> list[Line] | None:
    """An earlier message's copy, in which what is new is an answer. None if it is no such copy."""
    pairs = pairwise([Line(0, ""), *lines])
    lines = [piece for above, line in pairs for piece in _pieces(line, above, context)]
    keys = [letters(line.words) for line in lines]
    copied = _copied(keys, context)
    found = [key for key, is_copy in zip(keys, copied, strict=True) if is_copy]
    if not found or not _is_enough(found, sum(map(len, keys)), context):
        return None
    first = copied.index(True)  # what stands above it was put there by a server
    is_old = [is_copy or i < first for i, is_copy in enumerate(copied)]
    for i in range(1, len(lines)):  # a bare link or an image goes with the text above it
        is_old[i] = is_old[i if keys[i] else i - 1]
    for i in reversed(range(len(lines) - 1)):  # and a rule with the text below it
        is_old[i] = is_old[i if lines[i].words.strip(" _=*-") else i + 1]
    marked = []
    for line, old in zip(lines, is_old, strict=True):
        if old and line.words:
            marked.append(Line(line.depth + 1, line.words, True))
        else:  # some people mark their answers with >>
            marked.append(Line(0, line.words) if context.has_parent else line)
    return marked


def _is_enough(found: list[str], size: int, context: Context) -> bool:
    """A greeting or a sign-off in common does not make a text that message's copy."""
    if 2 * sum(map(len, found)) >= size:
        return True
    for message in context.likely:
        shared = sum(len(key) for key in found if key in message.own)
        if shared and shared >= min(_SURE_ALONE, len(message.own) / 2):
            return True
    return context.has_parent and any(
        weight(key) >= SURE and key in context.ancestors[0].own for key in found
    )


def _pieces(line: Line, above: Line, context: Context) -> list[Line]:
    """A line, cut where an answer was typed into it."""
    sentences = _SENTENCE_GAP.split(line.words)
    if line.depth or len(sentences) == 1 or context.has(letters(line.words)):
        return [line]
    copied = _copied([letters(words) for words in (above.words, *sentences)], context)[1:]
    if not any(copied):
        return [line]
    groups = groupby(zip(copied, sentences, strict=True), lambda pair: pair[0])
    return [Line(0, " ".join(sentence for _, sentence in group)) for _, group in groups]


def _copied(keys: list[str], context: Context) -> list[bool]:
    """A short line, such as "No.", counts only beside the line that it stood beside before."""
    filled = [i for i, key in enumerate(keys) if key]
    copied = [False] * len(keys)
    for n, i in enumerate(filled):
        key = keys[i]
        if weight(key) >= SURE:
            copied[i] = context.has(key)
            continue
        pairs = [keys[filled[n - 1]] + key] if n else []
        pairs += [key + keys[j] for j in filled[n + 1 : n + 2]]
        copied[i] = context.is_line(key) or any(weight(p) >= SURE and context.has(p) for p in pairs)
    return copied


def _copies(lines: list[Line], context: Context) -> bool:
    return any(_copied([letters(line.words) for line in lines], context))


def _own_part(lines: list[Line], context: Context) -> list[Line]:
    """Lines that are the author's unless they are marked, or plainly repeat a message above."""
    keys = [letters(line.words) for line in lines]
    marked: list[Line] = []
    previous, is_cited = "", False
    for line, key in zip(lines, keys, strict=True):
        if line.depth:
            is_known = weight(key) < SURE or context.has(key)
            if context.has_parent:
                is_history = is_known and not (is_cited and weight(key) < SURE)
            else:
                is_history = context.is_reply and not is_cited
            is_answer = context.has_parent and not is_known and _is_tagged(line.words, context)
            line = Line(0, line.words) if is_answer else line._replace(is_history=is_history)
        elif key and marked and marked[-1].depth and _spills(previous, key, context):
            line = marked[-1]._replace(words=line.words)
        elif line.words:
            is_cited = line.words.endswith((":", "："))
        marked.append(line)
        previous = key
    return _with_repeats(marked, keys, context)


def _spills(quoted: str, key: str, context: Context) -> bool:
    """Some programs wrap a quoted line, and leave the second half with no mark."""
    return weight(quoted) >= 2 * SURE and context.has(quoted + key)


def _with_repeats(lines: list[Line], keys: list[str], context: Context) -> list[Line]:
    """Paragraphs that were pasted from someone else's message above become quotes, and stay."""
    others = [message.own for message in context.ancestors if message.author != context.author]
    repeated: set[int] = set()
    run: list[int] = []  # the latest paragraphs, if they follow one another in such a message
    for is_text, group in groupby(
        range(len(lines)), lambda i: bool(keys[i]) and not lines[i].depth
    ):
        numbers = list(group)
        if not (is_text and others):
            continue
        run += numbers
        together = "".join(keys[i] for i in run)
        if not any(together in own for own in others):
            run = list(numbers)
        elif weight(together) >= _SURE_ALONE:
            repeated.update(run)
        for span in [numbers, *([i] for i in numbers)]:
            key = "".join(keys[i] for i in span)
            is_whole = weight(key) >= SURE and key in others
            if is_whole or (weight(key) >= _SURE_ALONE and any(key in own for own in others)):
                is_cut = span != numbers and not lines[span[0]].words.endswith(
                    (".", "?", "!", "。")
                )
                repeated.update(() if is_cut else span)
    if all(i in repeated or line.depth or not keys[i] for i, line in enumerate(lines)):
        return lines  # someone who sends only the same words is signing up to them
    return [Line(1, line.words) if i in repeated else line for i, line in enumerate(lines)]


def _is_tagged(words: str, context: Context) -> bool:
    """Does it open with the author's name or initials, as in "[Bo] No" or "BT: No"?"""
    tag, names = _TAG.match(words), re.findall(r"\w+", (context.author or "").casefold())
    forms = {*names, "".join(names), "".join(name[0] for name in names)}
    return tag is not None and letters(tag[1] or tag[2]) in forms
