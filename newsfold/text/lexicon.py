"""A language's word lists, and its words as names, topics and headlines need them."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from functools import lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import regex
from anyascii import anyascii

from newsfold.text.cache import WordCache
from newsfold.text.language import canonical
from newsfold.text.stopwords import stop_words_for
from newsfold.text.tokens import is_unspaced, ngrams

SHORTEST_STEM, ROOT_LETTERS, LONGEST_WORD = 3, 6, 40
HINT_WEIGHT = 0.35
# Each takes some hundreds of bytes. A chunk is quickly read again while its word is remembered.
REMEMBERED_WORDS, REMEMBERED_CHUNKS = 80_000, 50_000
# What divides a word from the next. A name never runs across a pause.
NOTHING, PAUSE, SENTENCE_END = range(3)

_FILES = {file.name: file for file in (files(__package__) / "lexicons").iterdir()}
_WORD = regex.compile(r"(?:\p{Lu}\.){2,}|&|[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}]|[-'’&](?=\w))*")
# An English possessive, or an ending set off from a name: Apple'a, HDZ-ov, İzmir'de.
_SET_OFF_ENDING = regex.compile(r"(?<=\w)['’]\p{Ll}{1,4}$|(?<=\w\p{Lu})-\p{Ll}+$")
_ELISION = regex.compile(r"^(?i:[ldjnsc]|qu|dell|all|nell|sull|dall|un)['’](?=\w{3})")
_SENTENCE_END = re.compile(r"[.!?:…|–—。]|^-$")
_OPENS_SENTENCE = re.compile("[\"'‘“„«»(\\[¿¡]")
_PLURAL_ACRONYM = re.compile("[A-Z]+s")
# Currencies, measures and things, whose abbreviations many languages share.
_NO_NAMES = """usd eur gbp chf pln jpy cny czk huf btc ebit ebitda esg lng lpg etf agm iq suv phev
    gps sms led oled ssd ram cpu gpu llm nft vpn wi-fi dna rna pcr hpv hiv ceo vip var covid
    covid-19 lgbt lgbtq co2 mw gw kw kwh mwh twh"""

TopicWeights = tuple[tuple[str, float], ...]


class Word(NamedTuple):
    text: str  # This is as written, without punctuation.
    stem: str  # This is in lower case, without the ending that a name could have.
    root: str  # This is shared with related words. It is blank for a word that says nothing.
    is_capitalised: bool
    topics: TopicWeights
    before: int = NOTHING
    after: int = NOTHING


class Lexicon:
    """Reads a language's text into words. Threads may share one."""

    def __init__(self, language: str) -> None:
        self.language = language
        data = _data_of(language)
        grammar, names = data.get("grammar", {}), data.get("names", {})
        self._endings = _listed(grammar, "endings")
        self._word_endings = self._endings | _listed(grammar, "word_endings")
        self._base_odds = {"": 2.0} | dict.fromkeys(_listed(grammar, "base_endings"), 1.0)
        self._base_odds |= dict.fromkeys(_listed(grammar, "rare_base_endings"), 0.25)
        vowel = grammar.get("fleeting_vowel")
        self._fleeting = vowel and re.compile(rf"(?<=\w\w[^aeiou]){vowel}(?=[cklmnr]$)")
        self._alternations = [(re.compile(a), b) for a, b in grammar.get("alternations", ())]
        self.function_words = stop_words_for(language)
        self._stop_words = self.function_words | _listed(grammar, "stop_words")
        self._adjective = re.compile(grammar.get("adjective", "(?!)"))
        self.prepositions = _listed(grammar, "prepositions")
        self.place_prepositions = _listed(grammar, "place_prepositions")
        self.noun_markers = self.prepositions | _listed(grammar, "noun_markers")
        self.articles = _listed(grammar, "articles")
        self.particles, self.ranks = _listed(names, "particles"), _listed(names, "ranks")
        offices = self.ranks | _listed(names, "offices")
        self.office_roots = {self._bare(office)[:ROOT_LETTERS] for office in offices}
        self.teasers = _listed(grammar, "teasers")
        self.links = _listed(names, "links")
        self.never = _listed(names, "never")
        self._heads = frozenset(map(self._bare, _listed(names, "heads")))
        self._inhabitant = re.compile(names.get("inhabitant", "(?!)"))
        self.head_links = _listed(names, "head_links")
        not_alone = _listed(names, "not_alone") | frozenset(_NO_NAMES.split())
        self.not_alone = frozenset(map(self._bare, not_alone))
        self.continues_in_lower_case = bool(names.get("continue_in_lower_case"))
        self.same_names = {
            tuple(map(self._stem_of, spelling.split())): spellings[0]
            for spellings in names.get("same", ())
            for spelling in spellings
        }
        self._topic_words = self._index(data or _data_of("en"))
        self._beginnings: dict[str, list[str]] = {}
        for listed in sorted(self._topic_words, key=len, reverse=True):
            if listed.endswith("*"):
                self._beginnings.setdefault(listed[:SHORTEST_STEM], []).append(listed[:-1])
        self._plain_words = WordCache(self._plain_word, REMEMBERED_WORDS)
        self._cache = WordCache(self._words_of, REMEMBERED_CHUNKS)

    def words(self, text: str) -> list[Word]:
        """
        >>> [word.stem for word in lexicon_for("hr").words("Požar kod Zadra, u Zadru")]
        ['požr', 'kod', 'zadr', 'u', 'zadr']
        """
        words: list[Word] = []
        for found in map(self._cache.__getitem__, text.replace("\n", " | ").split()):
            if found:
                words += found
            elif words:  # A dash or a bar stands by itself, and a line ends as they do.
                words[-1] = words[-1]._replace(after=SENTENCE_END)
        return words

    def is_name_alone(self, word: Word) -> bool:
        if len(word.text) < 2 or _PLURAL_ACRONYM.fullmatch(word.text):
            return False
        if self._inhabitant.search(word.text):
            return False
        return self._bare(word.text.lower()) not in self.not_alone

    def is_head(self, word: Word) -> bool:
        """Whether it names a kind of body or place, and needs more words to name one."""
        return self._bare(word.text.lower()) in self._heads

    def is_adjective(self, word: Word) -> bool:
        return self._adjective.search(word.text) is not None

    def is_inflected(self, word: str) -> bool:
        return _without(word.lower(), self._endings) != word.lower()

    def base_form_odds(self, word: str) -> float:
        """How much the word looks like a dictionary form, by its ending alone."""
        ending = word[len(_without(word.lower(), self._endings)) :].lower()
        return self._base_odds.get(ending, 0.05)

    def _words_of(self, chunk: str) -> tuple[Word, ...]:
        chunk = unicodedata.normalize("NFC", chunk)
        # Most chunks are one word, with at most a comma or a full stop.
        if (bare := chunk.rstrip(",.")).isalpha() and (
            bare.isascii() or not is_unspaced(max(bare))
        ):
            return (self._word(bare[:LONGEST_WORD], NOTHING, chunk[len(bare) :]),)
        words: list[Word] = []
        matches = list(_WORD.finditer(chunk))
        for turn, match in enumerate(matches, 1):
            lead = chunk[: match.start()] if turn == 1 else ""
            trail = chunk[match.end() : matches[turn].start() if turn < len(matches) else None]
            before = SENTENCE_END if _OPENS_SENTENCE.search(lead) else NOTHING
            parts = ngrams(match[0], 2) if is_unspaced(match[0]) else [match[0][:LONGEST_WORD]]
            words += (self._word(part, before, trail) for part in parts)
        return tuple(words)

    def _word(self, written: str, before: int, trail: str) -> Word:
        text = written if written.isalpha() else _SET_OFF_ENDING.sub("", _ELISION.sub("", written))
        word = self._plain_words[text]
        after = NOTHING if written.endswith(text) else PAUSE
        if trail and not (trail == "." and self._is_abbreviation(text)):
            after = SENTENCE_END if _SENTENCE_END.search(trail) else PAUSE
        return Word(*word[:5], before, after) if before or after else word

    def _plain_word(self, text: str) -> Word:
        lower = text.lower()
        bare = self._bare(lower)
        says_nothing = lower in self._stop_words or (len(lower) < 2 and not lower.isdigit())
        root = "" if says_nothing else bare[:ROOT_LETTERS]
        is_capitalised = text[0].isupper() or (text[1:2].isupper() and text[0].isalpha())
        return Word(text, self._stem_of(text), root, is_capitalised, self._topics_of(lower, bare))

    def _is_abbreviation(self, text: str) -> bool:
        return text.lower() in self.ranks or text == "St" or (len(text) == 1 and text.isupper())

    def _stem_of(self, text: str) -> str:
        """A short word in capitals keeps them, so that US is not taken for us."""
        text = text.replace(".", "")
        if text.isupper() and 1 < len(text) < 5:
            return text
        stem = _without(text.lower(), self._endings)
        for pattern, replacement in self._alternations:
            stem = pattern.sub(replacement, stem)
        return self._fleeting.sub("", stem) if self._fleeting else stem

    def _bare(self, lower: str) -> str:
        return _without(lower, self._word_endings)

    def _topics_of(self, lower: str, bare: str) -> TopicWeights:
        """By the whole word if that is listed, or else by its longest listed beginning."""
        if bare in self._topic_words:
            return tuple(self._topic_words[bare].items())
        for beginning in self._beginnings.get(lower[:SHORTEST_STEM], ()):
            if lower.startswith(beginning):
                return tuple(self._topic_words[f"{beginning}*"].items())
        return ()

    def _index(self, data: dict[str, Any]) -> dict[str, dict[str, float]]:
        index: defaultdict[str, dict[str, float]] = defaultdict(dict)
        for table, weight in (("hints", HINT_WEIGHT), ("topics", 1.0)):
            for topic, words in data.get(table, {}).items():
                for word in words.split():
                    # A section that comes from an address has lost its accents.
                    for form in (word, anyascii(word)) if word[-1] == "*" else (self._bare(word),):
                        index[form][topic] = weight
        return dict(index)


def lexicon_for(language: str) -> Lexicon:
    return _lexicon(canonical(language))


@lru_cache(maxsize=32)
def _lexicon(language: str) -> Lexicon:
    return Lexicon(language)


def _data_of(language: str) -> dict[str, Any]:
    file = _FILES.get(f"{language}.toml")
    return tomllib.loads(file.read_text("utf-8")) if file else {}


def _listed(table: dict[str, str], key: str) -> frozenset[str]:
    return frozenset(table.get(key, "").split())


def _without(word: str, endings: frozenset[str]) -> str:
    """The word without the longest of these endings that leaves a stem."""
    for length in range(min(4, len(word) - SHORTEST_STEM), 0, -1):
        if word[-length:] in endings:
            return word[:-length]
    return word
