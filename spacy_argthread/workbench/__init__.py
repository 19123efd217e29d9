"""`argthread serve`: projects in a folder, and a page that reads and corrects them through `Digest`."""
