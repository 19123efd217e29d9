"""The spaCy components. Importing this package registers their factories."""

from .discourse import DiscourseClassifier
from .encoder import ThreadEncoder
from .inter import InterPostLinker
from .intra import IntraPostLinker
from .judge import VerdictClassifier
from .live import analyze_post
from .senter import ThreadSenter
from .tagger import ComponentTagger

__all__ = [
    "ComponentTagger",
    "DiscourseClassifier",
    "InterPostLinker",
    "IntraPostLinker",
    "ThreadEncoder",
    "ThreadSenter",
    "VerdictClassifier",
    "analyze_post",
]
