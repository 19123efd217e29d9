"""The report: one HTML page that holds its own data, styles and script."""

from __future__ import annotations

import hashlib
import html
from base64 import b64encode
from string import Template

from ..digest.findings import Findings
from .page_data import page_data
from .safe_json import safe_json
from .words import asset, phrase

_SCRIPTS = (
    "data",
    "dom",
    "state",
    "claims",
    "tally",
    "theme_tally",
    "edits",
    "sample",
    "saving",
    "controls",
    "cards",
    "chart",
    "themes",
    "digest",
    "posts",
    "outline",
    "map",
    "inspector",
    "thread",
    "editors",
    "check",
    "main",
)
_STYLES = ("frame", "digest", "themes", "thread", "editors")


def render_page(
    findings: Findings, *, lang: str, title: str | None = None, embedded: bool = False
) -> str:
    """An `embedded` page opens on the thread view, with a smaller heading.

    Users' text enters the page only as JSON, and the script only ever makes text nodes of it.
    Should that fail, the page's security policy still lets nothing else run or load.
    """
    script = '"use strict";\n' + "\n".join(asset(f"{name}.js") for name in _SCRIPTS)
    style = "\n".join(asset(f"{name}.css") for name in _STYLES)
    data = page_data(findings) | {"lang": lang, "title": title, "embedded": embedded}
    return Template(asset("page.html")).substitute(
        lang=lang,
        no_script=html.escape(phrase(lang, "no_script")),
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        data=safe_json(data),
    )


def _hash(source: str) -> str:
    return "sha256-" + b64encode(hashlib.sha256(source.encode()).digest()).decode()
