"""`inter_post_linker`: the sentence of an earlier post that a claim answers (eq. 4-5)."""

from __future__ import annotations

from spacy.language import Language
from thinc.api import Model

from ..ml.candidates import Candidates
from .decoding import Decoding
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
    scorer: Scorer | None = None,
) -> InterPostLinker:
    return InterPostLinker(
        nlp.vocab,
        model,
        name,
        candidates=candidates,
        decoding=Decoding(threshold, role_trade, support_threshold, side_threshold, temperature),
        label_weight=label_weight,
        scorer=scorer,
    )


class InterPostLinker(Linker):
    task = "inter"
    source_role = "claim"
    target_roles = ("claim", "premise", "none")
