"""Starting a training run from the weights of a trained pipeline."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

from ..errors import ArgthreadError
from ..loading import load
from ..ml.shim import shims_of
from ..ml.words import CUES
from ..pipeline.base import ThreadPipe

_CUE_RATE = 0.1  # cues learned on thousands of pairs should move little on hundreds


@registry.callbacks("argthread.copy_weights.v1")
def make_copy_weights(
    source: str | None, cues: str | None = None
) -> Callable[[Language], Language]:
    """For `[initialize.after_init]`: go on from `source`, a trained pipeline of the same shape,
    and from the label cues of `cues`, a pipeline of any shape. Either may be None."""
    return partial(_copy_weights, source, cues)


def _cues(nlp: Language) -> Model:
    parts = (part for _, part in nlp.pipeline if isinstance(part, ThreadPipe))
    for node in (node for part in parts for node in part.model.walk()):
        if node.name == CUES:
            return node
    raise ArgthreadError("to copy label cues, both pipelines need argthread.WithLabelCues.v1")


def _copy_weights(source: str | None, cues: str | None, nlp: Language) -> Language:
    if source:
        copy_weights(load(source), nlp)
    if cues:
        _cues(nlp).from_bytes(_cues(load(cues)).to_bytes())
        for shim in shims_of(_cues(nlp)):
            shim.rate = _CUE_RATE
    return nlp


def copy_weights(trained: Language, nlp: Language) -> None:
    weights = {
        name: p.model.to_bytes() for name, p in trained.pipeline if isinstance(p, ThreadPipe)
    }
    for name, component in nlp.pipeline:
        if isinstance(component, ThreadPipe):
            try:
                component.model.from_bytes(weights[name])
            except (KeyError, ValueError, RuntimeError) as error:
                raise ArgthreadError(
                    f"the pipeline to start from has another config: its {name} does not fit"
                ) from error
