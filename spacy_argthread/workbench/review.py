"""An analysed project: reading it, correcting it and taking it away. `Digest` does the work."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Any

from ..api.digest import Digest
from ..report.page_corpus import page_corpus
from ..report.page_findings import page_findings
from .edits import Edit
from .project import Project
from .refusal import Refusal
from .store import File, Upload

_QUEUED = 20
_LOAD = "load_corrections"
_CHANGING_SENTENCES = ("correct_sentence", _LOAD)
# A corrections file holds the other options itself.
_COMMAND_OPTIONS = ("themes", "model", "theme_encoder", "min_score", "llm_url", "llm_model")


def report(project: Project) -> dict[str, Any]:
    """All that the page shows of a project. One that is not ready has only its description."""
    project.bring_up_to_date()
    with project.held() as record:
        if record.state != "ready":
            return {"project": project.describe()}
        digest = project.digest(record)
        return _findings(project, digest, with_corpus=True) | {
            "notes": [project.copies.plain(note) for note in digest.messages],
            "receipt": digest.receipt.summary() if digest.receipt else "",
            "command": _command(project.options(record)),
        }


def edit(project: Project, revision: int, wanted: Edit) -> dict[str, Any]:
    """The findings after an edit, which is stored by then."""
    with project.held(revision) as record:
        digest, history = project.digest(record), record.history
        action: str = wanted.action
        changes = None
        if action in ("undo", "redo"):
            action = (history.undo() if action == "undo" else history.redo()).action
            digest.edits = history.edits
        else:
            arguments = wanted.model_dump(exclude={"action"}, exclude_unset=True)
            changes = getattr(digest, action)(**arguments)
            history.add(action, digest.edits[-1:])
        try:
            project.store.write(record)
        except BaseException:
            project.forget()  # the digest is ahead of what is stored
            raise
        if action == _LOAD:
            project.forget()  # the file may have brought its own themes
        with_corpus = action in _CHANGING_SENTENCES
        return _findings(project, project.digest(record), with_corpus) | {"changes": changes}


def load_corrections(project: Project, revision: int, file: File) -> None:
    """The edits of a corrections file or a corrected workbook, as one step that can be undone."""
    with project.held(revision) as record:
        project.digest(record)
        upload = Upload(number=0, role="export", name=file.name, n_files=1)
        try:
            path = project.copies.write(upload, [file])
            edits = project.make(project.options(record) | {"corrections": [path]}).edits
        finally:
            project.copies.remove(upload)
        if not edits:
            raise Refusal("no_corrections")
        record.history.add(_LOAD, edits)
        project.store.write(record)
        project.forget()


def download(project: Project, format: str, lang: str | None, by: list[str]) -> bytes:
    with project.held() as record:
        return project.digest(record).to_bytes(format, lang=lang, by=by)


def _findings(project: Project, digest: Digest, with_corpus: bool) -> dict[str, Any]:
    return {
        "project": project.describe(),
        "corpus": page_corpus(digest.corpus, digest.columns) if with_corpus else None,
        "findings": page_findings(digest.to_dict(by=digest.columns), digest.corpus),
        "queues": {"sample": digest.queue("sample", 1), "teach": digest.queue("teach", _QUEUED)},
        "unapplied": [project.copies.plain(problem) for problem in digest.unapplied],
    }


def _command(options: dict[str, Any]) -> str:
    """The command that gives a project's figures from its files and its corrections file."""
    words = ["argthread", "digest", *(path.name for path in options["source"])]
    words += ["--corrections", "corrections.json"]
    for name in _COMMAND_OPTIONS:
        if value := options.get(name):
            words += [
                f"--{name.replace('_', '-')}",
                value.name if isinstance(value, Path) else str(value),
            ]
    return shlex.join(words + ["--pseudonymize"] * ("pseudonymize" in options))
