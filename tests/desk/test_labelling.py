from django.urls import reverse

from events.models import Decision
from events.store import corrections
from tests.stories import DAY, cover

LABEL = f"{DAY}label/"


def confirmed(client):
    return client.get(LABEL).context["confirmed"]


def test_events_are_confirmed_singly_or_all_at_once_and_only_once(client, stream):
    flood, vote = cover(stream, "flood", "ab"), cover(stream, "vote", "a")
    tomorrows = cover(stream, "match", "a", 24 * 60)
    client.post(LABEL, {"events": f"{flood.pk} {tomorrows.pk} junk"})
    assert confirmed(client) == {flood.pk}
    client.post(LABEL, {"all": 1})
    assert confirmed(client) == {flood.pk, vote.pk}
    assert Decision.objects.filter(kind="confirm").count() == 2


def test_a_confirmation_lapses_when_the_event_changes_or_it_is_undone(client, stream):
    cover(stream, "flood", "a")
    vote, match = cover(stream, "vote", "a"), cover(stream, "match", "a")
    client.post(LABEL, {"all": 1})
    cover(stream, "flood", "b", 5)
    corrections.undo(corrections.standing(vote.pk)[0], None)
    assert confirmed(client) == {match.pk}


def test_the_page_offers_to_save_the_day(client, stream):
    cover(stream, "flood", "a")
    address = reverse("evaluation:save-day", kwargs={"stream": "news", "day": "2026-03-02"})
    assert f'action="{address}"' in client.get(LABEL).text
