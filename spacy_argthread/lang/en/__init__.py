"""English."""

from ..base import Lang, words
from ..full_stops import FullStops
from . import citations

_ONLY_ENGLISH = words(
    "the and that it you this with not have but they should would there what from if because how "
    "why your our their about it's don't i'm which these were been thank thanks then than "
    "who when where never every only some people other need think agree she them his its does did "
    "didn't wasn't isn't can't doesn't after before into very could being any up out against much"
)
_FREQUENT = _ONLY_ENGLISH | words("to of is are be we my will can or has more for was at by too")


def _is_evident(prose: str) -> bool:
    """Over a third of the words of English are among these few."""
    found = prose.replace("’", "'").split()
    frequent = [word for word in found if word in _FREQUENT]
    return (
        len(frequent) >= max(2, 0.15 * len(found))
        and not _ONLY_ENGLISH.isdisjoint(frequent)
        and len(prose.encode()) < 1.1 * len(prose)
    )


LANG = Lang(
    code="en",
    name="English",
    contrast=r"(?:but|however|yet|nevertheless|that said)\b",
    both="{} and {}",
    and_more=", and related points",
    stemmer="english",
    is_evident=_is_evident,
    full_stops=FullStops(
        never_final=words(
            "mr mrs ms mx dr prof rev hon gov sen rep gen col capt lt sgt cllr mt ft "
            "e.g i.e eg ie cf vs v viz approx esp incl"
        ),
        before_number=words(
            "no nos p pp fig figs art s ss sec sect sch reg ch vol para ca est max min "
            "jan feb mar apr jun jul aug sep sept oct nov dec"
        )
        | citations.PARTS,
        sometimes_final=words(
            "etc al inc ltd co corp dept govt st ave rd blvd jr sr hr hrs lb lbs oz sq yr yrs misc "
            "seq"
        ),
        openers=citations.OPENERS,
        goes_on=citations.goes_on,
        endings=("amend", "app", "ibid"),
    ),
)
