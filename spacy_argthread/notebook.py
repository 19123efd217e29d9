"""Showing a thread in Jupyter."""

from __future__ import annotations

import html
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from .digest.claims import gather_claims
from .digest.corpus import Corpus
from .digest.findings import Findings
from .digest.themes import MIN_COMMENTS
from .errors import ArgthreadError
from .report.page import render_page
from .report.words import choose_language, phrase
from .thread import Thread

if TYPE_CHECKING:
    from spacy.tokens import Doc


def render(
    docs: Doc | Thread | Iterable[Doc | Thread],
    *,
    jupyter: bool | None = None,
    page: bool = False,
    lang: str | None = None,
    height: int = 640,
) -> str | None:
    """Show an analysed thread, or several: the posts, the argument map and the digest.

    As with `displacy.render`, a notebook displays the result and anywhere else gets its HTML.

    docs: an analysed Doc or Thread, or an iterable of them.
    jupyter: display (True) or return the HTML (False), instead of detecting a notebook.
    page: give a whole page, as `argthread report` writes, instead of a frame to put in one.
    lang: the code of a language for the page's own words; by default, the language of the posts.
    height: the frame's height in pixels.
    """
    corpus = Corpus.of(_threads(docs))
    lang = choose_language(corpus, lang)
    displays = _in_notebook() if jupyter is None else jupyter
    framed = displays or not page
    markup = render_page(_findings(corpus), lang=lang, embedded=framed)
    if framed:  # the frame keeps the page's styles and keys apart from the notebook's
        markup = (
            f'<div><iframe title="{phrase(lang, "report")}" '
            'sandbox="allow-scripts allow-forms allow-popups allow-popups-to-escape-sandbox" '
            f'style="box-sizing: border-box; width: 100%; height: {int(height)}px; '
            f'border: 1px solid #8884; border-radius: 8px" srcdoc="{html.escape(markup)}">'
            "</iframe></div>"
        )
    if not displays:
        return markup
    from IPython.display import HTML, display

    display(HTML(markup))
    return None


def _findings(corpus: Corpus) -> Findings:
    """Showing a thread downloads nothing: themes use their encoder only if it is at hand."""
    claims = gather_claims(corpus)
    if len(corpus.comments()) < MIN_COMMENTS:
        return Findings(claims)
    from .digest.themes.old_encoder import encoder_name, is_at_hand, load_encoder
    from .digest.themes.finding import find_themes

    name = encoder_name(corpus.languages)
    return Findings(claims, find_themes(claims, load_encoder(name) if is_at_hand(name) else None))


def _threads(docs: Doc | Thread | Iterable[Doc | Thread]) -> list[Thread]:
    from spacy.tokens import Doc

    from .doc import to_thread

    is_one = isinstance(docs, Doc | str | dict) or not isinstance(docs, Iterable)
    threads = []
    for item in [docs] if is_one else list(docs):  # type: ignore[arg-type]
        if not isinstance(item, Doc | Thread):
            raise ArgthreadError(
                f"render takes an analysed Doc or Thread, not {type(item).__name__}: "
                "call render(nlp(posts))"
            )
        threads.append(to_thread(item) if isinstance(item, Doc) else item)
    return threads


def _in_notebook() -> bool:
    """Jupyter, Colab and VS Code all run a kernel, which IPython in a terminal does not."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
