import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_argthread.lang.ja.sentences import has_prose
from spacy_argthread.lang.segment import split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "閉じるべきだ。|危ない！|なぜ待つのか？|分からない",
        "市は「調べる。『安全だ。』とは言えない。」と答えた。|納得できない。",
        "再利用（盛土（道路用。）を含む。以下同じ。）に反対です。|(資料1。2頁)を見てください。",
        "反対です。|（理由は後で書きます。）|次に費用の話です。",
        "「閉じない括弧がある。|次の文です。",
        "本当に必要か？と思います。|ところで工期は？|とても長いですね。",
        "賛成です\n|子どもが安心して歩けます\n|確かに\n|こんにちは\n|よろしく",
        "通学路なので、\n車を止める仕組みを\n作ってほしい\n|以上",
        "理由は\n|・費用が高い\n|・音がうるさい\n|①狭い\n|②暗い。|危ない。",
        "理由は二つ　|①費用が高い　|②音が大きい",
        "案は ①と ②があります。",
        "１．費用は１．５倍です．|２．工期も延びます．",
        "ｿﾚﾊﾑﾘﾀﾞ｡|ﾔﾒﾃｸﾚ!|ﾎﾝﾄﾆ?|ﾏｼﾞｶ",
        "それは無理ｗｗｗ|予算がないwww |誰が払うの(笑)|税金だよ。ｗｗ",
        "詳しくはwww.example.orgを見てください。|新型のwifiが遅い。",
        "賛成です😊|子どもが喜びます！🎉|りんご🍎が好きです♪",
        "重い(´・ω・`)|買い替えたい。(^_^;)",
        ">>12\n|それは違う。|>>3の案がいい。",
        "https://example.org/?q=道路?です を見た。|It is fine. |No doubt.",
    ],
)
def test_bounds(marked):
    text = marked.replace("|", "")
    found = [text[s.start : s.end] for s in split_sentences(text)]
    assert found == [piece.strip() for piece in marked.split("|")]


def test_a_wide_mark_quotes_and_an_anchor_does_not():
    text = "＞危ないです。閉じましょう。\n＞＞１２ 違います\n>>3\n私の意見です"
    assert [s.quote for s in split_sentences(text)] == [True, True, False, False, False]


def test_bare_anchors_addresses_and_faces_are_no_prose():
    assert not any(map(has_prose, [">>12", "＞＞１２", "ttp://a.example/b", "(´･ω･`)", "ｗｗｗ"]))
    assert all(map(has_prose, [">>1乙", "ﾜｸﾃｶ", "OK", "反対"]))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("あをと道ｱ。！?．「」（）()ｗw😊①・＞1、^ 　\n", max_size=40))
def test_every_character_is_in_exactly_one_sentence(text):
    pieces = [text[s.start : s.end] for s in split_sentences(text)]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())
