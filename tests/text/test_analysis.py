import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsfold.text.analysis import WORD_REPRESENTATIONS, Analyser, term_id
from newsfold.text.cache import WordCache
from newsfold.text.features import Features


def terms(text, *args, title="", **options):
    analyser = Analyser(*args, **options)
    spellings = analyser.spellings(title, text)
    return {spellings[term][0]: n for term, n in analyser.analyse(title, text).counts.items()}


@pytest.mark.parametrize(
    ("language", "representation", "text", "expected"),
    [
        ("hr", "token", "Covid-19, 1.500 (a@b.hr)--i/ili", "covid-19 1.500 a@b.hr i/ili"),
        ("hr", "stem", "Požar požaru POŽARA", "požar"),
        ("sr", "stem", "Београд Beogradu", "beograd"),
        ("hr", "lemma", "imaju imamo", "imati"),
        ("hr", "4-gram", "imaju", "_ima imaj maju aju_"),
        ("hr", "5-gram", "u", "_u_"),
        ("en", "stem", "The state’s fires and bills", "state fire bill"),
        ("de", "stem", "Häuser Haus", "haus"),
        ("sl", "stem", "hiša", "_hiš hiša iša_"),
        ("zh", "stem", "北京地震。", "北京 京地 地震"),
        ("en", "stem", "iPhone发布会", "iphon 发布 布会"),
        ("hi", "token", "हिन्दी समाचार", "हिन्दी समाचार"),
        ("hr", "token", "c\u030caj čaj", "čaj"),
        ("en", "stem", "… ❤️ \x00 !!!", ""),
    ],
)
def test_it_finds_the_terms(language, representation, text, expected):
    assert list(terms(text, language, representation)) == expected.split()


def test_porter_stems_english_alone():
    assert terms("news", "en", porter=True) == {"new": 1}
    assert terms("news", "en") == {"news": 1}
    assert terms("požaru", "hr", porter=True) == {"požar": 1}


def test_only_the_stems_of_words_are_cut_short():
    assert terms("Zagreb zagrebački 1234567", "hr", stem_lengths={"hr": 5}) == {
        "zagre": 2,
        "1234567": 1,
    }
    assert terms("zagrebački", "hr", "token", stem_lengths={"hr": 5}) == {"zagrebački": 1}


def test_a_stop_list_is_the_default_only_for_english():
    assert terms("to je", "en") == {"je": 1}
    assert terms("to je", "hr", "token") == {"to": 1, "je": 1}
    assert terms("to je", "hr", "token", stop_words=True) == {}


def test_the_title_comes_first_and_counts_more_and_the_text_is_cut():
    found = terms("rain flood storm", title="Flood", title_weight=2, word_limit=2)
    assert list(found.items()) == [("flood", 3), ("rain", 1)]


def test_the_word_limit_bounds_text_without_spaces():
    text = "".join(map(chr, range(0x4E00, 0x6000)))
    assert len(terms(text, "zh", word_limit=10)) < 200


def test_a_term_is_spelled_as_the_text_writes_it():
    spellings = Analyser("hr").spellings("RIJEKA", "„Rijeka”")
    assert spellings == {term_id("rek"): ("rek", "Rijeka")}


def test_a_terms_id_never_changes():
    assert term_id("北京") == -3865303337295481805


def test_it_names_the_representation_in_use():
    assert Analyser("sl", "stem").representation == "4-gram"
    assert Analyser("eu", "lemma").representation == "stem"


def test_the_version_tells_options_apart_and_names_the_stemmer():
    options = [
        {},
        {"representation": "lemma"},
        {"stop_words": False},
        {"porter": True},
        {"title_weight": 2},
        {"word_limit": 9},
        {"compounds": False},
        {"stem_lengths": {"hr": 5}},
    ]
    assert len({Analyser(**each).version for each in options}) == len(options)
    assert "PyStemmer=" in Analyser().version


@pytest.mark.parametrize("representation", WORD_REPRESENTATIONS)
def test_any_text_has_a_spelling_for_each_term(representation):
    analyser = Analyser("en", representation, word_limit=5)

    @given(st.text(), st.text())
    def check(title, text):
        assert analyser.spellings(title, text).keys() == analyser.analyse(title, text).counts.keys()
        some = dict(sorted(analyser.spellings(title, text).items())[::2])
        assert analyser.spellings_of(some.keys(), [(title, text), (text.upper(), "")]) == some

    check()


def test_the_word_cache_stays_bounded():
    cache = WordCache(str.upper, capacity=10)
    assert [cache[f"w{n}"] for n in range(100)] == [f"W{n}" for n in range(100)]
    assert cache["x" * 1000] == "X" * 1000
    assert len(cache) <= 10
    assert "x" * 1000 not in cache


def test_each_article_is_analysed_in_its_own_language():
    english, croatian = Analyser("en"), Analyser("hr")
    assert english.version == croatian.version
    assert english.analyse("Požari", "u Splitu", "hrv") == croatian.analyse("Požari", "u Splitu")
    assert english.analyse("Požari", "u Splitu").language == "en"


@given(st.text(), st.text(), st.binary())
def test_features_survive_storage(title, text, vector):
    features = Analyser("hr", title_weight=2).analyse(title, text)
    features.vector = vector
    stored = Features.unpack(features.pack())
    assert (stored, stored.counts) == (features, features.counts)
