"""The options that say what to ask of the comments: their themes, and their side on a proposal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import ArgthreadError
from ..thread import Thread
from . import messages
from .analysis import Analysis
from .edits import Edits
from .inputs import Inputs

if TYPE_CHECKING:
    from ..digest.claims import Claims
    from ..digest.corpus import Corpus
    from ..digest.findings import Findings
    from ..digest.themes import Themes
    from ..digest.themes.codebook import Code
    from ..digest.themes.old_encoder import Encoder

WORDS = "words"


def _option(metavar: str, help: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="Themes and sides", **more)


@dataclass
class Questions:
    themes: Annotated[
        Path | None,
        _option(
            "FILE",
            "Your own themes, in place of found ones: a CSV or XLSX sheet with the columns id, "
            "name, description and, if you like, examples.",
        ),
    ] = None
    group_by: Annotated[
        str | None, _option("COLUMN", "Take the themes from this column of the input.")
    ] = None
    proposal: Annotated[
        str | None,
        _option("TEXT", "Count the comments as for this, against it, or with no clear side."),
    ] = None
    theme_encoder: Annotated[
        str | None,
        _option(
            "NAME",
            "The sentence encoder for themes: a folder, or a name on the Hugging Face hub; or "
            f"{WORDS}, for none. The default suits the language.",
            envvar="ARGTHREAD_THEME_ENCODER",
        ),
    ] = None

    def answer(self, inputs: Inputs, analysis: Analysis, edits: Edits) -> Findings:
        """Read, analyse and edit the input. A mistake in an option is reported before that."""
        from ..digest.claims import gather_claims
        from ..digest.corpus import Corpus
        from ..digest.findings import Findings
        from ..digest.proposal import Hearing
        from ..digest.themes.codebook import read_codebook

        if self.themes is not None and self.group_by is not None:
            raise ArgthreadError("--themes and --group-by each give the themes: choose one")
        codes = None if self.themes is None else read_codebook(Path(self.themes))
        named = self._named_encoder()
        hearing = None if self.proposal is None else Hearing(self.proposal)
        staging = None if analysis.llm else hearing

        def prepared(threads: Iterable[Thread]) -> Iterator[Thread]:
            threads = threads if self.group_by is None else _with_column(threads, self.group_by)
            return staging.stage(threads) if staging else iter(threads)

        threads = analysis.run(inputs, keep_analysed=True, skip=prepared)
        threads = staging.collect(threads) if staging else threads
        corpus = Corpus.of(edits.apply(threads, for_digest=True))
        receipt = inputs.reading.receipt
        n_refused = sum(refusal["posts"] or 1 for refusal in receipt.refused)
        corpus.n_missing = receipt.declared_missing + n_refused
        findings = Findings(gather_claims(corpus))
        findings.proposal = hearing.proposal if hearing else None
        if staging:
            findings.verdicts = staging.verdicts(corpus, analysis.analyse)
        findings.themes = self._themes(findings.claims, codes, named, analysis.model)
        if analysis.llm and (hearing or findings.themes.are_guessed):
            with analysis.llm.coding(corpus) as coder:
                findings = coder.code(findings)
        return edits.correct(findings)

    def _themes(
        self, claims: Claims, codes: list[Code] | None, encoder: Encoder | None, model: str | None
    ) -> Themes:
        from ..digest.themes import MIN_COMMENTS, Themes

        n_comments = len(claims.corpus.comments())
        if codes is None and self.group_by is None and n_comments < MIN_COMMENTS:
            return Themes()
        from ..digest.themes import finding

        if n_comments and self.theme_encoder is None:
            encoder = _default_encoder(claims.corpus, model)
        with messages.stderr.status("Finding themes"):
            if self.group_by is not None:
                return finding.group_by_column(claims, encoder, self.group_by)
            if codes is not None:
                return finding.apply_codebook(claims, encoder, codes)
            return finding.find_themes(claims, encoder)

    def _named_encoder(self) -> Encoder | None:
        if self.theme_encoder in (None, WORDS):
            return None
        from ..digest.themes.old_encoder import load_encoder

        try:
            return load_encoder(str(self.theme_encoder))
        except ArgthreadError as error:
            raise ArgthreadError(f"--theme-encoder: {_cause(error)}") from error


def _with_column(threads: Iterable[Thread], column: str) -> Iterator[Thread]:
    """The same threads, once it is clear that they can be grouped by that column."""
    from ..digest.corpus import Corpus
    from ..digest.fields import column_values

    threads = list(threads)
    column_values(Corpus.of(thread.without_labels() for thread in threads), column)
    yield from threads


def _default_encoder(corpus: Corpus, model: str | None) -> Encoder | None:
    from ..digest.themes.old_encoder import encoder_name, is_at_hand, load_encoder

    name = encoder_name(corpus.languages)
    if (model or "").rpartition("_")[2] == "sm" and not is_at_hand(name):
        reason = f"--model {model} downloads nothing. --theme-encoder {name} fetches the encoder"
    else:
        try:
            return load_encoder(name)
        except ArgthreadError as error:
            reason = f"{_cause(error)}. --theme-encoder FOLDER takes a copy of it"
    messages.warn(f"themes are matched by words alone, which is less accurate: {reason}")
    return None


def _cause(error: ArgthreadError) -> str:
    """Without the advice that follows it, which is about the pipelines' encoder."""
    return str(error).splitlines()[0].rstrip(".")
