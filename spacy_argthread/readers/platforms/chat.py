"""What the readers of chats and of comment sections share."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..drafts import Draft
from ..parts import Parts


class Channels:
    """A channel is one thread, which no post opens. A long one goes on in further threads, which
    are left half empty for the replies that come later."""

    def __init__(self) -> None:
        self._parts: dict[str, Parts] = {}

    def __contains__(self, name: object) -> bool:
        return name in self._parts

    def place(self, name: str, draft: Draft) -> Draft:
        """Give the draft its thread. Every part may have a `root`, or a placeholder for it."""
        parts = self._parts.setdefault(name, Parts(name, share=0.5))
        parent = None if draft.parent == draft.root else draft.parent
        draft.thread = parts.place(draft.id, parent, draft.text)
        if draft.root is None:
            draft.thread_meta["has_opening_post"] = False
        return draft


def by_time(drafts: list[Draft]) -> None:
    """APIs give the newest first. Ids that are numbers settle the order within a second."""
    drafts.sort(key=lambda draft: (draft.time or "", len(draft.id), draft.id))


def attachments(names: Iterable[object]) -> str:
    pictures = re.compile(r"\.(png|jpe?g|gif|webp|heic)$", re.IGNORECASE)
    return " ".join("[image]" if pictures.search(str(name)) else "[file]" for name in names)


def follow_mentions(replies: Iterable[Draft]) -> None:
    """Where a site keeps replies in one flat list, `@name` at the start says which is answered."""
    latest: dict[tuple[str | None, str], str] = {}
    for draft in sorted(replies, key=lambda draft: draft.time or ""):
        above, author = draft.parent, _plain(str(draft.author))
        mention = re.match(r"[\s\u200b]*@+([\w.-]+)", draft.text)
        name = _plain(mention[1]) if mention else author
        if name != author and (target := latest.get((above, name))):
            draft.parent, draft.meta["parent_inferred"] = target, True
        latest[above, author] = draft.id


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
