"""The digest and the HTML report. Both are built from plain threads, with no spaCy."""
