import logging

from events.background.jobs import job
from events.models import Stream
from events.pipeline.linking import link_if_behind
from events.pipeline.reclustering import recluster_if_asked
from events.pipeline.renewal import renew_if_stale
from events.pipeline.turns import Worker
from events.store.methods import method_problem
from events.store.pending import DATABASE_TROUBLE
from newsfold.memory import ALMOST_NEVER, rare_collections

logger = logging.getLogger(__name__)
_worker = Worker()


@job("cluster", every=3)
def cluster_pending() -> None:
    """Analyse, place and describe, in turns, so that a backlog of one starves no other."""
    # A turn is short, and the collector catches up after it.
    with rare_collections(ALMOST_NEVER):
        if _worker.take_turn():
            cluster_pending.wake()


@job("evaluation", every=5)
def recluster_streams() -> None:
    for stream in Stream.objects.all():
        with rare_collections():
            _renew_guarded(stream)
            recluster_if_asked(stream)


def _renew_guarded(stream: Stream) -> None:
    """A failure stops neither the other streams nor a re-clustering that may mend this one."""
    try:
        if not method_problem(stream.settings):
            renew_if_stale(stream)
            link_if_behind(stream)
    except DATABASE_TROUBLE:
        raise
    except Exception:
        logger.exception("Bringing the stream %s up to date failed", stream)
