import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_argthread.digest.meaning import Statement, group_statements

SAME = [
    ("We need more bike lanes.", "Please build more bicycle lanes!"),
    ("Raise the minimum wage.", "I think the minimum wage should be increased."),
    ("Close Mill Road.", "Mill Road should be closed."),
    ("I oppose the new stadium.", "I do not support the new stadium."),
    ("Ban cars downtown.", "Cars shouldn't be allowed downtown."),
    ("The bus fares are too high.", "ＴＨＥ  BUS FARES ARE TOO HIGH"),
    ("Fix the pavement on Elm Street.", "The sidewalk on Elm Street needs to be repaired."),
    ("I support the new bus stop.", "We need the new bus stop."),
    ("汚染土の再利用に反対です。", "汚染土の再生利用はやめてください！"),
    ("保育園を増やしてほしい。", "保育園をもっと増やすべきだと思います。"),
    ("図書館の移転に賛成です。", "・ 図書館の移転を支持します。"),
    ("歩道を整備すべきだ。", "歩道を整備しなければならない。"),
    ("反対反対反対", "断固反対です。"),
    ("Wir brauchen mehr Radwege.", "Bitte mehr Radwege bauen!"),
    ("Il faut fermer la rue du Moulin.", "La rue du Moulin doit être fermée."),
    ("Necesitamos más autobuses nocturnos.", "Hacen falta más autobuses nocturnos."),
    ("Calen més carrils bici.", "Necessitem més carrils bici."),
]
OPPOSITE = [
    ("We should close Mill Road.", "We should not close Mill Road."),
    ("We should close Mill Road.", "We shouldnt close Mill Road."),
    ("The council can afford a new pool.", "The council can’t afford a new pool."),
    ("Raise the minimum wage.", "Lower the minimum wage."),
    ("We need more parking spaces.", "We need fewer parking spaces."),
    ("I support the new stadium.", "I oppose the new stadium."),
    ("I am for the new stadium.", "I am against the new stadium."),
    ("I support the ban on plastic bags.", "I oppose the ban on plastic bags."),
    ("Dogs should be allowed on the beach.", "Dogs should be banned on the beach."),
    ("Keep the Elm Street library open.", "Close the Elm Street library."),
    ("The river crossing is safe.", "The river crossing is unsafe."),
    ("The river crossing is safe.", "The river crossing is far from safe."),
    ("This will help small businesses.", "This will hurt small businesses."),
    ("図書館の移転に賛成です。", "図書館の移転に反対です。"),
    ("図書館の移転に賛成です。", "図書館の移転には賛成できません。"),
    ("最低賃金を引き上げるべきだ。", "最低賃金を引き下げるべきだ。"),
    ("駅前の駐輪場は必要だ。", "駅前の駐輪場は不要だ。"),
    ("駅前の駐輪場は必要だ。", "駅前の駐輪場は不必要だ。"),
    ("この道路の歩道は安全だ。", "この道路の歩道は危険だ。"),
    ("除去土壌を動かす。", "除去土壌を動かすな！"),
    ("消費税の増税を求めます。", "消費税の減税を求めます。"),
    (
        "Die Mühlenstraße soll für Autos gesperrt werden.",
        "Die Mühlenstraße soll nicht für Autos gesperrt werden.",
    ),
    ("Wir brauchen ein neues Stadion.", "Wir brauchen kein neues Stadion."),
    ("Ich bin für das neue Stadion.", "Ich bin gegen das neue Stadion."),
    ("Il faut fermer la rue du Moulin.", "Il ne faut pas fermer la rue du Moulin."),
    ("Je suis pour le nouveau stade.", "Je suis contre le nouveau stade."),
    ("Il faut plus de voitures en ville.", "Il ne faut plus de voitures en ville."),
    ("Hay que cerrar la calle Mayor.", "No hay que cerrar la calle Mayor."),
    ("Estoy a favor del nuevo estadio.", "Estoy en contra del nuevo estadio."),
    ("Hay que subir el impuesto municipal.", "Hay que bajar el impuesto municipal."),
    ("Cal tancar el carrer Major.", "No cal tancar el carrer Major."),
    ("Volem més places d'aparcament.", "Volem menys places d'aparcament."),
]
DIFFERENT = [
    ("Raise taxes and lower fees.", "Lower taxes and raise fees."),
    ("Raise taxes and lower fees.", "Raise fees and lower taxes."),
    ("Taxes should rise and fees fall.", "Raise fees, lower taxes."),
    ("More buses fewer cars", "More cars fewer buses"),
    ("The crossing is useful.", "Use the crossing."),
    ("Bikes are safer than cars.", "Cars are safer than bikes."),
    ("I prefer buses to trams.", "I prefer trams to buses."),
    ("Fund schools, not police.", "Fund police, not schools."),
    ("Fund schools, not police.", "Do not fund schools, fund police."),
    ("No more parking meters.", "No, more parking meters."),
    ("Raise the wage to $15 an hour.", "Raise the wage to $25 an hour."),
    ("We should close Mill Road.", "We should close Mill Road?"),
    ("I oppose the new stadium.", "I do not oppose the new stadium."),
    ("The old harbour bridge design is elegant.", "The old harbour bridge design is hideous."),
    ("The old harbour bridge design is legible.", "The old harbour bridge design is illegible."),
    ("Move the new river bridge to the north.", "Move the new river bridge to the south."),
    ("Trams pay their way.", "You say trams pay their way, which is wishful accounting."),
    ("The new stadium 👍", "The new stadium 👎"),
    ("+1", "-1"),
    ("自動車より自転車を優先すべきだ。", "自転車より自動車を優先すべきだ。"),
    ("移転に反対しない。", "移転に反対しないわけではない。"),
    ("新しい市役所は駅の北側に建てるべきだ。", "新しい市役所は駅の南側に建てるべきだ。"),
    ("図書館の移転に賛成です。", "図書館の移転に賛成ですか。"),
    ("駅前の公園はうるさい。", "駅前の公園はきれいだ。"),
    ("Autos sollen Busse ersetzen.", "Busse sollen Autos ersetzen."),
    ("Un centre-ville avec voitures.", "Un centre-ville sans voitures."),
    ("Un centro con coches.", "Un centro sin coches."),
    ("La strada va chiusa alle auto.", "La strada non va chiusa alle auto."),
]
UNRELATED = [
    ("There are no night buses.", "We need night buses."),
    ("There are no night buses.", "Ban night buses."),
    ("Mill Road is closed.", "Mill Road should be closed."),
    ("Improve the night buses.", "The night buses are terrible."),
    ("Do not raise parking fees.", "Do not lower parking fees."),
    ("We need longer night buses.", "We need fewer night buses."),
    ("Some cyclists wear helmets.", "Some cyclists don't wear helmets."),
    ("Dogs with leads should be allowed.", "Dogs without leads should be allowed."),
    ("People who don't drive should pay.", "People who drive shouldn't pay."),
    ("Close Mill Road if the shops agree.", "Close Mill Road unless the shops agree."),
    ("We should pay the repair costs.", "They should pay the repair costs."),
    ("Es gibt keine Nachtbusse.", "Wir brauchen Nachtbusse."),
    ("No hay autobuses nocturnos.", "Queremos autobuses nocturnos."),
]


