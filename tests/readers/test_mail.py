from email.message import EmailMessage

import pytest

from spacy_argthread.readers.platforms.mail.body import clean_body
from spacy_argthread.readers.platforms.mail.earlier import Context, Earlier
from spacy_argthread.readers.platforms.mail.mime import unflow

JIS = "Content-Type: text/plain; charset=ISO-2022-JP\n"
SEPARATOR = b"From a@example.org Wed May  1 09:00:00 2024\n"


def message(id, subject="Road", headers="", body=b"Yes.\n", day="1 May"):
    head = (
        f"From: resident_1 <a@example.org>\nDate: {day} 2024 09:00:00 +0900\n"
        f"Subject: {subject}\nMessage-ID: <{id}>\n{headers}\n"
    )
    return SEPARATOR + head.encode() + body + b"\n"


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_references_and_then_subject(write, load, end):
    first = message("b", "Other", "References: <a>\n", day="2 May") + message("a", "[town] Road")
    second = (
        message("c", "Re: [town] RE: road", day="3 May")
        + message("d", "Re: Road", "References: <a>\n <gone>\n", day="4 May")
        + message("e", "Park", body=b"From here on, plant.\n\n>From 9:00 too.\n")
        + message("f", "Road", day="1 Dec")
        + message("a", "[town] Road")
    )
    result = load(
        write("1.mbox", first.replace(b"\n", end)), write("2.txt", second.replace(b"\n", end))
    )
    assert [thread.id for thread in result.threads] == ["a", "e", "f"]
    assert result.tree[:5] == [("a", None), ("b", "a"), ("c", "a"), ("gone", "a"), ("d", "gone")]
    assert result.by_id["c"].meta["parent_inferred"]
    assert result.by_id["e"].text == "Park\n\nFrom here on, plant.\n\nFrom 9:00 too."
    opener = result.posts[0]
    assert (opener.text, opener.author, opener.time) == (
        "Road\n\nYes.",
        "resident_1",
        "2024-05-01T00:00:00Z",
    )
    assert result.receipt.duplicates == 1


@pytest.mark.parametrize(
    ("charset", "transfer"),
    [
        ("iso-2022-jp", "7bit"),
        ("utf-8", "base64"),
        ("shift_jis", "quoted-printable"),
        ("euc-jp", "8bit"),
    ],
)
def test_mime(write, load, charset, transfer):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "住民 <a@example.org>", "道路の閉鎖について" * 4
    mail.set_content("賛成です。", charset=charset, cte=transfer)
    mail.add_alternative("<p>HTML</p>", subtype="html")
    mail.add_attachment("not the post", filename="a.txt")
    mail.add_attachment(b"", maintype="image", subtype="png", filename="logo.png")
    result = load(write("a.eml", mail.as_bytes()))
    (post,) = result.posts
    assert (post.meta["attachments"], result.receipt.with_attachments) == (1, 1)
    assert (post.author, post.text) == ("住民", "道路の閉鎖について" * 4 + "\n\n賛成です。")


