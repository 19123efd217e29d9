import pytest

from spacy_argthread import ThreadError
from spacy_argthread.readers.dates import to_time
from spacy_argthread.readers.markup import html_to_text, markdown_to_text


@pytest.mark.parametrize(
    "spelling",
    [
        *(
            "2024-05-13T15:30:00.5Z",
            "2024-05-14 00:30:00 +0900",
            "2024/5/13 15:30",
            "20240513153000",
        ),
        *("13/05/2024 15:30", "5/13/2024 3:30 PM", "13.05.2024 15:30:00", "13-May-24 15:30"),
        *("May 13th, 2024 at 3:30pm", "Mon, 13 May 2024 08:30:00 -0700 (PDT)", "2024.05.13 15:30"),
        *(
            "Mon May 13 11:30:00 EDT 2024",
            "Tue May 14 2024 00:30:00 GMT+0900 (Japan Standard Time)",
        ),
        *("2024年5月13日(月) 15時30分", "２０２４／０５／１３ １５：３０", "R6.5.13 15:30"),
        *("2024/05/14 12:30:00 午前 GMT+9", "2024-05-13 15:30:00 UTC"),
        *(1715614200, "1715614200.0", 1715614200000, "1.7156142E+12", "45425.6458333333"),
    ],
)
def test_date_spellings(spelling):
    assert to_time(spelling) == "2024-05-13T15:30:00Z"


@pytest.mark.parametrize(
    "value", ["", "May", "15:30", "12", "01/02/2024", "2024-13-45", True, 1e300]
)
def test_what_is_no_whole_date(value):
    assert to_time(value) is None


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("One\n line<br>two<br><br>three<p>four", "One line\ntwo\n\nthree\n\nfour"),
        ("<blockquote><p>a</p><blockquote>b</blockquote></blockquote>c", "> a\n>\n> > b\n\nc"),
        ('<ol start="3"><li><p>a</p><ul><li>b</ul><li>c</ol>d', "3. a\n- b\n4. c\n\nd"),
        ("<blockquote><pre>a\n b</pre></blockquote>", "> ```\n> a\n>  b\n> ```"),
        ("<pre>```</pre>", "````\n```\n````"),
        ("<table><tr><th>a<th>b<tr><td>1<td>2</table>", "a | b\n1 | 2"),
        ('<script>x</script><!-- y --><img class="emoji" alt=":+1:"> <del>no</del>', ":+1: ~~no~~"),
        (
            '<a href="https://a.example/u/b">@b</a> <a href="https://a.example">see</a>',
            "@b see (https://a.example)",
        ),
        ("<div>" * 3000 + "deep", "deep"),
    ],
)
def test_html(html, text):
    assert html_to_text(html) == text


def test_absurd_markup():
    with pytest.raises(ThreadError, match="limit of 50,000"):
        html_to_text("<div>" * 60_000)
    assert markdown_to_text("*a* " + "[" * 9000) == "*a* " + "[" * 9000


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("# Plan\n\n*a* __b__ snake_case 2 * 3 \\* <T>", "Plan\n\na b snake_case 2 * 3 * <T>"),
        ("a\nb\n\n    code\n\n>q", "a\nb\n\n```\ncode\n```\n\n> q"),
        ("[Edit]: typo", "[Edit]: typo"),
        (">" * 200 + " deep", ">" * 200 + " deep"),
    ],
)
def test_markdown(markdown, text):
    assert markdown_to_text(markdown) == text
