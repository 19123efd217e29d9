"""Pretraining a word BiLSTM to tell coherent triples of sentences from broken ones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from ...errors import ArgthreadError
from ...lang import get_language
from ...ml.checkpoint import Checkpoint
from ...ml.layout import Ints
from ...ml.shim import to_tensor
from ...ml.word_vectors import WordVectors
from ...nn.discourse import TupleClassifier, WordBiLSTM
from .raw_corpus import RawCorpus
from .triples import NEGATIVES, draw_triples

_SCORED_TRIPLES = 1000
_SCORING_BATCH = 250


@dataclass(frozen=True)
class Settings:
    """The defaults are the paper's, but for `max_words`: it has no such limit."""

    lang: str = "en"
    negatives: str = "topic"
    vector_width: int = 100
    hidden_width: int = 200
    classifier_width: int = 100
    max_words: int = 50
    batch_size: int = 44
    seed: int = 0

    def __post_init__(self) -> None:
        if self.negatives not in NEGATIVES:
            raise ArgthreadError(f"negatives are {' or '.join(NEGATIVES)}, not {self.negatives!r}")


class Pretraining:
    """Each step's triples follow from the seed and the step, so a resumed run repeats nothing and
    ends where an unbroken one would."""

    def __init__(self, corpus: RawCorpus, settings: Settings, device: str = "cpu") -> None:
        self.corpus, self.settings, self.device = corpus, settings, torch.device(device)
        torch.manual_seed(settings.seed)
        self.encoder = WordBiLSTM(
            vector_width=settings.vector_width,
            hidden_width=settings.hidden_width,
            max_words=settings.max_words,
        )
        self.classifier = TupleClassifier(
            input_width=self.encoder.width,
            size=3,
            hidden_width=settings.classifier_width,
            n_classes=2,
        )
        self.network = nn.ModuleDict({"encoder": self.encoder, "classifier": self.classifier})
        self.optimizer = torch.optim.Adadelta(self.network.to(device).parameters(), rho=0.95)
        self.step = 0

    def start(self, vectors: WordVectors) -> None:
        self.encoder.vectors.fill(*(to_tensor(array, self.device) for array in vectors))

    def resume(self, checkpoint: Checkpoint) -> None:
        for name, value in asdict(self.settings).items():
            if (found := checkpoint.settings[name]) != value:
                raise ArgthreadError(f"cannot resume: that run had {name} {found}, not {value}")
        for name, module in self.network.items():
            module.load_state_dict(checkpoint.part(name))
        state: dict[int, dict[str, Tensor]] = {}
        for key, tensor in checkpoint.part("optimizer").items():
            number, name = key.split(".")
            state.setdefault(int(number), {})[name] = tensor
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": state})
        self.step = checkpoint.step

    def run(self, n_steps: int, folder: Path, *, save_every: int = 500) -> Iterator[Checkpoint]:
        """Train up to step `n_steps`, and yield each checkpoint once it is in `folder`."""
        if not self.step:
            yield self.save(folder)  # the word vectors took long to make
        while self.step < n_steps:
            random = np.random.default_rng([self.settings.seed, self.step])
            chosen = random.integers(len(self.corpus.train), size=self.settings.batch_size // 2)
            loss = nn.functional.cross_entropy(*self._judge(self.corpus.train[chosen], random))
            self.optimizer.zero_grad()
            loss.backward()
            self.optimizer.step()
            self.step += 1
            if self.step % save_every == 0 or self.step == n_steps:
                yield self.save(folder)

    @torch.no_grad()
    def accuracy(self) -> float:
        """On held-out triples, each with a negative that is the same in every run."""
        random, held_out = np.random.default_rng(0), self.corpus.held_out
        middles = np.sort(random.permutation(held_out)[:_SCORED_TRIPLES])
        n_right = 0
        for start in range(0, len(middles), _SCORING_BATCH):
            logits, wanted = self._judge(middles[start : start + _SCORING_BATCH], random)
            n_right += int((logits.argmax(dim=1) == wanted).sum())
        return n_right / (2 * len(middles))

    def save(self, folder: Path) -> Checkpoint:
        tensors = self.network.state_dict()
        for number, state in self.optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer.{number}.{name}": tensor for name, tensor in state.items()}
        settings = asdict(self.settings) | {"attr": get_language(self.settings.lang).word_attr}
        copies = {name: tensor.to("cpu", copy=True) for name, tensor in tensors.items()}
        checkpoint = Checkpoint(settings, self.step, self.accuracy(), copies)
        folder.mkdir(parents=True, exist_ok=True)
        checkpoint.save(folder)
        return checkpoint

    def _judge(self, middles: Ints, random: np.random.Generator) -> tuple[Tensor, Tensor]:
        """The logits of the triples and their negatives, and which are coherent."""
        triples = draw_triples(middles, self.settings.negatives, len(self.corpus), random)
        sentences, rows = np.unique(triples, return_inverse=True)
        vectors = self.encoder(*(to_tensor(a, self.device) for a in self.corpus.take(sentences)))
        logits = self.classifier(vectors, to_tensor(rows.reshape(-1, 3), self.device))
        return logits, (torch.arange(len(triples), device=self.device) < len(middles)).long()
