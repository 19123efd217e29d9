"""What the comments are about: themes that are found, given in a codebook, or in a column."""

from .theme import MIN_COMMENTS, Theme, Themes

__all__ = ["MIN_COMMENTS", "Theme", "Themes"]
