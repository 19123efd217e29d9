"""One Doc for each thread. Importing this package registers the Doc and Span extensions."""

# First, so that the import hook in the top package finds this one already on its way.
import spacy  # noqa: F401

from ..lang.registry import register_tokenizers
from . import extensions  # noqa: F401
from .build import make_doc, make_labelled_doc
from .hooks import attach
from .record import to_dict, to_thread
from .rows import to_records

__all__ = [
    "attach",
    "make_doc",
    "make_labelled_doc",
    "to_dict",
    "to_records",
    "to_thread",
]

register_tokenizers()
