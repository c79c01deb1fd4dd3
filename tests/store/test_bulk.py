from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from events.models import Decision, Event, Stream
from events.store.bulk import insert_rows, update_rows

pytestmark = pytest.mark.django_db


def test_values_go_by_name_whatever_their_order():
    stream, now = Stream.objects.create(name="bulk").pk, timezone.now()
    insert_rows(
        Event,
        [
            {"id": 1, "stream": stream, "number": 10, "time": now},
            {"time": now, "number": 20, "stream": stream, "id": 2},
        ],
    )
    update_rows(Event, [{"pk": 2, "number": None, "merged_into": 1}])
    stored = Event.objects.order_by("pk").values_list("number", "merged_into", "time")
    assert list(stored) == [(10, None, now), (None, 1, now)]


@pytest.mark.parametrize("other", [{"pk": 2, "number": 2, "title": "x"}, {"pk": 2, "title": "x"}])
def test_rows_that_name_different_fields_are_refused(other):
    with pytest.raises((ValueError, KeyError)):
        update_rows(Event, [{"pk": 1, "number": 1}, other])


def test_rows_are_stored_as_the_orm_would_store_them(monkeypatch):
    monkeypatch.setattr("events.store.bulk.VALUES_PER_INSERT", 30)
    stream = Stream.objects.create(name="bulk").pk
    twice = datetime(2026, 10, 25, 2, 30, tzinfo=ZoneInfo("Europe/Zagreb"))
    times = [twice, twice.replace(fold=1), datetime(1, 1, 3, microsecond=5, tzinfo=UTC)]
    details = [None, {}, {"ž\t": ["\\N", "%s ?", 1.5, None]}, ""]
    rows = [
        {
            "kind": "\\.\n'ž{,}\"%s",
            "created": times[n % 3],
            "detail": details[n % 4],
            "score": [None, 1, 0.5][n % 3],
        }
        for n in range(13)
    ]
    insert_rows(Decision, [{"stream": stream, "number": n, **row} for n, row in enumerate(rows, 1)])
    ids = list(Decision.objects.order_by("number").values_list("pk", flat=True))
    assert_stored(ids, rows)
    rows.reverse()
    update_rows(Decision, [{"pk": pk, **row} for pk, row in zip(ids, rows, strict=True)])
    assert_stored(ids, rows)


def assert_stored(ids, rows):
    for pk, row in zip(ids, rows, strict=True):
        same = Decision.objects.filter(pk=pk, created=row["created"])
        assert list(same.values(*row)) == [row | {"created": row["created"].astimezone(UTC)}]
