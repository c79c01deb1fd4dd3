"""Holds the analysis of batches to a plain reading of its rules, one token at a time."""

import pytest
from anyascii import anyascii
from hypothesis import given, settings
from hypothesis import strategies as st

from newsfold.text.analysis import LONGEST_TOKEN, Analyser, term_id
from newsfold.text.features import TOKEN, Features
from newsfold.text.language import stemmer_for
from newsfold.text.sounds import CAPITALISED, LETTER_BITS, LETTERS, NUMBER, fold, sounds_of
from newsfold.text.stopwords import stop_words_for
from newsfold.text.tokens import is_unspaced, ngrams, pieces, text_of, tokens

ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789"
WORD_LIMIT, STEM_LENGTHS = 6, {"hr": 5}
FRAGMENTS = [
    *" \n\x1c\xa0.,-@/'’_<=>!(“\xad\u0338\u030c\ud800\0…½İΣß",
    *["the", "je", "s", "S", "Požaru", "Zelenssky", "Београд", "19", "北京", "地震", "हिन्दी", "ﬁ"],
    *["'s", " ", " ", "long" * 20],
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=25).map("".join)


def plain_sound(word):
    letters = [letter for letter in fold(word)[:LETTERS] if letter in ALPHABET]
    sound = sum(ALPHABET.index(each) + 1 << LETTER_BITS * at for at, each in enumerate(letters))
    return sound | (NUMBER if word[0].isdigit() else CAPITALISED if word.lower() != word else 0)


def plain_terms(token, language, representation):
    """Each term's text, the word that it stands for, and its sound."""
    lowered, word = token.lower(), token[:LONGEST_TOKEN]
    start = lowered[:LONGEST_TOKEN]
    if lowered in stop_words_for(language):
        return []
    if is_unspaced(token):
        return [(pair, pair, plain_sound(pair)) for pair in ngrams(lowered, 2)]
    if representation == "4-gram":
        first, *others = ngrams(f"_{start}_", 4)
        return [(first, word, plain_sound(word)), *((other, word, 0) for other in others)]
    stem = stemmer_for(language)(start).lower() or start
    length = STEM_LENGTHS.get(language) if lowered.isalpha() else None
    return [(stem[:length], word, plain_sound(word))]


def plain_analysis(title, text, language, representation, compounds):
    head, body = (
        [
            term
            for word in words
            for token in tokens(word, compounds=compounds)
            for term in plain_terms(token, language, representation)
        ]
        for words in (title.split(), text[: 12 * WORD_LIMIT].split()[:WORD_LIMIT])
    )
    packed = b"".join(TOKEN.pack(term_id(term), sound) for term, _, sound in head + body)
    spellings = {term_id(term): (term, word) for term, word, _ in head + body}
    return Features(language, packed, len(head)), spellings


@pytest.mark.parametrize("compounds", [False, True])
@pytest.mark.parametrize("representation", ["stem", "4-gram"])
def test_a_batch_is_analysed_as_its_tokens_would_be_one_by_one(representation, compounds):
    options = {"word_limit": WORD_LIMIT, "stem_lengths": STEM_LENGTHS, "compounds": compounds}
    analyser = Analyser("en", representation, stop_words=True, **options)

    @settings(derandomize=True, max_examples=40, deadline=None)
    @given(st.lists(st.tuples(texts, texts, st.sampled_from(["en", "hr"])), max_size=5))
    def check(articles):
        for article, features in zip(articles, analyser.analyse_all(articles), strict=True):
            expected, spellings = plain_analysis(*article, representation, compounds)
            assert features == expected
            some = dict(list(spellings.items())[::2])
            assert analyser.spellings_of(some.keys(), [article[:2]], article[2]) == some

    check()


@pytest.mark.parametrize("compounds", [False, True])
def test_no_ascii_character_cuts_a_token_that_the_whole_text_has(compounds):
    places = "a{0}b a{0}'s a's{0}b a{0}\u0338's {0}\u030ca a{0}\xadb"
    text = " ".join(places.format(chr(code)) for code in range(128))
    cut = [tokens(text_of(piece), compounds=compounds) for piece in pieces(text, compounds)]
    assert [token for each in cut for token in each] == tokens(text, compounds=compounds)


def test_words_are_folded_together_without_running_into_each_other():
    words = ["As", "sh", "Зеленский", "北京", "19", "ъ", "Aachen-Süd-Ost"]
    assert sounds_of([*words, ""]).tolist() == [*map(plain_sound, words), 0]
    assert "\n" not in anyascii("".join(map(chr, range(128, 0xD800))))
