"""Floors on real news. docs/benchmarks.md has the figures themselves."""

from functools import cache

import pytest

from benchmarks.conditions import f1_of, items_of, newest_day_first, shuffled
from benchmarks.methods import read_corpus

pytestmark = pytest.mark.corpus


@cache
def analysed(path):
    return items_of(read_corpus(path))


@pytest.mark.parametrize(
    ("name", "arrange", "floor"),
    [
        ("hr-day", list, 0.905),
        ("en-days", list, 0.915),
        ("hr-day", shuffled, 0.88),
        ("hr-day", newest_day_first, 0.88),
    ],
)
def test_it_groups_real_news_in_any_order(corpora, name, arrange, floor):
    assert f1_of(arrange(analysed(corpora / name / "articles.jsonl")))[0] >= floor
