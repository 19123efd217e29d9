"""Ticked answers: which side a value of a scale is on, and which columns ask for a side."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from ..io.column_names import plain
from ..thread import Thread

_OPPOSITE = {"for": "against", "against": "for", "neither": "neither"}

# Patterns are for `plain` text: small letters, no accents, and spaces for punctuation.
_NEITHER = re.compile(
    r"neither\b.*|neutral\w*|neutre|undecided|unsure|not (sure|certain|applicable|stated)|maybe"
    r"|(do not|don ?t) (know|mind|care)|no (strong )?(opinion|view|preference|answer|response)s?"
    r"|prefer not to \w+|(it )?depends|mixed( views| feelings)?|n ?a|indifferent\w*|abst\w+|blank"
    r"|(general )?comment( only)?|other|その他"
    r"|ni .*\bni .*|ns( ?nc)?|no (lo |ho )?(se|sabe|sap|contesta|opino)|indiferente?|indecis\w*"
    r"|(sin|sense|sans) (opinio?n?|avis)|no (estoy|estic) segur\w*|tal vez|quizas?|potser|depen\w*"
    r"|en blanco?|(je )?ne (sai[st]|se prononce|me prononce) pas|nsp|peut etre|mitigee?"
    r"|weder .*|teils teils|unentschieden|unentschlossen|(ich )?weiss (es )?nicht|enthaltung|egal"
    r"|keine (angabe|meinung|antwort)|vielleicht"
    r"|どちら(とも|でも).*|(わ|分)から(ない|ん)|(わ|分)かりません|中立|無回答|不明|保留|意見なし"
)
_DEGREE = re.compile(
    r"\b(i|we|am|are|it|this|the|them|proposals?|plans?|scheme|in principle|strongly|somewhat"
    r"|slightly|mostly|partly|partially|fully|completely|totally|broadly|generally|definitely"
    r"|probably|very|fairly|quite|rather|tend to|at all|really|mildly|moderately|absolutely"
    r"|with (some )?(changes|conditions|modifications|reservations)|tend|lean(ing)?|strong"
    r"|estoy|estic|hi|muy|molt|bastante?|algo|totalmente?|completamente?|parcialmente?|mas bien"
    r"|mes aviat|forca|en parte?|del todo|del tot|en absoluto?|la propuesta|la proposta"
    r"|je|suis|tout a fait|plutot|tres|assez|du tout|entierement|totalement|completement|vraiment"
    r"|ich|bin|voll und ganz|voll|vollig|eher|sehr|uberhaupt|gar|teilweise|stark|klar|weitgehend)\b"
    r"|どちらかと(いえ|言え)ば|どちらかというと|やや|強く|大いに|とても|非常に|おおむね|概ね|あまり"
    r"|全く|まったく|ある程度|条件付きで?|です$|である$"
)
_NOT = re.compile(
    r"\b(do not|don t|dont|not|no|nada|poco|gens|poc|ne|pas|nicht)\b|しない|しません|できない"
)
_VERDICTS = {
    "for": r"support(ive|s|ed)?|(in )?favou?r(able)?|for|pro|approve|a favor|apoyo|dono suport"
    r"|pour|dafur|befurworte|(賛成|支持|賛同)(する|します)?",
    "against": r"oppos(e|ed|ition|ee)|object(ion)?|against|unsupportive|disapprove|(en )?contra"
    r"|me opongo|m oposo|contre|d[ei]s?favorable|dagegen|lehne ab|ablehnung|反対(する|します)?",
}
_AGREEMENT = {
    "for": r"agree|de acuerdo|d acord|d accord|stimme zu|einverstanden|zustimmung"
    r"|同意(する|します)?|そう思う",
    "against": r"disagree|(en )?(desacuerdo|desacord|desaccord)|そう思わない|不同意",
}
_YES_NO = {"for": r"yes|y|si|oui|ja|はい", "against": r"no|n|non|nein|いいえ"}
_RATING = re.compile(
    r"(dis|un|in)?(satisfied|likely|important|happy|safe)|good|poor|bad|excellent|fair|average"
    r"|never|rarely|sometimes|often|always|daily|weekly|monthly|(in)?satisfech\w|(in)?satisfet"
    r"|buen\w|mal\w?|regular|nunca|siempre|a veces|mai|sempre|(in)?satisfaite?|bon|mauvais|jamais"
    r"|souvent|parfois|(un)?zufrieden|(un)?wichtig|gut|schlecht|nie|oft|selten|満足|不満|普通|ふつう"
)

_ASKS_SUPPORT = re.compile(
    r"\b((do|would|will|can) you (\w+ly |\w+ or )?(support|approve|back|favou?r)"
    r"|agree (or \w+ )?with|support or|in favou?r|for or against|supportive of"
    r"|a favor|de acuerdo con|d acord amb|apoya\w*"
    r"|favorable|d accord avec|pour ou contre|soutenez|approuvez|befurworte\w+|dafur|sind sie fur"
    r"|unterstutzen sie|stimmen sie|einverstanden)\b|賛成|支持"
)
_ASKS_OPPOSITION = re.compile(
    r"\b((do|would) you (\w+ )?(oppose|object|disagree)|you (opposed|against)|any objections?"
    r"|en contra|se opone|s oposa|vous (contre|opposee?|opposez)|opposez vous|sie (da)?gegen"
    r"|lehnen sie)\b|反対"
)
_SHOULD = re.compile(r"\b(should|deberia\w*|debe|hauria|cal|faut il|devrait|doit|soll\w*)\b|べき")
_PROPOSAL = re.compile(
    r"\b(propos\w+|plans?|scheme|closure|closing|policy|application|propuesta|proyecto|projec?te?"
    r"|vorschlag|vorhaben|planung)\b|案|計画"
)
_SIDE_NAME = re.compile(
    r"(your |overall )?(side|stance|position|vote|view|support|verdict|postura|posicion?|voto?"
    r"|avis|haltung|賛否|立場)"
)
# Consent, and questions about the writer or about the survey itself
_NO_PROPOSAL = re.compile(
    r"\b(consent\w*|privacy|terms|gdpr|publish\w*|publication|contacted|your (data|name|response)"
    r"|personal|questionnaire|survey|easy to|newsletter|mailing|someone|privacidad|privacitat|datos"
    r"|dades|condicion\w*|encuesta|enquesta|donnees|confidentialite|datenschutz\w*|daten|umfrage"
    r"|veroffentlich\w+)\b|個人情報|公表|公開|規約"
)
_MAX_OPTIONS = 8


def place(value: object, heading: str = "") -> str | None:
    """`for`, `against` or `neither`, or None for a value of no known scale.

    The heading matters to yes and no, as in "Do you object to the plan?".
    """
    if side := _on_scale(value, _VERDICTS) or _on_scale(value, _AGREEMENT):
        return side
    if side := _on_scale(value, _YES_NO):
        words = plain(heading)
        is_reversed = _ASKS_OPPOSITION.search(words) and not _ASKS_SUPPORT.search(words)
        return _OPPOSITE[side] if is_reversed else side
    parts = (plain(part) for part in re.split(r"/| or ", str(value)[:100]))
    is_neither = _NEITHER.fullmatch(_words(value)) or all(map(_NEITHER.fullmatch, parts))
    return "neither" if is_neither else None


def is_on_a_scale(value: str) -> bool:
    return bool(place(value) or _RATING.fullmatch(_bare(_NOT.sub("", _words(value)))))


def asks_for_side(heading: str, counts: Mapping[str, int]) -> bool:
    """Whether a closed question asks for or against something, even in values of no known scale."""
    words = plain(heading)
    if _NO_PROPOSAL.search(words) or not counts:
        return False
    common = sorted(counts, key=counts.__getitem__, reverse=True)[:_MAX_OPTIONS]

    def share(*scales: Mapping[str, str]) -> float:
        found = [v for v in common if any(_on_scale(v, scale) for scale in scales)]
        rest = [v for v in counts if v not in common or place(v) != "neither"]
        return sum(counts[v] for v in found) / max(sum(counts[v] for v in rest), 1)

    if share(_VERDICTS) > 0.5 or (_SIDE_NAME.fullmatch(words) and share(_AGREEMENT, _YES_NO) > 0.5):
        return True
    if _PROPOSAL.search(words) and share(_AGREEMENT) > 0.5:
        return True
    if _ASKS_SUPPORT.search(words) or _ASKS_OPPOSITION.search(words):
        return len(counts) <= _MAX_OPTIONS or share(_AGREEMENT, _YES_NO) > 0.5
    has_lists = 2 * sum(bool(re.search("[,;]", value)) for value in counts) > len(counts)
    return bool(_SHOULD.search(words)) and len(counts) <= _MAX_OPTIONS and not has_lists


def side_column(threads: Iterable[Thread]) -> str | None:
    """The column to use unasked: the only one that asks for a side, if all its values have one."""
    threads = list(threads)
    kinds = (thread.extra.get("columns") for thread in threads)
    names = {n for each in kinds if isinstance(each, dict) for n in each if each[n] == "side"}
    if len(names) != 1:
        return None
    (name,) = names
    posts = (post for thread in threads for post in thread.posts if not post.is_skipped)
    values = {str(post.meta[name]) for post in posts if name in post.meta}
    values.update(silent_ticks(threads, name))
    return name if values and all(place(value, name) for value in values) else None


def silent_ticks(threads: Iterable[Thread], column: str) -> list[str]:
    """The column's values from the people who wrote nothing, and so have no post."""
    rows = (row["meta"] for thread in threads for row in thread.extra.get("ticks", ()))
    return [str(row[column]) for row in rows if column in row]


def _words(value: object) -> str:
    """Without the option's number, as in "5 - Strongly agree"."""
    return re.sub(r"^\d+ ?(?=\D)| \d+$", "", plain(str(value)[:100]))


def _bare(words: str) -> str:
    return " ".join(_DEGREE.sub(" ", words).split())


def _on_scale(value: object, scale: Mapping[str, str]) -> str | None:
    words = _words(value)
    if scale is _YES_NO:
        return next((s for s, known in scale.items() if re.fullmatch(known, _bare(words))), None)
    answered = re.match(r"(?i)\s*(yes|no|s[ií]|oui|non|ja|nein) ?[,:–-] ?(.+)", str(value))
    words = _bare(_words(answered[2]) if answered else words)
    affirmed = _bare(_NOT.sub(" ", words))
    side = next((s for s, known in scale.items() if re.fullmatch(known, affirmed)), None)
    if side is None or affirmed == words:
        return side
    return "against" if side == "for" else "neither"  # "no objection" is not yet support
