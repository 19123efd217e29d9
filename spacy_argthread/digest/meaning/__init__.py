"""Which sentences say the same thing, judged from their words alone."""

from .grouping import Group, Statement, group_statements
from .tokens import plain_form, tokenize
from .wording import Wording, read_wording

__all__ = [
    "Group",
    "Statement",
    "Wording",
    "group_statements",
    "plain_form",
    "read_wording",
    "tokenize",
]
