import io
import zipfile

import docx
import pypdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, NumberObject

from spacy_argthread import ThreadWarning

pytestmark = pytest.mark.filterwarnings("error")

FULL = "The consultation paper says that visits have fallen, but it counts only"


def entries(**values):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})


def pdf(*pages, password=None):
    """A page is its lines, with "" for a blank one. With None among them, it is a scan."""
    writer = pypdf.PdfWriter()
    for lines in pages:
        page, content = writer.add_blank_page(595, 842), DecodedStreamObject()
        shown = (
            f"BT /F 11 Tf 72 {780 - 14 * i} Td ({line}) Tj ET"
            for i, line in enumerate(lines)
            if line
        )
        content.set_data("\n".join(shown).encode("cp1252"))
        page.replace_contents(content)
        font = entries(Subtype=NameObject("/Type1"), Encoding=NameObject("/WinAnsiEncoding"))
        resources = page[NameObject("/Resources")] = entries(Font=entries(F=font))
        if None in lines:
            picture = entries(Width=NumberObject(1240), Height=NumberObject(1754))
            resources |= entries(XObject=entries(Scan=picture))
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(data := io.BytesIO())
    return data.getvalue()


def word(*paragraphs, xml=None):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    if xml:
        document.element.body.insert(0, parse_xml(xml))
    document.save(data := io.BytesIO())
    return data.getvalue()


def test_a_folder_of_letters_is_one_thread(write, load, tmp_path):
    write("in/Licence objection.PDF", pdf(["I object."], password=""))
    write("in/b.docx", word("Yes.", "", "Close it."))
    write("in/b.pdf", pdf(["Yes.", "", "Close it."]))
    write("in/late/b.txt", "Café first.\r\n\r\nThen the pool.\r\n", "utf-16")
    result = load(tmp_path / "in")
    assert [(thread.id, len(thread.posts)) for thread in result.threads] == [("in", 3)]
    assert {post.id: post.text for post in result.posts} == {
        "Licence objection.PDF": "I object.",
        "b.docx": "Yes.\n\nClose it.",
        "late/b.txt": "Café first.\n\nThen the pool.",
    }
    assert (result.receipt.duplicates, result.errors) == (1, [])
    named = load(*(path for path in (tmp_path / "in").rglob("*.*")))
    assert (len(named.threads), sorted(named.texts)) == (1, sorted(result.texts))


def test_paragraphs_run_over_lines_and_pages(write, load):
    first = [
        "Our response",
        "",
        FULL,
        "paid visits.",
        "",
        f"{FULL} well-",
        f"known {FULL}",
        "",
        "1",
    ]
    second = ["Our response", "", f"{FULL.lower()} consul-", "tation days.", "", "Page 2 of 2"]
    (text,) = load(write("a.pdf", pdf(first, second))).texts
    assert text.split("\n\n") == [
        f"{FULL} paid visits.",
        f"{FULL} well-known {FULL} {FULL.lower()} consultation days.",
    ]


def test_word_forms_tables_and_tracked_changes(write, load):
    runs = "<w:r><w:t>I</w:t></w:r><w:del><w:r><w:delText> support it</w:delText></w:r></w:del>"
    runs += "<w:ins><w:r><w:t> object.</w:t></w:r></w:ins>"
    runs += "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden.</w:t></w:r>"
    cell = f"<w:sdt><w:sdtContent><w:p>{runs}</w:p></w:sdtContent></w:sdt>"
    table = f"<w:tbl {nsdecls('w')}><w:tr><w:tc>{cell}</w:tc></w:tr></w:tbl>"
    assert load(write("a.docx", word("Thanks.", xml=table))).texts == ["I object.\n\nThanks."]


@pytest.mark.parametrize(
    ("name", "content"),
    [("b.pdf", pdf([None])), ("b.pdf", pdf([None, "Scanned with an app"])), ("b.docx", word(""))],
    ids=["scan", "stamped", "empty"],
)
def test_a_scan_is_named_and_not_counted(write, load, tmp_path, name, content):
    write("a.txt", "No.")
    path = write(name, content)
    with pytest.warns(ThreadWarning, match=f"{name}: not read: it holds no text"):
        receipt = load(tmp_path).receipt
    assert (receipt.posts, len(receipt.files), receipt.skipped[0]["path"]) == (1, 1, str(path))


def test_scanned_pages_of_a_letter_are_named(write, load):
    with pytest.warns(ThreadWarning, match="are not read: 2"):
        assert load(write("a.pdf", pdf(["See below."], [None]))).texts == ["See below."]


