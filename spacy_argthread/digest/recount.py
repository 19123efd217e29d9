"""The digest after one list of edits. It takes over from the last whatever they do not touch."""

from __future__ import annotations

from functools import cached_property

from ..edits.schema import Edit, Sentence
from ..edits.sentences import Outcome, correct_sentences
from .claim_lists import ClaimLists
from .claims import Claims, gather_claims
from .consultation import Consultation
from .corpus import Corpus
from .counts import Item
from .findings import Findings
from .plain import findings_to_dict
from .replay import Edited
from .sample import Sample


class Recount:
    def __init__(
        self, consultation: Consultation, edits: list[Edit], last: Recount | None = None
    ) -> None:
        self.consultation, self.edits = consultation, edits
        self._sentences = [edit for edit in edits if isinstance(edit, Sentence)]
        is_same_graph = last and last._sentences == self._sentences
        self._graph: tuple[Claims, Outcome] = (
            last._graph if last and is_same_graph else self._correct()
        )
        claims, outcome = self._graph
        edited = Edited(consultation, edits)
        self.outcome = outcome + edited.outcome
        self.findings: Findings = Findings(
            consultation, edited, claims, last.findings if last else None
        )
        self.sample = Sample(self.findings)
        is_same = last and last._lists.hold_for(self.findings)
        self._lists: ClaimLists = last._lists if last and is_same else ClaimLists(self.findings)

    def with_edits(self, edits: list[Edit]) -> Recount:
        return Recount(self.consultation, edits, self)

    @cached_property
    def data(self) -> Item:
        return findings_to_dict(self.findings, self.sample, self._lists)

    def changes_from(self, last: Recount) -> Item:
        """What followed from an edit: the comments that moved although nobody set them."""
        pairs = list(zip(last.data["assignments"], self.data["assignments"], strict=True))

        findings = self.findings
        heirs = {
            code.id: findings.edited.group(question, code.id)[0].id
            for question, codes in findings.edited.codes.items()
            for code in codes
        }
        themes = [
            after["number"]
            for before, after in pairs
            if "themes" not in before["set"] + after["set"]
            and list(dict.fromkeys(map(heirs.get, before["themes"]))) != after["themes"]
        ]
        verdicts = [
            after["number"]
            for before, after in pairs
            if "verdict" not in before["set"] + after["set"]
            and before["verdict"] != after["verdict"]
        ]
        leads = [(own.data["proposal"] or {}).get("lead") for own in (last, self)]
        return {"themes": themes, "verdicts": verdicts, "lead": leads}

    def _correct(self) -> tuple[Claims, Outcome]:
        consultation = self.consultation
        if not self._sentences:
            return consultation.claims, Outcome()
        threads, outcome = correct_sentences(consultation.locator, self._sentences)
        return gather_claims(Corpus.of(threads, consultation.corpus.n_missing)), outcome
