"""What the API takes and gives."""

from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from ninja import Field, Schema

Item = TypeVar("Item")


class PostedArticle(Schema):
    """A title or a text is enough. Names are read as in files, so `headline` or `link` will do."""

    id: str = Field("", description="Your own id, unique within its source.", examples=["a-17"])
    title: str = Field("", examples=["Harbour bridge reopens after repairs"])
    text: str = Field("", examples=["Traffic crossed again on Monday morning."])
    url: str = Field("", examples=["https://herald.example/local/bridge"])
    source: str = Field("", description="Else the address's domain.", examples=["herald.example"])
    published: str = Field(
        "", description="With no offset, in the stream's zone.", examples=["2026-03-02T08:15:00Z"]
    )
    language: str = Field("", examples=["en"])
    section: str = Field("", examples=["local"])


class PostResult(Schema):
    outcome: Literal["new", "changed", "known", "refused"]
    article: int | None = Field(None, description="Newsfold's id for it.")
    cause: str | None = Field(None, description="Why it was refused.")


class Posted(Schema):
    new: int = 0
    changed: int = 0
    known: int = 0
    refused: int = 0
    results: list[PostResult] = Field(description="One for each article, in the order posted.")


class StreamOut(Schema):
    name: str
    language: str = Field(description="A hint. Each article has a language of its own.")
    timezone: str
    fictional: bool
    cursor: int = Field(
        validation_alias="last_decision",
        description="Follow the changes from here to get only what comes next.",
    )


class ArticleOut(Schema):
    id: int
    given_ids: list[str]
    stream: str
    title: str
    text: str
    url: str
    publisher: str | None
    section: str
    language: str = Field(description="As it declared, or else as detected.")
    published: datetime | None
    first_seen: datetime
    muted: bool
    state: Literal["clustered", "pending", "set aside"]
    event: int | None = Field(description="Null until it is clustered, usually within a second.")
    story: int | None = Field(description="Its event's.")
    first_story: bool | None
    novelty: float | None
    is_report: bool | None = Field(description="Its publisher's earliest in the event.")


class EventOut(Schema):
    id: int
    stream: str
    story: int
    headline: str
    lead: str
    language: str = Field(description="That of the headline and lead.")
    topic: str = Field(description="Blank until it is described, usually within seconds.")
    names: list[str] = Field(description="People, places and organisations, the most named first.")
    earliest: list[int] = Field(description="The article that had it first, or all that tie.")
    page: str = Field(description="The address of its page.")
    publishers: list[str] = Field(description="In the order of their reports.")
    articles: int
    began: datetime
    latest: datetime


class DayEventOut(EventOut):
    publishers_that_day: int
    articles_that_day: int


class StoryOut(Schema):
    id: int
    stream: str
    name: str = Field(description="An editor's title, a short name, or else the headline.")
    headline: str = Field(description="That of its most widely reported event.")
    topic: str
    names: list[str] = Field(description="People, places and organisations, the most named first.")
    page: str = Field(description="The address of its page.")
    events: list[int] = Field(description="Earliest first.")
    publishers: int
    articles: int
    began: datetime
    latest: datetime


class DayStoryOut(Schema):
    """A story as it was known at the end of one day."""

    id: int
    stream: str
    name: str = Field(description="An editor's title, a short name, or else the headline.")
    headline: str = Field(description="That of its most reported event of the day.")
    lead: str
    language: str = Field(description="That of the headline and lead.")
    topic: str
    names: list[str]
    page: str = Field(description="The address of its page.")
    continues: bool = Field(description="Whether it has an article from an earlier day.")
    events_that_day: list[int] = Field(description="The most reported first.")
    publishers_that_day: int = Field(description="Those that wrote a report of their own.")
    articles_that_day: int


Unindexed = Annotated[
    int, Field(description="Up to so many imported articles cannot be found by a query yet.")
]


class Page(Schema, Generic[Item]):
    count: int = Field(description="On all pages together.")
    next: str | None = Field(description="The address of the next page.")
    items: list[Item]


class ArticlePage(Page[ArticleOut]):
    pass


class EventPage(Page[DayEventOut]):
    pass


class StoryPage(Page[DayStoryOut]):
    pass


class StoryEventPage(Page[EventOut]):
    pass


class Change(Schema):
    number: int
    kind: str = Field(
        description="`open`, `join`, `merge`, `move`, `split`, `retitle`, `confirm` or `undo`: "
        "read `event` and `source` again. After `reset`, anything may have changed. "
        "With `stories`, also `story_link`, `story_merge`, `story_split`, `story_rename`, "
        "`story_confirm` and `story_undo`: read `story` and `source_story` again."
    )
    time: datetime
    event: int | None
    source: int | None = Field(description="The event that was merged, split or moved from.")
    articles: list[int] = Field(description="Those that it placed or moved, where recorded.")
    by_person: bool
    story: int | None = Field(description="Only lines about stories name one.")
    source_story: int | None = Field(description="The story that `events` left.")
    events: list[int] = Field(description="Those that went to `story`.")


class Changes(Schema):
    cursor: int = Field(description="Give this next time.")
    more: bool
    items: list[Change]


class Problem(Schema):
    detail: str | list[dict[str, Any]] = Field(
        description="What is wrong. For malformed values, a list with each one's `loc` and `msg`."
    )
