"""Puts runs in the queue."""

from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser

from evaluation.models import GoldSet, Run
from evaluation.tasks import carry_out_runs

User = AbstractBaseUser | AnonymousUser | None


def start_run(gold_set: GoldSet, user: User, kind: str, name: str, **fields: Any) -> Run:
    """`fields` holds a plan, a stream or given answers, as the kind requires."""
    run = Run(gold_set=gold_set, kind=kind, name=name[:300], data_hash=gold_set.data_hash, **fields)
    run.user_id = user.pk if user else None
    run.save()
    carry_out_runs.wake()
    return run


def repeat_run(run: Run, user: User) -> Run:
    inputs = {"plan": run.plan, "stream": run.stream, "given": run.given}
    return start_run(run.gold_set, user, run.kind, run.name, **inputs)
