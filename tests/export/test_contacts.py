import json

import pytest

from spacy_argthread import Post, Thread
from spacy_argthread.privacy.ids import writer_key
from spacy_argthread.privacy.pseudonyms import Pseudonymizer
from spacy_argthread.privacy.redaction import Redactor
from spacy_argthread.thread import Verdict

from .samples import analysed, labels, post

REMOVED = """
Write to ida.vole+roads@example.org. | Write to [email].
ida [at] example [dot] org, or ida at example dot org | [email], or [email]
mailto:ida@example.org | mailto:[email]
連絡はｉｄａ＠ｅｘａｍｐｌｅ．ｊｐまで | 連絡は[email]まで
Ring 07700 900123 or 01632 960123. | Ring [phone] or [phone].
Tel. +44 (0)20 7946 0958 | Tel. [phone]
I am on (202) 555-0123, 202.555.0123 | I am on [phone], [phone]
Mon numéro : 06 39 98 12 34 ou 06.39.98.12.34 | Mon numéro : [phone] ou [phone]
Mi móvil es 612.345.678, o 612 34 56 78 | Mi móvil es [phone], o [phone]
Truqueu-me al 93 123 45 67 | Truqueu-me al [phone]
Erreichbar unter 030 23125 123 oder 0171/3920012 | Erreichbar unter [phone] oder [phone]
電話は03-5555-0123です | 電話は[phone]です
https://wa.me/447700900123 | https://wa.me/[phone]
From 192.0.2.14 and 2001:db8::8a2e:370:7334. | From [ip] and [ip].
In ZZ9 1ZX, zz9 2zx or M1 1AE | In [postcode], [postcode] or [postcode]
My postcode is zz91zx. | My postcode is [postcode].
Ottawa K1A 0B1 | Ottawa [postcode]
I live at 14 Mill Road and I object. | I live at [address] and I object.
i live at 14 mill road and object | i live at [address] and object
I live at 7 The Paddocks. | I live at [address].
Ida Vole, Flat 2, 14a St John's Road, Oxford ZZ9 1ZX | Ida Vole, [address], Oxford [postcode]
Mrs Newt at 3 Mill Lane cannot walk. | Mrs Newt at [address] cannot walk.
Yours, Ida Vole, 22 Acacia Avenue | Yours, Ida Vole, [address]
1420 N. 13th St, Boulder, CO 80302 303-555-0142 | [address], Boulder, CO [postcode] [phone]
PO Box 123, Reno 89501 | [address], Reno [postcode]
J'habite au 12 bis rue des Lilas, 75011 Paris. | J'habite au [address], [postcode] Paris.
Vivo en la calle Mayor 12, 3º B, 28013 Madrid. | Vivo en la [address], [postcode] Madrid.
Visc al carrer de la Marina, 25, 08005 Barcelona | Visc al [address], [postcode] Barcelona
Ana Ruiz, C/ Alcalá nº 45 | Ana Ruiz, [address]
Ich wohne in der Hauptstraße 12a in 10115 Berlin. | Ich wohne in der [address] in [postcode] Berlin.
Jo Müller, Berliner Str. 5, 80331 München | Jo Müller, [address], [postcode] München
Jo Müller, Karl-Marx-Allee 90 | Jo Müller, [address]
Ich wohne Am Hang 4. | Ich wohne [address].
住所は〒100-0001 東京都千代田区千代田1-2-3です | 住所は[postcode] [address]です
私は緑町２丁目３番４号に住んでいます | 私は[address]に住んでいます
横浜市中区本町6-50-10在住です | [address]在住です
IBAN DE89 3704 0044 0532 0130 00, DNI 12345678Z | IBAN [number], DNI [number]
"""
KEPT = """
Close Mill Road, the A40 and the B4495 from 01/02/2025 to 2025-03-14.
In 2019 Mill Road had 12,000 cars, and 200 Mill Road residents signed.
On 12 March Mill Road was shut from 07.30-09.30 15.00-18.00, or 0700-0900 1600-1800.
I live on Mill Road, and have since 1998. I live 2 miles from Mill Road.
We live near 2 busy road junctions.
I have lived here 20 years and Mill Road is worse.
I prefer Option 2 Mill Road, and the number 5 Cowley Road bus.
The application for 3 Mill Lane, and the crossing at 40 High Street.
It costs £1,250,000, or 612 345 678 €, or 1.200.150.100 euros, and could reach 1.250.300.
See paragraph 4.2.1.3, version 10.2.33.1, application 0123456789 and 23/01234/FUL.
Meet at 10.30 at St.Mary's, at 12:30:45, or look at example.org. Buy 3@2.50.
Take the M4 2nd exit at 5pm, the A34 9AM queue. CO2 5KM away.
La calle Mayor tiene 3 carriles y 25000 coches, y la calle Mayor 30 km/h.
Vivo en la calle Mayor desde 1998.
Il y a 12500 voitures rue des Lilas, et 2 places de parking en 2024.
Auf der Hauptstraße 30 fahren, auf der Bundesstraße 27. Es kostet 25000 Euro, 12345 Autos.
Ich wohne in der Hauptstraße 30 Meter von der Schule.
銀座3丁目の交差点は2025年3月14日に1,200,000円で市内2-3か所、国道246号を直す。
https://example.org/ab12cd/0770090012
"""


