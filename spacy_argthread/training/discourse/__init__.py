"""Coherence pretraining, and the corpora and recipes of the discourse classifier."""
