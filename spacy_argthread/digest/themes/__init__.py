"""What the comments are about: themes that are found, or given in a codebook."""

from .codebook import Code, codes_for, read_codebook
from .coding import Coding, assign_themes
from .discovery import MIN_COMMENTS, find_themes, split_theme
from .encoder import Encoder, choose_encoder
from .points import Point, Points, read_points

__all__ = [
    "MIN_COMMENTS",
    "Code",
    "Coding",
    "Encoder",
    "Point",
    "Points",
    "assign_themes",
    "choose_encoder",
    "codes_for",
    "find_themes",
    "read_codebook",
    "read_points",
    "split_theme",
]
