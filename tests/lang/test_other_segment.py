"""Citations, and the sentences of Spanish, Catalan, French and German. `|` marks a new one."""

import pytest

from spacy_argthread.lang import split_sentences


def check(marked, lang=None):
    text = marked.replace("|", "")
    found = [text[s.start : s.end] for s in split_sentences(text, lang)]
    assert found == [piece.strip() for piece in marked.split("|")]


@pytest.mark.parametrize(
    "marked",
    [
        "The rule exceeds the power given by 42 U.S.C. 7411 and conflicts with 85 Fed. Reg. 1234. "
        "|See Pub. L. No. 116-260, Sec. 3 for the limit. |Acme Corp. v. Example Co. settled this. "
        "|I was born in the U.S.A. |My town has one library.",
        "See s. 106 and ss. 3 to 5, and reg. 122. |It dates from the 1990s. |5 towns use it.",
        "Bay Club v. Fed. Energy Regul. Comm'n, 867 F.3d 1357, is on point. |Ask the Fed. |We did.",
        "In Am. Petroleum Inst. v. EPA and Pac. Coast Fed'n of Indep. Bus. v. Vole it failed.",
        "It is in 40 C.F.R. pt. 60, subpt. A, and in 5 U.S.C. § 553 et seq. (1946). |Read it.",
        "See Chevron U.S.A. Inc. v. Nat. Res. Def. Council, 467 U.S. 837 (1984). |It says so.",
        "That was held in 142 S. Ct. 2587 and 123 F. Supp. 2d 456 (D.C. Cir. 2001). |Id. at 460.",
        "Motor Vehicle Mfrs. Ass'n v. State Farm Mut. Auto. Ins. Co. is the test. |It fails.",
        "Mass. v. EPA and Smith Enters. vs. Jones say that. |So does Exec. Order No. 12866.",
        "This is H.R. Rep. No. 95-294, at 3, and 104 Stat. 2399. |Congress knew.",
        "It breaks U.S. Const. art. I, § 8, cl. 3 and U.S. Const. amend. XIV as well. |Stop.",
        "Read Cal. Code Regs. tit. 14 and Fed. R. Civ. P. 12(b) with this. |Both apply.",
        "This is about Docket No. EPA-HQ-OAR-2021-0317 and 90 Harv. L. Rev. 1. |Thanks.",
        "See 42 U. S. C. 7411 and 5 Ill. Comp. Stat. 100 for that. |Thanks.",
        "That is Smith v. Jones, No. 20-1530, slip op. at 5 (9th Cir. Jan. 3, 2022). |Read it.",
        # The same words at the end of a sentence
        "Blame the Fed. |Banks do. |I went to Mass. |People sang.",
        "I like art. |I think that it helps. |We use the app. |5 people do not.",
        "Is it safe? |No. |COVID-19 is still here. |I said no. |H5N1 is too.",
        "We left the pub. |No. 10 was shut. |That is the Fed. Reg. |The rest is not.",
    ],
)
def test_citations(marked):
    check(marked)


CASES = {
    "es": [
        "El Sr. García y la Sra. Ruiz viven en la Avda. Diagonal, núm. 5. |¿Por qué no? |¡Basta!",
        "Hay bares, tiendas, etc. |Muchos cierran, p. ej. los de la Pza. Real. |Es una pena.",
        "En EE. UU. no pasa esto. |Lo dice el art. 14 de la ley... |¿Verdad?",
        "El alcalde dijo: «Cerraremos la calle.» |Nadie gritó ¡basta! ni se fue.",
    ],
    "ca": [
        "La Sra. Colau viu a l'Av. Diagonal, prop de la pl. Catalunya. |Això és massa soroll.",
        "Hi ha bars, botigues, etc. |Molts tanquen, p. ex. els del pg. Pujades. |És una pena.",
    ],
    "fr": [
        "M. Dupont et Mme. Petit habitent av. Foch. |Pourquoi pas ? |C'est trop cher !",
        "Il a dit : « Fermez la rue. » |Elle a crié « non ! » et elle est partie.",
        "Les loyers, les impôts, etc. |Tout augmente, cf. l'art. 5 de la loi. |Merci.",
    ],
    "de": [
        "Am 3. Mai fahren z. B. Busse bzw. Bahnen nicht. |Das ist ca. 5 km weit, d. h. zu weit.",
        "Die Hauptstr. ist seit dem 2. Weltkrieg eng. |Hier gilt Tempo 30. |Radfahrer leiden.",
        "Vom 1. bis 3.5. bleibt die Venloer Str. gesperrt. |Es fehlen Bänke usw. |Bitte ändern.",
        "Er sagte: „Sperrt die Straße.“ |Sie rief: »Nein!« |Dann ging sie.",
    ],
}


@pytest.mark.parametrize(("lang", "marked"), [(c, m) for c, all in CASES.items() for m in all])
def test_a_text_is_split_by_the_rules_of_its_own_language(lang, marked):
    check(marked, lang)
    check(marked)


def test_one_languages_rules_do_not_reach_another():
    check("We should meet on the 3. |Mai said that she would come with her ex. |Good.")
    check("> I read about it in books, films, etc. |My teacher said that it was so.\n|ur wierd")
    check("Kom op 3. |Mai", "nl")
