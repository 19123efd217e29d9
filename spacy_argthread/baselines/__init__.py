"""`python -m spacy_argthread.baselines`, which runs experiments/pointer."""
