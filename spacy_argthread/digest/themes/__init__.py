"""What the comments are about: themes that are found, given in a codebook, or in a column."""

from .codebook import Code, codes_for, read_codebook
from .coding import Coding, assign_themes, group_by_column
from .discovery import MIN_COMMENTS, find_themes, split_theme
from .encoder import Encoder, choose_encoder
from .points import Point, Points, read_points
from .theme import MAX_THEMES_EACH, Theme, Themes

__all__ = [
    "MAX_THEMES_EACH",
    "MIN_COMMENTS",
    "Code",
    "Coding",
    "Encoder",
    "Point",
    "Points",
    "Theme",
    "Themes",
    "assign_themes",
    "choose_encoder",
    "codes_for",
    "find_themes",
    "group_by_column",
    "read_codebook",
    "read_points",
    "split_theme",
]
