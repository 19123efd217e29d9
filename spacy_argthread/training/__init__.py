"""Gold threads as examples, the training loop, fine-tuning and pretraining."""
