from datetime import timedelta

from django.db.models import F

from events.models import Visit
from tests.stories import DAY, cover, top_ids

SINCE = "/streams/news/?since=visit"


def look(client, address=DAY):
    page = client.get(address)
    client.post("/streams/news/visit/", {"number": page.context["stream"].last_number})
    return page


def go_away():
    Visit.objects.update(time=F("time") - timedelta(hours=9))


def test_it_shows_what_arrived_since_however_it_is_dated(client, stream):
    flood = cover(stream, "flood", "ab")
    cover(stream, "match", "abc")
    assert "Since my last visit" not in look(client).text
    go_away()
    late = cover(stream, "vote", "ab", -3000)
    cover(stream, "flood", "c", 30)
    assert look(client).text.count("1 article since your visit") == 1
    # Further pages of this visit still compare with the one before.
    top = look(client, SINCE).context["front"].top
    assert [(card.id, card.continues) for card in top] == [(late.pk, False), (flood.pk, True)]
    go_away()
    assert top_ids(look(client, SINCE)) == []


def test_each_reader_has_visits_of_their_own(client, stream, reader):
    cover(stream, "flood", "a")
    look(client)
    go_away()
    client.force_login(reader)
    assert look(client).context["visit"] is None
