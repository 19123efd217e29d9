"""Discourse treebanks, whose relations become threads of two sentences."""
