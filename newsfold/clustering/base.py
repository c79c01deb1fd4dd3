"""The two kinds of method: online, and a whole set at once."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import ClassVar

from newsfold.clustering.options import Option
from newsfold.clustering.settings import Settings, SettingsError
from newsfold.clustering.types import DAY, Document, HeldEvent, Member, Verdict
from newsfold.text.analysis import CHAINS, Analyser
from newsfold.text.language import canonical
from newsfold.text.wordnet import WordNetError, load_wordnet

READ_AHEAD = 1500


class Method(ABC):
    """A way of grouping articles. It may read any number of them before it answers."""

    name: ClassVar[str]
    summary: ClassVar[str] = ""
    # Their values are the attributes of `self.settings`.
    options: ClassVar[Sequence[Option]] = ()
    # Raise it when the same settings and articles could give other vectors or decisions.
    revision: ClassVar[int] = 1

    def __init__(self, settings: Settings) -> None:
        self.settings = self.resolve(settings)

    @classmethod
    def resolve(cls, settings: Settings) -> Settings:
        """Check the options and fill in their defaults, or raise SettingsError.

        Extend it for a rule that concerns several options.
        """
        declared, given = {option.name: option for option in cls.options}, settings.given()
        if unknown := [name for name in given if name not in declared]:
            listed = ", ".join(declared) or "none"
            raise SettingsError(f"{cls.name} takes no {unknown[0]}. Its options are: {listed}.")
        values = {name: given.get(name, option.default) for name, option in declared.items()}
        try:
            cleaned = {n: None if v is None else declared[n].clean(v) for n, v in values.items()}
            if cleaned.get("representation") == CHAINS:
                _check_chains(settings.language)
        except (SettingsError, WordNetError) as error:
            raise SettingsError(f"{cls.name}: {error}") from None
        return replace(settings, method=cls.name, options=cleaned)

    def analyser(self) -> Analyser:
        """Equal `version`s give equal features, so a sweep may share them between methods."""
        return Analyser(self.settings.language, self.settings.representation or "stem")

    @abstractmethod
    def run(self, documents: Iterable[Document]) -> Iterator[Verdict]:
        """Yield one verdict for each document, at once or after a deferral, in any order."""

    def run_in_time_order(self, documents: Iterable[Document]) -> Iterator[Verdict]:
        """The same verdicts as `run`, in less memory, for documents sorted by time."""
        return self.run(documents)


class OnlineMethod(Method):
    """Decides each article before it sees the next.

    Its memory is a cache of the database. `decide` may depend only on the articles whose day, and
    the events whose seed's day, lies within `reach_days` of the document's day, and may change only
    those events. It must not depend on whether they came by `decide` or by `count` and `hold`, on
    the order of those calls, or on what else is loaded. To revise a decision after a deferral, it
    puts a `Merge` or a `Move` in a later verdict.
    """

    def __init_subclass__(cls) -> None:
        """A parent's quicker way through a batch must not bypass its subclass's own step."""
        super().__init_subclass__()
        for one, many in (("decide", "decide_all"), ("admit", "admit_all")):
            if one in vars(cls) and many not in vars(cls):
                setattr(cls, many, getattr(OnlineMethod, many))

    @property
    @abstractmethod
    def reach_days(self) -> int: ...

    def days_around(self, day: int) -> range:
        return range(day - self.reach_days, day + self.reach_days + 1)

    @abstractmethod
    def decide(self, document: Document) -> Verdict:
        """Place the article, and remember it."""

    def decide_all(self, documents: Sequence[Document]) -> list[Verdict]:
        """The same as `decide` on each in turn. Override it if a batch can be done more quickly."""
        return list(map(self.decide, documents))

    @abstractmethod
    def admit(self, document: Document) -> Member:
        """Weigh and count an article that a person placed; the caller then `hold`s its event."""

    def admit_all(self, documents: Sequence[Document]) -> list[Member]:
        return list(map(self.admit, documents))

    @abstractmethod
    def count(self, member: Member) -> None:
        """Take a stored article back into the window's statistics, once."""

    @abstractmethod
    def hold(self, event: HeldEvent) -> None:
        """Replace whatever is known of this event. With no members, drop it."""

    @abstractmethod
    def forget(self, day: int) -> None:
        """Drop that day's articles from the statistics, and the events seeded on it."""

    def run(self, documents: Iterable[Document]) -> Iterator[Verdict]:
        return map(self.decide, documents)

    def run_in_time_order(self, documents: Iterable[Document]) -> Iterator[Verdict]:
        days: deque[int] = deque()
        for day, daily in groupby(documents, key=lambda document: document.time // DAY):
            if days and day < days[-1]:
                raise ValueError("The documents are not in time order.")
            days.append(day)
            while days[0] < day - self.reach_days:
                self.forget(days.popleft())
            # Analysing many articles, then deciding them, is kinder to the CPU's caches.
            while batch := list(islice(daily, READ_AHEAD)):
                yield from self.decide_all(batch)


def _check_chains(language: str) -> None:
    if canonical(language) != "en":
        raise SettingsError(
            f"The representation chains is for English, and the language is {language}. Choose "
            "stem. For mixed news, set the language to en: the other articles then get stems alone."
        )
    load_wordnet()
