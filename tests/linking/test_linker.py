"""The linker by itself, on articles whose events are given."""

import csv
import random
from dataclasses import replace

import numpy as np
import pytest

import newsfold
from events import demo
from newsfold.clustering.c3m import C3M
from newsfold.clustering.grouping import Grouping
from newsfold.clustering.settings import Settings, SettingsError
from newsfold.clustering.types import DAY, Document
from newsfold.collection import documents
from newsfold.fitting import stories as fitting
from newsfold.scorer.files import Scorer
from newsfold.stories.evidence import EVIDENCE
from newsfold.stories.linker import StoryLinker, as_decided
from newsfold.stories.types import Link, StoryGrouping, StoryMerge
from newsfold.testing import random_stream
from newsfold.text.analysis import Analyser
from tests.affairs import BY_NAMES
from tests.clustering.streams import mixed_stream

EAGER = fitting.linear_network({"words_broad": 12}, -6)


def decided(*reports):
    """Each report is an event and a title. They come an hour apart."""
    analyse, first = Analyser().analyse, {}
    made = [Document(n, 3600 * n, n, analyse(each[1], "")) for n, each in enumerate(reports, 1)]
    event_of = {n: first.setdefault(each[0], n) for n, each in enumerate(reports, 1)}
    return list(as_decided(made, event_of))


def stories(linker, articles):
    grouping = StoryGrouping()
    for (_, verdict), changes in zip(articles, linker.link(articles), strict=True):
        grouping.add(verdict, changes)
    return grouping.story_of


