"""`argthread serve`: projects in a folder, and a page that corrects them through `Digest`."""
