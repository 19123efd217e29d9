"""The spaCy components. Importing this package registers their factories."""

from .encoder import ThreadEncoder
from .inter import InterPostLinker
from .intra import IntraPostLinker
from .senter import ThreadSenter
from .tagger import ComponentTagger

__all__ = ["ComponentTagger", "InterPostLinker", "IntraPostLinker", "ThreadEncoder", "ThreadSenter"]
