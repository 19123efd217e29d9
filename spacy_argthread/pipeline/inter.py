"""`inter_post_linker`: the sentence of an earlier post that a claim answers (eq. 4-5)."""

from __future__ import annotations

from spacy.language import Language
from thinc.api import Model

from ..ml.candidates import Candidates
from ..thread.scoring import score_inter
from .decoding import Decoding
from .linker import Linker, default_config


@Language.factory(
    "inter_post_linker",
    requires=["doc._.thread", "span._.role"],
    assigns=["span._.link"],
    default_config=default_config("argthread.earlier_posts.v1"),
    default_score_weights={
        "inter_f": 1.0,
        "inter_p": None,
        "inter_r": None,
        "stance_macro_f": None,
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
) -> InterPostLinker:
    return InterPostLinker(
        nlp.vocab,
        model,
        name,
        candidates=candidates,
        decoding=Decoding(threshold, role_trade, support_threshold),
        label_weight=label_weight,
    )


class InterPostLinker(Linker):
    task = "inter"
    source_role = "claim"
    target_roles = ("claim", "premise", "none")
    score_threads = staticmethod(score_inter)
