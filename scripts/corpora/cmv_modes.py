"""The cmv-modes corpus (Hidey et al. 2017, Chakrabarty et al. 2019) as labelled threads.

The corpus marks spans, and this project labels sentences:

- A sentence is a claim if it holds a claim span or points into an earlier post, else a premise if
  it holds a premise span. The title is a claim.
- A claim's links within its own post are dropped. Of several links, the longest span's first is
  kept. Support, agreement and partial agreement are support; the rest are attack.
- Each post's parent is the post before it in the file.

Some files are not well-formed XML, so patterns read them. The marked-up text has line breaks at
span edges that would give the labels away: labels are laid on the text in `original/`, and where
that has no copy of a post, those breaks are closed.
"""

from __future__ import annotations

import hashlib
import html
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

import srsly

from spacy_argthread.errors import ArgthreadError
from spacy_argthread.lang import split_sentences
from spacy_argthread.lang.blocks import LIST_MARKER
from spacy_argthread.thread import Link, Post, Sentence, Thread

from .sources import read_files

SUBSET = Path("corpus/cmv-modes.json")  # in the project's folder
_FILES = r"(?:v2\.0|original)/(?:positive|negative)/\d+\.xml"
_THREAD = re.compile(r'<thread ID="(\w+)"')
_TITLE = re.compile(r"<title>(.*?)</title>", re.DOTALL)
_POST = re.compile(r"<(OP|reply)\b([^>]*)>(.*?)</\1>", re.DOTALL)
_TAG = re.compile(r"<(/?)(claim|premise)\b([^>]*)>|</?!--(?:>|: (?=<))")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_FOOTER = re.compile(r"_+\s+&gt; \*Hello, users of CMV!.*", re.DOTALL)
_WORD = re.compile(r"\w+|\S")
_SUPPORT = ("support", "agreement", "partial_agreement")


@dataclass
class _RawPost:
    id: str
    author: str
    markup: str


@dataclass
class _Span:
    role: str
    attributes: dict[str, str]
    start: int
    end: int = 0


def convert(source: Path, subset: Path) -> list[Thread]:
    """Convert the threads of the opening posts that `subset` lists, after checking their digest."""
    wanted = srsly.read_json(subset)
    files = {}
    for name, data in read_files(source, _FILES).items():
        xml = data.decode("utf-8", errors="replace").replace("\r\n", "\n")
        if (match := _THREAD.search(xml)) and match[1] in wanted["folds"]:
            files[name] = list(_read_posts(xml, match[1]))
    marked = {name: posts for name, posts in files.items() if name.startswith("v2.0")}
    originals = {
        post.id: post.markup for name in files if name not in marked for post in files[name]
    }
    used = [(post.markup, originals.get(post.id)) for posts in marked.values() for post in posts]
    digest = hashlib.sha256(repr(used).encode("ascii", "backslashreplace")).hexdigest()
    if digest != wanted["sha256"]:
        raise ArgthreadError(
            f"{source} is not the version of cmv-modes that {subset} describes: its {len(marked)} "
            f"labelled files have the digest {digest}"
        )
    return [
        Thread(
            _label(posts, originals),
            id=name.removeprefix("v2.0/").removesuffix(".xml").replace("/", "-"),
            meta={"group": posts[0].id, "fold": wanted["folds"][posts[0].id]},
        )
        for name, posts in marked.items()
    ]


def opening_posts(source: Path) -> set[str]:
    """The ids of all opening posts in this copy, the reserved ones too if it has them."""
    texts = (data.decode("utf-8", errors="replace") for data in read_files(source, _FILES).values())
    return {match[1] for text in texts if (match := _THREAD.search(text))}


def _read_posts(xml: str, thread_id: str) -> Iterator[_RawPost]:
    for tag, attributes, markup in _POST.findall(xml):
        fields = dict(_ATTRIBUTE.findall(attributes))
        markup = _FOOTER.sub("", markup).strip()
        if tag == "OP":
            markup = "\n\n".join([*_TITLE.findall(xml), markup])
        yield _RawPost(fields.get("id", thread_id), fields.get("author", ""), markup)


