import pytest

from tests.clustering.papers import dense
from tests.clustering.papers.samples import documents_of, random_stream, verdicts_of

NAME = "single-pass"


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rule", ["strict", "follow-ups", "off"])
def test_it_agrees_with_a_dense_implementation(seed, rule):
    matrix, times, publishers = random_stream(seed, days=6)
    verdicts = verdicts_of(
        NAME,
        documents_of(matrix, times, publishers),
        publisher_rule=rule,
        window_days=2.5,
        threshold=0.5,
        detection_threshold=0.3,
    )
    events, bests = dense.single_pass(matrix, times, publishers, 2.5, 0.5, rule)
    assert [verdict.event for verdict in verdicts] == events
    assert [1 - verdict.novelty for verdict in verdicts] == pytest.approx(bests, abs=1e-4)
    assert [verdict.first_story for verdict in verdicts] == [best < 0.3 for best in bests]


def test_between_the_thresholds_an_article_opens_an_event_but_is_no_first_story():
    documents = documents_of([[1, 1, 0], [1, 0, 1]])
    second = verdicts_of(NAME, documents, threshold=0.9, detection_threshold=0.1)[1]
    assert (second.opens, second.first_story, second.runner_up) == (True, False, 0)
