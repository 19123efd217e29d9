"""Comments in sheets and in JSON of no particular platform."""
