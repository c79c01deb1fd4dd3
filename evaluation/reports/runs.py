"""Chooses the report that suits a run."""

from collections.abc import Sequence

from evaluation.models import Run, Trial
from evaluation.reports.papers import croatian_sections, thesis_sections
from evaluation.reports.parts import Report
from evaluation.reports.sweeps import settings_section
from evaluation.reports.trials import about, trial_report

_PRESETS = {Run.Kind.THESIS.value: thesis_sections, Run.Kind.CROATIAN.value: croatian_sections}


def run_report(run: Run, trials: Sequence[Trial]) -> Report:
    """A sweep that was cut short shows the settings that it reached."""
    if trials and not run.is_sweep:
        return trial_report(trials[0])
    sections = [settings_section(run, trials)] if trials else []
    if run.kind in _PRESETS and len(trials) == run.size:
        sections[:0] = _PRESETS[run.kind](trials)
    return Report(f"run-{run.pk}", about(run, trials), sections)
