from events.models.articles import Article, Pending, SearchEntry, Sighting
from events.models.decisions import Decision
from events.models.events import Event, Membership, Seed, Term
from events.models.muting import MuteRule
from events.models.publishers import Alias, Publisher
from events.models.streams import Heartbeat, Stream
from events.models.uploads import Upload

__all__ = [
    "Alias",
    "Article",
    "Decision",
    "Event",
    "Heartbeat",
    "Membership",
    "MuteRule",
    "Pending",
    "Publisher",
    "SearchEntry",
    "Seed",
    "Sighting",
    "Stream",
    "Term",
    "Upload",
]