def _unescape(text: str) -> str:
    return html.unescape(html.unescape(text))  # Reddit's escapes, inside XML's


def _strip_markup(markup: str) -> tuple[str, list[_Span]]:
    text, position = "", 0
    spans: list[_Span] = []
    unclosed: list[_Span] = []
    for tag in _TAG.finditer(markup):
        text += _unescape(markup[position : tag.start()])
        position = tag.end()
        if tag[2] and not tag[1]:
            spans.append(_Span(tag[2], dict(_ATTRIBUTE.findall(tag[3])), len(text)))
            unclosed.append(spans[-1])
        elif tag[2] and unclosed:
            unclosed.pop().end = len(text)
    return text + _unescape(markup[position:]), spans


def _close_line_breaks(text: str) -> str:
    paragraphs = []
    for paragraph in re.split(r"\n\s*\n", text):
        lines: list[str] = []
        for line in filter(None, map(str.strip, paragraph.split("\n"))):
            own_line = line.startswith(">") or LIST_MARKER.match(line)
            if lines and not own_line and not lines[-1].startswith(">"):
                lines[-1] += " " + line
            else:
                lines.append(line)
        paragraphs.append("\n".join(" ".join(line.split()) for line in lines))
    return "\n\n".join(paragraphs).strip()


def _place(
    spans: list[_Span], marked: str, text: str, sentences: list[Sentence]
) -> list[list[int]]:
    """For each span, the sentences of `text` that hold it, the one with most of its words first."""
    old, new = list(_WORD.finditer(marked)), list(_WORD.finditer(text))
    matcher = SequenceMatcher(None, [w[0] for w in old], [w[0] for w in new], autojunk=False)
    ends = [sentence.end for sentence in sentences]
    words = [
        (old[i + k].start(), bisect_left(ends, new[j + k].end()))
        for i, j, size in matcher.get_matching_blocks()
        for k in range(size)
        if old[i + k][0].isalnum()
    ]
    places = []
    for span in spans:
        held = [sentence for offset, sentence in words if span.start <= offset < span.end]
        places.append(sorted(dict.fromkeys(held), key=held.count, reverse=True))
    return places


def _label(raw_posts: list[_RawPost], originals: dict[str, str]) -> list[Post]:
    posts: list[Post] = []
    targets = {"title": (raw_posts[0].id, 0)}
    users: dict[str, str] = {}
    for raw in raw_posts:
        marked, spans = _strip_markup(raw.markup)
        text = _unescape(originals[raw.id]) if raw.id in originals else _close_line_breaks(marked)
        sentences = split_sentences(text)
        held: list[list[_Span]] = [[] for _ in sentences]
        for span, places in zip(spans, _place(spans, marked, text, sentences), strict=True):
            for i in places:
                held[i].append(span)
            if places and "id" in span.attributes:
                targets[span.attributes["id"]] = (raw.id, places[0])
        for i, sentence in enumerate(sentences):
            own = [] if sentence.quote else held[i]
            _label_sentence(sentence, (raw.id, i), own, targets)
        posts.append(
            Post(
                text,
                id=raw.id,
                parent=posts[-1].id if posts else None,
                author=users.setdefault(raw.author, f"user{len(users) + 1}"),
                sentences=sentences,
            )
        )
    return posts


def _label_sentence(
    sentence: Sentence,
    place: tuple[str, int],
    spans: list[_Span],
    targets: dict[str, tuple[str, int]],
) -> None:
    links = [
        Link(*targets[ref], "support" if span.attributes.get("rel") in _SUPPORT else "attack")
        for span in sorted(spans, key=lambda span: span.start - span.end)
        for ref in span.attributes.get("ref", "").split("_")
        if targets.get(ref, place) != place
    ]
    replies = [link for link in links if link.post != place[0]]
    if replies or place == targets["title"] or any(span.role == "claim" for span in spans):
        sentence.role, links = "claim", replies
    else:
        sentence.role = "premise" if spans else "none"
    sentence.link = links[0] if links else None
    sentence.no_link = not links
