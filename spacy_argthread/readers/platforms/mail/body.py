"""From a message's body to what its author wrote, with the quotes that it answers."""

from __future__ import annotations

import re

from .earlier import Context
from .history import mark_history
from .lines import Line, split_lines
from .patches import fence_patches
from .signatures import without_signatures
from .wrapping import unwrap

_SCRUBBED = re.compile(
    r"^-{10,} ?(?:next part|次の部分|pr.xima parte) ?-{10,} *\n"
    r"(?:.*(?:scrubbed|保管しました|eliminado).*\n?(?:(?:[^\s:]{1,12} ?:.*|\t.*)(?:\n|\Z))*)?",
    re.MULTILINE,
)
_ARMOUR = re.compile(
    r"^-----BEGIN PGP SIGNED MESSAGE-----\n(?:Hash:.*\n)*"
    r"|^-----BEGIN PGP SIGNATURE-----$(?s:.*?)(?:^-----END PGP SIGNATURE-----$|\Z)"
    r"|^(?:Sent from (?:my )?|Get Outlook for )(?i:(?:\w+ ){0,2}(?:i?phone|ipad|ios|android|galaxy"
    r"|smartphone|mobile|blackberry|tablet|outlook|yahoo mail|mail for windows))"
    r"(?: \w+){0,3}\.?(?: ?[<(]http\S+)? *$|^\S{1,20}から送信$",
    re.MULTILINE,
)


def clean_body(text: str, context: Context) -> str:
    lines = mark_history(split_lines(_ARMOUR.sub("", _SCRUBBED.sub("", text))), context)
    lines = _without_trailing_history(without_signatures(fence_patches(lines), context))
    joined = "\n".join(("> " * depth + words).rstrip() for depth, words, _ in unwrap(lines))
    return re.sub(r"\n{3,}", "\n\n", joined).strip()


def _without_trailing_history(lines: list[Line]) -> list[Line]:
    """A message with no words of its own keeps its quotes, as it has nothing else."""
    last = max((i for i, line in enumerate(lines) if line.words and not line.depth), default=None)
    if last is None:
        return lines
    rest = [
        Line(0, "") if line.is_history or not line.words else line for line in lines[last + 1 :]
    ]
    return lines[: last + 1] + rest
