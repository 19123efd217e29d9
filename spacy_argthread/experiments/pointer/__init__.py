"""The pointer paper's experiments: `python -m spacy_argthread.baselines --help`.

Nothing on the inference path imports this package. docs/experiments.md describes it.
"""
