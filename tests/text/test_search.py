import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfold.text.search import index_entry, index_terms, query_terms


def finds(query, text, language):
    wanted, indexed = query_terms(query, language), index_terms(text, language)
    return bool(wanted) and all(alternatives & indexed for alternatives in wanted)


@pytest.mark.parametrize(
    ("query", "text", "language"),
    [
        *((query, "Đakovo slavi", "hr") for query in ("dakovo", "djakovo", "Đakovu", "ĐAKOVA")),
        ("plenkovic", "Izjava Plenkovića", "hr"),
        ("Rijeka", "Nevrijeme u Rijeci", "hr"),
        ("lika", "Snijeg u Lici", "hr"),
        ("lici", "Lika pod snijegom", "hr"),
        *(("messi", f"Priča: {form}", "hr") for form in ("Messija", "Messiju", "Messijem")),
        ("messija", "Messi zabio", "hr"),
        ("Orbán Zelensky", "Orban kod Zelenskyja", "hr"),
        ("omis", "Požar kod Omiša", "hr"),
        ("Zadar", "Požar u Zadru", "hr"),
        ("Dinamu", "Dinamo slavi", "hr"),
        ("beograd", "Протест у Београду", "sr"),
        ("Đoković", "Djokovic wins", "en"),
        ("flooding Lodz", "Łódź's floods", "en"),
        ("covid", "Covid-19 returns", "en"),
        ("strasse", "Die Straßen", "de"),
        ("Ljubljana", "Potres v Ljubljani", "sl"),
        ("地震", "北京发生地震。", "zh"),
        ("京", "北京发生地震。", "zh"),
        ("서울", "서울에서 화재", "ko"),
    ],
)
def test_it_is_blind_to_case_accents_and_inflection(query, text, language):
    assert finds(query, text, language)


@pytest.mark.parametrize(
    ("query", "text", "language"),
    [
        ("požar Split", "Požar u Zadru", "hr"),
        ("baka", "Ne baci kruh", "hr"),
        ("policija", "Kruh na polici", "hr"),
        ("20261", "20262", "sl"),
        ("南京", "北京", "zh"),
        ("*", "anything", "en"),
    ],
)
def test_it_needs_every_word(query, text, language):
    assert not finds(query, text, language)


@given(st.text(), st.sampled_from(["en", "hr", "tr", "zh"]))
def test_any_text_gives_plain_tokens_under_which_it_is_found(text, language):
    indexed = index_terms(text, language)
    assert all(term.isalnum() and term == term.lower() for term in indexed)
    assert all(alternatives & indexed for alternatives in query_terms(text, language))


def test_an_entry_holds_each_term_once_however_many_clauses_have_it():
    terms = index_entry("北京地震", "北京下雨 北京地震 地震下雨", "zh").terms.split()
    assert len(terms) == len(set(terms)) > 10
