"""Putting measured tables into a documentation page."""

from __future__ import annotations

import re

from ..errors import ArgthreadError


def fill_page(text: str, sections: dict[str, str], mark: str = "results") -> str:
    """Put each section between its `<!-- MARK: NAME -->` and the next `<!-- end -->`."""
    block = re.compile(rf"(<!-- {mark}: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
    names = [match[2] for match in block.finditer(text)]
    if not names or set(names) - sections.keys() or len(names) != text.count(f"<!-- {mark}:"):
        raise ArgthreadError(
            f"the page to update needs a line <!-- {mark}: NAME --> and a line <!-- end --> around "
            f"each table, where NAME is one of {', '.join(sections)}"
        )
    return block.sub(lambda match: f"{match[1]}\n{sections[match[2]]}\n\n{match[3]}", text)
