"""Starting a training run from the weights of a trained pipeline."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

from ..errors import ArgthreadError
from ..loading import load
from ..ml.shim import parameters_of, shims_of
from ..ml.word_bilstm import NAME as WORDS
from ..ml.words import CUES
from ..pipeline.base import ThreadPipe

_CUE_RATE = 0.1  # cues learned on thousands of pairs should move little on hundreds


@registry.callbacks("argthread.copy_weights.v1")
def make_copy_weights(
    source: str | None, cues: str | None = None, words: str | None = None
) -> Callable[[Language], Language]:
    """For `[initialize.after_init]`: go on from `source`, a trained pipeline of the same shape,
    and from the label cues of `cues`, and the word BiLSTM of `words`, pipelines of any shape.
    Each may be None."""
    return partial(_copy_weights, source, cues, words)


def _models(nlp: Language) -> list[Model]:
    return [part.model for _, part in nlp.pipeline if isinstance(part, ThreadPipe)]


def _layer(nlp: Language, name: str) -> Model:
    for node in (node for model in _models(nlp) for node in model.walk()):
        if node.name == name:
            return node
    raise ArgthreadError(f"to copy the layer {name}, both pipelines need one")


def _copy_weights(
    source: str | None, cues: str | None, words: str | None, nlp: Language
) -> Language:
    if source:
        copy_weights(load(source), nlp)
    if cues:
        _layer(nlp, CUES).from_bytes(_layer(load(cues), CUES).to_bytes())
        for shim in shims_of(_layer(nlp, CUES)):
            shim.rate = _CUE_RATE
    if words:
        _layer(nlp, WORDS).from_bytes(_layer(load(words), WORDS).to_bytes())
    return nlp


def average_weights(first: Language, second: Language, share: float = 0.5) -> Language:
    """Let `second`, which was trained on from `first`, keep only this share of its change."""
    olds, news = parameters_of(_models(first)), parameters_of(_models(second))
    for old, new in zip(olds, news, strict=True):
        new.data = old.data.lerp(new.data, share)
    return second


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
            component.mark_trained()
