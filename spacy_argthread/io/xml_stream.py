"""The elements of an XML file, one at a time."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree import ElementTree

from ..errors import ArgthreadError
from .sources import Source


def elements(source: Source, *names: str) -> Iterator[ElementTree.Element]:
    """Those with one of the names, in any namespace. Each is emptied once it has been handed on."""
    try:
        with source.open() as stream:
            events = ElementTree.iterparse(stream, ("start", "end"))
            _, root = next(events)
            for event, element in events:
                if event == "end" and element.tag.rpartition("}")[2] in names:
                    yield element
                    element.clear()
                    root.clear()
    except ElementTree.ParseError as error:
        raise ArgthreadError(f"is damaged or truncated XML: {error}") from error