@pytest.mark.parametrize("is_tight", [False, True])
def test_restarts_forgetting_and_batches_change_no_decision(is_tight, request):
    if is_tight:
        request.getfixturevalue("tight_arrays")
    kinds = set()
    for seed in range(3):
        chance, stream = random.Random(seed), random_stream(seed, size=200, topics=6)
        articles = list(zip(stream, C3M(Settings()).run(stream), strict=True))
        steady, stored = StoryLinker(EAGER).link(articles), StoryGrouping()
        linker, loaded = StoryLinker(EAGER), set()
        for position, (document, verdict) in enumerate(articles):
            if chance.random() < 0.15:
                linker, loaded = StoryLinker(EAGER), set()
            for day in [day for day in loaded if chance.random() < 0.05]:
                linker.forget(day)
                loaded.remove(day)
            wanted = {*linker.days_around(document.time // DAY), chance.randrange(12)} - loaded
            loaded |= wanted
            final = Grouping(each for _, each in articles[:position]).final if wanted else {}
            for earlier in chance.sample(stream[:position], position):
                if earlier.time // DAY in wanted:
                    linker.count(earlier, final[earlier.number])
            for event in linker.unheld([(document, verdict)]) & stored.story_of.keys():
                linker.hold(event, stored.story_of[event])
            assert linker.link([(document, verdict)]) == [steady[position]]
            stored.add(verdict, steady[position])
            kinds.update(map(type, steady[position]))
    assert kinds == {Link, StoryMerge}


def test_a_linker_that_takes_turns_with_another_decides_as_one_alone():
    stream, chance = sorted(mixed_stream(0), key=lambda each: each.time), random.Random(0)
    stream = [replace(each, number=number) for number, each in enumerate(stream, 1)]
    articles = list(zip(stream, C3M(Settings()).run(stream), strict=True))
    steady, stored, grouping = StoryLinker(EAGER).link(articles), StoryGrouping(), Grouping()
    linker, told = StoryLinker(EAGER), {}
    for (document, verdict), changes in zip(articles, steady, strict=True):
        if is_ours := chance.random() < 0.6:
            for number, event in grouping.final.items() - told.items():
                linker.count(stream[number - 1], event)
            for event, story in stored.story_of.items():
                linker.hold(event, story)
            assert linker.link([(document, verdict)]) == [changes]
        grouping.add(verdict)
        stored.add(verdict, changes)
        told = dict(grouping.final) if is_ours else told
    assert any(steady)


def test_an_established_story_takes_only_what_carries_its_name():
    fire = "wildfire crews flames evacuation near {} {}".format
    reports = [("first", fire("Orlec", f"word{n}")) for n in range(16)]
    reports += [("elsewhere", fire("Tisno", "tonight")), ("again", fire("Orlec", "today"))]
    story_of = stories(StoryLinker(fitting.linear_network({}, 1)), decided(*reports))
    assert story_of[1] == story_of[18] != story_of[17]


def test_an_event_that_outgrows_a_wrong_link_leaves_for_a_story_of_its_own():
    reports = [("dam", "the Orlec Vessa Brod dam bursts")] * 3
    reports += [("chess", "the Orlec Vessa Brod chess final")]
    assert len(set(stories(StoryLinker(BY_NAMES), decided(*reports)).values())) == 1
    reports += [("chess", "the Tisno Kupra Malin chess final")] * 15
    story_of = stories(StoryLinker(BY_NAMES), decided(*reports))
    assert story_of[1] == 1 != story_of[4]


def test_a_name_is_cohesive_when_its_articles_share_more_than_the_name():
    def cohesion(titles):
        reports = [(n, f"the Orlec {title}") for n, title in enumerate(titles)]
        trace = StoryLinker(fitting.linear_network({}, -9)).trace(decided(*reports))
        return trace.evidence[-1, list(EVIDENCE).index("cohesion")]

    loose = cohesion(f"{n}a {n}b {n}c" for n in range(10, 22))
    assert cohesion(f"flood dam river {n}c" for n in range(10, 22)) > 2 * loose


def test_the_evidence_on_sizes_times_and_publishers_is_what_its_names_say():
    articles = decided(*[("dam", "Orlec dam bursts")] * 3, ("aid", "Orlec dam aid"))
    articles[-1][0].publisher = 1
    evidence = StoryLinker(BY_NAMES).trace(articles).evidence[-1]
    expected = {"smaller_size": 0, "larger_size": np.log(3), "larger_events": 0, "gap": np.log(3)}
    expected |= {"same_language": 1, "same_publisher": 1 / 3}
    found = dict(zip(EVIDENCE, evidence.tolist(), strict=True))
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_the_shipped_weights_link_the_demos_running_story_across_languages():
    result = newsfold.cluster(demo.ARTICLES)
    with demo.ARTICLES.open(encoding="utf-8") as file:
        rows = zip(result.numbers, csv.DictReader(file), strict=True)
        labels = {number: row["event"] for number, row in rows}
    first = {label: number for number, label in sorted(labels.items(), reverse=True)}
    made = documents(result.collected, C3M(result.settings).analyser(), result.collected_languages)
    event_of = {number: first[label] for number, label in labels.items()}
    story_of = stories(StoryLinker(), list(as_decided(made, event_of)))
    tanker = story_of[first["tanker-refloated"]]
    together = {labels[event] for event, story in story_of.items() if story == tanker}
    assert len(together) >= 3
    assert all(label.startswith("tanker") for label in together)


def test_a_scorers_own_weights_link_the_stories_and_another_versions_are_refused(tmp_path):
    path, always = tmp_path / "scorer.json", fitting.linear_network({}, 9)
    path.write_bytes(Scorer({"stories": fitting.linear_network({}, -9)}).as_bytes())
    never = newsfold.cluster(demo.ARTICLES, scorer=path)
    path.write_bytes(Scorer({"stories": always}).as_bytes())
    assert len(set(newsfold.cluster(demo.ARTICLES, scorer=path).stories)) < len(set(never.stories))
    assert len(set(never.stories)) == len(set(never.events))
    renamed = replace(always, evidence=("other", *always.evidence[1:]))
    path.write_bytes(Scorer({"stories": renamed}).as_bytes())
    with pytest.raises(SettingsError, match="Fit it again"):
        newsfold.cluster(demo.ARTICLES, scorer=path)
