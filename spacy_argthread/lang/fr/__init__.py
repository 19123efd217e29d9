"""French."""

from ..base import Lang, words
from ..full_stops import FullStops

LANG = Lang(
    code="fr",
    name="French",
    contrast=r"(?:mais|cependant|toutefois|pourtant|néanmoins)\b",
    both="{} et {}",
    stemmer="french",
    more_stop_words=words(
        "bonjour merci cordialement etc pense faut faudrait faire très bien l d s n m t c j qu"
    ),
    full_stops=FullStops(
        never_final=words(
            "mme mmes mlle mlles mr dr pr mgr st ste av bd boul cf p.ex ex env vs resp c.a.d càd"
        ),
        before_number=words(
            "art al n p pp chap vol fig tél tel max min janv févr avr juil sept oct nov déc"
        ),
        sometimes_final=words("mm hab km cie éd dépt arr apr"),
        final_before_capital=words("etc ect"),
        openers=words(
            "Alors Au Aussi Avec C Ce Cela Ces Cette Comme Dans De Des Donc Elle Elles En Et Il "
            "Ils J Je L La Le Les Mais Merci Non Nous On Or Oui Par Pour Pourquoi Quand Que Si "
            "Tout Un Une Vous À Ça"
        ),
    ),
)
