"""spaCy components that turn a discussion thread into an argument graph.

Names that need spaCy or torch are imported on first use, so `argthread --help` stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook

from . import telemetry  # noqa: F401
from .about import __version__
from .errors import ArgthreadError, ThreadError, ThreadWarning
from .thread import Link, Post, Relation, Sentence, Thread, Verdict

if TYPE_CHECKING:
    from .api.digest import Digest
    from .api.making import make_digest
    from .api.notebook import render
    from .doc import attach, make_doc, to_dict, to_records, to_thread
    from .export import to_networkx
    from .loading import load
    from .pipeline import analyze_post
    from .readers import read

_LAZY = {
    "Digest": ".api.digest",
    "analyze_post": ".pipeline",
    "attach": ".doc",
    "load": ".loading",
    "make_digest": ".api.making",
    "make_doc": ".doc",
    "read": ".readers",
    "render": ".api.notebook",
    "to_dict": ".doc",
    "to_networkx": ".export",
    "to_records": ".doc",
    "to_thread": ".doc",
}

__all__ = [
    "ArgthreadError",
    "Digest",
    "Link",
    "Post",
    "Relation",
    "Sentence",
    "Thread",
    "ThreadError",
    "ThreadWarning",
    "Verdict",
    "__version__",
    "analyze_post",
    "attach",
    "load",
    "make_digest",
    "make_doc",
    "read",
    "render",
    "to_dict",
    "to_networkx",
    "to_records",
    "to_thread",
]

# The Doc and Span extensions exist as soon as spaCy does, whichever is imported first.
register_post_import_hook(lambda _: import_module(".doc", __name__), "spacy")


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
