"""A report as DOCX."""

from .document import to_docx

__all__ = ["to_docx"]
