from datetime import date, timedelta

import pytest
from django.utils import timezone

from benchmarks.install import wait_for
from evaluation.gold_sets.from_streams import save_day_as_gold
from evaluation.models import Run
from evaluation.runs import execution, monitor, plans, status
from evaluation.tasks import carry_out_runs, start_run
from events.models import Event, Membership
from events.store import corrections
from newsfold import __version__
from newsfold.clustering.settings import SettingsError
from newsfold.intake.incoming import IntakeError
from newsfold.measures.prediction_tables import PredictionTable
from newsfold.text.analysis import Analyser
from tests.evaluation.samples import LABELS, fill, finish_runs
from tests.news import article, publish

THRESHOLDS = plans.sweep("c3m", {"threshold": [0.1, 0.5, 1]})


def ended(run):
    finish_runs()
    run.refresh_from_db()
    return run


def test_a_run_records_itself_and_repeats_exactly(finished, gold_set):
    run, again = finished(), finished()
    assert (run.status, run.progress, run.claimed) == ("done", 1, None)
    assert (run.data_hash, run.version) == (gold_set.data_hash, __version__)
    assert min(run.seconds, run.peak_memory) > 0
    trial, other = run.trials.get(), again.trials.get()
    assert {"threshold", "window_days"} <= trial.settings.keys()
    assert (trial.scores, trial.prediction()) == (other.scores, other.prediction())


def test_a_lost_message_and_a_doubled_one_both_give_one_result(gold_set):
    run = start_run(gold_set, None, "sweep", "", plan=THRESHOLDS)
    carry_out_runs()
    carry_out_runs()
    assert run.trials.count() == 3
    assert not status.claim(run)


def test_a_sweep_takes_turns_yet_analyses_the_text_once(gold_set, monkeypatch):
    analysed, analyse_all = [], Analyser.analyse_all

    def watched(self, articles):
        analysed.extend(articles)
        return analyse_all(self, articles)

    monkeypatch.setattr(Analyser, "analyse_all", watched)
    monkeypatch.setattr(execution, "TURN_SECONDS", -1)
    run = start_run(gold_set, None, "sweep", "", plan=THRESHOLDS)
    executor = execution.Executor()
    assert [executor.take_turn() for _ in range(4)] == [True, True, True, False]
    assert (ended(run).status, len(analysed)) == ("done", 6)


def test_a_cancelled_sweep_keeps_what_it_reached(gold_set, monkeypatch):
    monkeypatch.setattr(execution, "TURN_SECONDS", -1)
    run = start_run(gold_set, None, "sweep", "", plan=THRESHOLDS)
    executor = execution.Executor()
    executor.take_turn()
    claimed = status.claim_next(Run)
    status.end(Run.objects.all(), "cancelled")
    executor.work_on(claimed)
    assert (ended(run).status, run.trials.count()) == ("cancelled", 1)


@pytest.mark.django_db(transaction=True)
def test_a_working_run_shows_life_and_stops_when_cancelled(gold_set, monkeypatch):
    monkeypatch.setattr(monitor, "BEAT_SECONDS", 0)
    start_run(gold_set, None, "method", "", plan=[{}])
    run = status.claim_next(Run)

    def stopped():
        try:
            watch.tick()
        except monitor.StoppedError:
            return True

    with monitor.Monitor(run) as watch:
        watch.begin(0, 1, 2)
        watch.tick()
        wait_for(Run.objects.filter(progress=0.5).exists, "progress")
        status.end(Run.objects.all(), "cancelled")
        assert wait_for(stopped, "the stop")


def test_a_silent_run_is_failed_and_a_live_one_is_not(gold_set):
    dead, alive = (start_run(gold_set, None, "method", "", plan=[{}]) for _ in range(2))
    assert all(map(status.claim, (dead, alive)))
    Run.objects.filter(pk=dead.pk).update(claimed=timezone.now() - timedelta(minutes=1))
    carry_out_runs()
    assert (ended(dead).status, dead.error) == ("failed", status.KILLED)
    assert ended(alive).status == "running"


def test_a_failed_run_says_why_and_holds_up_no_other(finished):
    failed = finished({"method": "withdrawn"})
    assert failed.status == "failed"
    assert "Unknown method 'withdrawn'" in failed.error
    assert finished().status == "done"


def test_a_sweep_has_a_limit_and_no_impossible_setting():
    with pytest.raises(SettingsError, match="makes 201 settings"):
        plans.sweep("c3m", {"window_days": range(1, 202)})
    with pytest.raises(SettingsError, match="takes no threshold"):
        plans.sweep("c3m-thesis", {"threshold": [0.1, 0.2]})


class TestLiveEvents:
    def score(self, gold_set, stream):
        return ended(start_run(gold_set, None, "live", "Live", stream=stream))

    def test_they_score_as_a_replay_does_which_changes_none(self, stream, articles, finished):
        fill(stream, articles)
        before = list(Membership.objects.order_by("pk").values_list())
        replayed = finished()
        live = self.score(replayed.gold_set, stream).trials.get().scores
        known = {key: value for key, value in live.items() if value is not None}
        assert known == pytest.approx({key: replayed.trials.get().scores[key] for key in known})
        assert list(Membership.objects.order_by("pk").values_list()) == before

    def test_they_include_corrections(self, stream, articles):
        ids = fill(stream, articles)
        gold_set = save_day_as_gold(stream, date(2026, 3, 2), None)
        corrections.merge(*(Event.objects.get(memberships=pk) for pk in ids[3:5]), None)
        scores = self.score(gold_set, stream).trials.get().scores
        assert scores["bcubed_precision"] < scores["bcubed_recall"] == 1

    def test_another_stream_with_the_same_ids_is_not_mistaken_for_them(self, stream, gold_set):
        publish(stream, *(article(f"Other {n}", given_id=str(n)) for n in range(1, 7)))
        assert "no event for 6 of the 6" in self.score(gold_set, stream).error


def file_prediction(gold, path, name):
    return PredictionTable.open(path, name).prediction(gold)


class TestPredictionFiles:
    def test_events_alone_are_enough_and_other_rows_are_ignored(self, gold, write):
        prediction = file_prediction(gold, write(LABELS + "99,ferry\n"), "tool.csv")
        assert [answer.event for answer in prediction] == [0, 0, 1, 1, 2, 0]
        assert [answer.novelty for answer in prediction] == [1, 0, 1, 0, 1, 0]

    def test_its_own_flags_are_used(self, gold, write):
        rows = "".join(f"{n};;{'TRUE' if n == 2 else 'no'};0,{n}\n" for n in range(1, 7))
        prediction = file_prediction(gold, write("id;event;first_story;novelty\n" + rows), "tool")
        assert prediction[1][2:4] == (True, 0.2)
        assert sum(answer.first_story for answer in prediction) == 1
        assert len({answer.event for answer in prediction}) == 6

    @pytest.mark.parametrize(
        ("content", "cause"),
        [
            ("id,event\n1,a\n", "no event for 5 of the 6"),
            (LABELS + "1,choir\n", "row 8: “1” is in two events"),
            ("id,event,novelty\n1,a,nan\n", "row 2: first_story must be"),
        ],
    )
    def test_a_flawed_one_is_refused(self, gold, write, content, cause):
        with pytest.raises(IntakeError, match=cause):
            file_prediction(gold, write(content), "tool.csv")
