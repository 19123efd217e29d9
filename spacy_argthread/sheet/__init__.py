"""The sheet of sentences, read back: as corrections to a rerun, or as gold threads."""
