import io
import zipfile

import pytest

from spacy_argthread import ThreadWarning

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    "start",
    [
        *("14/03/2025, 18:02 - ", "3/14/25, 6:02\u202fPM - ", "14.03.25, 18:02 - "),
        *("14/3/25 6:02\xa0p.\xa0m. - ", "14/03/2025 à 18:02 - ", "14-03-2025 18:02 - "),
        *("14.3.2025 klo 18.02 - ", "2025/03/14 18:02 - ", "2025. 3. 14. 오후 6:02 - "),
        *(
            "14.03.25, 6:02 abends - ",
            "2025-03-14, 6:02 p.m. - ",
            "١٤\u200f/٣\u200f/٢٠٢٥، ٦:٠٢ م - ",
        ),
        *("[14/03/2025, 18:02:00] ", "\u200e[3/14/25, 6:02:00\u202fPM] ~\u202f"),
        *("[2025/3/14 下午6:02:00] ", "[18:02, 14/03/2025] "),
    ],
)
def test_whatsapp_locales(write, load, start):
    result = load(
        write("chat.txt", f"{start}Ida Vole: Note: no.\r\n\r\nNever.\r\n{start}Tom: Yes.")
    )
    assert [(post.author, post.text, post.time) for post in result.posts] == [
        ("Ida Vole", "Note: no.\n\nNever.", "2025-03-14T18:02:00Z"),
        ("Tom", "Yes.", "2025-03-14T18:02:00Z"),
    ]


def test_what_whatsapp_says_itself(write, load):
    said = [
        "Messages and calls are end-to-end encrypted.",
        'Ida changed the subject to "Pool: keep it"',
        "Ida: <Media omitted>",
        "Ida: This message was deleted",
        "\u202a+44 7700 900123\u202c: No. <This message was edited>",
        "Tom: IMG-1.jpg (file attached)\nLook at the roof.",
    ]
    result = load(write("a.txt", "".join(f"14/03/2025, 12:02 am - {line}\n" for line in said)))
    assert (result.receipt.notices, result.receipt.deleted) == (3, 1)
    assert [(post.author, post.text, post.time[11:16]) for post in result.posts[4:]] == [
        ("+44 7700 900123", "No.", "00:02"),
        ("Tom", "Look at the roof.", "00:02"),
    ]


@pytest.mark.parametrize(
    ("line", "own"),
    [
        ("[14/03/2025, 18:02:00] Pool: \u200eIda added Tom", None),
        ("\u200e[14/03/2025, 18:02:00] Ida: \u200eimage omitted", None),
        ("\u200e[14/03/2025, 18:02:00] Ida: a.pdf • \u200e3 pages \u200e<attached: 1-a.pdf>", None),
        ("\u200e[14/03/2025, 18:02:00] Ida: a.pdf • \u200e3 pages \u200edocument omitted", None),
        ("\u200e[14/03/2025, 18:02:00] Ida: The roof. \u200eimage omitted", "The roof."),
        ("14/03/2025, 18:02 - Ida: See a.example (page four)", "See a.example (page four)"),
        ("14/03/2025, 18:02 - Ida:\xa0Cafe\u0301 \u200efirst. \nNow.", "Café first.\nNow."),
    ],
)
def test_whatsapp_keeps_just_the_writers_words(write, load, line, own):
    (post,) = load(write("a.txt", line)).posts
    assert (None if post.is_skipped else post.text) == own


def test_the_order_of_a_chats_dates_is_not_guessed(write, load):
    path = write("a.txt", "03/04/2025, 18:02 - Ida: No.\n")
    with pytest.warns(ThreadWarning, match="--date-order"):
        load(path)
    assert load(path, date_order="dmy").posts[0].time == "2025-04-03T18:02:00Z"


def test_a_zipped_chat_and_its_media(write, load):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        lines = ["Ida: No.", "Tom: \u200e<attached: 01-minutes.txt>"]
        archive.writestr("_chat.txt", "".join(f"[14/03/2025, 18:02:00] {x}\n" for x in lines))
        archive.writestr("01-minutes.txt", "The minutes.")
    result = load(write("Pool.zip", content.getvalue()))
    assert (len(result.threads), result.texts[0], result.receipt.notices) == (1, "No.", 1)
    assert result.receipt.skipped[0]["path"].endswith("01-minutes.txt")


def test_a_letter_that_quotes_a_chat_is_a_letter(write, load):
    text = "Dear council,\nI was sent this:\n14/03/2025, 18:02 - Ida: Close it.\nI object.\n"
    assert load(write("a.txt", text)).texts == [text]


@pytest.mark.parametrize(
    "line",
    [
        "18:02:11 From Ida Vole to Everyone:\r\n\tNote: no.",
        "2025-03-14 18:02:11 From Ida Vole to Everyone:\n\tNote: no.",
        "18:02:11\t From  Ida Vole  to  Everyone : Note: no.",
        "18:02:11\t From Ida Vole : Note: no.",
        "00:02:11\tIda Vole:\tNote: no.",
        "18:02:11 De Ida Vole a Todos:\n\tNote: no.",
        "18:02:11 Von Ida Vole an Alle:\n\tNote: no.",
        "18:02:11 De Ida Vole à Tout le monde:\n\tNote: no.",
        "18:02:11 開始 Ida Vole に 全員:\n\tNote: no.",
    ],
)
def test_zoom_layouts(write, load, line):
    result = load(write("chat.txt", f"{line}\n" * 6))
    assert [(post.author, post.text) for post in result.posts] == [("Ida Vole", "Note: no.")] * 6


