"""How the shipped pipelines are made."""
