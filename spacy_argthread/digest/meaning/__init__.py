"""Which sentences say the same thing, and about what, judged from their words alone."""

from .grouping import Group, Statement, group_statements
from .topics import Topic, find_topics
from .wording import Wording, plain_form, read_wording

__all__ = [
    "Group",
    "Statement",
    "Topic",
    "Wording",
    "find_topics",
    "group_statements",
    "plain_form",
    "read_wording",
]