def bomb():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 40_000_000)
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("b.pdf", lambda: pdf(["No."])[:200], "damaged PDF"),
        ("b.pdf", lambda: pdf(["No."], password="x"), "password"),
        ("b.pdf", lambda: pdf(["word " * 41_000]), "200,000 characters"),
        ("b.docx", lambda: word("No.")[:2000], "damaged DOCX"),
        ("b.docx", lambda: word("word " * 41_000), "200,000 characters"),
        ("b.txt", lambda: "word " * 41_000, "200,000 characters"),
        ("b.docx", bomb, "decompression bomb"),
    ],
)
def test_a_bad_letter_is_refused_alone(write, load, tmp_path, name, make, cause):
    write("a.txt", "No.")
    write(name, make())
    result = load(tmp_path)
    (error,) = result.errors
    assert (result.texts, name in error, cause in error) == (["No."], True, True)
    assert load(tmp_path, exclude=[name]).errors == []


def test_a_zip_is_held_to_the_limit(write, load):
    assert "decompression bomb" in load(write("a.zip", bomb())).errors[0]


def test_a_report_is_no_letter(write, load, tmp_path):
    document = docx.Document(io.BytesIO(word("Findings")))
    document.core_properties.comments = "spacy-argthread"
    document.save(tmp_path / "report.docx")
    write("a.txt", "No.")
    result = load(tmp_path)
    assert (result.texts, "argthread wrote" in result.receipt.skipped[0]["reason"]) == (
        ["No."],
        True,
    )


SITE = "https://a.example/A-1-3/attachment_1"
DOCKET = (
    "Document ID,Comment on Document ID,Comment,Attachment Files\n"
    f'A-1-3,A-1-1,See attached file(s),"{SITE}.pdf,{SITE}.docx"\n'
    "A-1-30,A-1-1,No.,\n"
)


@pytest.mark.parametrize(
    "name", ["A-1-3_attachment_1", "A-1-3/attachment_1", "attachments/A-1-3/1", "z/A-1-3-A1"]
)
def test_a_dockets_attachments_join_their_comment(write, load, tmp_path, name):
    table = write("comments.csv", DOCKET)
    write(f"{name}.pdf", pdf(["We object."]))
    write(f"{name}.docx", word("We object."))
    write("A-1-1_content.pdf", pdf(["The rule."]))
    for result in (load(tmp_path), load(table)):
        assert result.texts == ["", "We object.", "No."]
        assert not result.by_id["A-1-3"].is_skipped
        assert (result.receipt.attachments_read, result.receipt.with_attachments) == (1, 0)


@pytest.mark.parametrize("page", [[None], ["word " * 41_000]], ids=["scan", "long"])
def test_an_attachment_that_is_not_read_costs_no_comment(write, load, tmp_path, page):
    write("comments.csv", DOCKET.replace("See attached file(s)", "I object."))
    write("A-1-3_attachment_1.pdf", pdf(page))
    with pytest.warns(ThreadWarning):
        result = load(tmp_path)
    receipt = result.receipt
    assert (result.texts[1], receipt.attachments_read, receipt.with_attachments) == (
        "I object.",
        0,
        1,
    )
    assert str([*receipt.skipped, *receipt.refused]).count("attachment_1.pdf") == 1


def test_an_attachment_whose_name_two_share_goes_to_neither(write, load, tmp_path):
    names = ["kettles.pdf", "position.pdf", "position.pdf"]
    entries = [
        {"id": i, "feedback": "No.", "dateFeedback": None, "attachments": [{"fileName": name}]}
        for i, name in enumerate(names, 1)
    ]
    path = write("feedback.json", entries)
    for name in names:
        write(name, pdf(["Too costly."]))
    assert load(path).texts == ["No.\n\nToo costly.", "No.", "No."]


@pytest.mark.parametrize("prefix", ["data.attributes.", "attributes_", "data/attributes/", ""])
@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_flattened_records(write, load, kind, prefix):
    fields = {"commentOnDocumentId": "A-1-1", "firstName": "Ida", "comment": "It&#39;s bad."}
    row = {"id": "A-1-3"} | {prefix + name: value for name, value in fields.items()}
    row["relationships.attachments.data"] = [{"id": "09", "type": "attachments"}]
    text = ",".join(row) + "\n" + ",".join(f'"{value}"' for value in row.values())
    with pytest.warns(ThreadWarning, match="attachments"):
        post = load(write(f"a.{kind}", text if kind == "csv" else [row])).by_id["A-1-3"]
    assert (post.text, post.author, post.meta["attachments"]) == ("It's bad.", "Ida", 1)
