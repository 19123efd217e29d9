"""A project's edits, in the steps by which they are undone and redone."""

from __future__ import annotations

from typing import Any, NamedTuple

from pydantic import BaseModel

from .refusal import Refusal

# Fixes the themes that an analysis found. The user did not take this step, so it is not undone.
_KEEP = "keep_themes"


class Step(NamedTuple):
    """`edits` are those that `action` added to `Digest.edits`."""

    action: str
    edits: list[dict[str, Any]]


class History(BaseModel):
    steps: list[Step] = []
    undone: list[Step] = []

    @property
    def edits(self) -> list[dict[str, Any]]:
        return [edit for step in self.steps for edit in step.edits]

    @property
    def last(self) -> Step | None:
        return next((step for step in reversed(self.steps) if step.action != _KEEP), None)

    def add(self, action: str, edits: list[dict[str, Any]]) -> None:
        self.steps.append(Step(action, edits))
        self.undone.clear()

    def undo(self) -> Step:
        if not (last := self.last):
            raise Refusal("nothing_to_undo")
        self.steps = [step for step in self.steps if step is not last]
        self.undone.append(last)
        return last

    def redo(self) -> Step:
        if not self.undone:
            raise Refusal("nothing_to_undo")
        self.steps.append(self.undone.pop())
        return self.steps[-1]

    @property
    def keeps_themes(self) -> bool:
        return any(step.action == _KEEP for step in self.steps)

    def keep_themes(self, edits: list[dict[str, Any]]) -> None:
        """So they are not found again at each opening, nor reshuffled by a later export."""
        self.steps = [step for step in self.steps if step.action != _KEEP]
        self.steps += [Step(_KEEP, edits)] if edits else []
