"""Teaching a small pipeline the probabilities that a larger one gives to unlabelled threads."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import srsly
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch

from ..errors import ArgthreadError
from ..io.files import replace_atomically
from ..ml.heads import SIDES
from ..ml.layout import Floats, Ints
from ..ml.shim import to_tensor
from ..pipeline import ComponentTagger, ThreadEncoder
from ..pipeline.gold import Gold, read_gold, remember
from ..pipeline.linker import Linker

_BATCH_THREADS = 32


class SoftLabels(Gold):
    """A teacher's probabilities in the place of gold labels."""

    said: dict[str, Floats]  # "role": (n, n_roles); for a linker: (n_pairs, 1 + n_sides)

    def role_weights(self) -> Floats:
        return self.said["role"] * self.layout.is_own[:, None]

    def sources(self, task: str) -> Ints:
        return np.flatnonzero(self.layout.is_own)

    def pair_weights(self, task: str, sources: Ints, targets: Ints) -> tuple[Floats, Floats]:
        if len(self.said[task]) != len(sources):
            raise ArgthreadError(f"the {task} linker and its teacher have different candidates")
        linked, sides = self.said[task][:, 0], self.said[task][:, 1:]
        return linked, sides * (linked * (sources != targets))[:, None]

    def verdicts(self, sources: Ints) -> Floats:
        """Right at the self-loops, whose label is the verdict."""
        is_reply = self.layout.parent[self.layout.post[sources]] >= 0
        return self.said["inter"][:, 1:] * is_reply[:, None]


def teach(teacher: Language, examples: Sequence[Example], folder: Path | None = None) -> None:
    """Have components learn the teacher's probabilities from these examples, in place of any
    labels. Teacher and student need the same `candidates`.

    They are kept in `folder`, so that a later call with the same arguments need not ask again.
    """
    lessons = []
    for example in examples:
        if read_gold([example]):
            lessons.append(SoftLabels(example.reference))
            remember(example.reference, lessons[-1])
    for number, batch in enumerate(minibatch(lessons, _BATCH_THREADS)):
        path = folder and folder / f"{number:05}.msgpack"
        if path and path.exists():
            opinions = srsly.read_msgpack(path)
        else:
            opinions = _ask(teacher, batch)
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                with replace_atomically(path, binary=True) as stream:
                    stream.write(srsly.msgpack_dumps(opinions))
        for lesson, opinion in zip(batch, opinions, strict=True):
            lesson.said = opinion


def _ask(teacher: Language, lessons: list[SoftLabels]) -> list[dict[str, Floats]]:
    (encoder,) = (part for _, part in teacher.pipeline if isinstance(part, ThreadEncoder))
    opinions = []
    encodings = encoder.encode([lesson.layout for lesson in lessons])
    for lesson, encoding in zip(lessons, encodings, strict=True):
        opinion = {}
        for head in encoder.heads:
            if isinstance(head, Linker):
                pairs = head.pairs(lesson.layout, lesson.sources(head.task))
                linked, sides = head.probabilities(encoding.states, pairs)
                padding = np.zeros((len(sides), len(SIDES) - sides.shape[1]), dtype=np.float32)
                opinion[head.task] = np.hstack([linked[:, None], sides, padding])
            elif isinstance(head, ComponentTagger):
                logits = to_tensor(head.model.predict((encoding.states,)))
                opinion[head.task] = logits.cpu().softmax(dim=1).numpy()
        opinions.append(opinion)
        lesson.layout.states = None
    return opinions
