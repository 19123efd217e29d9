"""A document as Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .blocks import Block, Chart, Run

_MARKUP = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)])|(?=[-+#=]))")
_SHADES = "█▒░"  # for, against, neither


def to_markdown(blocks: list[Block | Chart]) -> str:
    lines: list[str] = []
    last = None
    for block in blocks:
        kind = block.kind if isinstance(block, Block) else "chart"
        if lines and not kind == last == "item":
            lines.append(">" if kind == last == "quote" else "")
        lines += [_line(block)] if isinstance(block, Block) else _table(block)
        last = kind
    return "\n".join(lines) + "\n"


def _line(block: Block) -> str:
    text = _BLOCK_START.sub(r"\g<0>\\", "".join(map(_run, block.runs)).strip())
    if block.kind == "heading":
        return "#" * block.level + " " + re.sub("#$", r"\\#", text)
    if block.kind == "item":
        return "  " * (block.level - 1) + "- " + text
    return f"> {text}" if block.kind == "quote" else text


def _run(run: Run) -> str:
    if run.url:
        return f"<{run.url}>"
    text = _escape(run.text)
    if run.anchor:
        return f"[{text.strip()}](#{run.anchor})"
    return f"**{text.strip()}**" if run.bold else text


def _table(chart: Chart) -> Iterator[str]:
    name, people, *sides = map(_escape, chart.header)
    header = [
        name,
        people,
        *(f"{shade} {side}" for shade, side in zip(_SHADES, sides, strict=False)),
    ]
    yield f"| {' | '.join(header)} | |"
    yield f"|---|{'--:|' * (len(header) - 1)}---|"
    for name, counts in chart.rows:
        bar = "".join(shade * n for shade, n in zip(_SHADES, chart.bar(counts), strict=False))
        yield f"| {' | '.join([_escape(name), *(f'{n:,}' for n in counts), bar])} |"


def _escape(text: str) -> str:
    """Part of one line of Markdown, which shows `text` and does nothing else."""
    return _MARKUP.sub(r"\\\g<0>", re.sub(r"\s+", " ", text))
