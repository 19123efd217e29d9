"""The empty document: its page, styles, language, properties and footer."""

from __future__ import annotations

from datetime import UTC, datetime
from importlib.resources import files
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.shared import Cm
from jinja2 import StrictUndefined, Template

from ..blocks import Outline, plain
from ..words import Words, shorten

TEXT_WIDTH = Cm(16.6)
ACCENT = "1F4E79"

_MARGIN = Cm(2.2)
_PROPERTY_CHARS = 255  # Word holds no more
_FOOTER_WIDTH = 90
# python-docx's theme is Office 2007's. Styles and charts take their colour and fonts from it.
_THEME = {
    "4F81BD": ACCENT,
    "Cambria": "Calibri",
    "ＭＳ 明朝": "游ゴシック",
    "ＭＳ ゴシック": "游ゴシック",
}


def blank_document(outline: Outline, words: Words) -> Any:
    document = docx.Document()
    styles = fill("styles.xml", locale=words("locale"), accent=ACCENT, lang=outline.lang)
    document.styles.element[:] = parse_xml(styles)
    _modernise(document)
    about = document.core_properties
    about.title = plain(outline.title)[:_PROPERTY_CHARS]
    about.subject = plain(outline.subtitle)[:_PROPERTY_CHARS]
    about.language = words("locale")
    about.author, about.comments = "", "spacy-argthread"  # for readers/own_results.py
    about.created = about.modified = datetime.now(UTC)
    [page] = document.sections
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    [footer] = page.footer.paragraphs
    footer.add_run(f"{shorten(plain(outline.title), _FOOTER_WIDTH)}\t")
    add_field(footer, "PAGE", "1")
    return document


def fill(name: str, **values: object) -> bytes:
    """One of this folder's XML templates, with the values escaped."""
    source = files(__package__).joinpath(name).read_text("utf-8")
    return Template(source, autoescape=True, undefined=StrictUndefined).render(values).encode()


def element(tag: str, attributes: dict[str, str] | None = None) -> Any:
    return OxmlElement(tag, {qn(name): value for name, value in (attributes or {}).items()})


def add_field(paragraph: Any, instruction: str, shown: str) -> None:
    field = element("w:fldSimple", {"w:instr": instruction})
    field.append(paragraph.add_run(shown)._r)
    paragraph._p.append(field)


def _modernise(document: Any) -> None:
    theme = document.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    for old, new in _THEME.items():
        theme._blob = theme.blob.replace(old.encode(), new.encode())
    # Word would otherwise open the file in Compatibility Mode.
    [mode] = document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']")
    mode.set(qn("w:val"), "15")
    for links in (document.part.rels, document.part.package.rels):
        for key, link in list(links.items()):
            if link.reltype.endswith(("stylesWithEffects", "thumbnail")):
                del links[key]
