from tests.news import START
from tests.stories import cover


def figures(client, query=""):
    page = client.get(f"/streams/news/publishers/?{query}").context["page"]
    return {p.name[0]: (p.articles, p.events, p.shared, p.earliest) for p in page}


def test_being_earliest_counts_only_against_another_publisher_and_without_a_tie(client, stream):
    cover(stream, "flood", "aab")
    cover(stream, "vote", "b")
    cover(stream, "match", "bc", published=START)
    assert figures(client) == {"a": (2, 1, 1, 1), "b": (3, 3, 2, 0), "c": (1, 1, 1, 0)}


def test_a_report_before_the_period_still_came_first(client, stream):
    cover(stream, "flood", "a", -24 * 60)
    cover(stream, "flood", "bc")
    assert figures(client, "day=2026-03-02") == {
        "a": (0, 0, 0, 0),
        "b": (1, 1, 1, 0),
        "c": (1, 1, 1, 0),
    }
