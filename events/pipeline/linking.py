"""Links the events that a stream had before stories were stored. Every event stays as it is."""

import logging

from events.models import Stream
from events.store.features import placed_documents
from events.store.locks import deciding, let_writers_in
from events.store.methods import online_method, vector_version
from events.store.story_window import StoryWindow
from newsfold.stories.linker import as_decided
from newsfold.text.analysis import Analyser
from newsfold.warming import warm_up

PAGE_SIZE = 1000

logger = logging.getLogger(__name__)


def link_if_behind(stream: Stream, page_size: int = PAGE_SIZE) -> None:
    """Each page commits by itself. New articles are placed meanwhile, and linked in their turn."""
    if not Stream.objects.filter(pk=stream.pk, linked_until__isnull=False).exists():
        return
    warm_up()
    window = None
    while True:
        with deciding(stream.pk) as locked:
            method = online_method(locked.settings)
            # Stale features are renewed first, and the next sweep then comes back here.
            if locked.linked_until is None or locked.vector_version != vector_version(method):
                return
            analyser = method.analyser()
            if not (window and window.horizon == locked.linked_until and window.catch_up(locked)):
                logger.info("Linking the events of %s into stories.", locked)
                window = StoryWindow(locked, method, analyser)
                window.horizon = locked.linked_until
            _link_page(locked, window, analyser, page_size)
        let_writers_in()


def _link_page(stream: Stream, window: StoryWindow, analyser: Analyser, size: int) -> None:
    waiting = stream.memberships.filter(number__gt=stream.linked_until or 0).order_by("number")
    numbers = list(waiting.values_list("number", flat=True)[:size])
    last = numbers[-1] if len(numbers) == size else None
    if page := list(
        placed_documents(analyser, waiting.filter(number__lte=last or stream.last_number))
    ):
        event_of = {document.number: event for document, event in page}
        decided = list(as_decided((document for document, _ in page), event_of))
        stories = window.link(stream, decided)
        stories.open()
        stories.save({})
    stream.linked_until = window.horizon = last
    stream.save(update_fields=["linked_until"])
    window.position = stream.last_decision
