"""The files that `--corrections` takes. docs/corrections.md gives their formats."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from ..errors import ArgthreadError, brief
from ..sheet.corrections import Corrections
from . import schema
from .schema import Edit, explain, parse_edit, proposal_key
from .workbook import read_workbook

FORMAT = "argthread-corrections"
VERSION = 2


class Options(BaseModel):
    """Those that the figures depend on. A file can name no server and no pipeline on a disk."""

    model: Literal["sm", "trf"] | None = None
    proposal: str | None = None
    side: str | None = None
    side_values: dict[str, str] | None = None
    group_by: str | None = None
    columns: dict[str, Any] | None = None


@dataclass
class Loaded:
    """`sheets` are sheets of sentences. `problems` tell of entries that could not be read."""

    edits: list[Edit] = field(default_factory=list)
    sheets: list[Corrections] = field(default_factory=list)
    options: Options = field(default_factory=Options)
    problems: list[str] = field(default_factory=list)

    @contextmanager
    def entry(self, where: str) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            self.problems.append(f"{where}: {explain(error)}")
        except ArgthreadError as error:
            self.problems.append(str(error))


def to_file(edits: Iterable[Edit], options: Options) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "options": options.model_dump(exclude_none=True),
        "edits": [edit.to_dict() for edit in edits],
    }


def load_corrections(
    given: Iterable[str | os.PathLike[str] | Mapping[str, Any] | Corrections],
    warn: Callable[[str], None],
) -> Loaded:
    """From files of any kind, and from edits as `Digest.edits` gives them."""
    loaded = Loaded()
    for own in given:
        if isinstance(own, Corrections):
            loaded.sheets.append(own)
        elif isinstance(own, Mapping):
            loaded.edits.append(parse_edit(own))
        elif not (path := Path(own)).is_file():
            problem = "is not a file" if path.exists() else "does not exist"
            raise ArgthreadError(f"--corrections takes a sheet or a saved file; {path} {problem}")
        elif path.suffix.lower() == ".json" or _is_json(path):
            _read_json(path, loaded)
        elif (edits := read_workbook(path, loaded.problems.append)) is not None:
            loaded.edits += edits
        else:
            loaded.sheets.append(Corrections(path, report=warn))
    return loaded


def _is_json(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(200).lstrip(b"\0\xef\xbb\xbf\xfe\xff \t\r\n").startswith(b"{")


class _File(BaseModel):
    """Version 1 has `proposal`, `themes` and `posts`, and version 2 the others."""

    options: Options | None = None
    edits: list[Any] = []
    proposal: str | None = None
    themes: list[Any] | None = None
    posts: list[Any] | None = None


def _read_json(path: Path, loaded: Loaded) -> None:
    try:
        data = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ArgthreadError(f"{path} is not whole, valid JSON: {error}") from error
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ArgthreadError(f"{path} is not a corrections file from the workbench or a report")
    if data.get("version") not in (1, VERSION):
        raise ArgthreadError(
            f"{path} has version {brief(data.get('version'))}, and this release of "
            f"spacy-argthread reads versions 1 and {VERSION}"
        )
    try:
        file = _File.model_validate(data)
    except ValidationError as error:
        raise ArgthreadError(f"{path}: {explain(error)}") from None
    loaded.options = file.options or loaded.options
    for number, item in enumerate(file.edits):
        with loaded.entry(where := f"{path}, edits[{number}]"):
            loaded.edits.append(parse_edit(item, where))
    if data["version"] == 1:
        _migrate(file, str(path), loaded)


class _ThemeV1(BaseModel):
    id: str
    name: str
    source: str
    renamed: str | None = None


class _SentenceV1(schema.Seen):
    link: schema.Target | None = None


class _PostV1(BaseModel):
    post: str
    text: str
    thread: str | None = None
    themes: list[str | int] | None = None
    verdict: schema.Side | None = None
    sentences: list[_SentenceV1] | None = None


def _migrate(file: _File, path: str, loaded: Loaded) -> None:
    """Version 1 gave the state of each theme and post, in place of a list of edits."""
    themes: dict[str, schema.Theme] = {}
    rename = schema.Rename(edit="rename", themes=[])
    check = schema.Check(
        edit="check", where=path, comments=[], proposal=proposal_key(file.proposal)
    )
    for number, item in enumerate(file.themes or ()):
        with loaded.entry(where := f"{path}, themes[{number}]"):
            old = _ThemeV1.model_validate(item)
            theme = schema.Theme(name=old.name, id=old.id, source=old.source)
            themes[old.id] = theme.model_copy(update={"name": old.renamed or old.name})
            if old.renamed:
                rename.themes.append(schema.Renamed(where=where, theme=theme, name=old.renamed))
    for number, item in enumerate(file.posts or ()):
        with loaded.entry(where := f"{path}, posts[{number}]"):
            post = _PostV1.model_validate(item)
            where += f", post {brief(post.post)}"
            comment = schema.Comment(text=post.text, post=post.post, thread=post.thread)
            own = schema.Checked(where=where, comment=comment, verdict=post.verdict)
            if post.themes is not None:
                ids = map(str, post.themes)
                own.themes = [themes.get(id) or schema.Theme(name=id, id=id) for id in ids]
            if own.verdict or own.themes is not None:
                check.comments.append(own)
            for seen in post.sentences or ():
                sets_link = "link" in seen.model_fields_set
                loaded.edits.append(
                    schema.Sentence(
                        edit="sentence",
                        where=where,
                        comment=comment,
                        sets_link=sets_link,
                        **dict(seen),
                    )
                )
    loaded.edits += [rename] * bool(rename.themes) + [check] * bool(check.comments)
