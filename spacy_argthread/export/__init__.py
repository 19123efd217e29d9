"""Threads in other programs' formats. Writers read threads only; docs/exports.md lists them."""

from .graph import to_networkx

__all__ = ["to_networkx"]
