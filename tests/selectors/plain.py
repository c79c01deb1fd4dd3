"""What the selectors work out in arrays, done plainly with an object for each article."""

from collections import Counter, defaultdict

from events.models import EventDescription
from events.selectors.timing import DatedReport, timing_of
from newsfold.intake.sections import GENERAL


def memberships_in(stream, period):
    found = stream.memberships.filter(period.condition()).select_related("article", "event")
    return list(found.order_by("time", "number"))


def grouped(rows, key):
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def publisher_count(rows):
    return len({row.publisher_id for row in rows} - {None}) or min(len(rows), 1)


def section_of(rows):
    votes = Counter()
    for row in rows:
        if section := row.article.section:
            votes[section] += 0.99 if section == GENERAL else 1
    return max(votes, key=votes.get, default=GENERAL)


def ranked_stories(stream, period, selection):
    """Each story's id, topic, articles and number of publishers."""
    rows = [
        r for r in memberships_in(stream, period) if selection.with_muted or not r.article.muted
    ]
    ends = rows[0].time if rows else period.start, period.last_moment
    days = [moment.astimezone(stream.zone).date() for moment in ends]
    described = EventDescription.objects.filter(day__range=days).order_by("day")
    topics = {each.event_id: each.topic for each in described}
    copies = {(each.event_id, copy) for each in described for copy, _ in each.copies}
    rows = [row for row in rows if selection.admits_language(row.article.language)]
    events = grouped(rows, lambda row: row.event_id)
    rows = [row for row in rows if selection.admits_section(section_of(events[row.event_id]))]
    stories = []
    for story, some in grouped(rows, lambda row: row.event.story_id).items():
        own = [row for row in some if (row.event_id, row.pk) not in copies]
        developments, latest = len({r.event_id for r in some}), max(r.number for r in some)
        rank = publisher_count(own), developments, publisher_count(some), len(some), latest
        votes = Counter(filter(None, (topics.get(row.event_id) for row in some)))
        topic = max(votes, key=votes.get, default="")
        stories.append((rank, story, topic, {row.pk for row in some}, publisher_count(some)))
    return [story[1:] for story in sorted(stories, reverse=True)]


def shared_reports(stream, period, publisher):
    reports = stream.memberships.filter(is_report=True, article__muted=False)
    reports = reports.exclude(publisher=None).exclude(article__published=None)
    carriers = Counter(reports.values_list("event", flat=True))
    audible = stream.articles.filter(muted=False).values_list("pk", "publisher", "time")
    articles = {row[0]: DatedReport(*row) for row in audible}
    earliest = dict(
        EventDescription.objects.filter(is_latest=True).values_list("event", "earliest")
    )
    shared = []
    for row in reports.filter(period.condition(), publisher=publisher):
        firsts = [articles[pk] for pk in earliest.get(row.event_id, []) if pk in articles]
        if (size := carriers[row.event_id]) > 1:
            report = articles[row.pk]
            shared.append((report, size, firsts, timing_of(report, firsts, stream.zone)))
    return sorted(shared, key=lambda each: (each[1], each[0]), reverse=True)


def lone_events(stream, period, publisher):
    joined = set(stream.memberships.exclude(publisher=publisher).values_list("event", flat=True))
    rows = [row for row in memberships_in(stream, period) if row.event_id not in joined]
    events = grouped((row for row in rows if not row.article.muted), lambda row: row.event_id)
    latest_first = [(some[0].pk, len(some)) for some in reversed(events.values())]
    return sorted(latest_first, key=lambda event: -event[1])
