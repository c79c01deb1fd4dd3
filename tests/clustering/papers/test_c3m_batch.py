import numpy as np
import pytest

from tests.clustering.papers import dense
from tests.clustering.papers.samples import (
    FIGURE_3_2,
    documents_of,
    events_of,
    random_stream,
    verdicts_of,
)

NAME = "c3m-batch"


def test_the_sample_matrix_has_two_seeds_and_the_earlier_of_equals_is_one():
    verdicts = verdicts_of(NAME, documents_of(FIGURE_3_2))
    assert [verdict.event for verdict in verdicts] == [0, 1, 0, 0, 1]
    assert verdicts[1].figures["power"] == pytest.approx(9 / 16 * 7 / 16 * 4)


def test_a_copy_of_a_seed_is_passed_over():
    long, short = [1, 1, 1, 1, 0, 0], [0, 0, 0, 0, 1, 1]
    assert events_of(NAME, documents_of([long, long, short, short])) == [0, 0, 2, 2]


def test_small_coefficients_do_not_make_unrelated_seeds_false():
    assert set(events_of(NAME, documents_of([[1, 0], [0, 1]] * 1500))) == {0, 1}


def test_the_first_story_is_the_earliest_article_and_not_the_seed():
    verdicts = verdicts_of(NAME, documents_of([[1, 1, 0], [1, 1, 1]]))
    assert [(each.event, each.first_story) for each in verdicts] == [(1, True), (1, False)]


def test_an_article_that_no_seed_may_take_goes_to_the_ragbag():
    verdicts = verdicts_of(NAME, documents_of([[1, 1, 0], [1, 1, 1]], publishers=[7, 7]))
    assert [(each.event, each.ragbag) for each in verdicts] == [(0, True), (1, False)]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("weighting", ["binary", "weighted"])
@pytest.mark.parametrize("rule", ["strict", "off"])
def test_it_agrees_with_a_dense_implementation(seed, weighting, rule):
    matrix, _, publishers = random_stream(seed, days=1, terms=30)
    matrix[-8:] = matrix[:8]
    documents = documents_of(matrix, publishers=publishers)
    weighted = weighting == "weighted"
    expected = dense.batch(matrix if weighted else np.sign(matrix), publishers, weighted, rule)
    assert events_of(NAME, documents, weighting=weighting, publisher_rule=rule) == expected
