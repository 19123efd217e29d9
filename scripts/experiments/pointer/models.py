"""The rows of the tables."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spacy_argthread.thread import Thread

from .neural import Neural
from .position import position_rule
from .settings import Settings
from .task_specific import TaskSpecific

# Takes training threads, test threads, settings and a seed. Returns predictions and a log.
Method = Callable[[list[Thread], list[Thread], Settings, int], tuple[list[Thread], dict[str, Any]]]


@dataclass(frozen=True)
class Row:
    title: str
    method: Method

    @property
    def is_neural(self) -> bool:
        return isinstance(self.method, Neural)


_THIRD = 1 / 3

# In the order of training: a run that is cut short has the main comparisons.
MODELS = {
    "position": Row("Position rule", position_rule),
    "ours": Row("Our model, α = β = 1/3", Neural("parallel", _THIRD, _THIRD)),
    "pn": Row("PN without Seq2Seq", Neural("pointer")),
    "ours-nosep": Row("Our model, no separators", Neural("parallel", _THIRD, _THIRD, False)),
    "shared": Row("Our model, shared parameters", Neural("shared", _THIRD, _THIRD)),
    "svm": Row("SVM", TaskSpecific("svm")),
    "logistic": Row("Logistic regression", TaskSpecific("logistic")),
    "ours-0.15": Row("Our model, α = β = 0.15", Neural("parallel", 0.15, 0.15)),
    "pn-seq2seq": Row("PN with Seq2Seq", Neural("seq2seq")),
    "stag": Row("STagBLSTM", Neural("tags")),
    "forest": Row("Random forest", TaskSpecific("forest")),
    "stag-nosep": Row("STagBLSTM, no separators", Neural("tags", separators=False)),
    "pn-nosep": Row("PN without Seq2Seq, no separators", Neural("pointer", separators=False)),
    "pn-seq2seq-nosep": Row("PN with Seq2Seq, no separators", Neural("seq2seq", separators=False)),
}

MICROTEXT_MODELS = {
    "within-post": Row("Our within-post model", Neural("intra")),
    "position": MODELS["position"],
}
