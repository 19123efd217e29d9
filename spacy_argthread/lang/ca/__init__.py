"""Catalan."""

from ..base import Lang, words
from ..full_stops import FullStops

LANG = Lang(
    code="ca",
    name="Catalan",
    contrast=r"(?:però|tanmateix|ara bé)\b",
    both="{} i {}",
    stemmer="catalan",
    more_stop_words=words(
        "crec sembla gràcies hola salutacions etc sr sra l d s n m t l' d' s' n' m' t' cal caldria "
        "fer fa fan hi ho ja més molt molta molts moltes pot poden seria sigui siguin tenir té "
        "tenen hauria haurien així doncs"
    ),
    full_stops=FullStops(
        never_final=words(
            "sr sra srta srs sres dr dra prof excm excma hble st sta av avd avda avgda pl "
            "pça pg ptge ctra rbla trav c p.ex p.e ex aprox vs cf"
        ),
        before_number=words(
            "art arts núm num nº n p pp pàg pag pàgs cap vol fig tel màx max mín min "
            "gen febr abr jul ag oct nov"
        ),
        sometimes_final=words("aj ajt ajunt dept dpt hab km kms mts hrs esq cia"),
        final_before_capital=words("etc ect"),
        openers=words(
            "A Aquest Aquesta Aquests Ara Així Això Al Amb Cal Com Crec De Doncs El Els En Es "
            "Estic Gràcies Hi I Ja Jo La Les No Per Perquè Però Quan Que Què Si Són Sí També Tot "
            "Tots Un Una És"
        ),
    ),
)
