"""The worker may merge two events between any two of a request's queries."""

import csv
from itertools import count

from django.db import connection, transaction

from events.store import corrections
from tests.affairs import one_story
from tests.news import FIRE, VOTE, article, event_of, publish


def answers_with_a_merge_at_each_query(client, address, stream, editor):
    fire, _, vote = publish(stream, article(FIRE), article(FIRE, "b.example"), article(VOTE))
    story = one_story(event_of(fire), event_of(vote))
    client.force_login(editor)
    for moment in count(1):
        queries = count(1)

        def merging(execute, *arguments, queries=queries, moment=moment):
            if next(queries) == moment:
                corrections.merge(event_of(fire), event_of(vote), None)
            return execute(*arguments)

        with transaction.atomic(), connection.execute_wrapper(merging):
            text = client.get(address).getvalue().decode()
            transaction.set_rollback(True)
        if next(queries) <= moment:
            assert moment > 5
            return
        yield story, text


def test_a_story_stays_on_the_day_page(client, stream, editor):
    address = "/streams/news/2026-03-02/"
    for _, page in answers_with_a_merge_at_each_query(client, address, stream, editor):
        assert page.count("data-story") == 1


def test_every_row_of_a_search_download_has_its_story(client, stream, editor):
    address = "/streams/news/search/?from=2026-03-02&download=csv"
    for story, text in answers_with_a_merge_at_each_query(client, address, stream, editor):
        assert {row["story"] for row in csv.DictReader(text.splitlines())} == {str(story.pk)}
