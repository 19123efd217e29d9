"""An analyst's corrections: applied to a rerun, or read back as gold. See docs/corrections.md."""

from .brat import is_brat, read_brat
from .gold import read_sheet
from .rows import is_sheet_header

__all__ = ["is_brat", "is_sheet_header", "read_brat", "read_sheet"]
