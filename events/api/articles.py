"""Reads articles, each with its event."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Query
from ninja.errors import HttpError

from events.api.access import open_stream, open_streams
from events.api.paging import Number, Paging
from events.api.posting import router  # one address can have only one router
from events.api.schemas import ArticleOut, ArticlePage
from events.api.searching import SearchParameters
from events.models import Article, Stream
from events.selectors import lookups
from newsfold.intake.incoming import IntakeError


@router.get("/articles/{article}", response=ArticleOut)
def read_article(request: HttpRequest, article: Number) -> ArticleOut:
    """An article and its event, by the id that posting it gave."""
    if found := lookups.article_by_id(article, open_streams(request)):
        return _describe(found)
    raise HttpError(404, "There is no such article.")


@router.get("/streams/{stream}/articles", response=ArticlePage)
def find_articles(
    request: HttpRequest,
    stream: str,
    paging: Query[Paging],
    search: Query[SearchParameters],
    url: str = "",
    id: str = "",
    source: str = "",
) -> dict[str, Any]:
    """Articles, newest first: all of them, or those that match `q` and the filters.

    Or else those at `url`, or with your own `id` from `source`.
    """
    found = open_stream(request, stream)
    if search.is_given():
        if url or id or source:
            raise HttpError(422, "Ask for a search or for “url”, “id” and “source”, not for both.")
        return paging.page(request, search.results(found).ranked("article"), _describe_by_id)
    if url or id:
        return paging.page(request, _known_as(found, url, id, source), describe_articles)
    if source:
        raise HttpError(422, "“source” says whose “id” is meant, and is no filter by itself.")
    return paging.page(request, lookups.newest_articles(found), describe_articles)


def describe_articles(articles: QuerySet[Article]) -> list[ArticleOut]:
    return list(map(_describe, lookups.with_details(articles)))


def _describe_by_id(ids: list[int]) -> list[ArticleOut]:
    described = {a.id: a for a in describe_articles(Article.objects.filter(pk__in=ids))}
    return [described[pk] for pk in ids if pk in described]


def _known_as(stream: Stream, url: str, given_id: str, source: str) -> QuerySet[Article]:
    try:
        return lookups.articles_known_as(stream, url, given_id, source)
    except IntakeError as error:
        raise HttpError(422, str(error)) from error


def _describe(article: Article) -> ArticleOut:
    place, pending = getattr(article, "membership", None), getattr(article, "pending", None)
    ids = dict.fromkeys(sighting.given_id for sighting in article.sightings.all())
    return ArticleOut(
        id=article.pk,
        given_ids=list(filter(None, ids)),
        stream=article.stream.name,
        title=article.title,
        text=article.text,
        url=article.url,
        publisher=article.publisher.name if article.publisher else None,
        section=article.section,
        language=article.language or article.declared_language,
        published=article.published,
        first_seen=article.first_seen,
        muted=article.muted,
        state="clustered" if place else "set aside" if pending and pending.set_aside else "pending",
        event=place and place.event_id,
        story=place and place.event.story_id,
        first_story=place and place.first_story,
        novelty=place and place.novelty,
        is_report=place and place.is_report,
    )
