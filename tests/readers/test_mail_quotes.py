"""Whose words are whose, in a reply whose parent is in the file."""

import pytest

TIN = "We should use tin, because it is the cheapest roof that the yard can deliver in May."
PARENT = f"Hi all,\n\n{TIN}\n\nShall I order it?\n\nAda\n-- \nAda Vell, Garden Club\n"
WRAPPED = PARENT.replace("cheapest ", "cheapest\n")
OUTLOOK = "From: Ada Vell\nSent: Monday, March 4, 2024 10:01 AM\nTo: list\nSubject: Roof\n\n"
FOOTER = "_" * 47 + "\nshed mailing list\nhttps://example.org/mailman/listinfo/shed\n"


def mail(number, author, body, parent=None, kind="plain", subject="Roof"):
    above = f"In-Reply-To: <m{parent}>\n" if parent else ""
    return (
        f"From x Mon Mar  4 10:01:00 2024\n"
        f"From: {author} <x@example.org>\nMessage-ID: <m{number}>\n"
        f"Date: 4 Mar 2024 10:{number:02}:00 +0000\nSubject: {subject}\n{above}"
        f"Content-Type: text/{kind}; charset=utf-8\n\n{body}\n\n"
    )


@pytest.fixture
def reply(write, load):
    def reply(body, kind="plain", parent=PARENT):
        both = mail(2, "Bo Tarn", body, 1, kind) + mail(1, "Ada Vell", parent)
        return load(write("a.mbox", both)).by_id["m2"].text

    return reply


@pytest.mark.parametrize("copy", [PARENT, WRAPPED + FOOTER, "> " + WRAPPED.replace("\n", "\n> ")])
@pytest.mark.parametrize(
    "heading",
    [
        OUTLOOK,
        "_" * 32 + "\n" + OUTLOOK,
        "-----Original Message-----\n" + OUTLOOK,
        "De : Ada Vell\nEnvoyé : lundi 4 mars 2024 10:01\nÀ : list\nObjet : Roof\n\n",
        "差出人: Ada Vell <ada@example.org>\n日付: 月曜日, 2024年3月4日 10:01\n件名: Roof\n\n",
        "-----Alkuperäinen viesti-----\nLähettäjä: Ada Vell\nLähetetty: 4.3.2024\nAihe: Roof\n\n",
        "*From:* Ada Vell\n*Sent:* Monday\n*To:* a@example.org;\nb@example.org\n*Subject:* Roof\n",
        "    On Monday, March 4, 2024, 10:01:00 AM GMT, Ada Vell <ada@example.org> wrote:  \n\n",
        "On Mon, 4 Mar 2024 at 10:01, Ada Vell <\nada@example.org> wrote:\n",
        "пн, 4 мар. 2024 г. в 10:01, Ada Vell <ada@example.org>:\n\n",
        "W dniu 4.03.2024 o 10:01, Ada Vell pisze:\n",
        "Ada Vell wrote:\n",
        "Ada Vell/Town/GB\n04/03/2024 10:01\n\nTo\nlist@example.org\ncc\n\nSubject\nRoof?\n\n",
        "Ada Vell\n4 March 2024 at 10:01\n",
        ">>> Ada Vell <ada@example.org> 3/4/2024 10:01 AM >>>\n",
        "---- On Mon, 04 Mar 2024 10:01:00 +0000 Ada Vell <ada@example.org> wrote ----\n\n",
        "-------- Original message --------From: Ada Vell Date: 04/03/2024 10:01 Subject: Roof\n",
    ],
)
def test_history_goes_in_any_language(reply, heading, copy):
    assert reply(f"No, tin rusts.\n\n{heading}{copy}") == "No, tin rusts."


def test_history_in_html(reply):
    copy = "".join(f"<div>{line}</div>" for line in PARENT.splitlines())
    heading = "".join(f"<p>{line}</p>" for line in OUTLOOK.splitlines())
    assert reply(f"<div>No.</div><hr>{heading}{copy}", "html") == "No."


def test_japanese_that_was_wrapped_anew(reply):
    parent = "屋根はトタンにすべきです。安くて、五月には届きます。"
    heading = "差出人: Ada Vell\n送信日時: 2024年3月4日 10:01\n\n"
    body = f"下に書きます。\n\n{heading}{parent[:13]}\n錆びます。\n{parent[13:22]}\n{parent[22:]}"
    assert reply(body, parent=parent) == f"下に書きます。\n\n> {parent[:13]}\n錆びます。"


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("May.\n", "May.\nNo, it rusts.\n", f"> {TIN}\nNo, it rusts."),
        ("May.\n", "May. It rusts.\n", f"> {TIN}\nIt rusts."),
        ("May.\n", "May.\n>> It rusts.\n", f"> {TIN}\nIt rusts."),
        ("May.\n", "May.\n👎\n", f"> {TIN}\n👎"),
        ("it?\n", "it?\nNo.\n", f"> {TIN}\n\n> Shall I order it?\nNo."),
    ],
)
def test_answers_inside_unmarked_history(reply, old, new, text):
    body = f"See below.\n\n{OUTLOOK}{PARENT.replace(old, new)}"
    assert reply(body) == f"See below.\n\n> Hi all,\n\n{text}"


