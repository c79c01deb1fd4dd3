"""The method as streams see it: its options, and its kernel's answers as verdicts."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from newsfold.clustering import options
from newsfold.clustering.base import READ_AHEAD, OnlineMethod
from newsfold.clustering.c3m import decisions
from newsfold.clustering.c3m.decisions import Judge, Outcome, decide_batch
from newsfold.clustering.c3m.figures import BY_ENCODER, BY_WORDS
from newsfold.clustering.c3m.members import members_of
from newsfold.clustering.c3m.postings import ARTICLES_USED, NONE
from newsfold.clustering.c3m.sides import Evidence
from newsfold.clustering.c3m.weighing import TITLE_WEIGHT, Weighing
from newsfold.clustering.c3m.window import Window
from newsfold.clustering.settings import Settings, SettingsError
from newsfold.clustering.types import DAY, Document, HeldEvent, Member, Merge, Move, Verdict
from newsfold.kernels import Array
from newsfold.scorer.files import Scorer, ScorerError, shipped
from newsfold.scorer.kernels import Weights
from newsfold.scorer.network import Network
from newsfold.text.analysis import Analyser
from newsfold.text.encoder import encoder_named

WORD_LIMIT = 300
# These stemmers keep derived words apart (Zagreb, zagrebački); their first letters join them.
STEM_LENGTHS = {"hr": 5, "pl": 6}
# An event takes no article further from its seed than this share of the window.
LIFE_SHARE = 5 / 7

# Even odds are this score, and the score's own odds grow by e for this many of the scorer's.
THRESHOLD = 0.09
SCORE_SPREAD = 2.5
# A seed that came within these log-odds of joining an event is more often a late report than a
# first story.
FIRST_STORY_MARGIN = 0.2

_THRESHOLD_LOGIT = math.log(THRESHOLD / (1 - THRESHOLD))


class Comparison(NamedTuple):
    """Two sides that were scored, by their articles' numbers, the latest first."""

    guests: list[int]
    hosts: list[int]
    evidence: Array
    log_odds: float


