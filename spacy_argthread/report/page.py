"""One HTML page that holds its own data, styles and script: the saved report, or the workbench."""

from __future__ import annotations

import hashlib
import html
import json
from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from .. import lang as languages
from ..digest.corpus import Corpus
from .page_corpus import page_corpus
from .page_findings import page_findings
from .safe_json import safe_json
from .scripts import joined
from .words import LANGUAGES, choose_language

_ASSETS = Path(__file__).parent / "assets"
_STYLES = "base controls parts frame findings charts comments thread map print"


def render_page(
    digest: dict[str, Any],
    corpus: Corpus,
    *,
    lang: str | None = None,
    title: str | None = None,
    embedded: bool = False,
) -> str:
    """The saved report. An `embedded` one opens on the map, with a smaller heading."""
    data = {
        "corpus": page_corpus(corpus, [each["column"] for each in digest["breakdowns"]]),
        "findings": page_findings(digest, corpus, title),
        "embedded": embedded,
    }
    return assemble(data, _ASSETS / "saved.js", lang=choose_language(lang, digest["language"]))


def assemble(
    data: dict[str, Any],
    script: Path,
    *,
    lang: str,
    styles: Sequence[Path] = (),
    served: bool = False,
) -> str:
    """Users' text enters the page only as JSON, and the script only ever makes text nodes of it.

    Should that fail, the page's security policy still lets nothing else run or load.
    """
    code = joined(script)
    sheets = [*(_ASSETS / f"{name}.css" for name in _STYLES.split()), *styles]
    style = "\n".join(path.read_text("utf-8") for path in sheets)
    words = {each: _words(each, served) for each in LANGUAGES}
    policy = [
        "default-src 'none'; base-uri 'none'; form-action 'none'",
        f"style-src '{_hash(style)}'; script-src '{_hash(code)}'",
        *(["connect-src 'self'"] if served else []),
    ]
    return Template((_ASSETS / "page.html").read_text("utf-8")).substitute(
        lang=lang,
        policy="; ".join(policy),
        no_script=html.escape(words[lang]["no_script"]),
        style=style,
        script=code,
        data=safe_json(data | {"words": words}),
    )


def _words(lang: str, served: bool) -> dict[str, Any]:
    stored = json.loads(files(languages).joinpath(lang, "page.json").read_text("utf-8"))
    return stored["report"] | (stored["workbench"] if served else {})


def _hash(source: str) -> str:
    return "sha256-" + b64encode(hashlib.sha256(source.encode()).digest()).decode()
