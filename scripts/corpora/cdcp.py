"""The CDCP corpus (Park and Cardie 2018): public comments with support links."""

from __future__ import annotations

import json
import re
from pathlib import Path

from spacy_argthread.thread import Link, Post, Sentence, Thread
from spacy_argthread.training.folds import N_FOLDS

from .sources import read_files

_UNIT = re.compile(r"<AC(\d+)>(.*?)</AC\1>", re.DOTALL)


def convert(source: Path) -> list[Thread]:
    """One thread a comment, dealt to folds in turn. Comments with broken tags are left out.

    The corpus has no roles of ours, but the scheme implies some: a unit that supports another is
    a premise, and a proposed policy, or a unit that is only supported, is a claim. The others keep
    no role. Of a unit's several links, the nearest is kept.
    """
    (data,) = read_files(source, r"CDCP_joint_train\.json").values()
    threads = []
    for number, record in enumerate(json.loads(data)):
        units, labels = _UNIT.findall(record["input"]), json.loads(record["output"])
        if [int(n) for n, _ in units] != list(range(1, len(labels["component_types"]) + 1)):
            continue
        name = f"cdcp-{number}"
        # In [1, 2, "reason"], the first unit is the one supported.
        links = [(b - 1, a - 1) for a, b, _ in labels["argument_relations_and_types"] if a != b]
        targets = dict(sorted(links, key=lambda link: -abs(link[0] - link[1])))
        text, sentences = "", []
        for i, ((_, unit), kind) in enumerate(zip(units, labels["component_types"], strict=True)):
            text += " " * bool(text)
            sentence = Sentence(
                len(text), len(text := text + unit.strip()), no_link=i not in targets
            )
            if i in targets:
                sentence.role, sentence.link = "premise", Link(name, targets[i], "support")
            elif kind == "policy" or any(target == i for _, target in links):
                sentence.role = "claim"
            sentences.append(sentence)
        post = Post(text, id=name, sentences=sentences)
        threads.append(Thread([post], id=name, meta={"group": name, "fold": number % N_FOLDS}))
    return threads
