"""The full stops inside citations of laws and cases, as public comments have them."""

from __future__ import annotations

import re

from ..base import words
from ..full_stops import Dot

OPENERS = words(
    "A All Also And As But For He Her His How However I If In It Its My No Not Now Of Our Please "
    "She So That The Their Then There These They This Those We What When Who Why Yes Yet You Your"
)
PARTS = words("pt pts subpt subch subsec subd tit cl chs paras amdt")

# Abbreviations that are no words
_SHORTENED = words(
    "Admin Amend Assn Assocs Atty Auth Bankr Bd Bhd Bros Cir Civ Cmty Cnty Comm Commn Cong Consol "
    "Const Constr Crim Ct Ctr Cty Def Dep Dist Div Dkt Econ Educ Elec Env Envt Envtl Equip Evid "
    "Exec Grp Hosp Indus Ins Inst Intl Jud Legis Mfg Mfrs Mgmt Mun Mut Natl Org Pharm Proc Prods "
    "Prot Reg Regs Regul Res Ry Sch Sci Serv Servs Sess Soc Stat Subcomm Supp Sys Transp Twp Univ "
    "Util Ariz Calif Colo Conn Fla Kan Mich Minn Mont Neb Nev Okla Tenn Tex Wis Wyo Harv Colum "
    "Stan Assoc Conserv Indep Enters Telecomm Agric Emp Maint Sav"
)
# Those that are also words or names count only before a number or more of a citation.
_AMBIGUOUS = words(
    "Fed Pub App Am Ann Auto Doc Ex Exh Id Ibid Nat Op Ord Rul Rel Tech Med Pet Gas Tel Sup "
    "Bus Fin Lab Pen Sec Cent Chem Pac Atl Ala Ark Cal Del Ga Ill Ind Ky La Md Mass Miss Mo Or Pa "
    "Va Vt Wash Super Treas Comp amend app ed op id ibid"
)
_CITED = words("Code Order Law Laws Register Reserve Rules Health Ass'n Comm'n Dep't Gov't Nat'l")
_LINKING = _SHORTENED | _AMBIGUOUS | words("Co Corp Inc Ltd Gen Rev Rep St")
_CARRIES_ON = re.compile(r"vs?\.? |Nos?\. [A-Z-]*\d")
_INITIAL = re.compile(r"[A-Z]\.")
_NUMERAL = re.compile(r"\d|[IVX]{2,6}\b|[A-Z][,;)]")
_LEADS_IN = (".", ",", "2d", "3d", "th", "see", "slip")
# The rest of a party's name, up to "v." or to the volume of a reporter
_REST_OF_NAME = re.compile(r"(?:(?:[A-Z][\w'’.]*+|of|for|&),? ){1,6}(?:vs?\. |\d+ [A-Z]\w?\.)")
_PIN = re.compile(r"at \d")
_POSSESSIVE = re.compile(r"[\w'’]*")


def goes_on(dot: Dot) -> bool:
    word, following = dot.word, dot.following
    if word in _SHORTENED and following not in OPENERS:
        return True
    if word in _AMBIGUOUS and _is_cited(dot):
        return True
    if not word[:1].isupper() or not _CARRIES_ON.match(dot.after):
        return False
    # A party's name before "v.", or an abbreviation before "No. 5"
    return following[0] == "v" or len(word) == 1 or "." in word or word in _LINKING


def _is_cited(dot: Dot) -> bool:
    following, after = dot.following, dot.after
    if dot.word.islower():  # "amend. XIV", but not "the app. 5 people use it"
        is_in_citation = dot.before.rstrip().lower().endswith(_LEADS_IN)
        return is_in_citation and bool(_NUMERAL.match(after) or _PIN.match(after))
    if following in _LINKING:
        return after[len(following) :].startswith(".")
    whole = _POSSESSIVE.findall(after)[0].replace("’", "'")
    return (
        whole in _CITED
        or (following not in OPENERS and bool(_REST_OF_NAME.match(after)))
        or following.islower()
        or after.startswith(("§", "¶", "&"))
        or bool(_NUMERAL.match(after) or _INITIAL.match(after))
    )
