"""`intra_post_linker`: the claim or premise of its own post that a premise points to (eq. 2-3)."""

from __future__ import annotations

from spacy.language import Language
from thinc.api import Model

from ..doc import record
from ..ml.candidates import Candidates
from ..thread import ROLES
from .decoding import Decoding, Option
from .encoder import Encoding
from .head import DECIMALS
from .linker import Linker, default_config, sentence_places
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
    unlinked_premises: bool = True,
    scorer: Scorer | None = None,
) -> IntraPostLinker:
    linker = IntraPostLinker(
        nlp.vocab,
        model,
        name,
        candidates=candidates,
        decoding=Decoding(threshold, role_trade, support_threshold, side_threshold, temperature),
        label_weight=label_weight,
        scorer=scorer,
    )
    linker.unlinked_premises = unlinked_premises
    return linker


class IntraPostLinker(Linker):
    task = "intra"
    source_role = "premise"
    target_roles = ("claim", "premise")
    unlinked_premises = True

    def annotate(self, stored: record.Stored, encoding: Encoding, scores: list[Option]) -> None:
        """Without `unlinked_premises`, a reason for nothing takes the likelier other role."""
        super().annotate(stored, encoding, scores)
        if self.unlinked_premises or encoding.roles is None:
            return
        links = (s.link for s in stored.sentences if s.role == "premise")
        backed = {(link.post, link.sentence) for link in links if link}
        places = sentence_places(stored)
        for place, sentence, row in zip(places, stored.sentences, encoding.roles, strict=True):
            if sentence.role == "premise" and sentence.link is None:
                roles = ("claim",) if place in backed else ("claim", "none")
                score, sentence.role = max((row[ROLES.index(role)], role) for role in roles)
                sentence.score = round(float(score), DECIMALS)
