"""The signatures and the markup of wiki comments."""

from __future__ import annotations

import re

from ..dates import to_time
from ..markup import escape_unknown_tags, html_to_text

_DAY = r"\d\d?(?:\.|er)? (?:de )?[^\W\d]+\.? (?:de )?\d{4}"
_DAY += r"|\d{4}年\d\d?月\d\d?日 ?\(.\)|[A-Z][a-z]+ \d\d?, \d{4}"
_CLOCK = r"\d\d?[:h.]\d\d"
_STAMP = (
    rf"(?:(?P<clock>{_CLOCK}),? (?P<day>{_DAY})|(?P<date>{_DAY})(?:,| à| kl\.)? (?P<time>{_CLOCK}))"
)
# After the time may come closing tags, or a short afterthought.
SIGNED = re.compile(rf"{_STAMP} \((?P<zone>[A-Z]{{3,4}})\)(?P<after>[^\n]{{0,80}})\Z")
_USER = re.compile(
    r"(?i)\[\[:?\s*(?:(?:user|benutzer(?:in)?|(?:discussion[ _])?utilisat(?:eur|rice)"
    r"|usu[aá]ri[oa]?|utente|gebruiker|利用者|участник)"
    r"(?:[ _‐-](?:talk|diskussion|discusión|会話))?\s*:"
    r"|(?:sp[eé][cz]ial|especial|特別):(?:contribu\w+|beiträge|投稿記録)/)\s*([^|\]/#]+)"
)
_MONTHS = (
    *("jan|ene|gen|jän", "feb|f[eé]v", "m[aä]r|mrt", "a[pbv]r", "ma[iyg]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ago|ao", "se[pt]", "o[ck]t|ott|out", "nov", "d[eéi][czs]"),
)
OUTDENT = "\0"  # in place of the template that takes a deep reply back to the margin
_SIGNATURE_CHARS = 300
_MAX_NESTING = 10


def read_signature(comment: str) -> tuple[str, str | None, str | None]:
    """The comment without its signature, the author and the time."""
    if not (stamp := SIGNED.search(comment)):
        return comment, None, None
    body = comment[: stamp.start()]
    start = max(len(body) - _SIGNATURE_CHARS, body.rfind("\n", 0, -1) + 1, 0)
    links = [(link.start(), _name(link[1])) for link in _USER.finditer(body, start)]
    author = links[-1][1] if links else None
    body = body[: next((at for at, name in links if name == author), len(body))]
    end = re.sub(
        r"(?:<[a-z][^<>]*>|&[mn]dash;|&nbsp;|Preceding .{0,60} by|[-–—~\s(]|'')*+\Z",
        "",
        body[-300:],
    )
    return f"{body[:-300]}{end} {stamp['after']}", author, _time(stamp)


def _name(link: str) -> str:
    name = " ".join(link.replace("_", " ").split())
    return name[:1].upper() + name[1:]


def _time(stamp: re.Match[str]) -> str | None:
    day, clock = stamp["day"] or stamp["date"], stamp["clock"] or stamp["time"]
    numbers, word = re.findall(r"\d+", day), re.search(r"[^\W\d]{3,}", day)
    for month, start in enumerate(_MONTHS, 1):
        if word and re.match(start, word[0].lower()):
            day = f"{numbers[1]}-{month:02}-{numbers[0]:0>2}"
    return to_time(f"{day} {re.sub('[h.]', ':', clock)} {stamp['zone']}")


def without_templates(page: str) -> str:
    """Keep only what templates add to a comment's words: votes, quotes, pings and signatures."""
    page = re.sub(r"(?s)<!--.*?(?:-->|\Z)|__[A-Z]+__", "", page)
    for _ in range(_MAX_NESTING):
        page = re.sub(r"\{\{([^{}]*)\}\}", _template, page)
    return page


def _template(match: re.Match[str]) -> str:
    name, *fields = re.split(r"\|(?![^\[\]]*\]\])", match[1])
    name = name.strip().lower()
    given = [re.sub(r"^\s*(?:\d|text)\s*=", "", field).strip() for field in fields]
    given = [field for field in given if not re.match(r"[\w -]+=", field)]
    if name in ("od", "od2", "outdent", "outdent2"):
        return OUTDENT
    if name in ("ping", "re", "reply to", "replyto", "u", "yo", "user link"):
        return " ".join(f"@{user}" for user in given)
    if name in ("tq", "tqq", "tqb", "talk quote", "talkquote", "quote", "blockquote") and given:
        return f"<blockquote>{' '.join(given[0].split())}</blockquote>"
    if name.startswith(("unsigned", "xsign")) and given:
        user, *when = sorted(given[:2], key=lambda field: ", " in field)
        return f" [[User:{user}]] {''.join(when).removesuffix(' (UTC)')} (UTC)"
    is_vote = name in ("support", "oppose", "agree", "disagree", "neutral", "pro", "contra", "done")
    return name.capitalize() if is_vote else ""


def wikitext_to_text(source: str) -> str:
    text = re.sub(
        r"(?i)<ref\b[^<>]*?(?:/>|>[^<]*</ref>)|</?(?:small|big|font|nowiki|mark)\b[^<>]*>",
        "",
        source,
    )
    text = re.sub(r"(?i)\[\[(?:file|image|category):(?:[^\[\]]|\[\[[^\[\]]*\]\])*\]\]", "", text)
    text = re.sub(r"\[\[:?(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1", text)
    text = re.sub(r"\[(https?://[^\s\[\]]+) ([^\[\]]+)\]", r"\2 (\1)", text)
    text = re.sub(r"'{2,5}", "", text)
    return html_to_text(escape_unknown_tags(text).replace("\n", "<p>"))
