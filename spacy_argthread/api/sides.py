"""Where the sides come from: the writers' own ticks, or the model's verdicts on a proposal."""

from __future__ import annotations

from ..errors import brief
from ..readers.scales import side_column
from ..thread import Thread
from .run import Run

NO_COLUMN = "none"


def choose_sides(
    threads: list[Thread], proposal: str | None, side: str | None, run: Run
) -> tuple[str | None, str | None]:
    """The proposal and the column, either of which may be None."""
    proposal = proposal and proposal.strip()
    if side and side.casefold() != NO_COLUMN:
        return proposal, side
    if side is None and (column := side_column(threads)):
        # Its heading may ask the opposite of the proposal, so the ticks stand under it.
        (run.warn if proposal else run.note)(
            f"Sides are the writers' own answers to {brief(column, 200)}. With --side {NO_COLUMN} "
            "the model judges a --proposal instead"
        )
        return None, column
    stored = {thread.proposal for thread in threads} - {None}
    return proposal or (stored.pop() if len(stored) == 1 else None), None
