"""`component_tagger`: claim, premise or none."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model
from thinc.types import Floats2d

from ..doc import record
from ..ml.layout import Floats
from ..ml.shim import to_tensor
from ..nn.losses import class_loss
from ..thread import ROLES
from .decoding import check_temperature
from .encoder import DEFAULT_WIDTH, Encoding
from .gold import NONE, read_gold
from .head import DECIMALS, Head
from .scorers import Scorer


@Language.factory(
    "component_tagger",
    requires=["doc._.thread"],
    assigns=["span._.role", "span._.role_score"],
    default_config={
        "model": {"@architectures": "argthread.RoleTagger.v1", "input_width": DEFAULT_WIDTH},
        "temperature": 1.0,
        "scorer": {"@scorers": "argthread.role_scorer.v1"},
    },
    default_score_weights={"role_macro_f": 1.0, "claim_f": None, "premise_f": None, "none_f": None},
)
def make_component_tagger(
    nlp: Language, name: str, model: Model, scorer: Scorer | None = None, temperature: float = 1.0
) -> ComponentTagger:
    return ComponentTagger(nlp.vocab, model, name, scorer=scorer, temperature=temperature)


class ComponentTagger(Head):
    task = "role"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        scorer: Scorer | None = None,
        temperature: float = 1.0,
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer)
        check_temperature(temperature)
        self.temperature = temperature

    @property
    def labels(self) -> tuple[str, ...]:
        return ROLES

    def predict(self, docs: Iterable[Doc]) -> list[Floats]:
        """For each Doc, (n_sentences, n_roles) probabilities. Quotes and code are surely none."""
        encodings = self.encodings(docs)
        layouts = [encoding.layout for encoding in encodings]
        states = self.model.ops.xp.concatenate([encoding.states for encoding in encodings])
        logits = self.model.predict((states,))
        probabilities = (to_tensor(logits).cpu() / self.temperature).softmax(dim=1).numpy()
        is_own = np.concatenate([layout.is_own for layout in layouts])
        probabilities[~is_own] = np.eye(len(ROLES))[NONE]
        return np.split(probabilities, np.cumsum([len(layout) for layout in layouts])[:-1])

    def annotate(self, stored: record.Stored, encoding: Encoding, scores: Floats) -> None:
        encoding.roles, encoding.link_gains = scores, {}
        best = zip(scores.argmax(axis=1).tolist(), scores.max(axis=1).tolist(), strict=True)
        for sentence, (role, probability) in zip(stored.sentences, best, strict=True):
            sentence.role, sentence.score = ROLES[role], round(probability, DECIMALS)
            sentence.link, sentence.no_link = None, True  # an older link may not fit the new roles

    def get_loss(self, examples: Iterable[Example], scores: Floats2d) -> tuple[float, Floats2d]:
        """Eq. 6. scores: (n_sentences, n_roles) logits."""
        golds = read_gold(examples)
        roles = to_tensor(np.concatenate([gold.role_weights() for gold in golds]))
        return self.weigh(lambda logits: class_loss(logits, roles), scores, len(golds))
