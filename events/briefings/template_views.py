"""A template's settings, for its owner."""

from datetime import datetime, timedelta

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from events.briefings import drafting, mailing
from events.briefings.files import site_of
from events.briefings.forms import TemplateForm
from events.briefings.recipient_views import recipients_context
from events.models import BriefingTemplate, Stream
from events.pages.forms import MomentForm
from events.pages.views.common import stream_view, user_of

DRAFTS_LISTED = 5


@require_http_methods(["GET", "HEAD", "POST"])
@stream_view
def new_template(request: HttpRequest, stream: Stream) -> HttpResponse:
    owned = {"stream": stream, "owner": user_of(request), "site": site_of(request)}
    return _settings_page(request, BriefingTemplate(title="Morning note", **owned))


@require_http_methods(["GET", "HEAD", "POST"])
def template_page(request: HttpRequest, pk: int) -> HttpResponse:
    template = _own(request, pk)
    with timezone.override(template.stream.zone):
        return _settings_page(request, template)


@require_POST
def draft_briefing(request: HttpRequest, pk: int) -> HttpResponse:
    template, now = _own(request, pk), timezone.now()
    with timezone.override(template.stream.zone):
        if not (form := MomentForm(request.POST)).is_valid():
            messages.error(request, str(form.errors["at"][0]))
            return redirect(template)
    if template.stream.unindexed.exists():
        messages.error(request, "An import is still being indexed. Draft it when that is done.")
        return redirect(template)
    end = min(form.cleaned_data["at"] or now, now)
    return redirect(drafting.draft_now(template, end, user_of(request)))


@require_POST
def delete_template(request: HttpRequest, pk: int) -> HttpResponse:
    mailing.delete_template(template := _own(request, pk))
    messages.success(request, f"The template “{template}” is deleted. Its briefings are kept.")
    return redirect("briefings", template.stream.name)


def _settings_page(request: HttpRequest, template: BriefingTemplate) -> HttpResponse:
    context = {"stream": template.stream, "template": template, "title": template.title}
    if template.pk:
        context |= recipients_context(request, template) | {
            "is_owner": True,
            "next_draft": template.next_draft(timezone.now()),
            "end_of_news": _end_of_old_news(template),
            "drafts": template.briefings.order_by("-pk")[:DRAFTS_LISTED],
        }
    form = TemplateForm(request.POST if request.method == "POST" else None, instance=template)
    if form.is_valid():
        with transaction.atomic():
            form.save_template()
        messages.success(request, "Saved.")
        return redirect(template)
    status = 400 if form.errors else 200
    return render(request, "briefings/template.html", context | {"form": form}, status=status)


def _end_of_old_news(template: BriefingTemplate) -> datetime | None:
    """In an archive, a draft of the last hours would be empty."""
    times = template.stream.memberships.order_by("-time").values_list("time", flat=True)
    latest = times.first()
    is_old = latest and latest < timezone.now() - timedelta(hours=template.hours)
    return latest + timedelta(minutes=1) if latest and is_old else None


def _own(request: HttpRequest, pk: int) -> BriefingTemplate:
    return get_object_or_404(BriefingTemplate, owner=user_of(request), pk=pk)
