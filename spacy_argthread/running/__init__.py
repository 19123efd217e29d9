"""Analysing a stream of threads: in one process, in several, or on Ray."""
