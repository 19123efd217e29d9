"""A reference Doc as training arrays.

The components learn from the reference's own posts, sentences and tokens. So neither a corpus
reader that loses the posts nor a splitter left out of `annotating_components` can mislead them.
"""

from __future__ import annotations

import weakref
from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..doc import record
from ..errors import ArgthreadError, ThreadError
from ..ml.heads import SIDES
from ..ml.layout import Floats, Ints, Layout, ints
from ..nn.losses import UNKNOWN
from ..thread import ROLES, Link

TASKS = ("role", "intra", "inter", "label", "no_link")
CLAIM, PREMISE, NONE = (ROLES.index(role) for role in ("claim", "premise", "none"))
SUPPORT, ATTACK, NEUTRAL = (SIDES.index(side) for side in ("support", "attack", None))


class Gold:
    """For each sentence: its `role`, its link's `label`, and its `intra` and `inter` targets.

    A sentence that surely has no link of a kind is its own target. All else is UNKNOWN, and so
    is whatever the thread's `meta.supervises` leaves out.
    """

    def __init__(self, reference: Doc) -> None:
        stored = record.find(reference)
        if stored is None:
            raise ArgthreadError(
                "a training example's reference holds no thread. Read the corpus with "
                "argthread.ThreadCorpus.v1, or build references with make_labelled_doc"
            )
        self.thread = stored.thread
        self.layout = layout = Layout(reference)
        layout.convention = stored.thread.meta.get("convention")
        sentences, itself = stored.sentences, np.arange(len(layout))
        role = ints([_index(ROLES, s.role) for s in sentences])
        label = ints([_side(s.link) for s in sentences])
        target = ints([stored.target(s) if s.link else UNKNOWN for s in sentences])
        within = (target != UNKNOWN) & (layout.post[target] == layout.post)
        between = (target != UNKNOWN) & ~within

        # A premise with no link has one that nobody marked. A claim with no link answers nothing
        # only if that is stated, or if the thread's other claims have reply links.
        no_link = np.array([s.no_link for s in sentences], dtype=bool)
        stated = no_link | between.any()
        no_intra = (role == CLAIM) | (role == NONE) | between | (no_link & (role == UNKNOWN))
        no_inter = (role == PREMISE) | (role == NONE) | within | ((role == CLAIM) & stated)
        intra = np.where(within, target, np.where(no_intra, itself, UNKNOWN))
        inter = np.where(between, target, np.where(no_inter, itself, UNKNOWN))
        self.taught = taught = stored.thread.meta.get("supervises", (*TASKS, "relation"))
        known = (*TASKS, "relation", "no_relation", "verdict")
        if not isinstance(taught, list | tuple) or not all(task in known for task in taught):
            reason = f"meta.supervises must be a list of some of {', '.join(known)}"
            raise ThreadError(reason, stored.thread.source, stored.thread.id)
        self.role, self.intra, self.inter, self.label = (
            np.where(layout.is_own & (task in taught), labels, UNKNOWN)
            for task, labels in zip(TASKS, (role, intra, inter, label), strict=False)
        )
        self._target = target
        # Links made from quotes say which sentence is answered, but not how often one is.
        self.teaches_no_link = "no_link" in taught
        self.verdict = self._verdicts(label)
        self.prepared: dict[object, Any] = {}  # what each component keeps between epochs

    def _verdicts(self, label: Ints) -> Ints:
        """For each sentence, the side that most of its post's links to the parent take.

        It is known where all those links and their sides are, or the thread teaches verdicts.
        """
        layout, target = self.layout, self._target
        parent = layout.parent[layout.post]
        answers = (target != UNKNOWN) & (layout.post[target] == parent)

        def in_post(sentences: Any) -> Any:
            return np.bincount(layout.post, sentences & layout.is_own)[layout.post]

        unknown = answers & (label == UNKNOWN)
        if "verdict" not in self.taught:
            unknown |= (self.inter == UNKNOWN) | (not {"label", "no_link"} <= {*self.taught})
        lead = in_post(answers & (label == SUPPORT)) - in_post(answers & (label == ATTACK))
        verdict = np.select([lead > 0, lead < 0], [SUPPORT, ATTACK], NEUTRAL)
        return np.where(layout.is_own & (parent >= 0) & (in_post(unknown) == 0), verdict, UNKNOWN)

    def role_weights(self) -> Floats:
        """(n_sentences, n_roles): what the tagger should say, or zeros."""
        return _one_hot(self.role, len(ROLES))

    def sources(self, task: str) -> Ints:
        """The sentences from which a linker has something to learn."""
        same_post = self.layout.post[self._target] == self.layout.post
        has_label = (self.label != UNKNOWN) & (same_post == (task == "intra"))
        has_verdict = (self.verdict != UNKNOWN) & (task == "inter")
        return np.flatnonzero((getattr(self, task) != UNKNOWN) | has_label | has_verdict)

    def verdict_weights(self, sources: Ints) -> Floats:
        """(n_sources, n_sides): their posts' verdicts, shared out so that a post counts once."""
        post = self.layout.post
        sizes = np.bincount(post, self.layout.is_own).astype(np.float32).clip(min=1)
        return self.verdicts(sources) / sizes[post[sources], None]

    def verdicts(self, sources: Ints) -> Floats:
        return _one_hot(self.verdict[sources], len(SIDES))

    def pair_weights(self, task: str, sources: Ints, targets: Ints) -> tuple[Floats, Floats]:
        """What a linker should say of each pair, and (n_pairs, n_sides) of its label.

        A gold target outside the candidates matches no pair, which masks its source.
        """
        linked = (getattr(self, task)[sources] == targets).astype(np.float32)
        label = np.where(self._target[sources] == targets, self.label[sources], UNKNOWN)
        return linked, _one_hot(label, len(SIDES))


def read_gold(examples: Iterable[Example]) -> list[Gold]:
    """The examples that have any sentence."""
    found, examples = [], list(examples)
    batch = [weakref.ref(example.predicted) for example in examples]
    for example, predicted in zip(examples, batch, strict=True):
        stored = record.find(example.reference)
        gold = stored.scratch.get(Gold) if stored else None
        if gold is None:
            remember(example.reference, gold := Gold(example.reference))
        gold.layout.origins = [o._replace(doc=predicted, batch=batch) for o in gold.layout.origins]
        if len(gold.layout):
            found.append(gold)
    return found


def remember(reference: Doc, gold: Gold) -> None:
    """Have the components learn `gold` from this reference, in place of its own labels."""
    record.require(reference).scratch[Gold] = gold


def _one_hot(classes: Ints, n_classes: int) -> Floats:
    return (classes[:, None] == np.arange(n_classes)).astype(np.float32)


def _side(link: Link | None) -> int:
    return SIDES.index(link.label) if link and (link.label or link.neutral) else UNKNOWN


def _index(names: tuple[str, ...], name: str | None) -> int:
    return UNKNOWN if name is None else names.index(name)
