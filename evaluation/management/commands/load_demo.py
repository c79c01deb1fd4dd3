from typing import Any

from django.core.management import BaseCommand

from events import demo
from events.intake.files import ReadOptions, read_articles
from events.intake.incoming import Incoming
from events.models import Stream
from events.store.articles import store_articles
from events.store.step import Clusterer


class Command(BaseCommand):
    help = "Load the fictional demo stream. Safe to repeat."

    def handle(self, *args: Any, **options: Any) -> None:
        defaults = {"timezone": demo.TIMEZONE, "fictional": True}
        stream, _ = Stream.objects.get_or_create(name=demo.STREAM, defaults=defaults)
        rows = read_articles(demo.ARTICLES, ReadOptions(stream.timezone))
        store_articles(stream, [row for row in rows if isinstance(row, Incoming)])
        clusterer = Clusterer()
        while clusterer.step(stream.pk):
            pass
