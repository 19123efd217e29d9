"""GitHub issues, pull requests and discussions, from the REST and GraphQL APIs or `gh --json`."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from ...errors import ThreadError
from ...io.json_stream import records
from ...io.sources import Source
from ...thread import Thread
from ..dates import to_time
from ..drafts import Draft
from ..markup import html_to_text, markdown_to_text
from ..pool import join
from ..run import Run
from ..values import (
    as_dict,
    dig,
    first,
    paragraphs,
    pick,
    present,
    required_id,
    to_id,
    to_int,
    to_text,
)

_QUOTES_REACH_BACK = 300  # posts, besides the opening one
_ADDRESS = re.compile(r"([\w.-]{1,100}/[\w.-]{1,100})/(?:issues|pulls?|discussions)/(\d+)")
_COMMENT_ID = re.compile(
    r"#(?:issuecomment-|discussion_r|discussioncomment-|pullrequestreview-)(\d+)"
)
_MENTION = re.compile(r"(?<![\w`/])(?<!cc )(?<!cc: )@([\w-]+)", re.IGNORECASE)
# GraphQL and gh give a bot's login without its "[bot]", and gh gives no type.
_BOTS = re.compile(
    r"app/.*|.*(?:\[bot\]|-bot|-robot)|github-(?:actions|advanced-security|merge-queue)|stale"
    r"|dependabot(?:-preview)?|renovate|codecov(?:-commenter|-io)?|coveralls|netlify|vercel|mergify"
    r"|sonar(?:qube)?cloud|coderabbitai|copilot(?:-pull-request-reviewer)?|claassistant|google-cla"
    r"|pre-commit-ci|allcontributors|linux-foundation-easycla|azure-pipelines|gemini-code-assist",
    re.IGNORECASE,
)
_HOLDERS = (
    *("data", "repository", "issue", "issues", "pull", "pullRequest", "pullRequests"),
    *("discussion", "discussions", "items", "nodes", "edges", "node", "comment", "comments"),
    *("events", "timeline", "reviews", "review_comments", "reviewThreads", "replies"),
)


def matches_json(value: Any) -> bool:
    return any(
        "author_association" in node
        or "authorAssociation" in node
        or (
            "body" in node
            and "login" in as_dict(node.get("user") or node.get("author"))
            and ("number" in node or "createdAt" in node or _address(node) is not None)
        )
        or ("event" in node and "node_id" in node)
        for node, _ in _walk(value)
    )


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    return join(sources, run, _collect, _infer_parents)


def _walk(value: Any) -> Iterator[tuple[dict[str, Any], dict[str, Any] | None]]:
    """Each object that may be a post, with the post that holds it."""
    pending: list[tuple[Any, dict[str, Any] | None]] = [(value, None)]
    while pending:
        node, above = pending.pop()
        if isinstance(node, list):
            pending += [(item, above) for item in reversed(node)]
        elif isinstance(node, dict):
            yield node, above
            holder = node if "body" in node or "title" in node else above
            pending += [(node[key], holder) for key in reversed(_HOLDERS) if key in node]


def _address(node: dict[str, Any]) -> str | None:
    for key in ("html_url", "issue_url", "pull_request_url", "url"):
        if match := _ADDRESS.search(str(node.get(key))):
            return f"{match[1]}#{match[2]}"
    return None


def _collect(source: Source, run: Run) -> Iterator[Draft]:
    for record in records(source, run.refuse):
        nodes = list(_walk(record.value))
        thread = next(filter(None, (_address(node) for node, _ in nodes)), source.label)
        if not any(node.keys() & {"title", "body", "body_html", "event"} for node, _ in nodes):
            run.refuse(ThreadError("not a GitHub issue, comment or event", record.place))
        answered = _review_parents([node for node, _ in nodes])
        for node, above in nodes:
            is_opener = "title" in node and "event" not in node
            if not (is_opener or "body" in node or "body_html" in node):
                continue  # a wrapper, or an event such as a new label
            with run.guard(record.place, 1, node.get("id")):
                number = to_id(node.get("number")) if is_opener else None
                if number and not thread.endswith(f"#{number}"):
                    thread = f"{source.label}#{number}"
                thread = _address(node) or thread
                yield _draft(node, is_opener, answered.get(id(node), above), record.place, thread)


def _review_parents(nodes: list[dict[str, Any]]) -> dict[int, dict[str, Any]]:
    """By `id()` of a GraphQL review comment, the one that it names, or else its thread's first."""
    known = {str(node[key]): node for node in nodes for key in ("id", "databaseId") if key in node}
    parents: dict[int, dict[str, Any]] = {}
    for holder in (node["reviewThreads"] for node in nodes if "reviewThreads" in node):
        for review in (node for node, _ in _walk(holder) if "comments" in node):
            comments = [node for node, _ in _walk(review["comments"]) if "body" in node]
            parents |= {id(reply): comments[0] for reply in comments[1:]}
    for node in nodes:
        if target := as_dict(node.get("replyTo")):
            parents[id(node)] = known.get(str(target.get("id") or target.get("databaseId")), target)
    return parents


