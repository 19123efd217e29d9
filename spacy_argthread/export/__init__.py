"""Threads in other programs' formats. Writers read threads only; docs/exports.md lists them."""