@pytest.mark.parametrize("case", REMOVED.strip().splitlines())
def test_contact_details_in_text(case):
    text, expected = case.split(" | ")
    assert Redactor().clean(text) == expected == Redactor().clean(expected)


@pytest.mark.parametrize("text", KEPT.strip().splitlines())
def test_ordinary_text_is_unharmed(text):
    assert Redactor().clean(text) == text


def column(name, values, **options):
    run = Redactor(**options)
    [thread] = run.apply([Thread([Post("Yes.", meta={name: value}) for value in values])])
    return [post.meta.get(name) for post in thread.posts], run


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Q1", ["a@example.org", "b@example.org", "no thanks"]),
        ("Q2", ["192.0.2.1", "2001:db8::1"]),
        ("Q3", ["ZZ9 1ZX", "zz9 2zx"]),
        ("Q4", [7700900123, 2025550123]),
        ("Q5", ["14 mill road", "3 High St"]),
        ("Q6", ["80302", "80304"]),
        ("Q7", ["100-0001", "231-0005"]),
        ("Zip", ["80302"] * 6),
        ("Address line 1", ["Rose Cottage", "The Old Forge"]),
        ("LocationLatitude", [51.72, 51.73]),
        ("Correu electrònic", ["ida", "tom"]),
    ],
)
def test_a_contact_column_is_left_out_and_named_unless_kept(name, values):
    kept, run = column(name, values)
    assert kept == [None] * len(values) and run.left_out == [name] and name in run.summary()
    kept, run = column(name, values, keep=[name.upper()])
    assert kept == values and not run.summary() and not run.unmatched()


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Ward", ["North", "South"]),
        ("Street or Road Name", ["Mill Road", "High Street"]),
        ("Postcode district", ["OX4", "OX3"]),
        ("Contact by email?", ["Yes", "No"]),
        ("Mobile library use", ["Often", "Never"] * 3),
        ("Income", [25000, 31500, 9000]),
        ("created", [1714554001, 1714554002]),
        ("Received", ["01/02/2025 09:30", "2025-03-14"]),
    ],
)
def test_other_columns_stay(name, values):
    assert column(name, values)[0] == values


def test_a_stray_address_leaves_its_column():
    values = ["Bus", "Bike", "Car", "Ask a@example.org"]
    assert column("Mode", values)[0] == [*values[:3], "Ask [email]"]


def test_a_rows_own_address_is_found_in_its_text():
    posts = [Post("Noise reaches 9 Vole Bottom daily.", meta={"Address": "9 Vole Bottom, Ely"})]
    [thread] = Redactor().apply([Thread(posts)])
    assert thread.posts[0].text == "Noise reaches [address] daily."


