import pickle
import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

import newsfold
from newsfold.clustering.c3m import C3M
from newsfold.clustering.c3m.method import THRESHOLD
from newsfold.clustering.grouping import Grouping
from newsfold.clustering.settings import Settings, SettingsError
from newsfold.clustering.types import DAY, Document, HeldEvent, Move
from newsfold.testing import check_restarts
from newsfold.text.features import TOKEN, Features
from newsfold.text.sounds import sound_of
from tests.clustering.streams import HOUR, StoredEvents, method_of, mixed_stream, random_stream

FLOOD, VOTE = range(100, 110), range(200, 210)


def article(number, terms, *, hours=0.0, publisher=None):
    tokens = b"".join(TOKEN.pack(term, sound_of(f"a{term}")) for term in terms)
    return Document(number, int(hours * HOUR), publisher, Features("en", tokens))


def warmed(**options):
    """A method that has seen some unrelated news."""
    method = method_of(**options)
    for number in range(1, 51):
        method.decide(article(number, range(1000 * number, 1000 * number + 10)))
    return method


def record_of(method, documents):
    record = StoredEvents()
    for verdict in method.run(documents):
        record.add(verdict)
    return record


def test_a_covered_article_joins_and_says_why():
    method = warmed()
    seed = method.decide(article(101, FLOOD))
    method.decide(article(102, VOTE))
    verdict = method.decide(article(103, [*FLOOD[:7], *VOTE[:2]], hours=1))
    assert (seed.opens, seed.first_story, seed.novelty) == (True, True, 1.0)
    assert (verdict.event, verdict.first_story, verdict.runner_up) == (101, False, 102)
    assert verdict.score > max(THRESHOLD, verdict.runner_up_score)
    assert verdict.novelty < 0.5
    assert list(verdict.shared) == list(FLOOD[:5])


def test_a_seed_names_the_best_event_that_it_declined():
    method = warmed()
    method.decide(article(101, FLOOD))
    verdict = method.decide(article(102, [FLOOD[0], *VOTE], hours=1))
    assert (verdict.opens, verdict.runner_up) == (True, 101)
    assert 0 < verdict.score == verdict.runner_up_score < verdict.figures["threshold"]
    assert 0.5 < verdict.novelty < 1


def test_articles_without_terms_stand_alone():
    assert all(each.opens for each in method_of().run([article(1, []), article(2, [])]))


def test_the_second_article_of_a_new_stream_can_join_the_first():
    documents = [article(1, FLOOD), article(2, [*FLOOD[:5], *VOTE[:5]], hours=0.2)]
    assert Grouping(method_of().run(documents)).final == {1: 1, 2: 1}


def test_a_publishers_second_article_meets_a_higher_bar():
    def second(rule, publisher):
        method = warmed(publisher_rule=rule)
        method.decide(article(101, FLOOD, publisher=publisher))
        return method.decide(article(102, [*FLOOD[:8], 1, 2], hours=1, publisher=publisher))

    assert second("strict", 7).opens
    assert second("strict", None).event == second("follow-ups", 7).event == 101
    assert second("follow-ups", 7).score < second("off", 7).score


def test_under_strict_a_refused_article_goes_to_the_next_best_event():
    method = warmed(publisher_rule="strict")
    method.decide(article(101, FLOOD, publisher=7))
    method.decide(article(102, VOTE, publisher=8))
    assert method.decide(article(103, [*FLOOD, *VOTE[:6]], publisher=7)).event == 102


def test_under_strict_no_event_has_a_publisher_twice_even_after_merges():
    merges = 0
    for seed in range(30):
        record = record_of(method_of(publisher_rule="strict"), random_stream(seed, topics=20))
        merges += record.merges
        for event in record.events.values():
            known = [each.publisher for each in event.members if each.publisher is not None]
            assert len(known) == len(set(known))
    assert merges > 5


def test_no_article_is_further_from_its_seed_than_an_event_lives():
    for seed in range(10):
        for event in record_of(method_of(window_days=1.4), random_stream(seed)).events.values():
            assert all(abs(member.time - event.time) <= DAY for member in event.members)


def test_a_daily_column_does_not_chain_for_weeks():
    documents = [article(day + 1, FLOOD, hours=24 * day) for day in range(30)]
    assert max(Counter(Grouping(method_of().run(documents)).final.values()).values()) <= 6


@pytest.mark.parametrize(("corrected", "final"), [(False, 101), (True, 102)])
def test_events_that_grow_together_merge_unless_a_person_corrected_one(corrected, final):
    method = warmed()
    verdicts = [method.decide(article(101, FLOOD)), method.decide(article(102, VOTE, hours=0.1))]
    method.hold(HeldEvent(102, verdicts[1].member.time, [verdicts[1].member], corrected))
    both = (article(n, [*FLOOD, *VOTE, n + 500], hours=0.2) for n in range(103, 109))
    verdicts += method.run(both)
    grouping = Grouping(verdicts)
    assert (grouping.first[102], grouping.final[102]) == (102, final)


def test_a_higher_threshold_gives_more_events():
    documents = random_stream(0, size=300)
    counts = [
        len(record_of(method_of(threshold=threshold), documents).events)
        for threshold in (0, 0.05, 0.09, 0.15, 1)
    ]
    assert counts == sorted(set(counts))


