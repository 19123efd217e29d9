"""Discourse treebanks, split into training, development and test relations."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_argthread.errors import ArgthreadError
from spacy_argthread.readers import read
from spacy_argthread.readers.treebanks.relation_pairs import detokenize
from spacy_argthread.thread import Post, Relation, Thread

from .sources import read_files

Splits = dict[str, list[Thread]]
N_SENSES = 11
_PARTS = ("train", "dev", "test")
_PDTB_SECTIONS = {"train": range(2, 21), "dev": range(2), "test": range(21, 23)}


def gdtb(source: Path) -> Splits:
    """GUM's own split, without Reddit, whose text is masked, and without GENTLE."""
    part_of = _gum_parts(source)
    with TemporaryDirectory() as folder:
        for name, data in read_files(source, r"gdtb/disrpt/GUM_(?!reddit)\w+\.rels").items():
            Path(folder, Path(name).name).write_bytes(data)
        return _split(read(folder), part_of.get, source)


def gum_training_texts(source: Path) -> list[Post]:
    part_of = _gum_parts(source)
    return [
        Post(detokenize(data.decode()))
        for name, data in read_files(source, r"gdtb/pdtb/raw/00/GUM_(?!reddit)\w+").items()
        if part_of.get(Path(name).name) == "train"
    ]


def pdtb(folder: Path) -> Splits:
    """The paper's split of the Wall Street Journal's sections: 2-20, 0-1 and 21-22."""

    def part_of(document: str) -> str | None:
        section = int(match[1]) if (match := re.match(r"wsj_(\d\d)", document)) else None
        return next((part for part, own in _PDTB_SECTIONS.items() if section in own), None)

    return _split(read(folder), part_of, folder)


def implicit(splits: Splits) -> Splits:
    return {
        part: [thread for thread in threads if thread.meta["type"] == "implicit"]
        for part, threads in splits.items()
    }


def relation(pair: Thread) -> Relation:
    found = (pair.posts[0].sentences or [])[1].relation
    assert found is not None
    return found


def frequent_senses(pairs: Iterable[Thread], n: int = N_SENSES) -> list[str]:
    """In PDTB 2.0's implicit training relations, the default gives the paper's 11."""
    counts = Counter(sense for pair in pairs if (sense := relation(pair).sense))
    return sorted(sense for sense, _ in counts.most_common(n))


def relabel(splits: Splits, change: Callable[[Relation], Relation | None]) -> Splits:
    """Copies with changed relations, less those that `change` turns into None."""
    changed: Splits = {part: [] for part in splits}
    for part, pairs in splits.items():
        for pair in pairs:
            if new := change(relation(pair)):
                (post,) = pair.posts
                first, second = post.sentences or []
                post = replace(post, sentences=[first, replace(second, relation=new)])
                changed[part].append(replace(pair, posts=[post]))
    return changed


def _gum_parts(source: Path) -> dict[str, str]:
    text = b"\n".join(read_files(source, r"splits\.md").values()).decode()
    sections = re.findall(r"^## (\w+)\s*$(.*?)(?=^## |\Z)", text, re.MULTILINE | re.DOTALL)
    return {name: part for part, body in sections for name in re.findall(r"GUM_\w+", body)}


def _split(pairs: Iterable[Thread], part_of: Callable[[str], str | None], source: Path) -> Splits:
    splits: Splits = {part: [] for part in _PARTS}
    for pair in pairs:
        part = part_of(pair.meta.get("group", ""))
        if part in splits and any(s.relation for s in pair.posts[0].sentences or ()):
            splits[part].append(pair)
    if empty := [part for part in _PARTS if not splits[part]]:
        raise ArgthreadError(f"{source} holds no relation of the {' or '.join(empty)} part")
    return splits