def test_the_address_that_is_asked_about_stays():
    posts = [Post("No flats at 3 Mill Lane. I live at 5 Mill Lane.")]
    [thread] = Redactor().apply([Thread(posts, question="Flats at 3 Mill Lane? Ask a@b.example")])
    assert thread.question == "Flats at 3 Mill Lane? Ask [email]"
    assert thread.posts[0].text == "No flats at 3 Mill Lane. I live at [address]."


def test_people_stay_apart_and_names_stay():
    authors = ["a@example.org", "+44 7700 900123", "a@example.org", "192.0.2.7", "Ida", "person_1"]
    [thread] = Redactor().apply([Thread([Post("No.", author=name) for name in authors])])
    expected = ["person_2", "person_3", "person_2", "person_4", "Ida", "person_1"]
    assert [post.author for post in thread.posts] == expected


def test_labels_and_links_survive_and_twice_is_as_once():
    first = post(
        "a@example.org", None, "Ida", ("Ring 07700 900123.", "none"), ("Shut it.", "claim")
    )
    reply = post("694271338", first["id"], "Bo", ("No.", "claim", first["id"], 1, "attack"))
    given = analysed(first, reply)
    given.proposal, given.posts[1].verdict = "Shut it", Verdict("against", 0.9, -0.8)
    [thread] = Redactor().apply([given])
    assert labels(thread)["No."] == ("claim", "attack", "Shut it.")
    assert "Ring [phone]." in labels(thread) and "@" not in json.dumps(thread.to_dict())
    assert (thread.proposal, thread.posts[1].verdict) == ("Shut it", given.posts[1].verdict)
    assert thread.posts[1].id == "694271338" and list(Redactor().apply([thread])) == [thread]


@pytest.mark.parametrize("ids", [["ANON-7QX00-K", "ANON-7QX01-K"], ["4401", "4408"]])
@pytest.mark.parametrize("name", ["External Data Reference", "Q9"])
def test_pseudonyms_leave_no_response_id_or_reference(ids, name):
    numbers = ["7701", "7708", "7745"]
    posts = [Post("No.", id=id, meta={name: n}) for id, n in zip([*ids, "x"], numbers, strict=True)]
    [thread] = Pseudonymizer().apply([Thread(posts, id=ids[0])])
    written = json.dumps(thread.to_dict())
    assert not any(f'"{secret}"' in written for secret in (*ids, *numbers))


def test_what_the_survey_reader_noted_is_followed():
    meta = {"Q1": "Rose Cottage", "Q2": "7", "Q3": "Keep it as it is, for now"}
    extra = {
        "columns": {"Q1": "contact", "Q2": "id", "Q3": "side"},
        "ticks": [{"row": "0123456789ab", "meta": {"Q3": "Remove it"}}],
    }
    given = Thread([Post("No.", meta=meta, extra={"row": "ba9876543210"})], extra=extra)
    [redacted], [hidden] = Redactor().apply([given]), Pseudonymizer().apply([given])
    assert list(redacted.posts[0].meta) == ["Q2", "Q3"]
    assert redacted.extra == extra | {"columns": {"Q2": "id", "Q3": "side"}}
    assert list(hidden.posts[0].meta) == ["Q3"] and not hidden.posts[0].extra
    assert hidden.extra == {
        "columns": {"Q3": "side"},
        "ticks": [{"row": "1", "meta": {"Q3": "Remove it"}}],
    }


def test_only_identical_comments_keep_a_key_to_their_writer_and_no_file_holds_it():
    posts = [Post("Yes.", author="Una"), Post("Yes.", author="Raj"), Post("No.", author="Ida")]
    [thread] = Pseudonymizer().apply([Thread(posts)])
    keys = list(map(writer_key, thread.posts))
    assert keys == [writer_key(posts[0]), writer_key(posts[1]), None] and keys[0] != keys[1]
    assert keys[0] not in json.dumps(thread.to_dict())
    assert [post.id for post in thread.posts] == ["1", "2", "3"]
