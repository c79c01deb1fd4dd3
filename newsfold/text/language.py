"""Names a text's language, and finds that language's tools."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import zip_longest

import langcodes
import numpy as np
import Stemmer
from langcodes.data_dicts import MACROLANGUAGES

from newsfold.text.detector import Detector

DEFAULT_LANGUAGE = "en"
SAMPLE_COUNT = 200
SAMPLE_LENGTH = 500
DETECTED_AT_ONCE = 250

_TAG = re.compile(r"([a-z]{2,3})(?:[-_][\w.@-]*)?")
# Codes for no single language, and exports' words for an empty cell that happen to be codes.
_NO_LANGUAGE = frozenset({"und", "mul", "mis", "zxx", "nan", "na", "nil", "unk", "all", "any"})
# Languages that share their tools with another, or whose tools go by another code.
_SAME_AS = {"sh": "hr", "id": "id", "fil": "tl"}
_SNOWBALL_NAMES = {"hr": "serbian"}
_SIMPLEMMA_NAMES = {"hr": "hbs", "no": "nb"}

Reducer = Callable[[str], str]


@lru_cache(maxsize=1024)
def language_code(declared: str) -> str:
    """The shortest ISO 639 code for a tag or a name, or nothing if it names no language.

    >>> [language_code(name) for name in ("spa", "English", "pt-BR", "Deutsch", "n/a")]
    ['es', 'en', 'pt', 'de', '']
    """
    name = unicodedata.normalize("NFKC", declared).strip(" .").lower()
    tag = _TAG.fullmatch(name)
    if tag and tag[1] in _NO_LANGUAGE:
        return ""
    code = _standard_code(tag[1]) if tag else _code_for_name(name)
    return "" if code in _NO_LANGUAGE else code


@lru_cache(maxsize=1024)
def canonical(language: str) -> str:
    """One code for languages that are analysed alike: `sr-Latn` gives `hr`, `yue` gives `zh`."""
    code = language_code(language) or language.strip().lower()
    family = code if code in _SAME_AS else MACROLANGUAGES.get(code, code)
    return _SAME_AS.get(family, family)


@lru_cache(maxsize=256)
def language_name(code: str) -> str:
    """
    >>> language_name("pl")
    'Polish'
    """
    return langcodes.get(code).display_name() if language_code(code) else code


def language_of(declared: Iterable[str], samples: Iterable[str]) -> str:
    """The language of most articles, given what each declares and a sample of each one's words.

    Every article has one vote: for the language that it declares, or else for the one detected.
    """
    codes: Counter[str] = Counter()
    undeclared = []
    for name, sample in zip_longest(declared, samples, fillvalue=""):
        if code := language_code(name):
            codes[code] += 1
        elif any(map(str.isalpha, sample)):
            undeclared.append(sample[:SAMPLE_LENGTH])
    votes = _detected_votes(undeclared)
    for code, count in codes.items():
        votes[canonical(code)] += count
    winner = votes.most_common(1)[0][0] if votes else DEFAULT_LANGUAGE
    # A stream that declares Serbian is called Serbian, although it is analysed as Croatian.
    return next((code for code, _ in codes.most_common() if canonical(code) == winner), winner)


def detect(sample: str) -> str:
    """The canonical code of the sample's likeliest language, or nothing if it is in none."""
    return next(_detected([sample]))


def likelihoods(samples: Sequence[str], within: float) -> Iterator[dict[str, float]]:
    """For each sample, each likely language's log odds against the likeliest, by canonical code.

    Only those `within` that much of it are given, and none if the sample tells nothing.
    """
    for sample, scores in zip(samples, _scores(samples), strict=True):
        odds: dict[str, float] = {}
        if scores.any() and any(map(str.isalpha, sample)):
            # Naive Bayes grows too sure of itself with the length, by about its square root.
            scale = math.sqrt(len(sample.encode(errors="replace")))
            lags = scores.max() - scores
            for at in (lags <= within * scale).nonzero()[0].tolist():
                if code := _detector().codes[at]:
                    odds[code] = max(-lags.item(at) / scale, odds.get(code, -math.inf))
        yield odds


def stemmer_for(language: str) -> Reducer | None:
    code = canonical(language)
    try:
        return Stemmer.Stemmer(_SNOWBALL_NAMES.get(code, code), 0).stemWord
    except (KeyError, UnicodeError):
        return None


def lemmatiser_for(language: str) -> Reducer | None:
    # Imported late: most streams never need it.
    from simplemma import lemmatize
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = canonical(language)
    name = _SIMPLEMMA_NAMES.get(code, code)
    return partial(lemmatize, lang=name) if name in SUPPORTED_LANGUAGES else None


def _standard_code(code: str) -> str:
    language = langcodes.get(code)
    return (language.prefer_macrolanguage().language or "") if language.is_valid() else ""


def _code_for_name(name: str) -> str:
    try:
        return _standard_code(langcodes.find(name).language or "und")
    except (LookupError, UnicodeError):  # JSON can hold half of a character
        return ""


@cache
def _detector() -> Detector:
    return Detector(lambda label: canonical(language_code(label)))


def _scores(samples: Sequence[str]) -> Iterator[np.ndarray]:
    for start in range(0, len(samples), DETECTED_AT_ONCE):
        yield from _detector().scores(samples[start : start + DETECTED_AT_ONCE])


def _detected(samples: Sequence[str]) -> Iterator[str]:
    for scores in _scores([sample[:SAMPLE_LENGTH] for sample in samples]):
        yield _detector().codes[scores.argmax()]


def _detected_votes(samples: list[str]) -> Counter[str]:
    """Evenly spaced samples are read, and each votes for those that it stands for."""
    step = len(samples) // SAMPLE_COUNT + 1
    votes: Counter[str] = Counter()
    for start, code in zip(range(0, len(samples), step), _detected(samples[::step]), strict=True):
        if code:
            votes[code] += min(step, len(samples) - start)
    return votes
