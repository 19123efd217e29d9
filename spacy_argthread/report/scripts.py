"""JavaScript modules as one script, because a saved page is one file and can load no others."""

from __future__ import annotations

import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?function|const|class) (\w+)", re.MULTILINE)


@cache
def joined(entry: Path) -> str:
    """`entry` after all that it imports, each module in a scope of its own.

    The modules use only `import { name } from "./path"` and `export` before a declaration, and
    import in no circle.
    """
    sources: dict[Path, str] = {}
    imports: dict[Path, list[Path]] = {}
    pending = [entry.resolve()]
    while pending:
        path = pending.pop()
        if path not in sources:
            sources[path] = path.read_text("utf-8")
            imports[path] = [_target(path, match) for match in _IMPORT.finditer(sources[path])]
            pending += imports[path]
    order = list(TopologicalSorter(imports).static_order())
    return "\n".join(_scoped(path, sources[path], order) for path in order)


def _target(path: Path, statement: re.Match[str]) -> Path:
    return (path.parent / statement[2]).resolve()


def _scoped(path: Path, source: str, order: list[Path]) -> str:
    def imported(statement: re.Match[str]) -> str:
        return f"const {statement[1]} = module{order.index(_target(path, statement))};"

    exported = ", ".join(name for _, name in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1 \2", _IMPORT.sub(imported, source))
    return f"const module{order.index(path)} = (() => {{\n{body}\nreturn {{ {exported} }};\n}})();"
