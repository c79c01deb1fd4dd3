"""The stored data.

Keys with `db_constraint=False` are written in bulk, under a lock that deleting their target takes
too. Checking each of them would add about half to PostgreSQL's work in an import.
"""

from events.models.addresses import FormerMembership, FormerName
from events.models.alerts import ConfirmationRequest, Delivery, Destination, OwedAlert, Subscription
from events.models.articles import (
    Article,
    Pending,
    SearchEntry,
    Sighting,
    StoredFeatures,
    UnindexedRange,
)
from events.models.briefings import Briefing, BriefingMail, BriefingTemplate, Recipient
from events.models.decisions import Decision
from events.models.descriptions import (
    DescriptionCursor,
    EventDescription,
    StaleMark,
    StoredGlossary,
    StoryDescription,
)
from events.models.events import Event, Membership, Seed, Term
from events.models.feeds import Feed, Gap
from events.models.imports import Import, Original, Receipt
from events.models.muting import MuteRule
from events.models.publishers import Alias, Publisher, PublisherMerge
from events.models.stories import FormerStoryMembership, Story
from events.models.streams import Heartbeat, Stream
from events.models.subjects import Subject
from events.models.tokens import Token
from events.models.uploads import Upload
from events.models.visits import Visit
from events.models.watches import Hit, ListedArticle, Watch

__all__ = [
    "Alias",
    "Article",
    "Briefing",
    "BriefingMail",
    "BriefingTemplate",
    "ConfirmationRequest",
    "Decision",
    "Delivery",
    "DescriptionCursor",
    "Destination",
    "Event",
    "EventDescription",
    "Feed",
    "FormerMembership",
    "FormerName",
    "FormerStoryMembership",
    "Gap",
    "Heartbeat",
    "Hit",
    "Import",
    "ListedArticle",
    "Membership",
    "MuteRule",
    "Original",
    "OwedAlert",
    "Pending",
    "Publisher",
    "PublisherMerge",
    "Receipt",
    "Recipient",
    "SearchEntry",
    "Seed",
    "Sighting",
    "StaleMark",
    "StoredFeatures",
    "StoredGlossary",
    "Story",
    "StoryDescription",
    "Stream",
    "Subject",
    "Subscription",
    "Term",
    "Token",
    "UnindexedRange",
    "Upload",
    "Visit",
    "Watch",
]
