import pytest

from spacy_argthread.readers.dates import to_time


@pytest.mark.parametrize(
    "spelling",
    [
        "lunes, 13 de mayo de 2024 a las 15:30",
        "13 de maig de 2024 a les 15:30",
        "lundi 13 mai 2024 à 15h30",
        "Montag, 13. Mai 2024 um 15:30 Uhr",
        "2024年5月13日 午後3時30分",
        "2024/05/13 午後3:30",
        "2024/05/13 5:30:00 p. m. GMT+2",
    ],
)
def test_dates_in_the_other_languages(spelling):
    assert to_time(spelling) == "2024-05-13T15:30:00Z"
