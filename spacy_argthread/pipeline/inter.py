"""`inter_post_linker`: the sentence of an earlier post that a claim answers (eq. 4-5)."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from spacy.language import Language
from thinc.api import Model

from ..doc import record
from ..ml.candidates import Candidates, opens_contrast
from ..ml.layout import Floats, Ints
from ..thread import ROLES
from .decoding import Decoding, Option
from .encoder import Encoding
from .linker import Linker, default_config
from .scorers import Scorer


@Language.factory(
    "inter_post_linker",
    requires=["doc._.thread", "span._.role"],
    assigns=["span._.link"],
    default_config=default_config("argthread.earlier_posts.v1", "argthread.inter_scorer.v1"),
    default_score_weights={
        "inter_f": 1.0,
        "inter_p": None,
        "inter_r": None,
        "stance_macro_f": None,
        "verdict_macro_f": None,
    },
)
def make_inter_post_linker(
    nlp: Language,
    name: str,
    model: Model,
    candidates: Candidates,
    threshold: float | None,
    role_trade: float,
    support_threshold: float,
    label_weight: float,
    side_threshold: float = 0.0,
    temperature: float = 1.0,
    yes_but: bool = False,
    ancestor_threshold: float = 0.0,
    scorer: Scorer | None = None,
) -> InterPostLinker:
    linker = InterPostLinker(
        nlp.vocab,
        model,
        name,
        candidates=candidates,
        decoding=Decoding(threshold, role_trade, support_threshold, side_threshold, temperature),
        label_weight=label_weight,
        scorer=scorer,
    )
    linker.yes_but, linker.ancestor_threshold = yes_but, ancestor_threshold
    return linker


class InterPostLinker(Linker):
    """With `yes_but`, a claim that opens with "But" after another takes its likeliest link, and
    attacks unless that other one does. After an agreement, seven in ten labelled ones do.

    A link past the parent needs the probability `ancestor_threshold`. They are rare, and a wrong
    one shows a reply as attacking the post that it defends.
    """

    task = "inter"
    source_role = "claim"
    target_roles = ("claim", "premise", "none")
    yes_but, ancestor_threshold = False, 0.0

    def costs(self, encoding: Encoding, roles: Ints) -> Floats:
        costs, is_claim = super().costs(encoding, roles), roles == ROLES.index("claim")
        turns = self._turns(encoding)
        costs[turns[is_claim[turns] & is_claim[turns - 1]]] -= self.decoding.threshold or 0
        return costs

    def annotate(self, stored: record.Stored, encoding: Encoding, scores: list[Option]) -> None:
        post, parent = encoding.layout.post, encoding.layout.parent
        allowed = [
            own
            for own in scores
            if post[own.target] == parent[post[own.source]]
            or own.probability >= self.ancestor_threshold
        ]
        super().annotate(stored, encoding, allowed)
        for place in self._turns(encoding).tolist():
            yes, but = stored.sentences[place - 1 : place + 1]
            is_granted = yes.role == "claim" and yes.link and yes.link.label != "attack"
            if is_granted and but.role == "claim" and but.link:
                but.link = replace(but.link, label="attack")

    def _turns(self, encoding: Encoding) -> Ints:
        layout = encoding.layout
        return np.flatnonzero(self.yes_but & layout.memo(opens_contrast) & (layout.position > 0))
