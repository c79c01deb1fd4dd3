"""Events as one line each. A week's page has a thousand, for which whole cards are too slow."""

import json
from collections.abc import Mapping
from datetime import date, datetime
from typing import NamedTuple

from events.models import Article, Event, EventDescription
from events.selectors.columns import Among, Microseconds, as_text, moment_at
from events.selectors.coverage import Coverage
from events.selectors.descriptions import in_language
from newsfold.stories.wording import headline_of


class DevelopmentLine(NamedTuple):
    """Each field is what the event's `Card` would say."""

    id: int
    headline: str
    language: str
    publishers: list[str]
    first_reported: datetime
    gained: int = 0


def plain_lines(
    coverage: Coverage, day: date | None, language: str, names: Mapping[int | None, str]
) -> dict[int, DevelopmentLine]:
    """As of the end of `day`, or now. `language` is the reader's, and `names` the publishers'.

    An event is left out, and needs its card, unless its description and titles say everything.
    """
    cited = _cited(coverage, day, language)
    ids = {pk for _, *articles in cited.values() for pk in articles}
    audible = Article.objects.filter(Among("pk", ids), muted=False)
    articles = {pk: rest for pk, *rest in audible.values_list("pk", "title", Microseconds("time"))}
    lines = {}
    for event, (code, speaker, earliest) in cited.items():
        if speaker in articles and earliest in articles and (title := articles[speaker][0]):
            carriers = dict.fromkeys([row.publisher for row in coverage[event]])
            publishers = [names[publisher] for publisher in carriers if publisher in names]
            first_reported = moment_at(articles[earliest][1])
            lines[event] = DevelopmentLine(
                event, headline_of(title, ""), code, publishers, first_reported
            )
    return lines


def _cited(coverage: Coverage, day: date | None, language: str) -> dict[int, tuple[str, int, int]]:
    """Each event's language, the article that lends its headline, and its earliest report."""
    events = Event.objects.filter(Among("pk", coverage))
    changed = events.exclude(title="", merged_into=None).values_list("pk", flat=True)
    stored = EventDescription.objects.filter(Among("event", coverage.keys() - set(changed)))
    stored = stored.filter(day__lte=day) if day else stored.filter(is_latest=True)
    rows = stored.order_by("day").values_list("event", as_text("speakers"), as_text("earliest"))
    latest = {event: f"[{speakers},{earliest}]" for event, speakers, earliest in rows}
    parsed = json.loads(f"[{','.join(latest.values())}]")
    return {
        event: (*in_language(speakers, language)[:2], earliest[0])
        for event, (speakers, earliest) in zip(latest, parsed, strict=True)
        if earliest
    }
