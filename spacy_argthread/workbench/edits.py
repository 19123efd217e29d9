"""The edits that the page can ask for. Each is the method of `Digest` with the same name."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from .settings import Side

Name = Annotated[str, Field(max_length=300)]
Description = Annotated[str, Field(max_length=2000)]


class _Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Check(_Arguments):
    action: Literal["check"]
    numbers: list[int]
    themes: list[str] | None = None
    verdict: Side | None = None
    set_aside: bool | None = None


class _RenameTheme(_Arguments):
    action: Literal["rename_theme"]
    id: str
    name: Name
    description: Description


class _MergeThemes(_Arguments):
    action: Literal["merge_themes"]
    ids: list[str]
    name: Name


class _ChangeTheme(_Arguments):
    action: Literal["split_theme", "delete_theme"]
    id: str


class _AddTheme(_Arguments):
    action: Literal["add_theme"]
    name: Name
    description: Description
    question: str | None


class _ChooseQuotes(_Arguments):
    action: Literal["choose_quotes"]
    id: str
    numbers: list[int]


class _Link(_Arguments):
    number: int
    sentence: int
    stance: Literal["support", "attack", "neither"]


class _CorrectSentence(_Arguments):
    action: Literal["correct_sentence"]
    number: int
    sentence: int
    role: Literal["claim", "premise", "none"]
    link: _Link | None = None


class _Step(_Arguments):
    action: Literal["undo", "redo"]


Edit = (
    _Check
    | _RenameTheme
    | _MergeThemes
    | _ChangeTheme
    | _AddTheme
    | _ChooseQuotes
    | _CorrectSentence
    | _Step
)
parse_edit = TypeAdapter[Edit](Annotated[Edit, Field(discriminator="action")]).validate_json
