"""How the documents are built."""

import csv
import io
import zipfile

import docx
import pytest
from lxml import etree
from openpyxl import load_workbook

from spacy_argthread import Thread
from spacy_argthread.report.blocks import Heading, Outline, Paragraph, Quote, Section, Table, plain
from spacy_argthread.report.markdown import to_markdown
from spacy_argthread.report.word import to_docx

from ..digest.samples import HOSTILE, make_post
from .survey import (
    DISLIKE,
    TICK,
    digest_of,
    markdown_lines,
    markdown_tokens,
    survey,
    word,
    word_lines,
    workbook,
)

CHART = {"c": "http://schemas.openxmlformats.org/drawingml/2006/chart"}
TEXTS = [*HOSTILE, '=HYPERLINK("x") _x000A_ \ud83d', "{{ 7 * 7 }} {% raw %}", "    # deep #"]


@pytest.fixture(scope="module")
def digest():
    return digest_of(survey(), side=TICK, group_by="Topic", by=["Ward"], title="Mill Road")


@pytest.fixture(scope="module")
def document(digest):
    return word(digest)


def everywhere(text):
    styles = ("text", "note", "warning", "proposal", "bullet", "sub_bullet")
    blocks = [Heading(text), Table(text, [text, text], [[text, text]])]
    blocks += [Paragraph(text, style) for style in styles]
    blocks.append(Quote(text, text, 1, "https://forum.example/a b)<c>"))
    return Outline(text, text, "en", [Section("findings", text, blocks)])


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_users_text_stays_text(text):
    markdown = to_markdown(everywhere(text))
    shown = plain(text)
    assert markdown_lines(markdown) == [*[shown] * 15, f"{shown} — {shown}"]
    inline = [child for token in markdown_tokens(markdown) for child in token.children or ()]
    assert {token.type.split("_")[0] for token in inline} == {"text", "strong", "link"}
    assert not set(markdown) & set("\x1b\x00\x9b\u202e\u2028")
    lines = list(word_lines(docx.Document(io.BytesIO(to_docx(everywhere(text))))))
    assert sum(line == shown for line in lines) == 14


def test_users_text_stays_text_in_charts_and_sheets():
    posts = [
        make_post(str(n), (f"The buses are late at {text}", "claim"), meta={"kind": text})
        for n, text in enumerate(["=1+1", "<b> & {{ 7 * 7 }}", "\x1b _x0041_"])
    ]
    digest = digest_of([Thread(posts, question="=A1")], group_by="kind")
    package = zipfile.ZipFile(io.BytesIO(digest.to_bytes("docx")))
    chart = etree.fromstring(package.read("word/charts/chart1.xml"))
    assert "<b> & {{ 7 * 7 }}" in chart.xpath("//c:cat//c:v/text()", namespaces=CHART)
    embedded = load_workbook(io.BytesIO(package.read("word/embeddings/chart1.xlsx")))
    for book in (embedded, workbook(digest)):
        cells = [cell for sheet in book for row in sheet for cell in row]
        assert "=1+1" in {cell.value for cell in cells}
        assert "f" not in {cell.data_type for cell in cells}
    rows = csv.DictReader(io.StringIO(digest.to_bytes("themes").decode("utf-8-sig")))
    assert "'=1+1" in [row["name"] for row in rows]


def test_markdown_and_word_have_the_same_headings(digest, document):
    lines = digest.to_bytes("markdown").decode().splitlines()
    levels = {"Title": "#", "Heading 1": "##", "Heading 2": "###", "Heading 3": "####"}
    assert [line for line in lines if line.startswith("#")] == [
        f"{levels[own.style.name]} {own.text}"
        for own in document.paragraphs
        if own.style.name in levels
    ]


def test_word_has_native_charts_with_their_data_and_alt_text(digest, document):
    descriptions = document.element.xpath("//wp:docPr/@descr")
    assert len(descriptions) == len(set(document.element.xpath("//wp:docPr/@id"))) == 3
    assert "“Delays”: 22 people (55%)" in descriptions[2]
    package = zipfile.ZipFile(io.BytesIO(digest.to_bytes("docx")))
    chart = etree.fromstring(package.read("word/charts/chart3.xml"))
    values = chart.xpath("//c:ser[2]/c:val//c:v/text()", namespaces=CHART)
    [sheet] = load_workbook(io.BytesIO(package.read("word/embeddings/chart3.xlsx")))
    assert values == [str(cell.value) for cell in sheet["C"][1:]] == ["20", "0", "6"]


def test_a_template_can_restyle_everything(document):
    assert all(style.builtin for style in document.styles)
    used = document.element.xpath("//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val")
    assert set(used) <= {style.style_id for style in document.styles}
    assert not document.element.xpath("//w:rPr/*[not(self::w:rStyle)]")


def test_tables_fit_the_page_and_repeat_their_header(document):
    [page] = document.sections
    room = page.page_width - page.left_margin - page.right_margin
    assert len(document.tables) == 6
    for table in document.tables:
        assert sum(column.width for column in table.columns) == pytest.approx(room, rel=0.001)
        assert table.rows[0]._tr.xpath("w:trPr/w:tblHeader")


def test_word_has_its_title_language_and_page_numbers(document):
    assert (document.core_properties.title, document.core_properties.language) == (
        "Mill Road",
        "en-GB",
    )
    assert document.sections[0].footer._element.xpath("//w:fldSimple/@w:instr") == ["PAGE"]
    french = word(digest_of(survey(), side="none", group_by="Topic", lang="fr"))
    assert french.styles.element.xpath("//w:rPrDefault//w:lang/@w:val") == ["fr-FR"]


def test_the_first_and_last_pages_stand_alone(document):
    starts = [own.text for own in document.paragraphs if own.paragraph_format.page_break_before]
    assert starts == ["For and against", "Method and accuracy"]


def test_the_workbook_has_the_figures_as_numbers(digest):
    book = workbook(digest)
    assert book.sheetnames == ["Themes", "Comments", "Notes", "Sides", "Questions", "Groups"]
    assert list(book["Sides"].values)[2] == ("Against", 26, 0.65, 21, "people's own ticks")
    assert list(book["Questions"].values)[2] == (DISLIKE, 40, 40, 35, 0, 0)
    assert ("Ward", "North", DISLIKE, "Delays", None, 12, 20, 0.6) in book["Groups"].values
    assert not {"East", "West"} & {cell.value for cell in book["Groups"]["B"]}
    for title in ("Themes", "Sides", "Groups"):
        shares = [cell for row in book[title] for cell in row if isinstance(cell.value, float)]
        assert {cell.number_format for cell in shares} == {"0%"}


def test_a_comments_theme_is_chosen_from_the_names_of_the_themes(digest):
    book = workbook(digest)
    rules = book["Comments"].data_validations.dataValidation
    [cells] = [rule.formula1 for rule in rules if rule.formula1.startswith("Themes!")]
    names = [cell.value for (cell,) in book["Themes"][cells.removeprefix("Themes!")]]
    assert names == [theme["name"] for theme in digest.to_dict()["themes"]]
