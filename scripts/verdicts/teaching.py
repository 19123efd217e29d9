"""A `trf` classifier's verdicts on real text that has none, for an `sm` one to learn from."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import srsly
from spacy.util import minibatch

from spacy_argthread.io.files import replace_atomically
from spacy_argthread.loading import load
from spacy_argthread.ml.judge_pairs import Pair

from .written import Labelled

COMPONENT = "verdict_classifier"
_AT_ONCE = 100


def judged(teacher: str | Path, pairs: Sequence[Pair], kept: Path) -> list[Labelled]:
    """The file `kept` holds the verdicts so far, so that a stopped run goes on."""
    sides = {Pair(*pair): side for pair, side in (srsly.read_json(kept) if kept.exists() else ())}
    if new := [pair for pair in pairs if pair not in sides]:
        judge: Any = load(teacher, config={"nlp.pipeline": [COMPONENT]}).get_pipe(COMPONENT)
        kept.parent.mkdir(parents=True, exist_ok=True)
        for batch in minibatch(new, _AT_ONCE):
            rows = judge.model.ops.to_numpy(judge.model.predict(batch))
            for pair, logits in zip(batch, rows, strict=True):
                sides[pair] = judge.calibration.on_parent(logits, None).side
            with replace_atomically(kept) as stream:
                stream.write(srsly.json_dumps(list(sides.items())))
    return [(pair, sides[pair]) for pair in pairs]
