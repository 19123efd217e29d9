"""German."""

import re

from ..base import Lang, words
from ..full_stops import Dot, FullStops

_OPENERS = words(
    "Aber Alle Als Also Am Auch Auf Außerdem Bei Bitte Da Daher Dann Das Dazu Denn Der Deshalb Die "
    "Dies Diese Dieser Doch Dort Ein Eine Er Es Für Hier Ich Im In Ja Leider Man Mit Nein Nur Sie "
    "So Und Warum Was Wenn Wer Wie Wir Zudem"
)
_MONTHS = words(
    "Januar Jänner Februar März April Mai Juni Juli August September Oktober November Dezember "
    "Jan Feb Apr Aug Sep Sept Okt Nov Dez"
)
_BEFORE_ORDINAL = re.compile(
    r"\b(?:[ai]m|ans|ins|beim|vom|zu[mr]|d(?:e[mnrs]|ie|as)|jede[mnrs]?|[dkms]?eine?[mnrs]?"
    r"|ihre?[mnrs]?|unsere?[mnrs]?|in|\d\. (?:und|oder|bis)) $",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,2})?")


def _goes_on(dot: Dot) -> bool:
    """At an ordinal or a date, as in "am 3. Mai", and at a street such as "Hauptstr."."""
    if dot.word.endswith(("str", "Str")):
        return dot.following not in _OPENERS
    if not dot.word[:1].isdigit() or not _NUMBER.fullmatch(dot.word) or dot.following in _OPENERS:
        return False
    follows = dot.following in _MONTHS or dot.following[:1].islower() or dot.following.isdigit()
    return follows or bool(_BEFORE_ORDINAL.search(dot.before))


LANG = Lang(
    code="de",
    name="German",
    contrast=r"(?:aber|jedoch|allerdings|doch|trotzdem)\b",
    both="{} und {}",
    and_more=" und Ähnliches",
    stemmer="german",
    more_stop_words=words("bitte danke hallo etc usw bzw ca ggf evtl finde denke mal"),
    full_stops=FullStops(
        never_final=words(
            "dr prof hr hrn fr st u s v z.b zb d.h u.a v.a z.t u.u i.d d.r i.d.r bzw ca vgl ggf "
            "ggfs evtl evt bspw bsp inkl exkl zzgl bzgl sog gem lt insb insbes mind max tägl ehem "
            "eigtl allg entspr einschl öffentl zw ggü geb vs"
        ),
        before_number=words(
            "nr abs art kap bd tel min ziff abb jan feb apr aug sep sept okt nov dez"
        ),
        sometimes_final=words("etc usw usf uvm ff mio mrd tsd std min jh jhd co pl hbf bhf ä o.ä"),
        openers=_OPENERS,
        goes_on=_goes_on,
        endings=("str",),
    ),
)
