"""Finds where a text names someone or something, by its capital letters."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from newsfold.text.lexicon import SENTENCE_END, Lexicon, Word
from newsfold.text.passages import Passage
from newsfold.text.sounds import fold

LONGEST_NAME, LONGEST_ACRONYM = 5, 5
# These are shares of a word's uses inside sentences that are capitalised. Below the first it is an
# ordinary word even with a capital. From the second it is a name by itself, and above the third it
# is nothing else.
ORDINARY, PROPER, CERTAIN = 0.2, 0.6, 0.9
# What looks like an adjective is a whole name if no noun follows this share of its uses.
WHOLE_SHARE, WHOLE_USES = 0.25, 2
# A lower-case word belongs to the name before it if it follows this share of the name's uses.
CONTINUATION_SHARE, CONTINUATION_USES = 0.25, 3
LONE_SHARE, LONE_USES = 0.6, 3

_sound = lru_cache(maxsize=20_000)(fold)


class Mention(NamedTuple):
    key: tuple[str, ...]  # This has one part for each word, and is the same in every inflection.
    spelling: str
    previous: str  # This is the word before it in lower case, or blank where it opens a sentence.


class Capitals(NamedTuple):
    """How a language's words were seen to be written. All of them are stems."""

    shares: Mapping[str, float] = {}  # For each, the share of its uses that had a capital.
    continuations: Collection[str] = ()  # These are pairs such as "europsk unij".
    whole_names: Collection[str] = ()  # These look like adjectives, yet need no noun: Hrvatska.
    given_names: Collection[str] = ()
    lone_names: Collection[str] = ()  # These are mostly a whole name, as a country's is.


