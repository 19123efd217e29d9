"""From a message's body to what its author wrote, with the quotes that it answers."""

from __future__ import annotations

import re
import unicodedata

_QUOTE_MARKS = re.compile(r"(?: {0,3}[>＞])+ ?")
_SCRUBBED = re.compile(
    r"^-{10,} ?(?:next part|次の部分|pr.xima parte) ?-{10,} *\n"
    r"(?:.*(?:scrubbed|保管しました|eliminado).*\n?(?:(?:[^\s:]{1,12} ?:.*|\t.*)(?:\n|\Z))*)?",
    re.MULTILINE,
)
_ARMOUR = re.compile(
    r"^-----BEGIN PGP SIGNED MESSAGE-----\n(?:Hash:.*\n)*"
    r"|^-----BEGIN PGP SIGNATURE-----$(?s:.*?)(?:^-----END PGP SIGNATURE-----$|\Z)"
    r"|^(?:Sent from my |Get Outlook for ).{1,30}$|^\S{1,20}から送信$",
    re.MULTILINE,
)
_HISTORY = re.compile(
    r"^ {0,4}-{2,10} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine|"
    r"Mensaje original|元のメッセージ|Forwarded message) ?-{2,10} *$"
    r"|^(?:[_-]{10,100}\n{1,2})?\*?(?:From|Von|De|差出人) ?:.*\n(?:.+\n){0,2}?"
    r"\*?(?:Sent|Date|Gesendet|Envoyé|Enviado(?: el)?|送信日時) ?:",
    re.MULTILINE | re.IGNORECASE,
)
_RULE = re.compile(r"[_=*-]{20,}\s*|--~[-~]+")
_FOOTER = re.compile(r"mailing list|listinfo|unsubscribe|メーリングリスト|配信停止", re.IGNORECASE)
_ATTRIBUTION = re.compile(
    r"(?:wrote|writes|said|schrieb.*|a écrit|escribió|escreveu|ha scritto|schreef.*|skrev.*|"
    r"書きました|のメール|のメッセージ|さん(?:は|wrote)?|\S(?:@| at )\S+>|\]) ?[:：]$"
)
_DATED = re.compile(r"(?:On|Am|Le|El|Em|Il|Op|At|In message|\d{4}[-/年])\b.*\d|\d{4}年")
_OWN_LINE = re.compile(r"\s|[-*+•・■●○※]|\[?\d+[\].)]|[a-z][.)] |```")
_PATCH = re.compile(r"^(?:diff --git |Index: \S+\n={10}|--- \S.*\n\+\+\+ )", re.MULTILINE)

Line = tuple[int, str]  # the depth of quoting, and the words


def unflow(text: str, drop_space: bool) -> str:
    """Undo format=flowed (RFC 3676), in which a line that ends with a space goes on."""
    lines: list[list[str]] = []
    open_depth = None
    for line in text.split("\n"):
        depth = len(line) - len(words := line.lstrip(">"))
        words = words.removeprefix(" ")
        goes_on = words.endswith(" ") and words != "-- "
        if depth != open_depth or words == "-- ":
            lines.append(["> " * depth])
        lines[-1].append(words[:-1] if goes_on and drop_space else words)
        open_depth = depth if goes_on else None
    return "\n".join(map("".join, lines))


def clean_body(text: str) -> str:
    text = _ARMOUR.sub("", _SCRUBBED.sub("", text))
    if history := _HISTORY.search(text):
        before, after = text[: history.start()], text[history.start() :]
        if not before.strip():  # forwarded with no comment: the words are someone else's
            text = re.sub(r"^", "> ", after, flags=re.MULTILINE)
        elif not _answers_inline(after):
            text = before
    code = ""
    if patch := _PATCH.search(text):
        text, code = (
            text[: patch.start()],
            text[patch.start() :].rpartition("\n-- \n")[0] or text[patch.start() :],
        )
        code = f"\n\n```\n{code.rstrip()}\n```"
    lines = _without_attributions(_without_signatures([_split(line) for line in text.split("\n")]))
    last_own = max(
        (i for i, (depth, words) in enumerate(lines) if words and not depth), default=None
    )
    if last_own is not None:
        lines = lines[: last_own + 1]
    joined = "\n".join(("> " * depth + words).rstrip() for depth, words in _unwrap(lines))
    return (re.sub(r"\n{3,}", "\n\n", joined).strip() + code).strip()