def test_batches_change_no_verdict(tight_arrays):
    documents, batched, chance = mixed_stream(0), method_of(), random.Random(0)
    cuts = [0, *sorted(chance.choices(range(len(documents)), k=20)), len(documents)]
    verdicts = [each for a, b in pairwise(cuts) for each in batched.decide_all(documents[a:b])]
    assert verdicts == list(map(method_of().decide, documents))


def test_a_subclass_that_revises_each_verdict_is_asked_for_each():
    class Doubting(C3M):
        def decide(self, document):
            return replace(super().decide(document), novelty=0.5)

    assert {each.novelty for each in Doubting(Settings()).run(random_stream(0))} == {0.5}


def test_an_admitted_article_is_weighed_as_a_decided_one():
    documents = random_stream(0)
    decided = [verdict.member for verdict in method_of().run(documents)]
    assert list(map(method_of().admit, documents)) == decided


@pytest.mark.parametrize(("rule", "events"), [("follow-ups", 1), ("strict", 300)])
def test_identical_articles_make_one_event_unless_the_rule_forbids_it(rule, events):
    documents = [article(number, FLOOD, publisher=7) for number in range(1, 301)]
    assert len(record_of(method_of(publisher_rule=rule), documents).events) == events


def test_memory_stays_level_over_months_of_new_words(tight_arrays):
    method, daily, sizes = method_of(), random_stream(0, size=8, days=1, late=0), []

    def months():
        for day in range(120):
            for each in daily:
                features = Features.of_counts(
                    {10_000 * day + term: n for term, n in each.features.counts.items()}
                )
                yield replace(
                    each, number=100 * day + each.number, time=day * DAY, features=features
                )
            sizes.append(len(pickle.dumps(method._window)))

    list(method.run_in_time_order(months()))
    assert max(sizes[90:]) < 1.1 * max(sizes[:60])


def test_a_late_article_meets_its_own_days():
    method = warmed()
    method.decide(article(101, FLOOD))
    method.decide(article(102, FLOOD, hours=24 * 100))
    assert method.decide(article(103, FLOOD, hours=-2)).event == 101


def test_articles_move_but_never_a_seed_nor_into_or_out_of_a_corrected_event():
    moves = 0
    for seed in range(20):
        method, record, chance = method_of(), StoredEvents(), random.Random(seed)
        for document in random_stream(seed, topics=4, days=2):
            verdict = method.decide(document)
            for change in verdict.changes:
                assert not record.events[change.target].corrected
                if isinstance(change, Move):
                    assert change.article != change.source
                    moves += 1
            record.add(verdict)
            if len(record.events) > 5 and chance.random() < 0.01:
                for event in record.correct(chance):
                    method.hold(event)
    assert moves > 5


def test_a_restart_changes_nothing_in_two_languages_with_an_encoders_vectors(
    monkeypatch, tight_arrays
):
    monkeypatch.setattr("newsfold.testing.random_stream", mixed_stream)
    check_restarts(C3M, encoder="default")


def test_names_and_numbers_join_an_event_across_languages_and_alphabets():
    method = warmed()
    titles = {
        "en": "Drone MQ-9 Reaper lost off Sevastopol after Su-27 intercept, Pentagon tells Lavrov",
        "pl": "Dron MQ-9 Reaper spadł koło Sewastopola po manewrze Su-27, Pentagon wini Ławrowa",
        "uk": "Дрон MQ-9 Reaper упав біля Севастополя через Су-27, Пентагон звинувачує Лаврова",
    }
    analyser = method.analyser()
    verdicts = [
        method.decide(Document(101 + n, 600 * n, n, analyser.analyse(title, "", language)))
        for n, (language, title) in enumerate(titles.items())
    ]
    assert [verdict.event for verdict in verdicts] == [101, 101, 101]
    spellings = analyser.spellings(titles["pl"], "", "pl")
    assert {spellings[term][1] for term in verdicts[1].shared} & {
        "Reaper",
        "Pentagon",
        "Sewastopola",
    }


def test_live_blogs_on_different_happenings_stay_apart():
    result = newsfold.cluster(Path(__file__).with_name("live-blogs.csv"))
    assert result.events == [1, 1, 1, 1, 5, 6, 7, 7, 9]


@pytest.mark.filterwarnings("ignore::newsfold.IntakeWarning")
@pytest.mark.parametrize("field", ["title", "text"])
def test_news_in_a_script_without_spaces_is_grouped_with_or_without_titles(field):
    news = [
        "台风登陆福建沿海，港口关闭，渡轮停航",
        "国家队在决赛中击败巴西夺得冠军",
        "福建港口因台风登陆关闭，沿海渡轮全部停航",
        "央行宣布下调存款准备金率",
    ]
    rows = [{field: each, "source": f"Paper {n}", "language": "zh"} for n, each in enumerate(news)]
    assert newsfold.cluster(rows).events == [1, 2, 1, 4]


@pytest.mark.filterwarnings("ignore::newsfold.IntakeWarning")
def test_one_shared_word_makes_no_event_in_a_small_file():
    titles = [
        "Minister resigns over leak",
        "Gas leak empties school",
        "Minister resigns in leak row",
    ]
    rows = [
        {"title": each, "source": f"Paper {n}", "language": "en"} for n, each in enumerate(titles)
    ]
    assert newsfold.cluster(rows).events == [1, 2, 1]


def test_a_file_that_is_no_scorer_is_refused(tmp_path):
    (tmp_path / "scorer.json").write_text("{}")
    with pytest.raises(SettingsError, match="not a file that this version's fit wrote"):
        method_of(scorer=tmp_path / "scorer.json")
