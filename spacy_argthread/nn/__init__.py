"""The networks, losses and decoding, in PyTorch alone: nothing here knows spaCy or Thinc."""
