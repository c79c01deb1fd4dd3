"""Gives each article a language: the one that it declares, or else the likeliest one."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from functools import lru_cache

from newsfold.intake.incoming import Incoming
from newsfold.text.language import (
    DEFAULT_LANGUAGE,
    canonical,
    language_code,
    language_of,
    likelihoods,
)
from newsfold.text.stopwords import stop_words_for

# A publisher's usual language is that of its latest articles, so it can change.
REMEMBERED_ARTICLES = 20
# What a language gains, in log odds, from being all that the publisher writes, and the hint.
PUBLISHER_WEIGHT = 3.0
HINT_WEIGHT = 2.0
# The detector knows many small languages that resemble a large one, as Nigerian Pidgin does
# English. Having a stop list marks the languages in which most news is written.
COMMON_WEIGHT = 1.5
# Detection takes time by the character, and is all but certain after this many.
DETECTED_LENGTH = 200

# An article's title, text, declared language and publisher.
Unsettled = tuple[str, str, str, int | None]


def language_among(articles: Sequence[Incoming]) -> str:
    declared = (article.language for article in articles)
    return language_of(declared, (f"{article.title} {article.text}" for article in articles))


class LanguageSettler:
    """Takes articles in stored order. An answer depends only on the article and earlier ones.

    `earlier` gives the languages of a publisher's articles from before this settler's first, the
    latest last. It is asked only where an article's own words leave doubt.

    >>> settler = LanguageSettler(hint="en")
    >>> settler.settle("Inflacja w Polsce znowu przyspieszyła", "", publisher=7)
    'pl'
    >>> settler.settle("2:1", "", publisher=7), settler.settle("2:1", "", publisher=8)
    ('pl', 'en')
    """

    def __init__(
        self, hint: str, earlier: Callable[[int], Sequence[str]] = lambda publisher: ()
    ) -> None:
        self._hint = language_code(hint) or DEFAULT_LANGUAGE
        self._ask_earlier = earlier
        self._earlier: dict[int, Sequence[str]] = {}
        self._settled: defaultdict[int | None, deque[str]] = defaultdict(
            lambda: deque(maxlen=REMEMBERED_ARTICLES)
        )

    def settle(
        self, title: str, text: str, declared: str = "", publisher: int | None = None
    ) -> str:
        if language := language_code(declared):
            self._settled[publisher].append(language)
            return language
        return self.settle_all([(title, text, declared, publisher)])[0]

    def settle_all(self, articles: Sequence[Unsettled]) -> list[str]:
        """The same answers as `settle` gives one by one, in less time."""
        languages = [language_code(declared) for _, _, declared, _ in articles]
        samples = [
            f"{title} {text[:DETECTED_LENGTH]}"[:DETECTED_LENGTH].strip()
            for (title, text, _, _), language in zip(articles, languages, strict=True)
            if not language
        ]
        odds = likelihoods(samples, within=PUBLISHER_WEIGHT + HINT_WEIGHT + COMMON_WEIGHT)
        for at, (_, _, _, publisher) in enumerate(articles):
            languages[at] = languages[at] or self._likeliest(next(odds), publisher)
            self._settled[publisher].append(languages[at])
        return languages

    def _likeliest(self, odds: dict[str, float], publisher: int | None) -> str:
        if len(odds) == 1:
            return self._named(*odds)
        usual = Counter(map(canonical, self._recent(publisher)))
        gains = {code: PUBLISHER_WEIGHT * _habit(n, usual.total()) for code, n in usual.items()}
        hint = canonical(self._hint)
        gains[hint] = gains.get(hint, 0.0) + HINT_WEIGHT
        odds = {code: value + COMMON_WEIGHT * _is_common(code) for code, value in odds.items()}
        odds = odds or dict.fromkeys(gains, 0.0)
        return self._named(max(sorted(odds), key=lambda code: odds[code] + gains.get(code, 0.0)))

    def _recent(self, publisher: int | None) -> list[str]:
        if publisher is None:
            return []
        if publisher not in self._earlier:
            self._earlier[publisher] = self._ask_earlier(publisher)
        latest = [*self._earlier[publisher], *self._settled[publisher]][-REMEMBERED_ARTICLES:]
        return list(filter(None, latest))

    def _named(self, detected: str) -> str:
        """Detection does not tell Serbian from Croatian, for one, so the hint names it."""
        return self._hint if canonical(self._hint) == detected else detected


@lru_cache(maxsize=256)
def _is_common(language: str) -> bool:
    return bool(stop_words_for(language))


def _habit(articles: int, total: int) -> float:
    """From 0 to 1. It rises quickly, so that a publisher's second language counts too."""
    return math.sqrt(articles / (total + 1))
