"""Renews a stream's languages, search entries and vectors when an upgrade has outdated them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from events.models import Membership, Stream
from events.pipeline.replay import Forgetting, OvertakenError, analysed_articles
from events.store import log, unanalysed
from events.store.bulk import update_rows
from events.store.features import drop_other_features
from events.store.languages import awaits_languages, needs_settling, settle_again
from events.store.locks import deciding
from events.store.methods import RENEWING, online_method, vector_version
from events.store.terms import Vocabulary
from newsfold.clustering.base import OnlineMethod
from newsfold.text.encoder import EncoderError

logger = logging.getLogger(__name__)


def renew_if_stale(stream: Stream) -> None:
    """Every event stays as it is. New articles wait meanwhile, so none meets an old vector.

    Each page commits by itself: on SQLite, one long transaction would lock the whole site.
    """
    if unanalysed.awaits_encoder(stream):
        return
    try:
        if _is_stale(stream):
            _renew(stream.pk)
        # A re-clustering that has been asked for settles the languages itself.
        elif awaits_languages(stream) or (needs_settling(stream) and stream.next_options is None):
            settle_again(stream, stream.language)
    except EncoderError as error:
        unanalysed.note_encoder_error(stream.pk, error)


def _renew(stream_id: int) -> None:
    with deciding(stream_id) as stream:
        if not _is_stale(stream):
            return
        _set_version(stream, RENEWING)
    logger.warning("The text analysis or a default changed; renewing the vectors of %s.", stream)
    method = online_method(stream.settings)
    with suppress(OvertakenError):
        if needs_settling(stream):
            settle_again(stream, stream.language)
        _renew_vectors(stream, method)
        with _renewing(stream) as locked:
            _set_version(locked, vector_version(method))
            drop_other_features(locked, method.analyser())
            unanalysed.clear_encoder_error(locked)
            log.append_reset(locked, "vectors renewed")


def _is_stale(stream: Stream) -> bool:
    return stream.vector_version not in ("", vector_version(online_method(stream.settings)))


def _set_version(stream: Stream, version: str) -> None:
    stream.vector_version = version
    stream.save(update_fields=["vector_version"])


@contextmanager
def _renewing(stream: Stream) -> Iterator[Stream]:
    """The stream's lock, unless another worker has renewed or re-clustered it meanwhile."""
    with deciding(stream.pk) as locked:
        if locked.vector_version != RENEWING:
            raise OvertakenError
        yield locked


def _renew_vectors(stream: Stream, method: OnlineMethod) -> None:
    analyser = method.analyser()
    vocabulary = Vocabulary(stream.pk, analyser)
    forgetting = Forgetting(stream, method)
    for page in analysed_articles(stream, analyser):
        documents = [document for _, document in page]
        forgetting.before(documents)
        members = zip(page, method.admit_all(documents), strict=True)
        vectors = [{"pk": arrival.id, "vector": each.vector} for (arrival, _), each in members]
        with _renewing(stream):
            update_rows(Membership, vectors)
            vocabulary.extend([(a.title, a.text, document.features) for a, document in page])