@pytest.mark.parametrize(
    ("headers", "body", "text"),
    [
        ("", "道路の閉鎖に賛成です。".encode("euc_jp"), "道路の閉鎖に賛成です。"),
        ("", "道路の閉鎖に賛成です。".encode("iso2022_jp"), "道路の閉鎖に賛成です。"),
        ("Content-Type: text/plain; charset=iso-8859-1\n", b"It\x92s fine", "It’s fine"),
        ("Content-Type: text/plain; charset=unknown-8bit\n", "Café".encode(), "Café"),
        (JIS, b"\x1b$B5DBj-!-j|b\x1b(B", "議題①㈱髙"),
        (
            "Content-Type: text/html\n",
            b"<p>No.</p><blockquote>Shut.</blockquote>",
            "No.\n\n> Shut.",
        ),
    ],
)
def test_charsets_and_html(write, load, headers, body, text):
    assert load(write("a.mbox", message("a", "", headers, body))).texts == [text]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            "On Mon, 1 May 2024 at 09:00, resident_1 <\na@example.org> wrote:\n\n> Close it.\n\nNo."
            "\n\n> It is loud.\n\nTrue.\n\n> Thanks\n> -- \n> resident_1\n\n-- \nresident_2\n",
            "> Close it.\n\nNo.\n\n> It is loud.\n\nTrue.",
        ),
        ("No.\n\n-----Original Message-----\nFrom: a\nSent: Monday\n\nClose it.\n", "No."),
        ("No.\n\nFrom: a\nSent: Monday\nTo: b\n\nClose it.\n", "No."),
        ("No.\n\nSent from my phone\n\n> On 1 May, a wrote:\n> Close it.\n", "No."),
        ("No.\n" + "_" * 47 + "\nTown mailing list\nhttps://a.example/listinfo\n", "No."),
        ("No.\n-- \nresident_2\n\nOn 1 May 2024, a wrote:\n> Close it.\n", "No."),
        (
            "反対です。\n\n2024年5月1日(水) 9:00 住民 <a@example.org>:\n> 閉鎖すべきです。\n",
            "反対です。",
        ),
        (
            "No.\n-------------- next part --------------\n"
            "An HTML attachment was scrubbed...\nURL: <x>\n",
            "No.",
        ),
        (
            "The report says:\n\n> Close it.\n\nI agree.",
            "The report says:\n\n> Close it.\n\nI agree.",
        ),
        (
            "Below.\n\nDe : a\nEnvoyé : lundi\n\nClose it.\n[BT] No.\n\nThanks\n",
            "Below.\n\n> Close it.\n[BT] No.",
        ),
        ("No.\n\nOn Monday, May 1, 2024, 9:00 AM, a <a@example.org> wrote:\n\nClose it.", "No."),
        (
            "On 1 May 2024, Ada wrote:\n\nI cut the quote.",
            "On 1 May 2024, Ada wrote:\n\nI cut the quote.",
        ),
        ("> Only a quote.\n", "> Only a quote."),
        (
            "The road beside the school should be closed to cars on weekdays from\n"
            "March, for two reasons:\n- noise\n- danger\n",
            "The road beside the school should be closed to cars on weekdays from March, for two "
            "reasons:\n- noise\n- danger",
        ),
        ("危ないので、\n閉鎖すべきです。\n以上です。", "危ないので、閉鎖すべきです。\n以上です。"),
        (
            "Try this.\n\ndiff --git a b\n-x\n+y\n-- \n2.40\n",
            "Try this.\n\n```\ndiff --git a b\n-x\n+y\n```",
        ),
    ],
)
def test_a_reply_to_an_absent_message(body, text):
    assert clean_body(body, Context(Earlier(), "Bo Tarn", "gone")) == text


def test_flowed_text():
    assert (
        unflow("> Close \n> it.\nNo, \nnever.\n-- \nme", False)
        == "> Close it.\nNo, never.\n-- \nme"
    )
    assert unflow("閉鎖 \nする", True) == "閉鎖する"


def test_windows_characters_in_a_subject(write, load):
    mail = message("a", "=?ISO-2022-JP?B?GyRCNURCai0hGyhC?= =?ISO-2022-JP?B?GyRCLWobKEI=?=")
    assert load(write("a.mbox", mail)).texts == ["議題①㈱\n\nYes."]


def test_a_blank_plain_part_gives_way_to_html(write, load):
    mail = EmailMessage()
    mail["From"] = "a@example.org"
    mail.set_content("\xa0\n", cte="base64")
    mail.add_alternative("<p>Use tin.</p>", subtype="html")
    assert load(write("a.eml", mail.as_bytes())).texts == ["Use tin."]


@pytest.mark.parametrize(
    ("references", "tree"),
    [
        ({"a": "", "b": "a", "d": "a b c"}, {"a": None, "b": "a", "c": "b", "d": "c"}),
        ({"a": "", "e": "a b c d"}, {"a": None, "d": "a", "e": "d"}),
        ({"c": "a b", "x": "a"}, {"a": None, "b": "a", "c": "b", "x": "a"}),
        ({"b": "a", "c": "b a"}, {"a": None, "b": "a", "c": "a"}),
    ],
)
def test_an_absent_message_hangs_where_references_say(write, load, references, tree):
    mail = b"".join(
        message(id, headers=f"References: {' '.join(f'<{x}>' for x in above.split())}\n")
        for id, above in references.items()
    )
    result = load(write("a.mbox", mail))
    assert (dict(result.tree), result.receipt.posts) == (tree, len(references))


@pytest.mark.parametrize(("days", "n_threads"), [(["1 Dec"], 2), (["1 Sep", "1 Dec"], 1)])
def test_a_subject_does_not_wake_a_thread_that_is_long_over(write, load, days, n_threads):
    replies = [message(day, "Re: Road", f"In-Reply-To: <gone {day}>\n", day=day) for day in days]
    assert len(load(write("a.mbox", message("a") + b"".join(replies))).threads) == n_threads


def test_a_message_past_the_limit_costs_only_itself(write, load, monkeypatch):
    for module in ("io.sources", "readers.platforms.mail"):
        monkeypatch.setattr(f"spacy_argthread.{module}.MAX_RECORD_CHARS", 1000)
    mail = message("a") + message("b", body=b"word\n" * 300) + message("c")
    result = load(write("a.mbox", mail))
    assert (list(result.by_id), len(result.errors)) == (["a", "c"], 1)
