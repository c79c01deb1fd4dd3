"""Articles held in memory, de-duplicated and ordered exactly as a stream would store them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count, islice

from newsfold.clustering.types import Document, seconds
from newsfold.intake.identity import Outcome, Register, in_time_order, keys_of, time_of
from newsfold.intake.incoming import Incoming
from newsfold.intake.language import LanguageSettler
from newsfold.intake.publishers import PublisherDirectory, aliases_of
from newsfold.intake.repeats import possible_repeats
from newsfold.text.analysis import Analyser

ARTICLES_AT_ONCE = 500


@dataclass(slots=True)
class CollectedArticle:
    """One article. The first form that it came in is the one clustered."""

    time: datetime
    forms: list[Incoming] = field(default_factory=list)
    title: str = ""  # as last edited
    url: str = ""
    _aliases: Sequence[str] = field(default=(), init=False, compare=False, repr=False)

    def publisher_in(self, directory: PublisherDirectory) -> int | None:
        first = self.forms[0]
        if not first.publisher:
            return None
        self._aliases = self._aliases or aliases_of(first.publisher, first.url)
        return directory.find_by(first.publisher, self._aliases)


def collect(articles: Iterable[Incoming], first_seen: datetime) -> list[CollectedArticle]:
    register = Register()
    collected: list[CollectedArticle] = []
    ordered = in_time_order(articles, first_seen)
    in_doubt = possible_repeats(ordered)
    for position, incoming in enumerate(ordered):
        if position not in in_doubt:
            time = time_of(incoming, first_seen)
            collected.append(CollectedArticle(time, [incoming], incoming.title, incoming.url))
            continue
        outcome, known, _ = register.recognise(incoming, keys_of(incoming))
        if outcome is Outcome.NEW:
            known.id = len(collected)
            collected.append(CollectedArticle(time_of(incoming, first_seen)))
        article = collected[known.id]
        article.forms.append(incoming)
        article.title, article.url = known.title, known.url
    return collected


def publisher_names(articles: Iterable[CollectedArticle]) -> list[str]:
    """Each article's publisher as a stream would name it, or an empty string."""
    directory = PublisherDirectory()
    found = [each.publisher_in(directory) for each in articles]
    return [directory.new_names[publisher] if publisher else "" for publisher in found]


def languages(articles: Iterable[CollectedArticle], hint: str) -> list[str]:
    """Each article's language, as a stream with that hint would settle it."""
    return [language for _, _, settled in _settled(articles, hint) for language in settled]


def documents(
    articles: Iterable[CollectedArticle], analyser: Analyser, known: Sequence[str] = ()
) -> Iterator[Document]:
    """Numbered from 1. Unless their `languages` are `known`, the analyser's is the hint."""
    numbers = count(1)
    for batch, publishers, settled in _settled(articles, analyser.language, known):
        firsts = zip([each.forms[0] for each in batch], settled, strict=True)
        features = analyser.analyse_all([(each.title, each.text, code) for each, code in firsts])
        times = [seconds(each.time) for each in batch]
        yield from map(Document, islice(numbers, len(batch)), times, publishers, features)


def _settled(
    articles: Iterable[CollectedArticle], hint: str, known: Sequence[str] = ()
) -> Iterator[tuple[list[CollectedArticle], list[int | None], list[str]]]:
    """Batches of articles, each with their publishers' numbers and their languages."""
    directory, settler = PublisherDirectory(), LanguageSettler(hint)
    numbers: dict[int, int] = {}
    articles, given = iter(articles), iter(known)
    while batch := list(islice(articles, ARTICLES_AT_ONCE)):
        found = [each.publisher_in(directory) for each in batch]
        publishers = [numbers.setdefault(each, len(numbers)) if each else None for each in found]
        unsettled = [
            (first.title, first.text, next(given) if known else first.language, publisher)
            for first, publisher in zip([each.forms[0] for each in batch], publishers, strict=True)
        ]
        yield batch, publishers, settler.settle_all(unsettled)
