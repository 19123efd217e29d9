"""`intra_post_linker`: the claim or premise of its own post that a premise points to (eq. 2-3)."""

from __future__ import annotations

from spacy.language import Language
from thinc.api import Model

from ..ml.candidates import Candidates
from .decoding import Decoding
from .linker import Linker, default_config
from .scorers import Scorer


@Language.factory(
    "intra_post_linker",
    requires=["doc._.thread", "span._.role"],
    assigns=["span._.link"],
    default_config=default_config("argthread.within_post.v1", "argthread.intra_scorer.v1"),
    default_score_weights={"intra_f": 1.0, "intra_p": None, "intra_r": None},
)
def make_intra_post_linker(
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
    scorer: Scorer | None = None,
) -> IntraPostLinker:
    return IntraPostLinker(
        nlp.vocab,
        model,
        name,
        candidates=candidates,
        decoding=Decoding(threshold, role_trade, support_threshold, side_threshold, temperature),
        label_weight=label_weight,
        scorer=scorer,
    )


class IntraPostLinker(Linker):
    task = "intra"
    source_role = "premise"
    target_roles = ("claim", "premise")
