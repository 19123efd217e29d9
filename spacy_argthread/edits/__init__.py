"""What a person changed in a digest: the edits, their files, and finding their comments again."""
