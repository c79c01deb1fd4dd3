"""The front page, and the table of runs that gold sets' pages share with it."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from evaluation.models import GoldSet, Run, Trial
from evaluation.reports.sweeps import leading_trial
from evaluation.runs.status import fail_silent_runs
from evaluation.views.common import needs

RUNS_A_PAGE = 25


@needs("evaluation.view_run")
def front(request: HttpRequest) -> HttpResponse:
    gold_sets = GoldSet.objects.defer("article_ids", "findings").annotate(run_count=Count("runs"))
    context = {"gold_sets": gold_sets.order_by("name", "-version")}
    return render(request, "evaluation/front.html", context | run_table(request, Run.objects.all()))


def run_table(request: HttpRequest, runs: QuerySet[Run]) -> dict[str, Any]:
    fail_silent_runs()
    trials = Prefetch("trials", Trial.objects.only("run", "scores"))
    light = runs.defer("given", "gold_set__article_ids", "gold_set__findings")
    listed = light.select_related("gold_set").prefetch_related(trials)
    page = Paginator(listed, RUNS_A_PAGE).get_page(request.GET.get("page"))
    return {"page": page, "runs": [(run, leading_trial(run)) for run in page]}
