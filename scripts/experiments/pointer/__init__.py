"""The pointer paper's experiments: `python -m scripts.baselines --help`."""
