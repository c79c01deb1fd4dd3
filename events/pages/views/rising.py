"""The Rising page: what gets more reports than usual, now or at an earlier moment."""

from datetime import UTC, datetime, timedelta

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from events.accounts.access import reading_page
from events.models import Stream
from events.pages.addresses import Address, selection_in
from events.pages.filters import language_links, subject_links, topic_links
from events.pages.forms import MomentForm
from events.pages.live import unchanged, version_of
from events.pages.sparklines import TimeAxis
from events.pages.views.common import reader_language, render_page, stream_view
from events.selectors.front import MOST_ARTICLES_RENEWED
from events.selectors.rising import Rising, rising_moment
from newsfold.stories.rising import DAY

HOUR = timedelta(hours=1)


@reading_page
@require_safe
@stream_view
def rising_page(request: HttpRequest, stream: Stream) -> HttpResponse:
    now = timezone.now()
    version = version_of(stream, now)
    if answer := unchanged(request, version):
        return answer
    form, selection = MomentForm(request.GET), selection_in(request, stream)
    latest = rising_moment(stream, now)
    asked = form.cleaned_data["at"] if form.is_valid() else None
    moment = min(asked or latest, now).astimezone(UTC)
    rising = Rising(stream, moment, selection, reader_language(request))
    here = Address.keeping(request.GET, request.path, _query(asked) if asked else "")
    hour = timezone.localtime(moment).replace(minute=0, second=0, microsecond=0).astimezone(UTC)
    earlier, later = hour if hour < moment else hour - HOUR, hour + HOUR
    context = {
        "stream": stream,
        "form": form,
        "version": version,
        "here": here,
        "poll": rising.article_count <= MOST_ARTICLES_RENEWED and here,
        "is_live": moment == now,
        "is_latest": not asked,
        "rising": rising,
        "selection": selection,
        "axis": TimeAxis(moment - DAY, moment),
        "subjects": subject_links(here, stream, request.user),
        "topics": topic_links(here, selection, rising.topic_counts),
        "languages": language_links(here, selection, rising.language_counts),
        "earlier": (earlier, _query(earlier)),
        "later": (later, _query(later)) if later <= latest else None,
    }
    return render_page(
        request, "pages/rising.html", context, status=200 if form.is_valid() else 400
    )


def _query(moment: datetime) -> str:
    # The offset tells apart the two hours of one name when the clocks go back.
    return urlencode({"at": timezone.localtime(moment).isoformat("T", "minutes")})
