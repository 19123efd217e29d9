"""What a column's heading says of it, in the six languages. It settles what values leave open."""

from __future__ import annotations

import re

from ...io.column_names import KNOWN, NAMES, fold, hints_at_text, plain
from .cells import size_in_words

_NAME = re.compile(
    r"(?:q?\d+)?(?:whatis|whats|please(?:enter|give|state|provide|tellus)|enter|recipient)?"
    r"(?:your|respondent|contact|votre|su|tu|ihr)?"
    r"(?:(?:first|given|last|family|sur|fore|full|firstandlast|vor|nach)?name|お?名前|ご?氏名|nom"
    r"|prénom|nombre|apellidos|nome|cognoms|nomdefamille)(?:optional|required|任意|name|\d)?"
)
_SURNAME = re.compile(r"last|family|surname|apellidos|cognoms|nachname|^nom$|famille")
_CONTACTS = (
    r"e ?mail|address|(tele)?phone|tel|mobile|post ?code|postal code|zip|ip|latitude|longitude"
    r"|date of birth|contact (details|number|info\w*)|correo|correu|direccion|adreca|domicili\w*"
    r"|telefon\w*|movil|mobil|(codigo|codi|code) postal|courriel|adresse|anschrift|plz|postleitzahl"
)
_FACTS = (
    r"name|organi[sz]ation|company|employer|business|job( title)?|occupation|role|city|town|village"
    r"|country|street|ward|school|organi[tz]+acion?|entidad|entitat|empresa|profess?ion?|barrio?"
    r"|ethnic\w*|gender|religion|employment|municipio?|ville|commune|beruf|firma|wohnort|stadtteil"
)
_OWN = r"(?<!\bin )(?<!\ben )(?<!about )\b(your|su|tu|teu|teva|vostre|votre|ihre?) (\w+ ){0,2}"
_INVITES = re.compile(
    r"\b(why|explain|describe|reasons?|thoughts?|think|views?|ideas?|concerns?|worr\w+|should"
    r"|improve\w*|change|anything else|(dis)?likes?|how (can|could|would)|por ?que|per que|pourquoi"
    r"|warum|motivos?|motius?|raisons?|begrundung|avis|idees?|ideen|propuestas?|propostes"
    r"|(cambi|canvi|mejor|millor|amelior|verbesser|ander[nu])\w*)\b|理由|改善"
)
_PROMPT = re.compile(
    r"^(\d+ )?(please )?(tell us|let us know|describe|explain|give (us|your|any)|share your"
    r"|use (this|the) (box|space)|add any|provide|comment on|if (yes|no|so|not|other)"
    r"|indi(que|ca|queu|quez)|expli(que|ca|queu|quez)|describ[ae]|descriviu|decrivez|precisez"
    r"|cuentanos|dites nous|(bitte )?(beschreiben|nennen|teilen|begrunden) sie)\b"
    r"|^(what|how|why|which|where|when) .*\b(you|your)\b|^(do|would|are|have) you\b"
    r"|\byour (views?|thoughts|comments?|reasons?|feedback|opinions?)\b|^(q|問|設問) ?\d"
    r"|(書き|記入|記載|入力|聞かせ|教えて)ください"
)
_CHOICE = re.compile(
    r"(select|tick|check|choose|mark) (all|one|up to|any)|how (often|satisfied|likely|many|long)"
    r"|responding (as|on)|^(\d+ )?are you( a|$)"
    r"|to what extent|which of the|best describes|(marque|seleccion\w+) (todas|totes|una)|cochez"
    r"|frecuencia|frequenc[ei]a?\b|wie oft|mehrfach\w+|複数回答|複数選択"
)
_BY_STAFF = re.compile(
    r"(officer|staff|council|authority|our|internal|admin|moderator|analyst|team)( ?s)? "
    r"(respon\w+|repl\w+|comments?|notes?|recommendations?|actions?)|action( taken| required)?"
    r"|(respuesta|resposta|reponse) (del?|de la|de l|du) (?!particip)\w+|abwagung\w*"
    r"|\w+ der verwaltung|.*(の考え方|対応方針)|対応|[市町村県区]の回答"
)
_DERIVED = re.compile(
    r"\b(summary|translat\w+|clean\w*|html|raw|notes?|themes?|tags?|resum\w*|tradu\w+"
    r"|zusammenfassung|ubersetzung)\b|要約|翻訳|備考|^(user|author|account|owner) "
)
_ID = re.compile(r"(id|ref|reference|number|no|token|seed|key|code|hash|番号)$")


def rank(name: str, field: str) -> int | None:
    """How usual a name is for the field, with or without a note as in `Date (UTC)`."""
    bare = re.sub(r"\s*[(（\[][^()]*[)）\]]$|^(?:attributes|snippet|fields|data|node)\.", "", name)
    keys = (key for key in (fold(name), fold(bare)) if key in NAMES[field])
    return next(map(NAMES[field].index, keys), None)


def names_another_field(heading: str) -> bool:
    name = fold(heading if " " in heading else heading.rstrip(".").rpartition(".")[2])
    return name in KNOWN and name not in NAMES["text"]


def is_name(heading: str) -> bool:
    return any(_NAME.fullmatch(fold(part)) for part in heading.split(" - ")[-1:])


def is_surname(heading: str) -> bool:
    return bool(_SURNAME.search(fold(heading)))


def is_prompt(heading: str) -> bool:
    """Words that only a form says to its reader, unlike a comment that ends in a question mark."""
    return bool(_PROMPT.search(plain(heading)))


def is_question(heading: str) -> bool:
    return is_prompt(heading) or bool(re.search(r"[?？]|ですか|ますか|ください", heading))


def invites_views(heading: str) -> bool:
    heading = heading.removesuffix(" - Text")  # as Qualtrics heads the box beside "Other"
    return hints_at_text(heading) or bool(_INVITES.search(plain(heading)))


def offers_choice(heading: str) -> bool:
    return bool(_CHOICE.search(plain(heading))) and not re.search(r"(?i)\bwhy\b|explain", heading)


def asks_for_contact(heading: str) -> bool:
    return _asks_for(heading, _CONTACTS, "住所|電話|メール|連絡先|郵便番号|生年月日")


def asks_for_fact(heading: str) -> bool:
    return _asks_for(heading, _FACTS, "氏名|名前|所属|団体名|職業")


def is_label(cell: str) -> bool:
    """Whether the cell is no more than the name of something that forms ask for."""
    others = r"area|district|age|gender|zona|distri[ct]+[eo]|quartier|地区|地域|年代|年齢|性別"
    return bool(re.fullmatch(f"{_CONTACTS}|{_FACTS}|{others}", plain(cell)))


def is_by_staff(heading: str) -> bool:
    return bool(_BY_STAFF.fullmatch(plain(heading)))


def is_derived(heading: str) -> bool:
    """Text that is made from a comment or kept beside it, such as a summary."""
    return not is_question(heading) and bool(_DERIVED.search(plain(heading)))


def names_an_id(heading: str) -> bool:
    return bool(_ID.search(fold(heading)))


def _asks_for(heading: str, words: str, japanese: str) -> bool:
    """The word is what a label or "your ..." names. Elsewhere it may mean anything."""
    text = plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading.rpartition(" - ")[2]))
    before = r"\b" if size_in_words(text) <= 4 else _OWN
    return bool(re.search(rf"{before}({words})\b|{japanese}", text))
