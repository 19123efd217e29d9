import subprocess
import sys

import pytest
import Stemmer
from hypothesis import given
from hypothesis import strategies as st

from spacy_argthread import ArgthreadError, Post, Thread
from spacy_argthread.lang import (
    LANGUAGES,
    blank,
    choose_language,
    get_language,
    identify,
    language_shares,
)

TEXTS = {
    "en": "The road should be closed because it is unsafe for the children who walk to school.",
    "es": "La calle debería cerrarse porque no es segura para los niños que van a la escuela.",
    "ca": "El carrer s'hauria de tancar perquè no és segur per als nens que van a l'escola.",
    "fr": "Il faut fermer la rue parce qu'elle est dangereuse pour les enfants de l'école.",
    "de": "Die Straße sollte gesperrt werden, weil sie für die Schulkinder gefährlich ist.",
    "ja": "子どもたちの通学路として危ないので、この道路は閉鎖すべきだと思います。",
    "nl": "De weg moet dicht, want het is niet veilig of prettig als we naar school lopen.",
    "it": "La strada dovrebbe essere chiusa perché non è sicura per i bambini della scuola.",
    "pt": "A rua deveria ser fechada porque não é segura para as crianças que vão à escola.",
    "pl": "To jest niebezpieczne, by dzieci chodziły tą drogą do szkoły, i my to wiemy.",
    "ru": "Дорогу нужно закрыть, потому что она опасна для детей.",
    "hi": "सड़क बंद होनी चाहिए क्योंकि यह बच्चों के लिए सुरक्षित नहीं है।",
    "zh": "我们应该关闭这条路。",
}


def thread(*texts):
    return Thread([Post(text) for text in texts])


@pytest.mark.parametrize("code", TEXTS)
def test_a_language_is_named(code):
    assert identify(TEXTS[code]) == identify(thread(TEXTS[code].upper())) == code
    assert get_language(code).name.istitle()


@pytest.mark.parametrize(
    "text", ["", "Ok", "No.", "+1 👍", "Sí", "https://example.org/the/and/you"]
)
def test_too_short_to_tell(text):
    assert identify(text) is None and language_shares(thread(text, text)) == {}
    assert choose_language(thread(text), ["ja", "en"]) == "en"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("反対", "ja"),
        ("ｿﾚﾊﾑﾘ", "ja"),
        ("KDE on openSUSE が重い https://example.org/a/very/long/address", "ja"),
        ("We visited 東京 and the trains ran well ¯\\_(ツ)_/¯", "en"),
        ("我们应该关闭这条路，因为它对孩子们来说不安全，去年有两个人受伤。", "zh"),
    ],
)
def test_kana_and_kanji(text, code):
    assert identify(text) == code


def test_short_posts_do_not_flip_a_thread_but_can_tell_one():
    chatter = ["I agree with you", "Thank you for that", "ok", "+1", "That is true"] * 20
    assert identify(thread(*chatter, TEXTS["fr"])) == "fr"
    assert identify(thread("Estoy de acuerdo", "Muy bien", "Yo también")) == "es"
    assert identify(thread("賛成、賛成、賛成！")) == "ja"


def test_code_quotes_addresses_and_deleted_posts_have_no_say():
    english = TEXTS["en"] * 5
    noise = f"> {english}\n\n```\n{english}\n```\n`{TEXTS['en']}` https://example.org/{'the-' * 50}"
    posts = [Post(f"{noise}\n{TEXTS['de']}"), Post(english, meta={"deleted": True})]
    assert language_shares(Thread(posts)) == {"de": 1.0}


def test_a_mixed_thread():
    mixed = thread(TEXTS["es"], TEXTS["ca"], TEXTS["ca"] + " Ja n'hi ha prou.")
    assert identify(mixed) == "ca"
    assert language_shares(mixed) == pytest.approx({"ca": 2 / 3, "es": 1 / 3}, abs=0.05)
    assert choose_language(mixed, ["en", "ca"]) == "ca"
    assert choose_language(mixed, ["en", "ja"]) is None


@given(st.text(st.characters(), max_size=60))
def test_any_text_gets_a_named_language_or_none(text):
    code = identify(text + "\ud83d")
    assert code is None or get_language(code).name != code


def test_english_and_japanese_need_neither_the_identifier_nor_spacy():
    texts = ["Mr. Li said that it is not safe. Close it.", TEXTS["ja"], "Ok. Fine."]
    script = (
        "import sys; from spacy_argthread.lang import identify, split_sentences;"
        f"[(identify(text), split_sentences(text)) for text in {texts!a}];"
        "assert not {'py3langid', 'spacy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("code", "stop_word", "forms"),
    [
        ("en", "the", "road roads"),
        ("es", "porque", "calle calles"),
        ("ca", "perquè", "carrer carrers"),
        ("fr", "parce", "école écoles"),
        ("de", "weil", "straße straßen"),
    ],
)
def test_stop_words_and_stems(code, stop_word, forms):
    lang = LANGUAGES[code]
    assert stop_word in lang.stop_words and lang.stop_words.isdisjoint(forms.split())
    assert len({*Stemmer.Stemmer(lang.stemmer).stemWords(forms.split())}) == 1


def test_a_language_with_no_folder():
    italian, unknown = get_language("it"), get_language("qq")
    assert (italian.name, italian.extra, italian.missing()) == ("Italian", None, None)
    assert "perché" in italian.stop_words and not unknown.stop_words
    with pytest.raises(ArgthreadError, match="cannot tokenize the language 'qq'"):
        blank("qq")


def test_a_missing_tokenizer_names_its_extra(monkeypatch):
    assert get_language("ja").missing() is None
    monkeypatch.setitem(sys.modules, "sudachipy", None)
    with pytest.raises(ArgthreadError, match=r"Japanese needs the Sudachi .*argthread\[ja\]"):
        blank("ja")
