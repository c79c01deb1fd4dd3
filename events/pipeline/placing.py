"""The online step: gives a stream's waiting articles their events and stories, in order.

A batch takes two transactions. The first commits a claim, so that a batch which kills its worker
leaves a trace; the second decides and writes everything, and clears the claim.
"""

import logging
import time

from django.utils import timezone

from events.models import Heartbeat, Stream
from events.pipeline import analysing
from events.store import pending, unanalysed
from events.store.features import save_features, stored_features
from events.store.languages import awaits_languages
from events.store.locks import deciding, deciding_if_free, let_writers_in
from events.store.methods import online_method, vector_version
from events.store.recording import Arrival, record
from events.store.story_links import StoryBatch
from events.store.window import MethodWindow
from newsfold.clustering.registry import MissingMethodError
from newsfold.clustering.types import Document, Verdict, seconds
from newsfold.text.encoder import EncoderError
from newsfold.text.features import Features
from newsfold.warming import warm_up

BATCH_SIZE = 1000
LONG_BATCH = 100
HEARTBEAT_SECONDS = 5

logger = logging.getLogger(__name__)


class Clusterer:
    """One worker's windows, and its steps."""

    def __init__(self) -> None:
        self._windows: dict[int, MethodWindow] = {}
        self._analysing = analysing.AnalysingStage()
        self._left_analysed: set[int] = set()  # streams whose last step placed none of its work
        self._last_heartbeat = -float("inf")

    def step(self, stream_id: int, size: int = BATCH_SIZE) -> int:
        """Analyse a batch, then place one. Returns the articles tried, by placing if it had any.

        So a worker that finds another placing the stream goes on analysing ahead of it.
        """
        stream = Stream.objects.filter(pk=stream_id).first()
        if stream is None or unanalysed.awaits_encoder(stream):
            return 0
        try:
            is_shared = analysing.is_shared(stream, self._analysing.analyser(stream))
            analysed = self._analysing.step(stream, size) if is_shared else 0
            # Whoever has the stream may be describing it, and would leave the last batch waiting.
            is_owed = not analysed and stream_id in self._left_analysed
            self._left_analysed.discard(stream_id)
            placed = self.place(stream_id, size, wait=is_owed)
            if analysed and not placed:
                self._left_analysed.add(stream_id)
        except EncoderError as error:
            logger.warning("The articles of the stream %s wait. %s", stream, error)
            unanalysed.note_encoder_error(stream_id, error)
            return 0
        if placed >= LONG_BATCH and not analysed:
            let_writers_in()  # Otherwise analysing gives them their turn.
        return placed or analysed

    def place(self, stream_id: int, size: int = BATCH_SIZE, *, wait: bool = False) -> int:
        """Take one batch, if the stream is free or worth a `wait`. Returns the articles tried."""
        warm_up()
        with (deciding if wait else deciding_if_free)(stream_id) as stream:
            if stream is None or pending.is_claimed(stream) or not (window := self._window(stream)):
                return 0
            analyser = window.analyser
            is_shared = analysing.is_shared(stream, analyser)
            batch = pending.next_batch(stream, window.method, size, analysed_only=is_shared)
            if awaits_languages(stream):
                batch = []
            stored = stored_features(analyser, batch) if is_shared else {}
            if stale := [each.id for each in batch if is_shared and each.id not in stored]:
                unanalysed.send_back(stale)
            elif batch:
                # Before the claim, so that no article is blamed if loading kills the worker.
                window.prepare(seconds(arrival.time) for arrival in batch)
                pending.claim(stream, batch, is_analysed=is_shared)
                if not is_shared:
                    unanalysed.clear_encoder_error(stream)
            self._windows[stream_id] = window
            del window
        if stale or not batch:
            return len(stale)
        try:
            features = (
                [stored[each.id] for each in batch]
                if is_shared
                else analysing.analyse(analyser, batch)
            )
            self._decide(stream, batch, features, are_stored=is_shared)
        except Exception as error:
            pending.release(stream, batch, error)
            if isinstance(error, pending.DATABASE_TROUBLE):
                raise
            logger.exception("A batch of %d in the stream %s failed", len(batch), stream)
        return len(batch)

    def drain(self, seconds_allowed: float) -> bool:
        """Give the streams a batch each in turn. Returns whether time ran out first."""
        deadline = time.monotonic() + seconds_allowed
        while time.monotonic() < deadline:
            self._beat()
            if not sum(map(self._guarded_step, pending.waiting_streams())):
                return False
        return True

    def _guarded_step(self, stream_id: int) -> int:
        try:
            return self.step(stream_id)
        except MissingMethodError:
            return 0  # Its articles wait, and the status page says why.
        except pending.DATABASE_TROUBLE:
            raise
        except Exception:
            logger.exception("The stream %d cannot be clustered; the others go on", stream_id)
            return 0

    def _beat(self) -> None:
        if time.monotonic() - self._last_heartbeat >= HEARTBEAT_SECONDS:
            Heartbeat.objects.update_or_create(pk=1, defaults={"seen": timezone.now()})
            self._last_heartbeat = time.monotonic()
            streams = set(Stream.objects.values_list("pk", flat=True))
            self._analysing.keep_only(streams)
            for deleted in self._windows.keys() - streams:
                del self._windows[deleted]

    def _window(self, stream: Stream) -> MethodWindow | None:
        """The stream's window, out of the cache until its user has committed."""
        window = self._windows.pop(stream.pk, None)
        if window and window.catch_up(stream):
            return window
        del window  # two windows may not fit in memory
        method = online_method(stream.settings)
        version = vector_version(method)
        if version != stream.vector_version:
            if stream.memberships.exists():
                return None  # the stream waits for events.pipeline.renewal
            stream.vector_version = version
            stream.save(update_fields=["vector_version"])
        return MethodWindow(stream, method, self._analysing.analyser(stream))

    def _decide(
        self, claimed: Stream, batch: list[Arrival], analysed: list[Features], *, are_stored: bool
    ) -> None:
        with deciding(claimed.pk) as stream:
            if stream.claimed is None:  # A reset has dropped it.
                pending.acquit(stream, batch)
            if stream.claimed != claimed.claimed or not (window := self._window(stream)):
                return
            if stream.vector_version != claimed.vector_version:
                pending.finish(stream, [])  # It was re-clustered, perhaps with another analyser.
                pending.acquit(stream, batch)
                return
            window.prepare(seconds(arrival.time) for arrival in batch)
            documents = _numbered(stream, batch, analysed)
            verdicts = window.method.decide_all(documents)
            stories = _link(stream, window, documents, verdicts)
            stories.save(record(stream, list(zip(batch, verdicts, strict=True)), stories.open()))
            pairs = list(zip(batch, analysed, strict=True))
            if not are_stored:
                save_features(window.analyser, pairs)
            window.vocabulary.extend([(a.title, a.text, features) for a, features in pairs])
            pending.finish(stream, batch)
            window.position = window.stories.position = stream.last_decision
        self._windows[stream.pk] = window


def _numbered(stream: Stream, batch: list[Arrival], analysed: list[Features]) -> list[Document]:
    numbered = enumerate(zip(batch, analysed, strict=True), stream.last_number + 1)
    stream.last_number += len(batch)
    return [Document(n, seconds(a.time), a.publisher, features) for n, (a, features) in numbered]


def _link(
    stream: Stream, window: MethodWindow, documents: list[Document], verdicts: list[Verdict]
) -> StoryBatch:
    if stream.linked_until is not None:
        # Older articles come first, and events.pipeline.linking will reach these in their turn.
        return StoryBatch(stream, verdicts)
    return window.stories.link(stream, list(zip(documents, verdicts, strict=True)))
