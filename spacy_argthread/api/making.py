"""`make_digest`: from a consultation's files to its findings."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from ..digest.claims import gather_claims
from ..digest.consultation import Consultation
from ..digest.corpus import Corpus
from ..digest.fields import Table
from ..digest.sample import draw_lots
from ..digest.themes import MIN_COMMENTS, Code, choose_encoder, read_codebook
from ..digest.themes.encoder import Cache
from ..digest.ticks import read_ticks
from ..edits.files import Options, load_corrections
from ..edits.schema import Keep
from ..errors import ArgthreadError, ThreadError, brief
from ..llm.client import DEFAULT_CONTEXT, DEFAULT_REQUESTS
from ..report.words import choose_language
from ..running.analyzer import SIZES
from .digest import Digest, Making
from .labelling import Labelling
from .models import Models
from .redaction import redact
from .run import Progress, Run
from .sides import choose_sides
from .sources import as_list, read_threads, require_posts
from .theming import Theming, check_groups

PathLike = str | os.PathLike[str]
_READING = ("format", "encoding", "columns", "exclude", "date_order")


def make_digest(
    source: Any,
    *,
    model: PathLike | None = None,
    proposal: str | None = None,
    side: str | None = None,
    side_values: Mapping[str, str] | None = None,
    themes: PathLike | None = None,
    group_by: str | None = None,
    n_themes: int | None = None,
    theme_encoder: PathLike | None = None,
    corrections: PathLike | Iterable[PathLike | Mapping[str, Any]] | None = None,
    by: str | Iterable[str] | None = None,
    min_confidence: float = 0.0,
    pseudonymize: bool = False,
    keep_meta: str | Iterable[str] | None = None,
    title: str | None = None,
    lang: str | None = None,
    top: int = 10,
    format: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, Any] | None = None,
    exclude: Iterable[str | int] | PathLike | None = None,
    date_order: str | None = None,
    n_process: int | None = None,
    min_score: float = 0.0,
    gpu_id: int = -1,
    llm_url: str | None = None,
    llm_model: str | None = None,
    llm_context: int = DEFAULT_CONTEXT,
    llm_requests: int = DEFAULT_REQUESTS,
    llm_cache: str | None = None,
    cache: Cache | None = None,
    progress: Progress | None = None,
    on_note: Callable[[str], object] | None = None,
    on_error: Callable[[ThreadError], object] | None = None,
) -> Digest:
    """Find the themes, sides and claims in whatever `read` takes, or in Docs or Threads.

    The keywords are the options of `argthread digest`, and those of `read`. Besides them:

    side_values: the side of each value of the `side` column that no usual scale has.
    corrections: files, or the `edits` of another Digest.
    cache: keeps all that is costly, by content. Any object with a dict's `get` and `update`.
    progress: is called with a stage's name, the work done and all the work. Raise in it to cancel.
    on_note: is told what the command would say. Warnings are `ThreadWarning`s.
    on_error: as for `read`.
    """
    given = dict(locals())
    given |= {name: as_list(given[name]) for name in ("source", "corrections", "by", "keep_meta")}
    given |= {"model": model and os.fspath(model), "cache": {} if cache is None else cache}
    if not isinstance(exclude, str | os.PathLike | None):
        given["exclude"] = list(exclude)
    return _make(given)


def _make(given: dict[str, Any]) -> Digest:
    """A mistake in an option is reported before the analysis."""
    _check(given)
    run = Run(
        given["cache"], given["progress"] or _ignore, given["on_note"] or _ignore, given["on_error"]
    )
    loaded = load_corrections(given["corrections"], run.warn)
    given |= _saved_options(loaded.options, given, run)
    models = Models(**{field.name: given[field.name] for field in fields(Models)})
    codebook = given["themes"] and read_codebook(Path(given["themes"]))
    encoder_name = os.fspath(
        given["theme_encoder"] or os.environ.get("ARGTHREAD_THEME_ENCODER", "")
    )
    report = partial(run.progress, "themes")
    choose = partial(choose_encoder, warn=run.warn, cache=run.cache, progress=report)
    encoder = choose(encoder_name, []) if encoder_name else None
    threads = read_threads(given["source"], {name: given[name] for name in _READING}, run)
    require_posts(run)
    proposal, side = choose_sides(threads, given["proposal"], given["side"], run)
    side_values, group_by = given["side_values"] or {}, given["group_by"]
    if side_values and not side:
        raise ArgthreadError("--side-value needs --side COLUMN")
    if side or group_by or given["by"]:
        side = _check_columns(Table(Corpus.of(t.without_labels() for t in threads)), side, given)

    labelling = Labelling(models, run, pseudonymize=given["pseudonymize"])
    threads = labelling.analyse(threads, None if side else proposal)
    require_posts(run)
    for sheet in loaded.sheets:
        threads = list(sheet.apply(threads))
        run.note(f"corrections: {sheet.summary()}")
    lots = draw_lots(threads)
    keep_meta = [*given["keep_meta"], *filter(None, [side])]
    threads, left_out = redact(
        threads, loaded.edits, run, pseudonymize=given["pseudonymize"], keep_meta=keep_meta
    )
    corpus = Corpus.of(threads if side else labelling.judge(threads), _n_missing(run))
    table, claims = Table(corpus, left_out), gather_claims(corpus)

    column = table.column(group_by, "--group-by") if group_by else None
    source, codes = "column" if column else "codebook" if codebook else "found", codebook or []
    kept = [edit for edit in loaded.edits if isinstance(edit, Keep)][-1:]
    kept *= source == "found" and given["n_themes"] is None
    for edit in kept:
        source, codes = edit.source, [Code.from_dict(own.model_dump()) for own in edit.themes]
    has_themes = len(corpus.comments()) >= (MIN_COMMENTS if source == "found" and not kept else 1)
    if has_themes and not encoder_name:
        encoder = choose(None, corpus.languages, may_download=models.may_download)
    coder = labelling.coder if models.client and has_themes and not column else None
    theming = Theming(source, codes, given["n_themes"], column, encoder, coder)
    consultation = Consultation(
        claims,
        table,
        {question.text: question for question in theming.questions(claims)},
        theming.method(),
        lots,
        proposal=proposal,
        ticks=read_ticks(corpus, table.column(side, "--side"), side_values) if side else None,
        min_confidence=given["min_confidence"],
    )
    labelling.sum_up()
    if consultation.is_misread:
        run.warn(
            "the model is unsure of most sides, so it counts none. Word the proposal "
            'by what it does, as in "Close Mill Road to cars", or check a sample'
        )
    edits = [*kept, *(edit for edit in loaded.edits if not isinstance(edit, Keep))]
    making = Making(given, _make, run, _options(given), loaded)
    digest = Digest(consultation, edits, making)
    if len(given["corrections"]) > len(loaded.sheets):
        digest.report_edits()
    return digest


def _ignore(*_: object) -> None:
    pass


def _check(given: dict[str, Any]) -> None:
    if given["themes"] is not None and given["group_by"] is not None:
        raise ArgthreadError("--themes and --group-by each give the themes: choose one")
    if given["n_themes"] is not None and (given["themes"] or given["group_by"]):
        raise ArgthreadError("--n-themes is for found themes, not those of --themes or --group-by")
    if given["proposal"] is not None and not given["proposal"].strip():
        raise ArgthreadError("--proposal is empty: say what the comments are for or against")
    choose_language(given["lang"], None)
    for name in ("min_confidence", "min_score"):
        if not 0 <= given[name] <= 1:
            raise ArgthreadError(f"{name} must be from 0 to 1, not {brief(given[name])}")
    for name in ("n_themes", "top", "n_process"):
        if given[name] is not None and given[name] < 1:
            raise ArgthreadError(f"{name} must be at least 1, not {brief(given[name])}")


def _check_columns(table: Table, side: str | None, given: dict[str, Any]) -> str | None:
    """Returns the whole name of the column of sides."""
    for name in given["by"]:
        table.column(name, "--by")
    if given["group_by"]:
        check_groups(table.column(given["group_by"], "--group-by"))
    if side is None:
        return None
    return read_ticks(table.corpus, table.column(side, "--side"), given["side_values"] or {}).column


def _options(given: dict[str, Any]) -> Options:
    options = {name: given[name] for name in Options.model_fields}
    return Options.model_construct(
        **options | {"model": given["model"] if given["model"] in SIZES else None}
    )


def _saved_options(saved: Options, given: dict[str, Any], run: Run) -> dict[str, Any]:
    """Those of a corrections file, where the call says nothing of the matter."""
    matters = {
        "model": ["model"],
        "columns": ["columns"],
        "group_by": ["group_by", "themes", "n_themes"],
        "proposal": ["proposal", "side"],
        "side": ["proposal", "side"],
        "side_values": ["proposal", "side_values"],
    }
    options = {
        name: value
        for name, value in saved.model_dump(exclude_none=True).items()
        if value and not any(given[other] for other in matters[name])
    }
    if (given["side"] or saved.side) != saved.side:
        options.pop("side_values", None)
    if options:
        named = ", ".join(f"{name} {brief(value)}" for name, value in options.items())
        run.note(f"corrections: using the options that they were made with: {named}")
    return options


def _n_missing(run: Run) -> int:
    if run.receipt is None:
        return 0
    refused = (own["posts"] for own in run.receipt.refused)
    return run.receipt.declared_missing + sum(1 if n is None else n for n in refused)