@pytest.mark.parametrize("line", ["18:02:11\t From {} : No.", "00:02:11\t{}:\tNo."])
@pytest.mark.parametrize("name", ["Maria do Carmo", "Ida (Director)"])
def test_a_name_is_no_recipient(write, load, line, name):
    assert load(write("a.txt", line.format(name))).posts[0].author == name


def test_zoom_replies_and_reactions(write, load):
    said = [
        ("Back to School Trust", "The pool should stay open."),
        ("Tom", 'Reacted to "The pool should stay..." with 👍'),
        ("Una", 'Replying to "The pool should stay..."\n\t\n\tWho would pay?'),
    ]
    text = "".join(f"18:02:11 From {name} to Everyone:\n\t{words}\n" for name, words in said)
    result = load(write("a.txt", text))
    assert (result.tree[2], result.texts[2]) == (("3", "1"), "Who would pay?")
    assert (result.posts[0].author, result.receipt.notices) == ("Back to School Trust", 1)


def test_telegram_styles_and_files(write, load, tmp_path):
    pieces = [
        {"type": "blockquote", "text": "Close it."},
        "No: see ",
        {"type": "text_link", "text": "this", "href": "https://a.example"},
    ]
    message = {"id": 1, "type": "message", "from": "Ida", "from_id": "user1", "text": pieces}
    write("result.json", {"type": "public_supergroup", "id": 5, "messages": [message]})
    write("files/minutes.txt", "The minutes.")
    assert load(tmp_path).texts == ["> Close it.\nNo: see this (https://a.example)"]


def test_a_slackdump_folder(write, load, tmp_path):
    def dump(id, name):
        message = {"type": "message", "user": "U1", "ts": "1740000001.000100", "text": name}
        write(f"{id}.json", {"channel_id": id, "name": name, "messages": [message]})

    dump("C0EXAMPLE1", "pool")
    dump("C0EXAMPLE2", "staff")
    write("users.json", [{"id": "U1", "name": "ida"}])
    write("channels.json", [{"id": "C0EXAMPLE2", "name": "staff", "is_private": True}])
    result = load(tmp_path)
    assert ([(p.author, p.text) for p in result.posts], result.errors) == ([("ida", "pool")], [])


def signed(name):
    return f"[[User:{name}|{name}]] ([[User talk:{name}|talk]]) 09:12, 14 March 2025 (UTC)"


TALK = f"""{{{{Talk header}}}}
{{{{WikiProject banner|class=B|1=
{{{{WikiProject Pools}}}}
}}}}
== Merge with [[Leisure centre|the centre]] ==
They should be '''merged''', because:
* they are one building<ref>Plan</ref>
* both are short. {signed("Ida")}
:Nobody signed this.
::{{{{ping|Ida}}}} {{{{tq|one building}}}} See [https://a.example the plan]. --{signed("Tom")}
{{{{od}}}}As [[User:Tom|Tom]] says. <span style="color:red">{signed("Una")}</span>
=== Survey ===
*{{{{Oppose}}}} Too soon. {{{{unsigned|Raj|10:00, 15 March 2025 (UTC)}}}}
== Photo ==
It is old. [[Special:Contributions/192.0.2.7|192.0.2.7]] 09:12, 14 March 2025 (UTC)
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Talk.wikitext", TALK),
        ("a.json", {"parse": {"title": "Talk", "pageid": 1, "wikitext": TALK}}),
        ("a.json", {"query": {"pages": {"1": {"title": "Talk", "revisions": [{"*": TALK}]}}}}),
        (
            "a.xml",
            '<mediawiki xmlns="urn:x"><page><title>Talk</title><revision><text>'
            f"{TALK.replace('<', '&lt;')}</text></revision></page></mediawiki>",
        ),
    ],
)
def test_a_talk_page(write, load, name, content):
    result = load(write(name, content))
    assert [thread.id for thread in result.threads] == ["Talk:1", "Talk:2"]
    assert [(post.author, post.parent, post.text.split("\n\n")) for post in result.posts] == [
        (
            *("Ida", None),
            [
                *("Merge with the centre", "They should be merged, because:"),
                *("they are one building", "both are short."),
            ],
        ),
        (None, "1.1", ["Nobody signed this."]),
        ("Tom", "1.2", ["@Ida", "> one building", "See the plan (https://a.example)."]),
        ("Una", "1.3", ["As Tom says."]),
        ("Raj", "1.1", ["Oppose Too soon."]),
        ("192.0.2.7", None, ["Photo", "It is old."]),
    ]


@pytest.mark.parametrize(
    "signature",
    [
        "--[[Benutzer:Ida|Ida]] ([[Benutzer Diskussion:Ida|Disk]]) 10:12, 14. Mär. 2025 (CET)",
        "[[Utilisateur:Ida|Ida]] ([[Discussion utilisateur:Ida|d]]) 14 mars 2025 à 10:12 (CET)",
        "[[Usuaria:Ida|Ida]] ([[Usuaria discusión:Ida|discusión]]) 09:12 14 mar 2025 (UTC)",
        "--[[利用者:Ida|Ida]]（[[利用者‐会話:Ida|会話]]） 2025年3月14日 (金) 09:12 (UTC)",
    ],
)
def test_signatures_of_other_wikis(write, load, signature):
    (post,) = load(write("a.txt", f"No. {signature}\n")).posts
    assert (post.author, post.text, post.time) == ("Ida", "No.", "2025-03-14T09:12:00Z")
