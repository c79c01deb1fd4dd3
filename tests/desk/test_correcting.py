from lxml import html

from events.models import Decision, Event, Stream
from tests.news import event_of
from tests.stories import DAY, cover


def articles_of(event):
    return list(event.memberships.order_by("time").values_list("pk", flat=True))


def post(client, event, action, **data):
    return client.post(f"/events/{event.pk}/{action}/", data, follow=True)


def undo_latest(client, event):
    page = html.fromstring(client.get(event.get_absolute_url()).text)
    (address,) = page.xpath("//form[button='Undo']/@action")
    return client.post(address, follow=True)


def test_a_merged_event_redirects_until_the_merge_is_undone(client, stream):
    flood, vote = cover(stream, "flood", "ab"), cover(stream, "vote", "a")
    assert post(client, vote, "merge", target=flood.pk).context["event"] == flood
    redirect = client.get(vote.get_absolute_url())
    assert (redirect.status_code, redirect.url) == (302, flood.get_absolute_url())
    (line,) = undo_latest(client, flood).context["history"]
    assert (line.is_undone, line.may_undo) == (True, False)
    assert client.get(vote.get_absolute_url()).status_code == 200


def test_articles_can_be_split_off_and_put_back(client, stream):
    flood = cover(stream, "flood", "abc")
    articles = articles_of(flood)
    new = post(client, flood, "split", article=articles[1:]).context["event"]
    assert (articles_of(flood), articles_of(new)) == (articles[:1], articles[1:])
    assert undo_latest(client, new).context["event"] == flood
    assert articles_of(flood) == articles


def test_ticked_articles_move_together_or_not_at_all(client, stream):
    flood, vote = cover(stream, "flood", "abc"), cover(stream, "vote", "a")
    first, *others = articles_of(flood)
    picker = post(client, flood, "pick/articles", article=others)
    assert {article.pk for article in picker.context["articles"]} == set(others)
    refused = post(client, flood, "move", target=vote.pk, article=[first, 10**9])
    assert "no longer in this event" in refused.text
    post(client, flood, "move", target=vote.pk, article=others)
    assert [event_of(pk) for pk in (first, *others)] == [flood, vote, vote]
    assert "2 articles moved from" in undo_latest(client, vote).text
    assert articles_of(flood) == [first, *others]


def test_a_title_stands_on_the_day_page_until_it_is_blanked(client, stream):
    flood = cover(stream, "flood", "a")
    post(client, flood, "retitle", title=" The great\x00  flood ")
    assert "The great flood" in client.get(DAY).text
    post(client, flood, "retitle", title="")
    assert "The great flood" not in client.get(DAY).text


def test_the_picker_offers_runners_up_and_finds_by_words_or_address(client, stream):
    flood, vote, match = (cover(stream, story, "a") for story in ("flood", "vote", "match"))
    flood.memberships.update(runner_up=match)
    for query, expected in [
        ("", [match]),
        ("pensions", [vote]),
        ("flood", []),
        (f"http://localhost/events/{vote.pk}/", [vote]),
    ]:
        offered = client.get(f"/events/{flood.pk}/pick/", {"q": query}).context["candidates"]
        assert [card.id for card in offered] == [event.pk for event in expected]


def test_a_correction_that_makes_no_sense_says_why_and_changes_nothing(client, stream):
    flood = cover(stream, "flood", "ab")
    foreign = cover(Stream.objects.create(name="other", language="en"), "vote", "a")
    for action, data, message in [
        ("merge", {"target": flood.pk}, "another event than this one"),
        ("merge", {"target": foreign.pk}, "different streams"),
        ("merge", {"target": "9" * 40}, "Choose the other event"),
        ("split", {"article": articles_of(flood)}, "Leave at least one"),
        ("split", {"article": "x"}, "Tick one or more"),
        ("pick/articles", {}, "Tick one or more"),
        ("retitle", {"title": "x" * 301}, "at most 300"),
    ]:
        assert message in post(client, flood, action, **data).text
    assert post(client, flood, "undo/1").status_code == 404
    assert not Decision.objects.filter(by_person=True).exists()


def test_a_reader_is_offered_no_correction_and_may_make_none(client, stream, reader):
    flood = cover(stream, "flood", "a")
    client.force_login(reader)
    assert "Retitle" not in client.get(flood.get_absolute_url()).text
    assert post(client, flood, "retitle", title="Mine").status_code == 403
    assert Event.objects.get().title == ""
