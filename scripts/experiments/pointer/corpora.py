"""The gold threads of an experiment, and predictions that were made elsewhere."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from pathlib import Path

from spacy_argthread.errors import ArgthreadError, brief
from spacy_argthread.readers import read
from spacy_argthread.thread import Thread
from spacy_argthread.thread.scoring import score_roles
from spacy_argthread.training.corpus import require_labels
from spacy_argthread.training.folds import assign_folds, group_of, split

from ...corpora import microtexts
from ...corpora.sources import find_corpus


def read_corpus(path: Path) -> list[Thread]:
    threads = list(read(path))
    require_labels(threads, path)
    folds: dict[str, int] = {}
    for thread, fold in zip(threads, assign_folds(threads), strict=True):
        if folds.setdefault(group_of(thread), fold) != fold:
            raise ArgthreadError(
                f"{path}: thread {brief(thread.id)} is in fold {fold}, but another with its "
                f"opening post or meta.group is in fold {folds[group_of(thread)]}"
            )
    for fold in set(folds.values()):
        if sum(own != fold for own in folds.values()) < 2:
            raise ArgthreadError(
                f"{path} is too small: outside each fold there must be two different opening "
                "posts, one to train on and one to choose the epoch by"
            )
        require_labels(split(threads, fold)[0], f"{path} without fold {fold}")
    return threads


def read_microtexts(folders: list[Path]) -> list[Thread] | None:
    """None if no folder has the corpus."""
    try:
        source = find_corpus("microtexts", folders)
    except ArgthreadError:
        return None
    return microtexts.convert(source)


def read_predictions(path: Path, gold: list[Thread]) -> list[Thread]:
    """The file's prediction for each gold thread, matched by id."""
    if not path.exists():
        raise ArgthreadError(f"{path} does not exist")
    predicted = list(read(path))
    for side, threads in (("the corpus", gold), (path, predicted)):
        for name, count in Counter(thread.id for thread in threads).most_common(1):
            if count > 1:
                raise ArgthreadError(f"{side} has {count} threads with the id {brief(name)}")
    by_id = {thread.id: thread for thread in predicted}
    if missing := [thread.id for thread in gold if thread.id not in by_id]:
        raise ArgthreadError(
            f"{path} lacks {len(missing)} of the corpus's {len(gold)} threads, such as "
            f"{brief(missing[0])}"
        )
    matched = [by_id[thread.id] for thread in gold]
    # Scoring refuses other sentences than the gold ones. Its message should name this file.
    score_roles(zip((replace(thread, source=str(path)) for thread in gold), matched, strict=True))
    return matched
