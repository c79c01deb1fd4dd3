"""Terms for the database's full-text index: blind to case, accents and inflection."""

import threading
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from newsfold.text.analysis import LONGEST_TOKEN
from newsfold.text.cache import WordCache
from newsfold.text.language import canonical, stemmer_for
from newsfold.text.tokens import is_unspaced, ngrams, pieces, text_of, tokens

# Raise this when the index terms change, so that stored indexes are renewed.
REVISION = 2
# Letters that Unicode does not take apart into a base and an accent.
_PLAIN = str.maketrans(
    {"đ": "d", "ð": "d", "ł": "l", "ø": "o", "ı": "i", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th"}
)
# Croatian softens a stem's last consonant before -i, which its stemmer leaves: Rijeka, u Rijeci.
_HARDENED = {"ci": "ka", "zi": "ga"}
_CASE_ENDINGS = frozenset(["a", "e", "i", "o", "u", "om", "em", "ama", "ima"])
_PLAINLY, _TERMS = itemgetter(0), itemgetter(1)
SHORTEST_ROOT = 4
LONGEST_ENDING = 3

# Web threads share the stemmers, which keep state while they work.
_stemming = threading.Lock()


class IndexEntry(NamedTuple):
    """What the index holds of an article. Each part is terms with spaces between them."""

    title: str  # its `plain_words`, which serve phrases and prefixes
    text: str
    terms: str  # the `index_terms` of the title alone and of both, each after its `stem_mark`


def index_entry(title: str, text: str, language: str) -> IndexEntry:
    """
    >>> index_entry("Fires", "Łódź", "en")
    IndexEntry(title='fires', text='lodz', terms='__en_fire _en_fire _en_lodz')
    """
    return _indexer(language).entry(title, text)


def stem_mark(language: str, *, in_title: bool = False) -> str:
    """Keeps a language's stems apart from other languages' and from unstemmed words.

    An article whose language is yet to be settled has stems with no mark.
    """
    code = _fold(canonical(language))
    return f"{'_' * in_title}_{code}_" if code else ""


def plain_words(text: str) -> list[str]:
    """The words in order, without case or accents. A script with no spaces gives characters."""
    return list(chain.from_iterable(map(_plain_cache.__getitem__, text.split())))


def index_terms(text: str, language: str) -> set[str]:
    """Lower-case alphanumeric tokens under which to find the text."""
    return _indexer(language).terms(text)


def query_terms(query: str, language: str) -> list[set[str]]:
    """For each word of the query, the alternatives of which a match must have one indexed."""
    wanted: list[set[str]] = []
    for token in tokens(query, compounds=False):
        if is_unspaced(token):
            wanted += [{pair} for pair in ngrams(_fold(token), 2)]
        else:
            wanted.append(_indexer(language).roots(token, may_be_name=True))
    return [alternatives for each in wanted if (alternatives := each - {""})]


class _Indexer:
    """One language's terms. Words repeat, so it remembers each one's share of an entry."""

    def __init__(self, language: str) -> None:
        self._stem = stemmer_for(language)
        self._is_croatian = canonical(language) == "hr"
        self._mark = f" {stem_mark(language)}"
        self._title_mark = f" {stem_mark(language, in_title=True)}"
        self._shares = WordCache(self._share_of)

    def entry(self, title: str, text: str) -> IndexEntry:
        head, body = self._read(title), self._read(text)
        in_title = "".join(dict.fromkeys(map(_TERMS, head))).replace(self._mark, self._title_mark)
        terms = in_title + "".join(dict.fromkeys(map(_TERMS, head + body)))
        # Pieces share terms, most of all in a script without spaces, where a piece is a clause.
        terms = " ".join(dict.fromkeys(terms.split()))
        return IndexEntry("".join(map(_PLAINLY, head))[1:], "".join(map(_PLAINLY, body))[1:], terms)

    def terms(self, text: str) -> set[str]:
        return set("".join(map(_TERMS, self._read(text))).split(self._mark)) - {""}

    def roots(self, token: str, may_be_name: bool) -> set[str]:
        word = token[:LONGEST_TOKEN].lower()
        # People leave accents out, and a stemmer may then cut elsewhere: stem every spelling.
        folded = _fold(word)
        spellings = {word, folded, _fold(word.replace("đ", "dj")) if "đ" in word else folded}
        if (stem := self._stem) is None:
            return {root for spelling in spellings for root in _truncations(_fold(spelling))}
        roots = set()
        if self._is_croatian:
            spellings |= _croatian_forms(word, may_be_name)
            roots.add(_croatian_root(folded))
        with _stemming:
            for spelling in spellings:
                roots.add(_fold(stem(spelling) or spelling))
        return roots

    def _read(self, text: str) -> list[tuple[str, str]]:
        return list(map(self._shares.__getitem__, pieces(text, compounds=False)))

    def _share_of(self, piece: bytes) -> tuple[str, str]:
        """Its plain words and its marked terms, each after a space."""
        plain = terms = ""
        for token in tokens(text_of(piece), compounds=False):
            plain += " ".join(["", *_plain_parts_of(token)])
            terms += self._mark.join(["", *sorted(self._terms_of(token) - {""})])
        return plain, terms

    def _terms_of(self, token: str) -> set[str]:
        if is_unspaced(token):
            return {*(folded := _fold(token)), *ngrams(folded, 2)}
        return self.roots(token, may_be_name=token[0].isupper())


_indexer = lru_cache(maxsize=32)(_Indexer)


def _plain_parts(word: str) -> tuple[str, ...]:
    return tuple(chain.from_iterable(map(_plain_parts_of, tokens(word, compounds=False))))


def _plain_parts_of(token: str) -> Sequence[str]:
    if is_unspaced(token):
        return _fold(token)
    return [folded] if (folded := _fold(token[:LONGEST_TOKEN].lower())) else []


_plain_cache = WordCache(_plain_parts)


def _croatian_root(folded: str) -> str:
    """Its stemmer takes names for verbs (Omiš, Dinamo), and misses a fleeting a: Zadar, Zadru."""
    for length in (3, 2, 1):
        if folded[-length:] in _CASE_ENDINGS and len(folded) - length >= SHORTEST_ROOT:
            folded = folded[:-length]
            break
    if len(folded) > 4 and folded[-2] == "a" and folded[-1] in "cjklmnr":
        return folded if folded[-3] in "aeiou" else folded[:-2] + folded[-1]
    return folded


def _croatian_forms(word: str, may_be_name: bool) -> set[str]:
    """Other cases of the word, to which the stemmer gives another stem.

    Some rules hold only for names, or "baci" (throw) would be a case of "baka" (grandmother).
    """
    forms = set()
    if len(word) + may_be_name > SHORTEST_ROOT and word[-2:] in _HARDENED:
        forms.add(word[:-2] + _HARDENED[word[-2:]])
    if may_be_name and len(word) >= SHORTEST_ROOT and word.endswith(("i", "y")):
        forms.add(f"{word}ja")  # A foreign name takes a j before its endings: Messi, Messija.
    if may_be_name and word.endswith(("ijem", "yjem")):
        forms.add(f"{word[:-2]}a")
    return forms


def _truncations(word: str) -> set[str]:
    """With no stemmer, any short ending may be an inflection."""
    shortest = max(SHORTEST_ROOT, len(word) - LONGEST_ENDING) if word.isalpha() else len(word)
    return {word, *(word[:length] for length in range(shortest, len(word)))}


def _fold(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word
    if (plain := word.translate(_LATIN)).isascii() and plain.isalnum():
        return plain
    return _without_accents(word)


def _without_accents(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word).casefold().translate(_PLAIN)
    return unicodedata.normalize("NFC", "".join(filter(str.isalnum, letters)))


# What becomes of each Latin letter, which is quicker to look up than to work out.
_LATIN = [_without_accents(chr(code)) for code in range(0x250)]
