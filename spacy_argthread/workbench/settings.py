"""What the user chose before the analysis."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Side = Literal["for", "against", "neither"]


class Settings(BaseModel):
    """`columns` is as for `read`, and empty while every column is read as it was detected."""

    model_config = ConfigDict(extra="forbid")

    title: str = Field(min_length=1, max_length=300)
    columns: dict[str, list[str]] = {}
    side: str | None = None
    side_values: dict[str, Side] = {}
    proposal: str | None = Field(default=None, max_length=2000)
    n_themes: int | None = Field(default=None, ge=2, le=100)
    pseudonymize: bool = False

    def options(self) -> dict[str, Any]:
        """As keywords of `make_digest`."""
        chosen = self.model_dump() | {"side": self.side or "none"}
        return {name: value for name, value in chosen.items() if value}

    def gives_other_themes_than(self, other: Settings) -> bool:
        return (self.n_themes, self.columns.get("text")) != (
            other.n_themes,
            other.columns.get("text"),
        )
