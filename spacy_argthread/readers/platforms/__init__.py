"""One reader for each platform's exports."""
