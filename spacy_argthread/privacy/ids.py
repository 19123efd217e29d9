"""Stand-ins for ids that give a person away."""

from __future__ import annotations

import hashlib


def veiled(id: str) -> str:
    """The same in every run, so that a sheet's rows still find their posts."""
    return "id_" + hashlib.sha256(id.encode(errors="backslashreplace")).hexdigest()[:12]
