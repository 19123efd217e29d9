"""One converter for each corpus that the shipped pipelines learn from."""