class C3M(OnlineMethod):
    name = "c3m"
    summary = "Online C³M that seeds an event when no live event covers the article"
    options = (
        options.REPRESENTATION,
        options.PUBLISHER_RULE.with_default("follow-ups"),
        options.WEIGHTING.with_default("weighted"),
        options.WINDOW_DAYS.with_default(7),
        options.THRESHOLD.with_default(THRESHOLD),
        options.ENCODER,
        options.File("scorer", help="A file that fit wrote. Default: the shipped weights."),
    )
    revision = 6  # Raise it with the shipped weights too.

    def __init__(self, settings: Settings, network: Network | None = None) -> None:
        """`network` stands in for the scorer's, while one is being fitted."""
        super().__init__(settings)
        settings = self.settings
        self._encoded = encoder_named(settings.encoder) is not None
        self._reach_days = math.ceil(settings.window_days)
        self._bar = _log_odds_of(settings.threshold)
        life, rule = round(settings.window_days * DAY * LIFE_SHARE), settings.publisher_rule
        weights = Weights.of(network or self._network())
        self._judge = Judge.of(weights, life, self._bar, strict=rule == "strict")
        self._weighing = Weighing.of(self._reach_days, binary=settings.weighting == "binary")
        self._evidence = Evidence.blank(sees_publishers=rule != "off")
        self._window = Window(self._reach_days, encoded=self._encoded)

    def analyser(self) -> Analyser:
        return Analyser(
            self.settings.language,
            self.settings.representation,
            stop_words=True,
            format_words=True,
            title_weight=TITLE_WEIGHT,
            word_limit=WORD_LIMIT,
            compounds=False,
            stem_lengths=STEM_LENGTHS,
            encoder=encoder_named(self.settings.encoder),
        )

    @property
    def reach_days(self) -> int:
        return self._reach_days

    def decide(self, document: Document) -> Verdict:
        return self._decide([document])[0]

    def decide_all(self, documents: Sequence[Document]) -> list[Verdict]:
        return self._decide(documents)

    def run(self, documents: Iterable[Document]) -> Iterator[Verdict]:
        documents = iter(documents)
        while batch := list(islice(documents, READ_AHEAD)):
            yield from self.decide_all(batch)

    def trace(self, document: Document) -> list[Comparison]:
        """Decide the article, and tell what was compared."""
        self._window.take_back()
        articles = self._window.arrays.used[ARTICLES_USED] + 2
        outcome = Outcome.blank(1, decisions.MOST_COMPARISONS, articles)
        self._take_in([document], outcome)
        _, count, compared = outcome.counters.tolist()
        numbers, kept = iter(outcome.compared[:compared].tolist()), outcome.comparisons[:count]
        return [
            Comparison([*islice(numbers, guests)], [*islice(numbers, hosts)], evidence, log_odds)
            for (log_odds, guests, hosts), evidence in zip(
                kept.tolist(), outcome.evidence, strict=False
            )
        ]

    def admit(self, document: Document) -> Member:
        return self._take_in([document], Outcome.blank(0))[0]

    def admit_all(self, documents: Sequence[Document]) -> list[Member]:
        return self._take_in(documents, Outcome.blank(0))

    def count(self, member: Member) -> None:
        self._window.count(member)

    def hold(self, event: HeldEvent) -> None:
        self._window.hold(event)

    def forget(self, day: int) -> None:
        self._window.forget(day)

    def _network(self) -> Network:
        name, columns = ("encoder", BY_ENCODER) if self._encoded else ("words", BY_WORDS)
        try:
            own = self.settings.scorer
            return (Scorer.from_bytes(own.data) if own else shipped()).network(name, list(columns))
        except ScorerError as error:
            raise SettingsError(str(error)) from None

    def _take_in(self, documents: Sequence[Document], outcome: Outcome) -> list[Member]:
        batch, meanings = self._window.make_way_for(documents)
        arrays = self._window.arrays
        if (dimensions := arrays.vectors.shape[1]) != len(self._evidence.meaning):
            self._evidence = self._evidence.with_dimensions(dimensions)
        room = self._weighing, self._evidence, self._judge
        decide_batch(len(documents), arrays, batch, *room, outcome)
        return members_of(documents, batch, meanings)

    def _decide(self, documents: Sequence[Document]) -> list[Verdict]:
        outcome, verdicts, threshold = Outcome.blank(len(documents)), [], self.settings.threshold
        members = self._take_in(documents, outcome)
        answers = zip(members, outcome.answers.tolist(), outcome.shared.tolist(), strict=True)
        for member, (event, best, runner_up, second, shared), terms in answers:
            score = _score_of(best)
            first_story = best < self._bar - FIRST_STORY_MARGIN or best == -math.inf
            verdict = Verdict(member, event, first_story, THRESHOLD / (THRESHOLD + score), score)
            if event == member.number:
                verdict.figures = {"score": score, "threshold": threshold}
            else:
                verdict.shared = terms[:shared]
            if second > -math.inf:
                verdict.runner_up, verdict.runner_up_score = runner_up, _score_of(second)
            verdicts.append(verdict)
        changes = outcome.changes[: outcome.counters[decisions.CHANGES]].tolist()
        for index, article, source, target, log_odds in changes:
            between = source, target, _score_of(log_odds)
            change = Merge(*between) if article == NONE else Move(article, *between)
            verdicts[index].changes = [*verdicts[index].changes, change]
        return verdicts


def _score_of(log_odds: float) -> float:
    """From 0 to 1, on the scale of the threshold.

    >>> [round(_score_of(log_odds), 2) for log_odds in (-math.inf, -1.6, 0, 1.5)]
    [0.0, 0.05, 0.09, 0.15]
    """
    return 0.5 + 0.5 * math.tanh((log_odds / SCORE_SPREAD + _THRESHOLD_LOGIT) / 2)


def _log_odds_of(score: float) -> float:
    return SCORE_SPREAD * (_logit(score) - _THRESHOLD_LOGIT)


def _logit(share: float) -> float:
    return math.log(share / (1 - share)) if 0 < share < 1 else math.copysign(math.inf, share - 0.5)
