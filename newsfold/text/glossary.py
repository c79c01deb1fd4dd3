"""What a stream's own articles teach about one language: its names, topic words and rare words."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from newsfold.text.mentions import CapitalCounts, Capitals, mentions_in
from newsfold.text.names import KnownNames, learn_names
from newsfold.text.passages import Passage
from newsfold.text.topics import TopicWords, learn_topic_words

# Rarity is reckoned as if this many more articles had used none of the words. In a stream of a few
# articles, the words of its one event would otherwise all seem common.
UNSEEN_ARTICLES = 200
FEWEST_USES = 3

# Wraps each pass over the articles, so that its giver can attend to other things between two.
Tracker = Callable[[Iterable[Any]], Iterable[Any]]


@dataclass(frozen=True)
class Glossary:
    """An empty one serves too, with the language's lexicon alone."""

    capitals: Capitals = field(default_factory=Capitals)
    names: KnownNames = field(default_factory=lambda: KnownNames({}, {}))
    topic_words: TopicWords = field(default_factory=dict)
    # This falls from 1 towards 0 as a root gets commoner. One that is not listed has 1.
    rarity: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def learned_from(cls, passages: Sequence[Passage], track: Tracker = iter) -> "Glossary":
        """`passages` are one or more, all in one language."""
        capitals = CapitalCounts(track(passages)).capitals()
        mentions = (mention for each in track(passages) for mention in mentions_in(each, capitals))
        names = learn_names(mentions, passages[0].lexicon)
        return cls(capitals, names, learn_topic_words(track(passages)), _rarity(passages))

    def as_json(self) -> dict[str, Any]:
        return {
            "capitals": [self.capitals.shares, *map(sorted, self.capitals[1:])],
            "names": list(self.names),
            "topic_words": self.topic_words,
            "rarity": self.rarity,
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Glossary":
        shares, *stems = stored["capitals"]
        capitals = Capitals(shares, *map(frozenset, stems))
        return cls(capitals, KnownNames(*stored["names"]), stored["topic_words"], stored["rarity"])


def _rarity(passages: Sequence[Passage]) -> dict[str, float]:
    uses = Counter([root for passage in passages for root in passage.roots])
    articles = len(passages) + UNSEEN_ARTICLES
    rarest = math.log(articles / (FEWEST_USES - 1))
    return {
        root: round(math.log(articles / count) / rarest, 2)
        for root, count in uses.items()
        if count >= FEWEST_USES
    }
