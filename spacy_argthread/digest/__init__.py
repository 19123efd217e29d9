"""What many threads say, as data: themes, claims, verdicts and counts."""
