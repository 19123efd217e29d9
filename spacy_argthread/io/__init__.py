"""Bytes, text, JSON streams and safe writing. Nothing here knows what a thread is."""
