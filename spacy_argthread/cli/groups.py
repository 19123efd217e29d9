"""Options that several commands share, declared once as the fields of a dataclass."""

from __future__ import annotations

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any, get_type_hints

from .overwrites import sparing_inputs


def expand_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass parameter, and hand the command the dataclass.

    All commands pass through here with all their options, so this is where inputs are protected.
    """
    groups = {
        name: kind
        for name, kind in get_type_hints(command).items()
        if isinstance(kind, type) and dataclasses.is_dataclass(kind)
    }
    members = {name: _parameters(kind) for name, kind in groups.items()}
    flat = [
        member
        for parameter in _parameters(command)
        for member in members.get(parameter.name, [parameter])
    ]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        with sparing_inputs(values):
            built = {
                name: kind(**{member.name: values.pop(member.name) for member in members[name]})
                for name, kind in groups.items()
            }
            command(**values, **built)

    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run


def _parameters(target: Callable[..., Any]) -> list[inspect.Parameter]:
    hints = get_type_hints(target, include_extras=True)
    return [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY, annotation=hints[name])
        for name, parameter in inspect.signature(target).parameters.items()
    ]