def _is_bot(user: dict[str, Any]) -> bool:
    kind = user.get("type") or user.get("__typename")
    return kind == "Bot" or bool(user.get("is_bot") or _BOTS.fullmatch(str(user.get("login"))))


def _id(node: dict[str, Any]) -> str | None:
    match = _COMMENT_ID.search(str(node.get("url")))
    return match[1] if match else to_id(node.get("databaseId") or node.get("id"))


def _draft(
    node: dict[str, Any], is_opener: bool, above: dict[str, Any] | None, place: str, thread: str
) -> Draft:
    user = as_dict(node.get("user") or node.get("author") or node.get("actor"))
    if "body" in node:
        text = markdown_to_text(to_text(node["body"]), html=True)
    else:
        text = html_to_text(to_text(node.get("body_html")))
    draft = Draft(
        place,
        thread,
        _id(node) or "",
        text,
        to_id(node.get("in_reply_to_id"))
        or (_id(above) if above and "title" not in above else None),
        None if user.get("login") == "ghost" else user.get("login"),  # any deleted account
        to_time(first(node, "created_at", "createdAt", "submitted_at", "submittedAt")),
        present(
            url=node.get("html_url") or node.get("url"),
            association=node.get("author_association") or node.get("authorAssociation"),
            notice=not is_opener and (_is_bot(user) or not text),
            minimized=node.get("isMinimized"),
        )
        | pick(node, "state", "path"),
        n_replies=to_int(dig(node, "replies", "totalCount")),
        is_private=node.get("state") == "PENDING",  # a review that is not yet sent
    )
    if is_opener:
        title, n_comments = to_text(node["title"]), node.get("comments")
        draft.id = draft.root = required_id(draft.id or node.get("number") or "issue")
        draft.text, draft.parent = paragraphs(title, text), None
        draft.meta["opener"] = True
        draft.thread_meta = present(title=title, url=draft.meta.get("url"))
        draft.declared = 1 + (to_int(as_dict(n_comments).get("totalCount", n_comments)) or 0)
        draft.declared += to_int(node.get("review_comments")) or 0
    return draft


def _infer_parents(drafts: list[Draft]) -> None:
    """A comment answers what it quotes, else links to, else whom it mentions, else the issue."""
    drafts.sort(key=lambda draft: (not draft.meta.get("opener"), draft.time or ""))
    has_opener = drafts[0].meta.pop("opener", False)
    root = drafts[0].id if has_opener else "issue"
    for number, draft in enumerate(drafts, 1):
        draft.id = draft.id or f"comment-{number}"
    opening = [(root, _letters(_own_words(drafts[0].text)))] if has_opener else []
    recent: deque[tuple[str, str]] = deque(maxlen=_QUOTES_REACH_BACK)
    latest_by: dict[str, str] = {}
    earlier: set[str] = set()
    wordless = {draft.id for draft in drafts if not draft.text and draft.parent is None}
    for draft in drafts:
        draft.meta.pop("opener", None)
        own, author = _own_words(draft.text), str(draft.author).lower()
        if draft.parent in wordless and "path" in draft.meta:  # the review that merely holds it
            draft.parent = None
        if draft.id != root and draft.parent is None:
            clues = [
                _quoted_post(draft.text, [*recent, *opening]),
                *(id for id in _COMMENT_ID.findall(own) if id in earlier),
                *(latest_by.get(n.lower()) for n in _MENTION.findall(own) if n.lower() != author),
            ]
            draft.parent = next(filter(None, clues), root)
            draft.meta["parent_inferred"] = True
        recent.appendleft((draft.id, _letters(own)))
        if draft.text:
            latest_by[author] = draft.id
        earlier.add(draft.id)


def _quoted_post(text: str, candidates: list[tuple[str, str]]) -> str | None:
    for line in re.findall(r"^> (?!>)(.*)", text, re.MULTILINE)[:20]:
        for piece in map(_letters, re.split(r"…|\.\.\.", line)[:5]):
            if len(piece) >= (12 if piece.isascii() else 6):
                for id, words in candidates:
                    if piece[:60] in words:
                        return id
    return None


def _own_words(text: str) -> str:
    return re.sub(r"^>.*|^```(?s:.*?)(?:^```|\Z)", "", text, flags=re.MULTILINE)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).lower()
