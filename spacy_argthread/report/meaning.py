"""The released names of digest/meaning."""

from ..digest.meaning import (
    Group,
    Statement,
    Topic,
    Wording,
    find_topics,
    group_statements,
    plain_form,
    read_wording,
)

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
