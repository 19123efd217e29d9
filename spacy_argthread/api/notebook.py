"""Showing a thread in Jupyter."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..errors import ArgthreadError, ThreadWarning
from ..thread import Thread
from .drawing import HEIGHT, framed_page
from .making import make_digest
from .sources import as_analysed, as_list, is_doc

if TYPE_CHECKING:
    from spacy.tokens import Doc


def render(
    docs: Doc | Thread | Iterable[Doc | Thread],
    *,
    jupyter: bool | None = None,
    page: bool = False,
    lang: str | None = None,
    height: int = HEIGHT,
) -> str | None:
    """Show an analysed thread, or several: the posts, the argument map and the digest.

    As with `displacy.render`, a notebook displays the result and anywhere else gets its HTML.

    docs: an analysed Doc or Thread, or an iterable of them.
    jupyter: display (True) or return the HTML (False), instead of detecting a notebook.
    page: give a whole page, as `argthread report` writes, instead of a frame to put in one.
    lang: the code of a language for the page's own words; by default, the language of the posts.
    height: the frame's height in pixels.
    """
    threads = list(map(_thread, [docs] if docs is None else as_list(docs)))
    with warnings.catch_warnings():  # the page says so if its themes had no encoder
        warnings.simplefilter("ignore", ThreadWarning)
        digest = make_digest(threads, model="sm", lang=lang)
    displays = _in_notebook() if jupyter is None else jupyter
    if page and not displays:
        return digest.to_bytes("html").decode()
    data = digest.to_dict(digest.columns)
    markup = framed_page(data, digest.corpus, lang=lang, embedded=True, height=height)
    if not displays:
        return markup
    from IPython.display import HTML, display

    display(HTML(markup))
    return None


def _thread(item: object) -> Thread:
    if not (isinstance(item, Thread) or is_doc(item)):
        raise ArgthreadError(
            f"render takes an analysed Doc or Thread, not {type(item).__name__}: "
            "call render(nlp(posts))"
        )
    return as_analysed(item)


def _in_notebook() -> bool:
    """Jupyter, Colab and VS Code all run a kernel, which IPython in a terminal does not."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
