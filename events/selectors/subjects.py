"""Which subjects a person may see. Every read of a subject begins here, so that none leaks."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from events.models import Membership, Stream, Subject
from events.selectors.columns import IdRange
from events.selectors.search import Filters, matches

# One answer serves both cases, so that nobody learns which subjects exist.
NO_SUCH_SUBJECT = "That subject is private or has been deleted."


def visible_subjects(stream: Stream, user: Any) -> QuerySet[Subject]:
    """The user's own and the shared ones, by name. A visitor with no account sees none."""
    if not user.is_authenticated:
        return stream.subjects.none()
    return _by_name(stream.subjects.filter(Q(owner=user) | Q(is_shared=True)))


def shared_subjects(stream: Stream) -> QuerySet[Subject]:
    """Those that an API token may see, since it belongs to nobody."""
    return _by_name(stream.subjects.filter(is_shared=True))


def may_change(subject: Subject, user: Any) -> bool:
    is_editor = user.has_perm("events.correct_event")
    return user.is_authenticated and (
        subject.owner_id == user.pk or (subject.is_shared and is_editor)
    )


def subject_labels(subjects: Collection[Subject]) -> dict[int, str]:
    """Their names by id. Where two people chose one name, the owner's is added."""
    uses = Counter(subject.name.casefold() for subject in subjects)
    alike = [subject for subject in subjects if uses[subject.name.casefold()] > 1]
    owned = {each.pk: f"{each.name} ({each.owner})" for each in alike if each.owner}
    return {subject.pk: subject.name for subject in subjects} | owned


def subject_matches(subject: Subject, ids: IdRange | None = None) -> QuerySet[Membership]:
    """Muted articles are among them, as in a search."""
    return matches(subject.stream, None, Filters(subject=subject), ids)


def _by_name(subjects: QuerySet[Subject]) -> QuerySet[Subject]:
    return subjects.order_by(Lower("name"), "pk")
