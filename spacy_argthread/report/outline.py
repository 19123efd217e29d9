"""The order of a report, which every format follows."""

from __future__ import annotations

from .blocks import Item, Outline
from .breakdowns import breakdown_sections
from .findings import findings_section
from .lists import list_sections
from .method import method_section
from .questions import question_sections
from .sides import side_sections
from .words import Words, choose_language


def outline(
    digest: Item, lang: str | None = None, title: str | None = None, top: int = 10
) -> Outline:
    """From the JSON digest alone. Each list but the themes is cut after `top` items."""
    words = Words(choose_language(lang, digest["language"]))
    totals = digest["totals"]
    # Those who only ticked a box took part too.
    n_people = max(totals["people"], digest["proposal"]["people"] if digest["proposal"] else 0)
    is_consultation = digest["proposal"] or any(own["text"] for own in digest["questions"])
    return Outline(
        title=title or digest["title"] or words("title" if is_consultation else "title_discussion"),
        subtitle=words(
            "subtitle",
            comments=words("n_comments", totals["posts"]),
            people=words("n_people", n_people),
        ),
        lang=words.lang,
        sections=[
            findings_section(digest, words),
            *side_sections(digest, words),
            *question_sections(digest, words),
            *breakdown_sections(digest, words),
            *list_sections(digest, words, top),
            method_section(digest, words),
        ],
    )
