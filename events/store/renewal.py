"""Renews a stream's vectors when an upgrade has changed the text analysis or a default."""

import logging

from events.clustering.types import Document, seconds
from events.models import Membership, Stream
from events.store import log, search_index
from events.store.bulk import update_rows
from events.store.locks import deciding
from events.store.methods import online_method, vector_version
from events.store.replay import Forgetting, decided_articles
from events.store.terms import Vocabulary

logger = logging.getLogger(__name__)


def renew_if_stale(stream: Stream) -> None:
    """Every event stays as it is. New articles wait meanwhile, so none meets an old vector."""
    if _is_stale(stream):
        with deciding(stream.pk) as locked:
            if _is_stale(locked):
                _renew(locked)


def _is_stale(stream: Stream) -> bool:
    return stream.vector_version not in ("", vector_version(online_method(stream.settings)))


def _renew(stream: Stream) -> None:
    logger.warning("The text analysis or a default changed; renewing the vectors of %s.", stream)
    method = online_method(stream.settings)
    analyser = method.analyser()
    vocabulary = Vocabulary(stream.pk, analyser)
    forgetting = Forgetting(stream, method)
    for page in decided_articles(stream):
        texts, vectors = [], []
        for number, arrival in page:
            bag = analyser.analyse(arrival.title, arrival.text)
            document = Document(number, seconds(arrival.time), arrival.publisher, bag)
            forgetting.before(document)
            texts.append((arrival.title, arrival.text, bag))
            vectors.append((method.admit(document).vector, arrival.id))
        update_rows(Membership, "vector", vectors)
        vocabulary.extend(texts)
    search_index.rebuild(stream)
    stream.vector_version = vector_version(method)
    stream.save(update_fields=["vector_version"])
    log.append_reset(stream, "vectors renewed")
