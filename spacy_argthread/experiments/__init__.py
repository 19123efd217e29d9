"""The two papers' comparisons, rerun. Nothing on the inference path imports this package."""
