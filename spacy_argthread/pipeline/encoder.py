"""`thread_encoder`: a state for each sentence, shared by the tagger and the two linkers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Protocol

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate
from thinc.types import Floats2d

from .. import ml  # noqa: F401  (registers the architectures)
from ..doc import record
from ..errors import ArgthreadError
from ..ml.layout import Floats, Layout
from .base import ThreadPipe
from .gold import read_gold

DEFAULT_WIDTH = 128


class Listener(Protocol):
    """A component after the encoder. One that `reads_states` adds a term to the joint loss."""

    name: str
    reads_states: bool

    def connect(self, encoder: ThreadEncoder) -> None: ...

    def learn(
        self, examples: list[Example], states: Floats2d, *, drop: float
    ) -> tuple[float, Floats2d]: ...


@dataclass
class Encoding:
    """What the components hand each other about one Doc.

    `batch` is the layout that was encoded, in which this Doc's sentences start at `offset`.
    """

    layout: Layout
    states: Floats2d
    roles: Floats | None = None  # the tagger's probabilities
    link_gains: dict[int, float] = field(default_factory=dict)  # what each link so far is worth
    batch: Layout = field(init=False)
    offset: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        self.batch = self.layout


def find_encoding(doc: Doc) -> Encoding | None:
    """The encoder's, if it has just read this Doc. The last listener drops it."""
    stored = record.find(doc)
    return stored.scratch.get(Encoding) if stored else None


@Language.factory(
    "thread_encoder",
    requires=["doc._.thread"],
    default_config={
        "alpha": 1 / 3,
        "beta": 1 / 3,
        "model": {
            "@architectures": "argthread.ThreadBiLSTM.v1",
            "width": DEFAULT_WIDTH,
            "embed": {"@architectures": "argthread.SummedEmbed.v1", "width": 64, "attrs": ["NORM"]},
        },
    },
)
def make_thread_encoder(
    nlp: Language, name: str, model: Model, alpha: float, beta: float
) -> ThreadEncoder:
    return ThreadEncoder(nlp.vocab, model, name, alpha=alpha, beta=beta)


class ThreadEncoder(ThreadPipe):
    """Encodes threads, and takes the joint training step of eq. 7:

        loss = (alpha * intra + beta * inter + (1 - alpha - beta) * roles) / n_threads

    One forward and one backward pass serve all heads. The step does not wait for any head's own
    `update`, so freezing one never starves the encoder of gradient.
    """

    def __init__(self, vocab: Vocab, model: Model, name: str, *, alpha: float, beta: float) -> None:
        if not (alpha >= 0 and beta >= 0 and alpha + beta < 1):
            raise ArgthreadError(
                f"alpha and beta must be at least 0 and sum to less than 1, not {alpha} and {beta}"
            )
        super().__init__(vocab, model, name)
        self.loss_weights = {"intra": alpha, "inter": beta, "role": 1 - alpha - beta}
        self.listener_map: dict[str, list[Listener]] = {}

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        validate_get_examples(get_examples, "ThreadEncoder.initialize")
        # With no corpus, spaCy hands over one example that is no thread.
        examples = (eg for eg in get_examples() if record.KEY in eg.reference.user_data)
        self.model.initialize(X=[gold.layout for gold in read_gold(examples)])
        self.mark_trained()

    def predict(self, docs: Iterable[Doc]) -> list[Encoding]:
        layouts = [Layout(doc) for doc in docs]
        encodings = []
        for _, group in groupby(layouts, lambda layout: (id(layout.strings), bool(len(layout)))):
            parts, start = list(group), 0
            (whole,) = self.encode([Layout.join(parts)])
            for part in parts:
                encoding = Encoding(part, whole.states[start : start + len(part)])
                encoding.batch, encoding.offset = whole.layout, start
                encodings.append(encoding)
                start += len(part)
        return encodings

    def encode(self, layouts: list[Layout]) -> list[Encoding]:
        filled = [layout for layout in layouts if len(layout)]
        if layouts:
            self.require_trained()
        width = self.model.get_dim("nO")
        states = self.model.predict(filled) if filled else self.model.ops.alloc2f(0, width)
        encodings, start = [], 0
        for layout in layouts:
            layout.states = states[start : start + len(layout)]
            encodings.append(Encoding(layout, layout.states))
            start += len(layout)
        return encodings

    def set_annotations(self, docs: Iterable[Doc], scores: list[Encoding]) -> None:
        for doc, encoding in zip(docs, scores, strict=True):
            record.require(doc).scratch[Encoding] = encoding

    def encodings(self, docs: list[Doc]) -> list[Encoding]:
        """What this component left for these Docs, or new encodings if it left none."""
        missing = [doc for doc in docs if find_encoding(doc) is None]
        self.set_annotations(missing, self.predict(missing))
        return [record.require(doc).scratch[Encoding] for doc in docs]

    def release(self, docs: Iterable[Doc], head: Listener) -> None:
        if self.listeners[-1:] == [head]:
            for doc in docs:
                record.require(doc).scratch.pop(Encoding, None)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        validate_examples(examples, "ThreadEncoder.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        golds = read_gold(examples)
        if not golds or not self.heads:
            return losses
        set_dropout_rate(self.model, drop)
        states, backprop = self.model.begin_update([gold.layout for gold in golds])
        d_states = self.model.ops.alloc2f(*states.shape)
        for head in self.heads:
            loss, gradient = head.learn(examples, states, drop=drop)
            losses[self.name] += loss
            d_states += gradient
        backprop(d_states)
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    @property
    def heads(self) -> list[Listener]:
        """The listeners that read the states. A discourse classifier may share only the layout."""
        return [each for each in self.listeners if each.reads_states]

    # spaCy's ListenedToComponent protocol: it links the heads whenever the pipeline changes.

    @property
    def listeners(self) -> list[Listener]:
        return [head for heads in self.listener_map.values() for head in heads]

    @property
    def listening_components(self) -> list[str]:
        """None, as far as spaCy's advice on frozen listeners goes: it does not hold here."""
        return []

    def add_listener(self, listener: Listener, component_name: str) -> None:
        listener.connect(self)
        self.listener_map[component_name] = [listener]

    def remove_listener(self, listener: Listener, component_name: str) -> bool:
        return self.listener_map.pop(component_name, None) is not None

    def find_listeners(self, component: Any) -> None:
        if hasattr(component, "reads_states"):
            self.add_listener(component, component.name)
