"""Turns an article's title and text into its features."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from functools import cached_property
from importlib.metadata import version
from itertools import chain

from newsfold.text.chains import Chain, Chainer
from newsfold.text.encoder import Encoder
from newsfold.text.features import TOKEN, Features
from newsfold.text.language import canonical
from newsfold.text.stopwords import stop_words_for
from newsfold.text.word_terms import LONGEST_TOKEN as LONGEST_TOKEN
from newsfold.text.word_terms import Rules, WordTerms
from newsfold.text.word_terms import term_id as term_id
from newsfold.text.wordnet import load_wordnet

CHAINS = "chains"  # stems, and in English a term for each lexical chain
WORD_REPRESENTATIONS = ("token", "stem", "lemma", "3-gram", "4-gram", "5-gram")
REPRESENTATIONS = (*WORD_REPRESENTATIONS, CHAINS)
# Raise it when a change to this package could give the same text other features.
REVISION = 2
# Text without spaces has no words to count, so the word limit also limits characters.
CHARACTERS_A_WORD = 12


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
        self._rules = Rules(
            representation, stop_words, format_words, porter, compounds, stem_lengths or {}
        )
        self.encoder = encoder
        self._title_weight = title_weight
        self._word_limit = word_limit
        self._lexicons: dict[str, WordTerms] = {}

    @property
    def representation(self) -> str:
        """The one in use for the default language: "stem" becomes n-grams with no stemmer."""
        lexicon = self._lexicon("")
        return CHAINS if self._chainer and lexicon.language == "en" else lexicon.representation

    def analyse(self, title: str, text: str, language: str = "") -> Features:
        return self.analyse_all([(title, text, language)])[0]

    def analyse_all(self, articles: Sequence[tuple[str, str, str]]) -> list[Features]:
        """The features of each title, text and language. Hundreds at once cost least."""
        texts: defaultdict[WordTerms, list[str]] = defaultdict(list)
        lexicons = [self._lexicon(language) for _, _, language in articles]
        for (title, text, _), lexicon in zip(articles, lexicons, strict=True):
            texts[lexicon] += title, self._opening(text)
        packed = {lexicon: iter(lexicon.packed(own)) for lexicon, own in texts.items()}
        analysed = []
        for (title, text, _), lexicon in zip(articles, lexicons, strict=True):
            head, body = next(packed[lexicon]), next(packed[lexicon])
            for each in self._chains(title, text, lexicon):
                body += TOKEN.pack(term_id(each.text), 0)
            vector = self.encoder.encode(title, text) if self.encoder else b""
            title_tokens = len(head) // TOKEN.size
            analysed.append(
                Features(lexicon.language, head + body, title_tokens, self._title_weight, vector)
            )
        return analysed

    def spellings(self, title: str, text: str, language: str = "") -> dict[int, tuple[str, str]]:
        """Map each term of analyse() to its own text and to the word as the article writes it."""
        # The text comes last and so wins: titles often capitalise every word.
        words = title.split() + self._opening(text).split()
        lexicon = self._lexicon(language)
        spelled = dict(chain.from_iterable(map(lexicon.spellings.__getitem__, words)))
        return spelled | _chain_spellings(self._chains(title, text, lexicon))

    def spellings_of(
        self, terms: AbstractSet[int], articles: Sequence[tuple[str, str]], language: str = ""
    ) -> dict[int, tuple[str, str]]:
        """The `spellings` of these terms alone, each from the first title and text that has it.

        It is for new terms, so it remembers none.
        """
        lexicon, backwards = self._lexicon(language), articles[::-1]
        words = " ".join([f"{title} {self._opening(text)}" for title, text in backwards])
        spelled = lexicon.spellings_of(terms, words)
        for title, text in backwards:
            spelled |= _chain_spellings(self._chains(title, text, lexicon))
        return {term: spelling for term, spelling in spelled.items() if term in terms}

    def _chains(self, title: str, text: str, lexicon: WordTerms) -> list[Chain]:
        if self._chainer is None or lexicon.language != "en":
            return []
        return self._chainer.chains(title.split(), self._opening(text).split())

    def _lexicon(self, language: str) -> WordTerms:
        code = canonical(language) if language else self.language
        if code not in self._lexicons:
            self._lexicons[code] = WordTerms(code, self._rules)
        return self._lexicons[code]

    def _opening(self, text: str) -> str:
        # A word and its space take two characters at least.
        if (limit := self._word_limit) is None or len(text) <= 2 * limit:
            return text
        text = text[: limit * CHARACTERS_A_WORD]
        beyond = text.split(maxsplit=limit)[limit:]
        return text.removesuffix(beyond[0]) if beyond else text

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


def _chain_spellings(chains: list[Chain]) -> dict[int, tuple[str, str]]:
    return {term_id(each.text): (each.text, each.words[0]) for each in chains}