def _answers_inline(history: str) -> bool:
    """Whether an "Original Message" header opens quoted lines, and not an unmarked copy."""
    body = history.partition("\n\n")[2].lstrip("\n")
    return body.startswith(">") or "\n>" in history.partition("\n\n")[0]


def _split(line: str) -> Line:
    marks = _QUOTE_MARKS.match(line)
    depth = len(marks[0].replace(" ", "")) if marks else 0
    words = line[marks.end() if marks else 0 :].replace("\xa0", " ")
    return depth, "-- " if re.fullmatch("-- +", words) else words.rstrip()


def _without_signatures(lines: list[Line]) -> list[Line]:
    """Drop each signature or list footer, up to where the depth of quoting changes."""
    kept, dropping = [], None
    for i, (depth, words) in enumerate(lines):
        if depth != dropping:
            dropping = depth if _starts_footer(words, lines[i + 1 : i + 14], depth) else None
        if dropping is None:
            kept.append((depth, words))
    return kept


def _starts_footer(words: str, following: list[Line], depth: int) -> bool:
    if words == "--":  # without its space, it may be a mere divider
        return sum(len(w) for d, w in following if d == depth) < 400 and not any(
            len(w) > 100 for d, w in following if d == depth
        )
    if _RULE.fullmatch(words):
        return any(
            _FOOTER.search(w) for d, w in following[:3] if d == depth and not w.endswith(".")
        )
    return words == "-- "


def _without_attributions(lines: list[Line]) -> list[Line]:
    """Drop the "On Monday, X wrote:" before a quote, which a mail program may have wrapped."""
    kept: list[Line] = []
    deepest = 0
    for depth, words in lines:
        if words and depth > deepest:
            end = len(kept)
            while end and not kept[end - 1][1]:
                end -= 1
            tail = [w[-200:] for d, w in kept[max(0, end - 2) : end] if d == deepest]
            if tail and _ATTRIBUTION.search("".join(tail)):
                is_wrapped = len(tail) == 2 and _DATED.match(tail[0]) and not _DATED.match(tail[1])
                del kept[end - (2 if is_wrapped else 1) : end]
        kept.append((depth, words))
        deepest = depth if words else deepest
    return kept


def _unwrap(lines: list[Line]) -> list[Line]:
    """Join the lines that were broken only to fit the page, so that sentences are whole."""
    joined: list[tuple[int, list[str]]] = []
    previous, in_code = "", False
    for depth, words in lines:
        if joined and joined[-1][0] == depth and not in_code and _goes_on(previous, words):
            is_wide = _is_wide(previous[-1]) or _is_wide(words.lstrip()[0])
            is_address = len(previous) >= 70 and " " not in previous + words and "://" in previous
            joined[-1][1].append(("" if is_wide or is_address else " ") + words.lstrip())
        else:
            joined.append((depth, [words]))
        in_code ^= words.startswith("```")
        previous = words
    return [(depth, "".join(parts)) for depth, parts in joined]


def _goes_on(line: str, following: str) -> bool:
    if not line or not following or line.startswith(("\t", "    ", "```")):
        return False
    rest = following.lstrip(" ") if re.match(r" {1,3}[a-z]", following) else following
    if _OWN_LINE.match(rest) or _RULE.fullmatch(line):
        return False
    if _is_wide(line[-1]):
        return line[-1] == "、" or (len(line) >= 20 and line[-1] not in "。！？）」：．")
    if rest[0].islower() and line[-1] not in ".!?:;{}" and not rest.startswith("http"):
        return len(line) >= 40 or (line[0].islower() and len(rest) >= 40)
    return len(line) <= 90 and len(line) + len(rest.split(" ", 1)[0]) >= 64 and line[-1] != ":"


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"