@pytest.mark.parametrize(
    "body",
    [
        "No, because it contradicts what the surveyor said:\n\n> Tin will not last.\n\nUse slate.",
        "On 4 March 2024 the surveyor wrote:\n\n> Tin will not last ten years.",
        "I cannot accept what Ada Vell wrote on 4 March 2024 at 10:01:\n\n> Use tin.\n\nNo.",
        "Two points.\n--\nTin rusts near the sea.\n--\nSlate lasts longer.",
        "Two points.\n--\nTin rusts near the sea.\n--\nSecond, cost.",
        "Book the hall.\n\nFrom: the garden club\nDate: 9 May\n\nThe shed leaks.",
        "From: Bo Tarn\nTo: the committee\nDate: 9 May\nSubject: Roof\n\nThe shed leaks.",
        "Hi all,\n\nShall I order it? I would rather not.\n\nBo",
        "Sent from my sickbed, but still no.",
        "No.\n" + "-" * 30 + "\nPlease keep this on the mailing list\n\nIt concerns us all.",
        "No.\n>50% of tin roofs here have rusted.",
        "Ada and Cy\n9 May 2024, 10:00\n\nThat is when the roofer comes.\n\nAda",
        TIN,
    ],
)
def test_the_authors_words_stay(reply, body):
    assert reply(body) == body


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (f"{TIN}\n\nIt is not.", f"> {TIN}\n\nIt is not."),
        (f"> {TIN[:68]}\n{TIN[69:]}\n\nIt is not.", f"> {TIN}\n\nIt is not."),
        ("| We should use tin\nNo.\n| a | b |", "> We should use tin\nNo.\n| a | b |"),
        ("Ada> Shall I order it?\nNo.", "> Shall I order it?\nNo."),
        ("No.\n-- \nBo Tarn\n\nP.S. Slate is on sale.", "No.\n\nP.S. Slate is on sale."),
        ("No.\n--\nBo Tarn\nTreasurer\n" + FOOTER, "No."),
        (
            "See this.\n\n--- Forwarded message ---\nFrom: Cy <c@example.org>\n\nIt rusts.",
            "See this.\n\n> It rusts.",
        ),
        (
            "Try:\n\n--- a/r\n+++ b/r\n@@ -1,2 +1,2 @@\n\n-tin\n+slate\n\n- It lasts.\n" + FOOTER,
            "Try:\n\n```\n--- a/r\n+++ b/r\n@@ -1,2 +1,2 @@\n\n-tin\n+slate\n```\n\n- It lasts.",
        ),
    ],
)
def test_pastes_signatures_forwards_and_patches(reply, body, text):
    assert reply(body) == text


def test_short_paragraphs_pasted_together_are_a_quote(reply):
    parent = "We should use tin. It is cheap.\n\nIt is light enough for the beams."
    quote = "> " + parent.replace("\n\n", "\n\n> ")
    assert reply(f"No.\n\n{parent}\n\nIt rusts.", parent=parent) == f"No.\n\n{quote}\n\nIt rusts."


def test_an_absent_parent_is_not_credited_to_the_replier(write, load):
    absent = f"Hi all,\n\nZinc would do.\n\n{OUTLOOK}{PARENT}"
    third = mail(3, "Cy", f"Agreed.\n\n{OUTLOOK.replace('Ada Vell', 'Bo')}{absent}", 2)
    assert load(write("a.mbox", mail(1, "Ada Vell", PARENT) + third)).texts[-1] == "Agreed."


def test_form_letters_are_each_senders_own(write, load):
    letters = [mail(n, f"resident_{n}", f"{TIN}\n\nI live in ward {n}.") for n in (1, 2)]
    assert load(write("a.mbox", "".join(letters))).texts[1] == f"{TIN}\n\nI live in ward 2."


def test_history_does_not_count_towards_the_limits(write, load, monkeypatch):
    monkeypatch.setattr("spacy_argthread.readers.drafts.MAX_THREAD_CHARS", 2000)
    body, messages = PARENT, [mail(1, "Ada Vell", PARENT)]
    for n in range(2, 30):
        body = f"This is point {n}.\n\n{OUTLOOK}{body}"
        messages.append(mail(n, "Ada Vell", body, n - 1))
    texts = load(write("a.mbox", "".join(messages))).texts
    assert texts[1:] == [f"This is point {n}." for n in range(2, 30)]
