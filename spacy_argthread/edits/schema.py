"""The edits. A digest is the model's guesses with a list of these replayed on them.

The same list gives undo, a workbench project's storage, and the corrections file.
"""

from __future__ import annotations

import zlib
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ..errors import ArgthreadError, brief

Side = Literal["for", "against", "neither"]
Role = Literal["claim", "premise", "none"]
Stance = Literal["support", "attack", "neither"]


class Item(BaseModel):
    where: str = Field(default="corrections", exclude=True)  # for messages

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)


class Comment(BaseModel):
    """Enough to find a comment again, wherever its row has moved.

    `row` and `writer` are the hashes that readers and `privacy` give. `twin` counts the earlier
    comments that have its text, if any other has. A sheet's `text` may have been edited or cut,
    so it gives the `fingerprint` of what was written too.
    """

    text: str
    post: str
    thread: str | None = None
    question: str | None = None
    author: str | None = None
    row: str | None = None
    writer: str | None = None
    twin: int | None = None
    fingerprint: str | None = None


class Theme(BaseModel):
    """Found themes are numbered anew with each input, so only their names tell them.

    With no `source`, someone typed the name.
    """

    name: str
    question: str | None = None
    id: str | None = None
    source: str | None = None


class Code(BaseModel):
    """The fields of a `digest.themes.Code`."""

    id: str
    name: str
    description: str = ""
    examples: list[str] = []
    question: str | None = None
    parent: str | None = None
    seeds: list[str] = []
    former_text: str = ""
    generated: bool = False


class Checked(Item):
    """Only what is not None was seen. `added` has the cells of a reviewer's own columns."""

    comment: Comment
    themes: list[Theme] | None = None
    verdict: Side | None = None
    set_aside: bool | None = None
    added: dict[str, str] = {}


class Check(Item):
    """The verdicts are on the text whose `proposal_key` is `proposal`."""

    edit: Literal["check"]
    comments: list[Checked]
    proposal: int | None = None


class Renamed(Item):
    theme: Theme
    name: str | None = None
    description: str | None = None
    added: dict[str, str] = {}


class Rename(Item):
    """All at once, so that two can swap names. Themes that end with one name are merged."""

    edit: Literal["rename"]
    themes: list[Renamed]


class Add(Item):
    edit: Literal["add"]
    name: str
    description: str = ""
    question: str | None = None
    comments: list[Comment] = []


class Delete(Item):
    edit: Literal["delete"]
    theme: Theme


class Split(Item):
    """Of the comments whose theme was set and not guessed, `moved` go to the second half."""

    edit: Literal["split"]
    theme: Theme
    halves: Annotated[list[Code], Field(min_length=2, max_length=2)]
    moved: list[Comment] = []


class Quotes(Item):
    edit: Literal["quotes"]
    theme: Theme
    comments: list[Comment] = []


class Seen(BaseModel):
    """A sentence, by its number in the post, with the role that it had or was given."""

    sentence: int
    text: str
    role: Role


class Target(Seen):
    """With no `comment`, it is in the thread's post with the id `post`."""

    post: str
    stance: Stance
    comment: Comment | None = None


class Sentence(Item, Seen):
    edit: Literal["sentence"]
    comment: Comment
    sets_link: bool = False
    link: Target | None = None


class Keep(Item):
    """The themes that the other edits start from, in place of finding them again."""

    edit: Literal["keep"]
    source: Literal["found", "codebook"]
    themes: list[Code]


Edit = Check | Rename | Add | Delete | Split | Quotes | Sentence | Keep
_EDIT: TypeAdapter[Edit] = TypeAdapter(Annotated[Edit, Field(discriminator="edit")])


def parse_edit(data: Any, where: str = "corrections") -> Edit:
    try:
        edit = _EDIT.validate_python(data)
    except ValidationError as error:
        raise ArgthreadError(f"{where}: {explain(error)}") from None
    edit.where = where
    parts = edit.comments if isinstance(edit, Check) else []
    for part in [*parts, *(edit.themes if isinstance(edit, Rename) else [])]:
        part.where = where
    return edit


def explain(error: ValidationError) -> str:
    first = error.errors()[0]
    name = next((f'"{key}"' for key in reversed(first["loc"]) if isinstance(key, str)), "it")
    if first["type"] == "missing":
        return f"{name} is missing"
    return f"{first['msg'].replace('Input should', f'{name} must')}, not {brief(first['input'])}"


def proposal_key(text: str | None) -> int | None:
    """The same for texts that differ only in case, spacing or a full stop."""
    if text is None:
        return None
    return zlib.crc32(" ".join(text.casefold().split()).rstrip(".。").encode(errors="replace"))
