"""Corpus converters, the corpus reader, and the steps of the spaCy project."""
