from events.background.jobs import job
from events.memory import rare_collections
from events.models import Stream
from events.store.reclustering import recluster_if_needed
from events.store.step import Clusterer

# A worker that is asked to stop first finishes its job.
DRAIN_SECONDS = 8

_clusterer = Clusterer()


@job("cluster", every=3)
def cluster_pending() -> None:
    with rare_collections():
        if _clusterer.drain(DRAIN_SECONDS):
            cluster_pending.wake()


@job("evaluation", every=5)
def recluster_streams() -> None:
    for stream_id in Stream.objects.values_list("pk", flat=True):
        recluster_if_needed(stream_id)
