"""Describes an event as it was known at the end of each of its days."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, groupby
from typing import NamedTuple

from newsfold.stories.articles import EventArticle, sample_of
from newsfold.stories.copies import copies_among
from newsfold.stories.headlines import best_first, centrality_of, earliest_of, strays_in
from newsfold.stories.wording import is_label, lead_of, states_something
from newsfold.text.glossary import Glossary, Tracker
from newsfold.text.language import canonical
from newsfold.text.names import Name, names_among
from newsfold.text.topics import topic_of

# Raise this when the same articles could get another description, so that stored ones are renewed.
REVISION = 2
# Glossaries are learned from this many of the latest articles.
LEARNED_FROM = 5000
SAMPLE_SIZE = 40
KEY_WORDS = 8
# Further down the ranking, an article may be about something else than the headline.
LEADS_TRIED = 3
# The stream's own language leads if it has two articles, or this share of them.
OWN_LANGUAGE_SHARE = 0.2


class Speakers(NamedTuple):
    """The articles that lend an event its headline and its lead in one language."""

    language: str
    headline: int
    lead: int


class Description(NamedTuple):
    day: date
    speakers: list[Speakers]  # The event's main language is first.
    topic: str
    names: list[Name]
    key_words: list[str]
    earliest: list[int]
    own_publishers: list[int]  # This and `copies` cover the day alone.
    copies: list[tuple[int, int]]


def describe_event(articles: Sequence[EventArticle], language: str) -> Iterator[Description]:
    """`articles` come earliest first, and `language` is the stream's.

    Muted articles have a say only in an event that has no others yet.
    """
    copies = copies_among([article for article in articles if not article.is_muted])
    known: list[EventArticle] = []
    for day, group in groupby(articles, key=lambda article: article.time.date()):
        own = list(group)
        known += own
        audible = [article for article in known if not article.is_muted]
        writers = {a.publisher for a in own if not a.is_muted and a not in copies}
        yield Description(
            day,
            *_summary(audible or known, language),
            own_publishers=sorted(publisher for publisher in writers if publisher is not None),
            copies=[(article.id, copies[article].id) for article in own if article in copies],
        )


def learn_glossaries(
    articles: Iterable[EventArticle], track: Tracker = iter
) -> dict[str, Glossary]:
    """One for each of their languages, by its canonical code."""
    passages = defaultdict(list)
    for article in track(articles):
        passages[canonical(article.language)].append(article.passage)
    return {language: Glossary.learned_from(some, track) for language, some in passages.items()}


def by_language(articles: Sequence[EventArticle], preferred: str) -> list[list[EventArticle]]:
    """The articles in each language, the main language first."""
    groups = defaultdict(list)
    for article in articles:
        groups[canonical(article.language)].append(article)
    own = groups.get(canonical(preferred), [])
    leads = len(own) >= min(2, OWN_LANGUAGE_SHARE * len(articles))
    return sorted(groups.values(), key=lambda group: (not (leads and group is own), -len(group)))


def _summary(
    articles: list[EventArticle], language: str
) -> tuple[list[Speakers], str, list[Name], list[str], list[int]]:
    samples = [sample_of(group, SAMPLE_SIZE) for group in by_language(articles, language)]
    centralities = list(map(centrality_of, samples))
    strays = set().union(*map(strays_in, centralities))
    main = [article for article in samples[0] if article not in strays]
    glossary, lexicon = main[0].glossary, main[0].passage.lexicon
    voters = (a for sample in samples for a in sample if a not in strays)
    return (
        [_speakers(best_first(centrality)) for centrality in centralities],
        topic_of((article.passage, article.glossary.topic_words) for article in voters),
        names := names_among([article.mentions for article in main], lexicon, glossary.names),
        _key_words(main, names),
        [a.id for a in earliest_of([a for a in articles if a not in strays and not a.is_muted])],
    )


def _speakers(ranked: list[EventArticle]) -> Speakers:
    best = ranked[0]
    leads = {a: lead_of(a.title, a.opening) for a in ranked[:LEADS_TRIED]} if ranked[1:] else {}
    plain = (article for article, lead in leads.items() if states_something(lead))
    others = (article for article in ranked if leads and lead_of(article.title, article.opening))
    return Speakers(best.language, best.id, next(chain(plain, others), best).id)


def _key_words(articles: list[EventArticle], names: list[Name]) -> list[str]:
    """The rare words that several articles share, other than the names, as they most write them."""
    if len(articles) == 1:
        return []
    rarity, lexicon = articles[0].glossary.rarity, articles[0].passage.lexicon
    uses = Counter([root for article in articles for root in article.passage.roots])
    named = {word.root for name in names for word in lexicon.words(name.spelling)}
    shared = [root for root, count in uses.items() if count > 1 and root not in named]
    shared.sort(key=lambda root: (-uses[root] * rarity.get(root, 1.0), root))
    spellings: dict[str, Counter[str]] = {root: Counter() for root in shared[: 2 * KEY_WORDS]}
    for article in articles:
        for word in (*article.passage.opening, *article.passage.title):
            if word.root in spellings:
                spellings[word.root][word.text] += 1 if word.is_capitalised else 3
    words = (counts.most_common(1)[0][0] for counts in spellings.values())
    return [word for word in words if not word[0].isdigit() and not is_label(word)][:KEY_WORDS]
