"""Reads stories, with the names and developments that their pages show."""

from datetime import date
from typing import Any

from django.http import HttpRequest
from ninja import Query
from ninja.errors import HttpError

from events.api.access import open_stream, open_streams, open_subject
from events.api.articles import describe_articles
from events.api.events import day_asked, describe_events
from events.api.paging import Number, Paging
from events.api.routing import StrictRouter
from events.api.schemas import ArticlePage, StoryEventPage, StoryOut, StoryPage
from events.models import Story, Stream
from events.selectors.cards import latest_cards
from events.selectors.front import Front, FrontStory
from events.selectors.lookups import articles_in_story, story_by_id
from events.selectors.selection import Selection
from events.selectors.story_cards import StoryCard, story_card
from newsfold.text.topics import TOPICS

router = StrictRouter(tags=["Stories"])


@router.get("/streams/{stream}/stories", response=StoryPage)
def list_stories(
    request: HttpRequest,
    stream: str,
    paging: Query[Paging],
    day: date | None = None,
    topic: str = "",
    language: str = "",
    muted: bool = False,
    subject: Number | None = None,
) -> dict[str, Any]:
    """A day's stories, as its page ranks them. By default, the latest day with news.

    `language` keeps only the articles in it. `muted` counts the articles that mute rules hide.
    With the id of a shared `subject`, only its articles count.
    """
    found = open_stream(request, stream)
    if topic and topic not in TOPICS:
        raise HttpError(422, f"The topic must be one of: {', '.join(TOPICS)}.")
    about = None if subject is None else open_subject(found, subject)
    selection = Selection(topic=topic, language=language, with_muted=muted, subject=about)
    front = Front(found, day_asked(found, day), selection)
    return paging.page(
        request,
        front.story_ranking,
        lambda stories: [_on_the_day(request, found, each) for each in front.shown(stories, 1)],
    )


@router.get("/stories/{story}", response=StoryOut)
def read_story(request: HttpRequest, story: Number) -> dict[str, Any]:
    """A story. One that has ended answers as the story with most of its articles, under that id."""
    found = _current(request, story)
    return _describe(request, found.stream, _card(found))


@router.get("/stories/{story}/events", response=StoryEventPage)
def list_story_events(request: HttpRequest, story: Number, paging: Query[Paging]) -> dict[str, Any]:
    """A story's developments, earliest first."""
    found = _current(request, story)
    events = [development.id for development in _card(found).developments]
    return paging.page(
        request, events, lambda ids: describe_events(request, found.stream, latest_cards(ids))
    )


@router.get("/stories/{story}/articles", response=ArticlePage)
def list_story_articles(
    request: HttpRequest, story: Number, paging: Query[Paging]
) -> dict[str, Any]:
    """A story's articles, earliest first."""
    return paging.page(request, articles_in_story(_current(request, story)), describe_articles)


def _current(request: HttpRequest, story: int) -> Story:
    if found := story_by_id(story, open_streams(request)):
        return found
    raise HttpError(404, "There is no such story.")


def _card(story: Story) -> StoryCard:
    if card := story_card(story.pk):
        return card
    raise HttpError(404, "The story has no articles any more.")


def _on_the_day(request: HttpRequest, stream: Stream, story: FrontStory) -> dict[str, Any]:
    return {
        "id": story.id,
        "stream": stream.name,
        "name": story.described.name or story.leading.headline,
        "headline": story.leading.headline,
        "lead": story.leading.lead,
        "language": story.leading.language,
        "topic": story.coverage.topic,
        "names": [name.spelling for name in story.described.names],
        "page": request.build_absolute_uri(story.get_absolute_url()),
        "continues": story.continues,
        "events_that_day": story.coverage.developments,
        "publishers_that_day": story.own_publishers,
        "articles_that_day": len(story.coverage.articles),
    }


def _describe(request: HttpRequest, stream: Stream, card: StoryCard) -> dict[str, Any]:
    return {
        "id": card.id,
        "stream": stream.name,
        "name": card.name,
        "headline": card.main.described.headline,
        "topic": card.described.topic,
        "names": [name.spelling for name in card.described.names],
        "page": request.build_absolute_uri(card.get_absolute_url()),
        "events": [development.id for development in card.developments],
        "publishers": card.publishers,
        "articles": len(card.articles),
        "began": card.began,
        "latest": card.latest,
    }
