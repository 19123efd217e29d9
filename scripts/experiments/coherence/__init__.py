"""The coherence paper's tables, and whether relations help the links."""
