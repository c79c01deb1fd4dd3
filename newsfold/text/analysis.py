"""Turns an article's title and text into its features."""

from collections.abc import Callable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from importlib.metadata import version
from itertools import chain

from newsfold.text.cache import WordCache
from newsfold.text.chains import Chain, Chainer
from newsfold.text.encoder import Encoder
from newsfold.text.features import TOKEN, Features
from newsfold.text.language import Reducer, canonical, lemmatiser_for, stemmer_for
from newsfold.text.sounds import sound_of
from newsfold.text.stopwords import format_words_for, stop_words_for
from newsfold.text.tokens import is_unspaced, ngrams, tokens
from newsfold.text.wordnet import load_wordnet

CHAINS = "chains"  # stems, and in English a term for each lexical chain
WORD_REPRESENTATIONS = ("token", "stem", "lemma", "3-gram", "4-gram", "5-gram")
REPRESENTATIONS = (*WORD_REPRESENTATIONS, CHAINS)
FALLBACK = "4-gram"
# Raise it when a change to this package could give the same text other features.
REVISION = 2
LONGEST_TOKEN = 60
# Text without spaces has no words to count, so the word limit also limits characters.
CHARACTERS_A_WORD = 12

Spelling = tuple[int, tuple[str, str]]


def term_id(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big", signed=True) >> 1


@dataclass(frozen=True)
class _Rules:
    representation: str
    stop_words: bool | None
    format_words: bool
    porter: bool
    compounds: bool
    stem_lengths: Mapping[str, int]


class Analyser:
    """Analyses each article in its own language. Not to be shared between threads.

    `language` serves the articles that come with none. `stop_words` drops a stop list, by default
    for English alone, and `format_words` drops those such as `live` and `video` too.
    `porter` stems English by Porter's original rules. The title counts
    `title_weight` times, and only the text's first `word_limit` words are read. Without
    `compounds`, `covid-19` is two tokens. `stem_lengths` cuts the stems of the languages that it
    names. Scripts without spaces give character pairs in every representation. An `encoder` adds
    its vector to the features.

    >>> analyser = Analyser()
    >>> analyser.analyse("Požar u Splitu", "", "hr").counts.keys() >= {term_id("požar")}
    True
    """

    language: str

    def __init__(
        self,
        language: str = "en",
        representation: str = "stem",
        *,
        stop_words: bool | None = None,
        format_words: bool = False,
        porter: bool = False,
        title_weight: int = 1,
        word_limit: int | None = None,
        compounds: bool = True,
        stem_lengths: Mapping[str, int] | None = None,
        encoder: Encoder | None = None,
    ) -> None:
        if representation not in REPRESENTATIONS:
            raise ValueError(f"Unknown representation {representation!r}.")
        self._chainer = None
        if representation == CHAINS:
            self._chainer, representation = Chainer(load_wordnet(), stop_words_for("en")), "stem"
        self.language = canonical(language)
        self._rules = _Rules(
            representation, stop_words, format_words, porter, compounds, stem_lengths or {}
        )
        self.encoder = encoder
        self._title_weight = title_weight
        self._word_limit = word_limit
        self._lexicons: dict[str, _Lexicon] = {}

    @property
    def representation(self) -> str:
        """The one in use for the default language: "stem" becomes n-grams with no stemmer."""
        lexicon = self._lexicon("")
        return CHAINS if self._chainer and lexicon.language == "en" else lexicon.representation

    def analyse(self, title: str, text: str, language: str = "") -> Features:
        lexicon = self._lexicon(language)
        tokens_of = lexicon.tokens.__getitem__
        head = b"".join(map(tokens_of, title.split()))
        body = b"".join(map(tokens_of, self._opening(text)))
        for each in self._chains(title, text, lexicon):
            body += TOKEN.pack(term_id(each.text), 0)
        vector = self.encoder.encode(title, text) if self.encoder else b""
        title_tokens = len(head) // TOKEN.size
        return Features(lexicon.language, head + body, title_tokens, self._title_weight, vector)

    def analyse_all(self, articles: Sequence[tuple[str, str, str]]) -> list[Features]:
        """The features of each title, text and language."""
        return [self.analyse(*article) for article in articles]

    def spellings(self, title: str, text: str, language: str = "") -> dict[int, tuple[str, str]]:
        """Map each term of analyse() to its own text and to the word as the article writes it."""
        # The text comes last and so wins: titles often capitalise every word.
        words = title.split() + self._opening(text)
        lexicon = self._lexicon(language)
        spelled = dict(chain.from_iterable(map(lexicon.spellings.__getitem__, words)))
        return spelled | _chain_spellings(self._chains(title, text, lexicon))

    def spellings_of(
        self, terms: AbstractSet[int], title: str, text: str, language: str = ""
    ) -> dict[int, tuple[str, str]]:
        """The `spellings` of these terms alone. It is for new terms, so it remembers no words."""
        lexicon = self._lexicon(language)
        tokens_of = lexicon.tokens.__getitem__
        words = title.split() + self._opening(text)
        sought = [w for w in words if not terms.isdisjoint(dict(TOKEN.iter_unpack(tokens_of(w))))]
        spelled = dict(chain.from_iterable(map(lexicon.spellings_of_word, sought)))
        spelled |= _chain_spellings(self._chains(title, text, lexicon))
        return {term: spelling for term, spelling in spelled.items() if term in terms}

    def _chains(self, title: str, text: str, lexicon: "_Lexicon") -> list[Chain]:
        if self._chainer is None or lexicon.language != "en":
            return []
        return self._chainer.chains(title.split(), self._opening(text))

    def _lexicon(self, language: str) -> "_Lexicon":
        code = canonical(language) if language else self.language
        if code not in self._lexicons:
            self._lexicons[code] = _Lexicon(code, self._rules)
        return self._lexicons[code]

    def _opening(self, text: str) -> list[str]:
        if (limit := self._word_limit) is None:
            return text.split()
        return text[: limit * CHARACTERS_A_WORD].split(maxsplit=limit)[:limit]

    @cached_property
    def version(self) -> str:
        """Changes whenever the same text and language could give other features."""
        rules = self._rules
        libraries = {"stem": ["PyStemmer"], "lemma": ["simplemma", "PyStemmer"]}
        used = [*libraries.get(rules.representation, []), "stopwordsiso", "anyascii"]
        return " ".join(
            [
                f"{REVISION} {rules.representation}",
                f"title={self._title_weight} words={self._word_limit or 'all'}",
                f"stop={rules.stop_words} porter={rules.porter} compounds={rules.compounds}",
                *(["format-words"] if rules.format_words else []),
                *(f"cut-{code}={length}" for code, length in sorted(rules.stem_lengths.items())),
                *(f"{library}={version(library)}" for library in used),
                *([f"chains={self._chainer.version}"] if self._chainer else []),
                *([f"encoder={self.encoder.version}"] if self.encoder else []),
            ]
        )


class _Lexicon:
    """One language's terms for each word, remembered because words repeat."""

    def __init__(self, language: str, rules: _Rules) -> None:
        english = language == "en"
        porter = rules.porter and english and rules.representation == "stem"
        stops = english if rules.stop_words is None else rules.stop_words
        self.language = language
        self.representation, self._reduce = _reduction(language, rules.representation, porter)
        self._stem_length = (
            rules.stem_lengths.get(language) if self.representation == "stem" else None
        )
        self._stop_words = stop_words_for(language) if stops else frozenset()
        if rules.format_words:
            self._stop_words |= format_words_for(language)
        self._compounds = rules.compounds
        self.tokens = WordCache(self._tokens_of_word)
        self.spellings = WordCache(self.spellings_of_word)
        self._packed = WordCache(self._pack)

    def _tokens_of_word(self, word: str) -> bytes:
        return b"".join(map(self._packed.__getitem__, tokens(word, compounds=self._compounds)))

    def _pack(self, token: str) -> bytes:
        """Of a word that gives several terms, only the first carries the sound."""
        if not (texts := self._texts_of(token.lower())):
            return b""
        if is_unspaced(token):  # Each pair of characters stands for a word.
            return b"".join([TOKEN.pack(term_id(text), sound_of(text)) for text in texts])
        first = TOKEN.pack(term_id(texts[0]), sound_of(token[:LONGEST_TOKEN]))
        return first + b"".join([TOKEN.pack(term_id(text), 0) for text in texts[1:]])

    def spellings_of_word(self, word: str) -> tuple[Spelling, ...]:
        return tuple(
            (term_id(text), (text, text if is_unspaced(token) else token[:LONGEST_TOKEN]))
            for token in tokens(word, compounds=self._compounds)
            for text in self._texts_of(token.lower())
        )

    def _texts_of(self, token: str) -> list[str]:
        if token in self._stop_words:
            return []
        if is_unspaced(token):
            return ngrams(token, 2)
        texts = self._reduce(token[:LONGEST_TOKEN])
        return [texts[0][: self._stem_length]] if self._stem_length and token.isalpha() else texts


def _chain_spellings(chains: list[Chain]) -> dict[int, tuple[str, str]]:
    return {term_id(each.text): (each.text, each.words[0]) for each in chains}


def _reduction(language: str, wanted: str, porter: bool) -> tuple[str, Callable[[str], list[str]]]:
    """The nearest representation that the language has tools for, and its terms for a token."""
    if wanted == "token":
        return wanted, lambda token: [token]
    if wanted == "lemma" and (lemmatise := lemmatiser_for(language)):
        return wanted, _one_term(lemmatise)
    if wanted in ("lemma", "stem") and (stem := stemmer_for("porter" if porter else language)):
        return "stem", _one_term(stem)
    name = wanted if wanted.endswith("-gram") else FALLBACK
    size = int(name[0])
    return name, lambda token: ngrams(f"_{token}_", size)


def _one_term(reduce: Reducer) -> Callable[[str], list[str]]:
    return lambda token: [reduce(token).lower() or token]
