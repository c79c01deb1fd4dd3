"""Drafts each template's briefing when its time has come.

The draft, its mails and the record that the day is done are one transaction, so a crash at any
point leaves either all of them or a draft that is still owed.
"""

import logging
from datetime import date, datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction

from events.alerts.mail import has_mail_server
from events.briefings import documents, mailing
from events.models import Briefing, BriefingTemplate
from events.selectors.drafts import draft_of
from events.store.pending import DATABASE_TROUBLE

# A draft that is found this late follows an outage, and feeds get as long again to catch up.
LATE = timedelta(minutes=5)
BACKLOG = timedelta(minutes=1)
LONGEST_WAIT = timedelta(minutes=30)
RETRY_AFTER = timedelta(minutes=5)
DAYS_REMEMBERED = 30

logger = logging.getLogger(__name__)


def draft_due_briefings(now: datetime) -> None:
    templates = BriefingTemplate.objects.filter(owner__is_active=True)
    for template in templates.select_related("stream", "owner"):
        try:
            _draft_if_due(template, now)
        except DATABASE_TROUBLE:
            raise
        except Exception:
            logger.exception("The template %d could not draft its briefing", template.pk)
            templates.filter(pk=template.pk).update(failed=now)


def draft_now(template: BriefingTemplate, end: datetime, user: User) -> Briefing:
    """It is never mailed unapproved, and does not stand for the day's own draft."""
    return documents.create(draft_of(template, end), user)


def _draft_if_due(template: BriefingTemplate, now: datetime) -> None:
    if not (slot := template.owed_slot(now)):
        return
    day, moment = slot
    if template.failed and template.failed <= now < template.failed + RETRY_AFTER:
        return
    if not _must_wait(template, moment, now):
        end = moment if now - moment < LATE else now.replace(second=0, microsecond=0)
        _store(draft_of(template, end), day, now)


def _must_wait(template: BriefingTemplate, moment: datetime, now: datetime) -> bool:
    """A briefing that is mailed while articles wait for events or the index would miss them."""
    if not (template.noticed and moment <= template.noticed <= now):
        template.noticed = now
        BriefingTemplate.objects.filter(pk=template.pk).update(noticed=now)
    waited, stream = now - template.noticed, template.stream
    follows_outage = template.noticed - moment >= LATE and waited < LATE
    waiting = stream.pending.filter(set_aside=False, since__lt=now - BACKLOG)
    is_behind = waiting.exists() or stream.unindexed.exists()
    return follows_outage or (waited < LONGEST_WAIT and is_behind)


@transaction.atomic
def _store(briefing: Briefing, day: date, now: datetime) -> None:
    templates = BriefingTemplate.objects.filter(pk=briefing.template_id or 0)
    template = templates.select_for_update(no_key=True).first()
    # Another worker may have drafted it meanwhile, or its owner changed the schedule.
    if not (template and (slot := template.owed_slot(now)) and slot[0] == day):
        return
    days = [*template.drafted_days, day.isoformat()][-DAYS_REMEMBERED:]
    templates.update(drafted_days=days, noticed=None, failed=None)
    documents.create(briefing, None)
    if not (has_mail_server() and briefing.story_count):
        return
    if template.mailing == BriefingTemplate.Mailing.AT_ONCE:
        mailing.mail(briefing)
    else:
        mailing.ask_for_approval(briefing, template)
