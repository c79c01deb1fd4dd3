"""Finds each article's features and stores them, under no stream lock.

Slow analysis is a stage before placing, which any number of workers share. Quick analysis would
cost less than that stage's claims, so the worker that places a batch analyses it too.
"""

import logging
from collections.abc import Sequence

from events.models import Article, Stream
from events.store import unanalysed
from events.store.bulk import among
from events.store.features import save_features, stored_features
from events.store.languages import awaits_languages
from events.store.locks import taking_in
from events.store.methods import online_method
from events.store.recording import Arrival
from newsfold.clustering.settings import Settings
from newsfold.text.analysis import CHAINS, Analyser
from newsfold.text.encoder import EncoderError
from newsfold.text.features import Features

# An encoder is a hundred times slower than words alone, and a claim must not run out.
ENCODED_BATCH_SIZE = 50
SHARED_BATCH_SIZE = 500
SLOW_REPRESENTATIONS = ("lemma", CHAINS)

logger = logging.getLogger(__name__)


def is_shared(stream: Stream, analyser: Analyser) -> bool:
    """Whether the stream's articles go through the `AnalysingStage`."""
    return bool(analyser.encoder) or stream.settings.representation in SLOW_REPRESENTATIONS


def analyse(analyser: Analyser, arrivals: Sequence[Arrival]) -> list[Features]:
    return analyser.analyse_all([(each.title, each.text, each.language) for each in arrivals])


class AnalysingStage:
    """One worker's analysers, which it keeps for their caches, and its steps."""

    def __init__(self) -> None:
        self._analysers: dict[int, tuple[Settings, Analyser]] = {}

    def step(self, stream: Stream, size: int) -> int:
        """Analyse one batch that no other worker has. Returns the articles tried."""
        if not unanalysed.unclaimed(stream).exists() or awaits_languages(stream):
            return 0
        analyser = self.analyser(stream)
        if analyser.encoder:
            # Before the claim, so that no article is blamed if loading kills the worker.
            analyser.encoder.load()
            size = min(size, ENCODED_BATCH_SIZE)
        unanalysed.clear_encoder_error(stream)
        batch = unanalysed.claim(stream, min(size, SHARED_BATCH_SIZE))
        try:
            unanalysed.finish(analyser, *_analyse_each(analyser, batch))
        except EncoderError:
            unanalysed.release(batch)
            raise
        return len(batch)

    def keep_only(self, stream_ids: set[int]) -> None:
        self._analysers = {pk: kept for pk, kept in self._analysers.items() if pk in stream_ids}

    def analyser(self, stream: Stream) -> Analyser:
        settings = stream.settings
        if stream.pk not in self._analysers or self._analysers[stream.pk][0] != settings:
            self._analysers[stream.pk] = settings, online_method(settings).analyser()
        return self._analysers[stream.pk][1]


def features_of_placed(
    stream: Stream, analyser: Analyser, arrivals: Sequence[Arrival]
) -> list[Features]:
    """For a replay: the stored features, and new ones where this analyser has none yet."""
    features = stored_features(analyser, arrivals)
    if missing := [each for each in arrivals if each.id not in features]:
        new = list(zip(missing, analyse(analyser, missing), strict=True))
        with taking_in(stream.pk):
            articles = Article.objects.filter(pk__in=among(each.id for each, _ in new))
            unpruned = set(articles.values_list("pk", flat=True))
            save_features(analyser, (pair for pair in new if pair[0].id in unpruned))
        features.update((each.id, found) for each, found in new)
    return [features[each.id] for each in arrivals]


def _analyse_each(
    analyser: Analyser, batch: list[Arrival]
) -> tuple[list[tuple[Arrival, Features]], dict[int, str]]:
    """The features of those that could be analysed, and the errors of the others, by id."""
    analysed, errors = [], {}
    for arrival in batch:
        try:
            analysed.append((arrival, analyse(analyser, [arrival])[0]))
        except Exception as error:
            if analyser.encoder:
                analyser.encoder.load()  # If it fails on any text, the fault is not the article's.
            logger.exception("The article %d could not be analysed", arrival.id)
            errors[arrival.id] = ascii(error)[:1000]
    return analysed, errors
