import pytest

from spacy_argthread import Thread
from spacy_argthread.digest.corpus import Corpus
from spacy_argthread.digest.themes import read_points
from spacy_argthread.digest.themes.non_answers import are_non_answers
from spacy_argthread.digest.themes.pieces import clauses, list_items, subject_phrases
from spacy_argthread.lang import LANGUAGES

NON_ANSWERS = [
    *("N/A", "n.a.", ".", "-", "???", "xxx", "None for me", "Nothing to add, thanks.", "See above"),
    *("Please see attached letter.", "See my answer to Q7", "Sent from my iPhone", "Don't know"),
    *("特になし", "特にありません。", "別紙のとおり", "iPhoneから送信", "同上"),
    *("k. A.", "Keine Anmerkungen.", "siehe oben", "RAS", "Rien à signaler", "Je ne sais pas"),
    *("Sin comentarios", "Nada que añadir", "NS/NC", "Res a dir", "Cap comentari", "No ho sé"),
]
ANSWERS = [
    *("No.", "Yes", "👍", "+1", "I object", "Cost", "Parking", "No parking", "Not enough buses"),
    *("None of the buses run on time.", "Nothing works.", "Please see to the night bus."),
    *("Test the water.", "Fix the lights. Sent from my iPhone", "No objection", "20"),
    *("反対", "駐車場がない", "必要ない", "問題ありません", "異議なし"),
    *("Nein", "Keine Parkplätze", "Non", "Aucun bus le soir", "Nada funciona", "Cap autobús"),
]


def points_of(*posts, **fields):
    corpus = Corpus.of([Thread(list(posts), **fields)])
    points = read_points(corpus, corpus.comments(), None)
    return [
        piece for piece, is_point in zip(points.pieces, points.is_point, strict=True) if is_point
    ]


@pytest.mark.parametrize("text", NON_ANSWERS + ANSWERS)
def test_non_answers_are_told_from_short_answers(text):
    assert are_non_answers([[text]], None, list(LANGUAGES)) == [text in NON_ANSWERS]


@pytest.mark.parametrize(
    ("question", "text", "is_none"),
    [
        ("Do you have any other comments?", "No", True),
        ("Avez-vous des remarques ?", "Non", True),
        ("Should the trial stay? Any comments?", "No", False),
        ("What is the biggest problem?", "No problems", True),
        ("What do you think of the stadium?", "No stadium", False),
        ("What could be better?", "Nothing", True),
    ],
)
def test_the_question_decides_whether_no_is_an_answer(question, text, is_none):
    assert are_non_answers([[text]], question, list(LANGUAGES)) == [is_none]


@pytest.mark.parametrize("question", [None, "Any problems or comments?"])
def test_a_non_answer_of_one_language_is_an_answer_in_another(question):
    comments = [["Cap."], ["No cap"], ["RAS"], ["Res"], ["特になし"], ["Sin comentarios"], ["None"]]
    assert are_non_answers(comments, question, ["en"]) == [False] * 4 + [True] * 3
    assert are_non_answers([["RAS"], ["Res"]], question, ["fr"]) == [True, False]


@pytest.mark.parametrize(
    ("sentence", "items"),
    [
        ("traffic; noise; cost", ["traffic", "noise", "cost"]),
        ("Longer journeys, more fuel", ["Longer journeys", "more fuel"]),
        ("- Cheaper fares", ["Cheaper fares"]),
        ("騒音、渋滞、費用", ["騒音", "渋滞", "費用"]),
        ("Buses, trams and trains are too dear.", None),
        ("If it rains, I drive.", None),
        ("Better buses (cost; frequency)", None),
        ("駅前は、暗い。", None),
    ],
)
def test_only_lists_are_cut_into_items(sentence, items):
    assert [sentence[start:end] for start, end in list_items(sentence)] == (items or [sentence])


def test_a_heading_is_never_cut_from_its_condition():
    assert "Fares are too high" in clauses("Fares are too high, because the subsidy was cut")
    hedged = "Close the road, but only if the buses can pass"
    assert clauses(hedged) == [hedged]


def test_a_heading_does_not_stop_in_mid_sentence():
    text = "The bus is still needed as, sadly, few of us drive"
    assert "The bus is still needed as" not in clauses(text)


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("Fund the public schools, not roads", ["Fund", "schools", "public schools", "roads"]),
        ("学校給食の無償化", ["学校給食", "無償化"]),
    ],
)
def test_a_subjects_phrase_ends_with_its_run_of_words(text, phrases):
    others = {"the", "not", ",", "の"}
    assert list(subject_phrases(text, lambda word: word not in others)) == phrases


def test_greetings_and_bare_verdicts_are_no_points(post):
    reason = "My shop would lose its passing trade."
    said = ["Dear Councillor,", "I oppose the closure.", reason, "Thank you for your time."]
    roles = ["none", "claim", "premise", "none"]
    letter = post("a", *zip(said, roles, strict=True))
    [point] = points_of(
        letter, post("b", ("I agree.", "claim")), post("c", ("反対です。", "claim"))
    )
    assert letter.text[point.start : point.end] == point.text == reason


@pytest.mark.parametrize("text", ["Potholes", "I support cycle lanes.", "I oppose the fees"])
def test_a_comment_with_a_subject_has_a_point_whatever_its_role(post, text):
    points = points_of(post("a", (text, "none")), question="What should the town do next?")
    assert [point.text for point in points] == [text]
