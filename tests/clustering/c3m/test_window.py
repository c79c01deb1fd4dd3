"""The weights and the postings, against plain counting."""

import math
import random

import numpy as np
import pytest

from newsfold.clustering.c3m import postings
from newsfold.clustering.c3m.members import MOST_STEMS
from newsfold.clustering.types import DAY, Document
from newsfold.clustering.vectors import unpack, weights_of
from newsfold.text.features import Features
from tests.clustering.streams import method_of, random_stream


def expected_weights(document, earlier, binary):
    near = [each for each in earlier if abs(each.time // DAY - document.time // DAY) <= 2]
    same = [each for each in near if each.features.language == document.features.language]
    raw = {}
    for rank, (term, count) in enumerate(document.features.counts.items()):
        holders = [each for each in same if term in each.features.counts]
        before = sorted((each.time, each.number, each.publisher) for each in holders)
        latest = [publisher for time, _, publisher in before if time <= document.time][-8:]
        own = 0 if document.publisher is None else latest.count(document.publisher)
        frequency = 1 if binary else (1 + math.log(count)) / math.sqrt(1 + rank / 30)
        rarity = 1 / math.sqrt(len(holders) + 3 + 0.015 * (len(same) + 1))
        raw[term] = frequency * rarity * (1 - 0.7 * own / (len(latest) + 2))
    return {term: weight / math.hypot(*raw.values()) for term, weight in raw.items()}


@pytest.mark.parametrize("binary", [False, True])
def test_weights_follow_the_formula_within_each_language_and_in_any_order(binary):
    documents, chance = random_stream(3, size=200), random.Random(0)
    for document in documents:
        document.features = Features(chance.choice(["en", "hr"]), document.features.tokens, 3, 2)
    method = method_of(window_days=2, weighting="binary" if binary else "weighted")
    for index, document in enumerate(documents):
        found = weights_of(method.admit(document).vector)
        assert found == pytest.approx(
            expected_weights(document, documents[:index], binary), abs=1e-4
        )


def test_a_stored_article_comes_back_with_the_same_entries_and_figures():
    first, second = method_of(), method_of()
    members = first.admit_all(random_stream(0))
    for member in members:
        second.count(member)
    second.decide_all([])
    expected, found = first._window.arrays, second._window.arrays
    for name in ("numbers", "times", "figures"):
        np.testing.assert_array_equal(
            *(getattr(each, name)[: len(members)] for each in (found, expected))
        )
    used = expected.used[postings.ENTRIES_USED]
    for name in ("weight", "marks", "grade"):
        np.testing.assert_array_equal(*(each.entries[name][:used] for each in (found, expected)))


def test_an_endless_article_is_cut_to_fit():
    features = Features.of_counts(dict.fromkeys(range(1, 5000), 1))
    member = method_of().admit(Document(1, 0, None, features))
    assert len(unpack(member.vector).terms) == MOST_STEMS