def groups_of(*texts):
    return group_statements([Statement(text) for text in texts])


@pytest.mark.parametrize(("a", "b"), SAME)
def test_rewordings_are_grouped(a, b):
    assert len(groups_of(a, b)) == len(groups_of(b, a)) == 1


@pytest.mark.parametrize(("a", "b"), OPPOSITE)
def test_opposites_are_apart_and_paired(a, b):
    assert [group.opposites for group in groups_of(a, b)] == [[1], [0]]


@pytest.mark.parametrize(("a", "b"), DIFFERENT)
def test_near_misses_are_apart(a, b):
    assert len(groups_of(a, b)) == len(groups_of(b, a)) == 2


@pytest.mark.parametrize(("a", "b"), UNRELATED)
def test_claims_that_may_both_hold_are_neither_grouped_nor_paired(a, b):
    assert [group.opposites for group in groups_of(a, b)] == [[], []]


def test_no_third_wording_joins_two_that_must_stay_apart():
    texts = list(dict.fromkeys(text for pair in SAME + OPPOSITE + DIFFERENT for text in pair))
    texts += ["The old harbour bridge design."] * 3
    home = {texts[m]: i for i, group in enumerate(groups_of(*texts)) for m in group.members}
    assert [pair for pair in OPPOSITE + DIFFERENT if home[pair[0]] == home[pair[1]]] == []


def test_the_commonest_wording_comes_first():
    [group] = groups_of("Close Mill Road.", *["Mill Road should be closed."] * 2)
    assert group.members == [1, 2, 0]


@pytest.mark.parametrize("text", ["That is a bad idea.", "It would hurt small shops."])
def test_what_cannot_stand_alone_is_grouped_only_within_its_context(text):
    statements = [Statement(text, context=c) for c in ("x", "y", "x")]
    assert [group.members for group in group_statements(statements)] == [[0, 2], [1]]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(min_size=1) | st.sampled_from([t for pair in OPPOSITE for t in pair])))
def test_every_statement_is_in_one_group(texts):
    members = [member for group in groups_of(*texts) for member in group.members]
    assert sorted(members) == list(range(len(texts)))
