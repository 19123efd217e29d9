"""Soft labels for distillation and self-training."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch

from ..errors import ArgthreadError
from ..ml.layout import Floats, Ints
from ..ml.shim import to_tensor
from ..pipeline import ThreadEncoder
from ..pipeline.gold import Gold, read_gold, remember
from ..pipeline.linker import Linker
from ..thread import LINK_LABELS

_BATCH_THREADS = 64


class Lesson(Gold):
    """Teachers' probabilities in the place of gold labels."""

    said: dict[str, Floats]  # "role": (n, n_roles); for a linker: (n_pairs, 1 + n_labels)

    def role_weights(self) -> Floats:
        return self.said["role"] * self.layout.is_own[:, None]

    def sources(self, task: str) -> Ints:
        return np.flatnonzero(self.layout.is_own)

    def pair_weights(self, task: str, sources: Ints, targets: Ints) -> tuple[Floats, Floats]:
        if len(self.said[task]) != len(sources):
            raise ArgthreadError(f"the {task} linker and its teachers have different candidates")
        return self.said[task][:, 0], self.said[task][:, 1:]


def teach(teachers: Sequence[Language], examples: Sequence[Example]) -> None:
    """Have components learn the teachers' mean probabilities from these examples, in place of
    any labels. Teachers and students need the same `candidates`."""
    lessons = []
    for example in examples:
        for gold in read_gold([example]):
            lessons.append(gold if isinstance(gold, Lesson) else Lesson(example.reference))
            lessons[-1].layout = gold.layout  # with what encoders have left in it
            remember(example.reference, lessons[-1])
    for batch in minibatch(lessons, _BATCH_THREADS):
        opinions = zip(*(_ask(teacher, batch) for teacher in teachers), strict=True)
        for lesson, each in zip(batch, opinions, strict=True):
            lesson.said = {task: np.mean([one[task] for one in each], axis=0) for task in each[0]}


def relay(taught: Sequence[Example], copies: Sequence[Example]) -> None:
    """Have other Docs of the same threads teach the same, for a student with another encoder."""
    for original, copy in zip(taught, copies, strict=True):
        for lesson, gold in zip(read_gold([original]), read_gold([copy]), strict=True):
            assert isinstance(lesson, Lesson)
            relayed = Lesson(copy.reference)
            relayed.layout, relayed.said = gold.layout, lesson.said
            remember(copy.reference, relayed)


def _ask(teacher: Language, lessons: list[Lesson]) -> list[dict[str, Floats]]:
    (encoder,) = (part for _, part in teacher.pipeline if isinstance(part, ThreadEncoder))
    opinions = []
    encodings = encoder.encode([lesson.layout for lesson in lessons])
    for lesson, encoding in zip(lessons, encodings, strict=True):
        opinion = {}
        for head in encoder.heads:
            if isinstance(head, Linker):
                pairs = head.training_pairs(lesson)
                linked, support = head.probabilities(encoding.states, pairs)
                real = linked * (pairs.sources != pairs.targets)
                shares = {"support": real * support, "attack": real * (1 - support)}
                opinion[head.task] = np.stack([linked, *(shares[n] for n in LINK_LABELS)], axis=1)
            else:
                logits = to_tensor(head.model.predict((encoding.states,)))
                opinion[head.task] = logits.cpu().softmax(dim=1).numpy()
        opinions.append(opinion)
    return opinions
