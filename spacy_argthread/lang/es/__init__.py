"""Spanish."""

from ..base import Lang, words
from ..full_stops import FullStops

LANG = Lang(
    code="es",
    name="Spanish",
    contrast=r"(?:pero|sin embargo|no obstante)\b",
    both="{} y {}",
    stemmer="spanish",
    more_stop_words=words("creo parece gracias hola saludos etc q xq pq tb ud uds sr sra vez ser"),
    full_stops=FullStops(
        never_final=words(
            "sr sra srta sres sras srs dr dra dña prof profa lic ing excmo excma ilmo ilma sta sto "
            "av avd avda pza pl ctra gta urb ej p.ej p.e aprox vs cf ee"
        ),
        before_number=words(
            "art arts núm num nº n p pp pág pag págs cap vol fig apdo tel tfno máx max mín min "
            "ene feb abr jun jul ago sep sept oct nov dic"
        ),
        sometimes_final=words(
            "uu ee.uu aa cc ud uds vd vds ayto ayunt dpto depto admón cía gral hab km kms "
            "mts hrs dcha izq izda"
        ),
        final_before_capital=words("etc ect"),
        openers=words(
            "A Además Ahora Al Así Aunque Como Con Creo Cuando De El Ella Ellos En Es Esa Ese Eso "
            "Esta Este Esto Estoy Está Gracias Hay La Las Lo Los Me Mi No Nos Para Pero Por Porque "
            "Pues Que Qué Se Si Sin Son Sí También Todo Todos Un Una Y Ya Yo"
        ),
    ),
)