class CapitalCounts:
    """Counts how words are written inside sentences, where a capital means something."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self._lower: Counter[str] = Counter()
        self._upper: Counter[str] = Counter()
        self._alone: Counter[str] = Counter()
        self._lone: Counter[str] = Counter()
        self._continued: Counter[tuple[str, str]] = Counter()
        self._surnames: defaultdict[str, list[str]] = defaultdict(list)
        for passage in passages:
            for words in _cased_parts(passage):
                self._lower.update([word.stem for word in words if not word.is_capitalised])
                for at in [at for at, word in enumerate(words) if word.is_capitalised and at]:
                    self._count_capital(words, at, passage.lexicon)

    def capitals(self) -> Capitals:
        lower, upper = self._lower, self._upper
        shares = dict.fromkeys(lower, 0.0)
        shares |= {stem: round(count / (count + lower[stem]), 2) for stem, count in upper.items()}
        continuations = {
            f"{first} {second}"
            for (first, second), count in self._continued.items()
            if count >= max(CONTINUATION_USES, CONTINUATION_SHARE * upper[first]) and lower[first]
        }
        whole = {
            stem
            for stem, count in self._alone.items()
            if count >= max(WHOLE_USES, WHOLE_SHARE * upper[stem])
        }
        given = {
            stem
            for stem, after in self._surnames.items()
            if len(set(after)) > 1 and len(after) >= PROPER * upper[stem] and shares[stem] > CERTAIN
        }
        lone = {
            stem
            for stem, count in self._lone.items()
            if count >= max(LONE_USES, LONE_SHARE * upper[stem])
        }
        return Capitals(shares, continuations, whole, given, lone)

    def _count_capital(self, words: list[Word], at: int, lexicon: Lexicon) -> None:
        word = words[at]
        if lexicon.articles and words[at - 1].text.lower() in lexicon.articles:
            self._lower[word.stem] += 3
        elif not _opens_sentence(words, at) and not _is_shouted(words, at):
            self._upper[word.stem] += 1
            goes_on = not word.after and at + 1 < len(words) and words[at + 1].is_capitalised
            self._lone[word.stem] += not (goes_on or words[at - 1].is_capitalised)
            if goes_on:
                self._surnames[word.stem].append(words[at + 1].stem)
            elif lexicon.continues_in_lower_case and _may_continue(words, at):
                self._continued[word.stem, words[at + 1].stem] += 1
            elif lexicon.is_adjective(word):
                self._alone[word.stem] += 1


def mentions_in(passage: Passage, capitals: Capitals) -> list[Mention]:
    """In reading order.

    >>> passage = Passage("Storm hits Port Selwin", "Yesterday Mayor Ana Orle spoke.", "en")
    >>> [mention.spelling for mention in mentions_in(passage, Capitals())]
    ['Port Selwin', 'Ana Orle']
    """
    parts = _cased_parts(passage)
    finder = _Finder(passage.lexicon, capitals, parts)
    found = [mention for words in parts for mention in finder.mentions(words)]
    if len(parts) == 1 and not passage.opening:
        return list(finder.mentions(finder.in_sentence_case(passage.title)))
    return found


class _Finder:
    def __init__(self, lexicon: Lexicon, capitals: Capitals, parts: list[list[Word]]) -> None:
        self._lexicon = lexicon
        self._capitals = capitals
        self._shares = capitals.shares
        self._parts = parts
        self._capitalised_inside: set[str] | None = None

    def mentions(self, words: list[Word]) -> Iterator[Mention]:
        words = self._with_given_name_calmed(words)
        for start, end in self._runs(words):
            is_doubtful = _opens_sentence(words, start) and not self._opens_name(words, start, end)
            if (whole := self._continued_to(words, end, is_doubtful and end - start == 1)) > end:
                end = whole
            elif is_doubtful and end - start == 2 and self._share(words[end - 1], 1) <= CERTAIN:
                continue  # This would leave half of a name such as District Court.
            if is_doubtful and (words[start + 1 : end] or [words[start]])[0].is_capitalised:
                start += 1
            while start < end and not words[start].is_capitalised:
                start += 1
            if start < end and self._is_name(words[start:end]):
                yield self._mention(words, start, end)

    def in_sentence_case(self, title: list[Word]) -> list[Word]:
        """The title with capitals only on the words that are known to be names."""
        return [
            word._replace(is_capitalised=word.is_capitalised and self._share(word, 0) >= PROPER)
            for word in title
        ]

    def _with_given_name_calmed(self, words: list[Word]) -> list[Word]:
        """Some publishers begin every text with a word in capitals: "ANA Orle said"."""
        if len(words) > 1 and words[0].text.isupper() and words[1].text.istitle():
            calm = self._lexicon.words(words[0].text.title())[0]
            if not words[0].after and calm.stem in self._capitals.given_names:
                return [calm, *words[1:]]
        return words

    def _runs(self, words: list[Word]) -> Iterator[tuple[int, int]]:
        """Each stretch of capitalised words, with the particles inside it."""
        start = end = 0
        for at in [at for at, word in enumerate(words) if word.is_capitalised]:
            if not self._may_be_in_name(words, at):
                continue
            if not (end and self._joins(words, end, at)):
                if end:
                    yield start, end
                start = at
            end = at + 1
        if end:
            yield start, end

    def _joins(self, words: list[Word], end: int, at: int) -> bool:
        if at - end > 1 or words[end - 1].after or words[at].before:
            return False
        if at == end:
            return not self._are_two_names(words, at)
        lexicon, previous = self._lexicon, words[end - 1]
        if tuple([word.stem for word in words[end - 1 : at + 1]]) in lexicon.same_names:
            return True
        if words[end].text in lexicon.head_links and lexicon.is_head(previous):
            return True
        if words[end].text in lexicon.links:
            # "Bank of Selwin" is one name, and "Ana Orle of Selwin" is two.
            return self._share(previous, 1) <= CERTAIN
        return words[end].text in lexicon.particles and not words[end].after

    def _are_two_names(self, words: list[Word], at: int) -> bool:
        """As in "NATO Secretary", or in "gradonačelnik Splita Ana Orle"."""
        previous, word, given = words[at - 1], words[at], self._capitals.given_names
        if previous.text.isupper() != word.text.isupper():
            return min(len(previous.text), len(word.text)) > 2
        following = words[at + 1 : at + 2] if not word.after else []
        if not (following and following[0].is_capitalised) or previous.stem in given:
            return False
        if self._lexicon.is_name_alone(previous):
            if self._is_lone(words, at - 1) and self._share(word, 1) > CERTAIN:
                return True
            return word.stem in given and self._lexicon.is_inflected(previous.text)
        return min(self._share(word, 1), self._share(following[0], 1)) > CERTAIN

    def _is_lone(self, words: list[Word], at: int) -> bool:
        """Whether it opens its stretch of capitals, and is mostly a name by itself."""
        is_first = at < 2 or bool(words[at - 1].after) or not words[at - 1].is_capitalised
        is_lone = words[at].stem in self._capitals.lone_names
        return is_first and is_lone and not self._lexicon.is_head(words[at])

    def _is_pair(self, word: Word) -> bool:
        """As in "the Selwin-Tarnholt border", which names two places and is no name itself."""
        halves = self._lexicon.words(word.text.replace("-", " ")) if "-" in word.text else []
        return len(halves) == 2 and all(half.stem in self._capitals.lone_names for half in halves)

    def _may_be_in_name(self, words: list[Word], at: int) -> bool:
        word, lexicon = words[at], self._lexicon
        lower = word.text.lower()
        is_function_word = lower in lexicon.function_words and word.text[1:].islower()
        if (is_function_word and self._share(word, 0) <= CERTAIN) or lower in lexicon.never:
            return False
        if word.text.isupper() and len(word.stem) > 3 and not self._may_be_acronym(word):
            return False
        if lower in lexicon.function_words and _is_among_capitals(words, at):
            return (word.stem,) in lexicon.same_names
        if lower in lexicon.ranks:
            # "Premier League" is a name, while "Premier Ana Orle" is a rank and a name.
            following = words[at + 1 : at + 2] if not word.after else []
            return word.text.istitle() and any(map(self._is_ordinary_in_name, following))
        if _is_shouted(words, at):
            return self._share(word, 0) >= PROPER
        head, hyphen, tail = word.text.rpartition("-")
        return not (hyphen and (len(head) == 1 or (tail.islower() and len(tail) > 2)))

    def _may_be_acronym(self, word: Word) -> bool:
        in_lower_case = self._lexicon.words(word.text.lower())[0]
        return bool(in_lower_case.root) and self._share(in_lower_case, 1) >= ORDINARY

    def _is_ordinary_in_name(self, word: Word) -> bool:
        is_rank = word.text.lower() in self._lexicon.ranks
        return word.is_capitalised and not is_rank and 0 < self._share(word, 1) < CERTAIN

    def _opens_name(self, words: list[Word], start: int, end: int) -> bool:
        """Whether a sentence's first word would have its capital anywhere else too."""
        word = words[start]
        share = self._shares.get(word.stem)
        if word.text.isupper() and share is None:
            # Some publishers begin every text with a word in capitals.
            return len(word.text) < 4 and self._may_be_acronym(word)
        if end - start > 2 and words[start + 1].text in self._lexicon.links:
            return self._lexicon.is_head(word) or (share or 0) >= PROPER
        if end - start > 1:
            return self._share(word, bool(word.root)) >= ORDINARY or self._is_capitalised_inside(
                word
            )
        return (share or 0) >= PROPER or self._is_capitalised_inside(word)

    def _is_capitalised_inside(self, sought: Word) -> bool:
        if self._capitalised_inside is None:
            self._capitalised_inside = {
                word.stem
                for words in self._parts
                for at, word in enumerate(words)
                if word.is_capitalised and not _opens_sentence(words, at)
            }
        return sought.stem in self._capitalised_inside

    def _continued_to(self, words: list[Word], end: int, is_doubtful: bool) -> int:
        """Where a name ends that goes on in lower case, as "Državni zavod" does."""
        lexicon, capitals = self._lexicon, self._capitals
        is_lone = end < 2 or not words[end - 2].is_capitalised or bool(words[end - 2].after)
        while lexicon.continues_in_lower_case and _may_continue(words, end - 1):
            last = words[end - 1]
            is_whole = last.is_capitalised and (not is_lone or last.stem in capitals.whole_names)
            needs_noun = lexicon.is_adjective(last) and not is_whole and not is_doubtful
            if not needs_noun and f"{last.stem} {words[end].stem}" not in capitals.continuations:
                break
            end, is_doubtful = end + 1, False
        return end

    def _is_name(self, words: list[Word]) -> bool:
        lexicon, word = self._lexicon, words[0]
        if len(words) > LONGEST_NAME or not any(map(lexicon.is_name_alone, words)):
            return False
        if len(words) == 1 and (lexicon.is_head(word) or self._is_pair(word)):
            return False
        if lexicon.articles:
            # Where every noun has a capital, only a word that takes no article is a name.
            return self._share(words[-1], len(words) > 1 or word.text.isupper()) > CERTAIN
        if len(words) > 1 or (word.text.isupper() and word.stem.isalpha()):
            return True
        is_whole = word.stem in self._capitals.whole_names
        if lexicon.continues_in_lower_case and lexicon.is_adjective(word) and not is_whole:
            return False  # Its noun is missing.
        needed = ORDINARY if is_whole else PROPER
        return not word.text[-1].isdigit() and self._share(word, bool(word.root)) >= needed

    def _mention(self, words: list[Word], start: int, end: int) -> Mention:
        own = words[start:end]
        if usual := self._lexicon.same_names.get(tuple([word.stem for word in own])):
            own = self._lexicon.words(usual)
        previous = "" if _opens_sentence(words, start) else words[start - 1].text.lower()
        key = tuple([_sound(word.stem) for word in own])
        return Mention(key, " ".join([word.text for word in own]), previous)

    def _share(self, word: Word, unseen: float) -> float:
        return self._shares.get(word.stem, unseen)


def _cased_parts(passage: Passage) -> list[list[Word]]:
    return [passage.opening] if passage.is_in_title_case else [passage.title, passage.opening]


def _opens_sentence(words: Sequence[Word], at: int) -> bool:
    return not at or SENTENCE_END in (words[at - 1].after, words[at].before)


def _is_shouted(words: Sequence[Word], at: int) -> bool:
    """Whether it is in capitals for emphasis, and so no acronym."""
    text = words[at].text
    if not text.isupper() or "." in text:
        return False
    neighbours = (*words[max(at - 1, 0) : at], *words[at + 1 : at + 2])
    return len(text) > LONGEST_ACRONYM or any(
        each.text.isupper() and len(each.text) + len(text) > 7 for each in neighbours
    )


def _is_among_capitals(words: Sequence[Word], at: int) -> bool:
    """Whether it and a word right beside it are both written all in capitals."""
    pairs = pairwise(words[max(at - 1, 0) : at + 2])
    return any(a.text.isupper() and b.text.isupper() and not a.after for a, b in pairs)


def _may_continue(words: Sequence[Word], at: int) -> bool:
    if words[at].after or at + 1 == len(words):
        return False
    following = words[at + 1]
    return bool(following.root) and following.text.islower() and not following.before
