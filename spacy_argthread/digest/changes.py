"""A reviewer's corrections, by the numbers of a corpus's posts."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..export.added import Cells


@dataclass(slots=True)
class Changes:
    """Themes are given by their places, and renamed by their ids. `checked` posts were confirmed as
    they stand. The cells are those of the columns that were added to the workbook.
    """

    themes: dict[int, list[int]] = field(default_factory=dict)
    verdicts: dict[int, str] = field(default_factory=dict)
    checked: set[int] = field(default_factory=set)
    names: dict[str, str] = field(default_factory=dict)
    post_cells: dict[int, Cells] = field(default_factory=dict)
    theme_cells: dict[str, Cells] = field(default_factory=dict)

    @property
    def posts(self) -> set[int]:
        return self.themes.keys() | self.verdicts.keys()

    def drop_cells(self, keep: Iterable[str]) -> list[str]:
        """Leave only these of the added columns, and name the others."""
        wanted, dropped = {name.casefold() for name in keep}, set[str]()

        def kept(cells: Cells) -> Cells:
            dropped.update(name for name in cells if name.casefold() not in wanted)
            return {name: cell for name, cell in cells.items() if name not in dropped}

        self.post_cells = {post: kept(cells) for post, cells in self.post_cells.items()}
        self.theme_cells = {id: kept(cells) for id, cells in self.theme_cells.items()}
        return sorted(dropped)
