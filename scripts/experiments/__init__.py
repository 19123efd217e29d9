"""The two papers' comparisons, rerun. docs/experiments.md describes them."""
