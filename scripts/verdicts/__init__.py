"""The verdict classifiers' training data, and their place in the shipped pipelines."""
