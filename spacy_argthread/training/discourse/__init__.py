"""Coherence pretraining, and the discourse classifier's batches and optimizer."""
