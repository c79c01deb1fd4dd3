"""A worker's copy of a stream's recent days: a cache of the database, kept current by the log."""

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from django.db.models import Q, QuerySet

from events.models import Decision, Event, Membership, Stream
from events.store.bulk import among
from events.store.day_window import DayWindow, start_of
from events.store.story_window import StoryWindow
from events.store.terms import Vocabulary
from newsfold.clustering.base import OnlineMethod
from newsfold.clustering.types import DAY, HeldEvent, Member, seconds
from newsfold.text.analysis import Analyser

# Their vectors are held twice while they are loaded, so more than these come in parts.
LOADED_AT_ONCE = 20_000


class MethodWindow(DayWindow):
    def __init__(self, stream: Stream, method: OnlineMethod, analyser: Analyser) -> None:
        super().__init__(stream, method)
        self.method = method
        self.analyser = analyser
        self.vocabulary = Vocabulary(stream.pk, self.analyser)
        self.stories = StoryWindow(stream, method, self.analyser)

    def catch_up(self, stream: Stream) -> bool:
        return super().catch_up(stream) and self.stories.catch_up(stream)

    def _load(self, first: int, last: int) -> None:
        period = Q(stream=self.stream_id, time__gte=start_of(first), time__lt=start_of(last + 1))
        if first < last and Membership.objects.filter(period).count() > LOADED_AT_ONCE:
            middle = (first + last) // 2
            self._load(first, middle)
            self._load(middle + 1, last)
            return
        members = defaultdict(list)
        for event, member in _members(Membership.objects.filter(period)):
            self.method.count(member)
            members[event].append(member)
        events = Event.objects.filter(period, number__isnull=False)
        outside = Q(time__lt=start_of(first)) | Q(time__gte=start_of(last + 1))
        for event, member in _members(Membership.objects.filter(outside, event__in=events)):
            members[event].append(member)
        self._hold(events, members)

    def _follow(self, lines: list[Decision]) -> None:
        arrivals = {
            line.article_id
            for line in lines
            if line.kind in (Decision.Kind.OPEN, Decision.Kind.JOIN)
        }
        for line in lines:
            if retired := (line.detail or {}).get("retired"):
                self.method.hold(HeldEvent(retired["number"], retired["time"], ()))
        touched = {pk for line in lines for pk in (line.event_id, line.source_id) if pk}
        for _, member in _members(Membership.objects.filter(pk__in=among(arrivals))):
            if member.time // DAY in self._last_needed:
                self.method.count(member)
        members = defaultdict(list)
        for event, member in _members(Membership.objects.filter(event__in=among(touched))):
            members[event].append(member)
        self._hold(Event.objects.filter(pk__in=among(touched)), members)

    def _hold(self, events: QuerySet[Event], members: dict[int, list[Member]]) -> None:
        rows = events.values_list("pk", "number", "time", "corrected")
        for pk, number, time, corrected in rows:
            if number is not None and seconds(time) // DAY in self._last_needed:
                ordered = sorted(members[pk], key=attrgetter("number"))
                self.method.hold(HeldEvent(number, seconds(time), ordered, corrected))


def _members(memberships: QuerySet[Membership]) -> Iterator[tuple[int, Member]]:
    rows = memberships.values_list("event", "number", "time", "publisher", "vector")
    for event, number, time, publisher, vector in rows.iterator(chunk_size=5000):
        yield event, Member(number, seconds(time), publisher, bytes(vector))
