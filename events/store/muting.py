"""Brings the stored articles in line with a stream's mute rules."""

from events.models import Article, MuteRule
from events.store.locks import let_writers_in, taking_in

ARTICLES_PER_COMMIT = 5000


def apply_mute_rules(stream_id: int) -> None:
    last: int | None = 0
    while last is not None:
        last = _apply_after(stream_id, last)
        if last is not None:
            let_writers_in()


def _apply_after(stream_id: int, last: int) -> int | None:
    # Under the intake's lock, and with the rules read anew, no article keeps an older verdict.
    with taking_in(stream_id):
        rules = list(MuteRule.objects.filter(stream=stream_id))
        articles = Article.objects.filter(stream=stream_id, pk__gt=last).order_by("pk")
        fields = ("pk", "muted", "title", "url", "section", "publisher")
        rows = list(articles.values_list(*fields)[:ARTICLES_PER_COMMIT])
        changes: dict[bool, list[int]] = {True: [], False: []}
        for pk, muted, *article in rows:
            if any(rule.matches(*article) for rule in rules) != muted:
                changes[not muted].append(pk)
        for muted, ids in changes.items():
            Article.objects.filter(pk__in=ids).update(muted=muted)
    return rows[-1][0] if len(rows) == ARTICLES_PER_COMMIT else None
