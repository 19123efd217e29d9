"""regulations.gov: the records of its API, and its bulk download as CSV."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...io.column_names import fold
from ...io.json_stream import records, sample
from ...io.sources import Source
from ...thread import Thread
from ..authors import is_anonymous
from ..dates import DateColumn
from ..drafts import Draft
from ..letters.attachments import Attachments, n_listed
from ..markup import escape_unknown_tags, html_to_text
from ..run import Run
from ..tabular.table import Item, Table
from ..values import (
    as_dict,
    as_list,
    dig,
    is_null,
    is_true,
    paragraphs,
    present,
    required_id,
    to_id,
    to_int,
    to_text,
)
from .chat import Channels
from .civic import items, other_columns, read_rows

_USED = {"id", "documentid", "comment", "commentondocumentid", "commenton", "title", "posteddate"}
_USED |= {"firstname", "lastname", "withdrawn", "iswithdrawn", "documenttype", "docketid", "type"}
_USED |= {"objectid", "highlightedcontent", "abstract", "docabstract", "displayproperties"}
_USED |= {"relationshipsattachmentsdata", "linksself"}
_SENDER = re.compile(
    r"(?i).{0,60}?\b(?:comments?|submission|letter)\b.{0,80}?\b(?:from|by) (.{1,200})"
    r"|(?:public )?comments?(?: \(\d+\))? of ((?-i:[A-Z]).{1,200}?)(?: (?:on|re:?) .*)?"
    r"|(.{1,200}) [-–] comments?"
    r"|((?-i:[A-Z][\w'’-]+, [A-Z][\w'’-]+(?: [A-Z]\.?)?))"
)
_MARKUP = re.compile(r"</?(?:br|p|span|div)\b|&#?\w+;")
# What flattening the API's records puts before a field's name
_PREFIX = re.compile(r"(?i)^(?:data[._/ ]+)?(?:attributes[._/ ]+)?")


def matches_json(value: Any) -> bool:
    record = as_dict(next(iter(_records(value)), None))
    return str(record.get("type")).lower() in ("comments", "documents", "dockets") and bool(
        as_dict(record.get("attributes")).keys() & {"docketId", "agencyId", "commentOnDocumentId"}
    )


def matches_table(table: Table) -> bool:
    names = {fold(_PREFIX.sub("", name)) for name in table.sample}
    return bool(names & {"documentid", "id"}) and (
        {"commentondocumentid", "comment"} <= names
        or {"docketid", "documenttype", "posteddate"} <= names
    )


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    """A thread for each document that has comments. Other documents are not posts."""
    counts: Counter[str] = Counter()
    documents, files = Channels(), Attachments(sources, run)

    def to_draft(item: Item, dates: DateColumn) -> Draft:
        draft = _draft(item, dates)
        files.claim(draft.id)
        files.claim(draft.root)
        if draft.is_post and draft.id != draft.root:
            files.add_to(draft, [draft.id], _n_attachments(item.folded))
            documents.place(draft.thread or sources[0].label, draft)
            counts["attached"] += "attachments" in draft.meta
            counts["pointers"] += "attachment_only" in draft.meta
            counts["campaigns"] += (to_int(item.folded.get("duplicatecomments")) or 0) > 1
        counts["listed"] += not draft.is_post
        counts["comments"] += draft.is_post and draft.id != draft.root
        return draft

    for thread in read_rows(sources, run, to_draft, _rows):
        if (
            len(thread.posts) == 1
            and thread.posts[0].id == thread.id
            and thread.id not in documents
        ):
            counts["unanswered"] += 1
        else:
            yield thread
    if counts["listed"] > counts["comments"]:
        run.warn(
            "the API's lists of comments hold no text; each comment's own record, "
            "/v4/comments/ID, does",
            sources[0].name,
        )
    for key, what in {
        "attached": "comments with attachments that are not read (see meta.attachments)",
        "pointers": "comments that only point to an attachment, and so are not analysed",
        "campaigns": "comments that stand for several copies, and are counted once",
        "unanswered": "documents that are left out, as no comment here is on them",
    }.items():
        if counts[key]:
            run.warn(f"{what}: {counts[key]:,}", sources[0].name)


def _records(value: Any) -> list[Any]:
    data = as_dict(value).get("data", value)
    return data if isinstance(data, list) else [data]


def _rows(source: Source, run: Run) -> Iterator[Item]:
    if source.container != "json" or not any(map(matches_json, sample(source, 5))):
        for item in items(source, run):
            values = {_PREFIX.sub("", k): v for k, v in item.values.items()}
            yield Item(values, item.place)
        return
    for record in records(source, run.refuse):
        for entry in map(as_dict, _records(record.value)):
            files = as_list(dig(entry, "relationships", "attachments", "data"))
            values = as_dict(entry.get("attributes")) | present(attachments=len(files) or None)
            values = {name: value for name, value in values.items() if value is not False}
            yield Item(values | {"id": entry.get("id"), "type": entry.get("type")}, record.place)


def _draft(item: Item, dates: DateColumn) -> Draft:
    row = item.folded
    id = required_id(row.get("documentid") or row.get("id"))
    title, docket = _plain(row.get("title")), to_id(row.get("docketid"))
    document = to_id(row.get("commentondocumentid"))
    kind = to_text(row.get("documenttype") or row.get("type")).lower()
    draft = Draft(item.place, id, id, time=dates.note(row.get("posteddate")), root=id)
    draft.thread_meta = present(docket=docket)
    if (
        kind
        and not kind.startswith(("public submission", "comment"))
        and is_null(row.get("comment"))
    ):
        draft.text = paragraphs(title, _plain(row.get("abstract") or row.get("docabstract")))
        draft.thread_meta |= present(title=title)
        return draft
    draft.thread = document or docket or id.rpartition("-")[0] or None
    draft.parent = draft.root = document
    if "comment" not in row:  # an entry of a list
        draft.is_post = False
        return draft
    draft.text, draft.meta = _plain(row["comment"]), other_columns(item, _USED)
    sender = _sender(title, docket, draft.text)
    names = (
        " ".join(filter(None, (_plain(row.get("firstname")), _plain(row.get("lastname"))))),
        _plain(row.get("organization") or row.get("organizationname")),
        sender,
    )
    draft.author = next((name for name in names if not is_anonymous(name)), None)
    if title and not sender:
        draft.meta["title"] = title
    if is_true(row.get("withdrawn") or row.get("iswithdrawn")):
        draft.meta["deleted"] = True
    return draft


def _sender(title: str, docket: str | None, text: str) -> str:
    """The name in a title. A title that is only a name is known by the comment's signature."""
    title = " ".join(title.split()).removesuffix(f", {docket}")
    if match := _SENDER.fullmatch(title):
        return "".join(match.groups(""))
    is_name = title.istitle() and 2 <= len(title.split()) <= 4
    is_signed = re.search(rf"(?:[\n,.!?–-] *){re.escape(title)}[. ]*(?:\n|$)", text[-300:])
    return title if is_name and is_signed else ""


def _n_attachments(row: dict[str, Any]) -> int:
    """The bulk download lists each form of a document."""
    addresses = re.findall(r"://[^\s,]+", to_text(row.get("attachmentfiles")))
    n_files = len({address.rpartition(".")[0] for address in addresses})
    is_single = "relationshipsattachmentsdataattachments" in row  # as a JSON table lays one flat
    n_related = n_listed(row.get("relationshipsattachmentsdata")) or int(is_single)
    return to_int(row.get("attachments")) or n_related or n_files


def _plain(value: Any) -> str:
    text = to_text(value)
    if not _MARKUP.search(text):
        return text
    return html_to_text(escape_unknown_tags(text if "<br" in text else text.replace("\n", "<br>")))
