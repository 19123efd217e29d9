"""What the comments are about: themes that are found, given in a codebook, or in a column."""

from .theme import MAX_THEMES_EACH, MIN_COMMENTS, Theme, Themes

__all__ = ["MAX_THEMES_EACH", "MIN_COMMENTS", "Theme", "Themes"]
