"""Edits to a digest: the page's saved file and the workbook."""
