import math

import py3langid
from hypothesis import given, settings
from hypothesis import strategies as st

from newsfold.intake.language import LanguageSettler
from newsfold.text.language import canonical, detect, language_code, likelihoods

WITHIN = 6.5
WORDS = ["the fire", "je", "požar u Splitu", "się", "rząd", "Београд је", "VLADA", "北京", "2:1"]
WORDS += ["c\u030caj", "\ud800"]
samples = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=12).map(" ".join)


def librarys_likelihoods(sample):
    ranking = py3langid.rank(sample)
    best, worst = ranking[0][1], ranking[-1][1]
    scale, odds = math.sqrt(len(sample.encode(errors="replace"))), {}
    for label, score in ranking if best > worst and any(map(str.isalpha, sample)) else []:
        if best - score <= WITHIN * scale and (code := canonical(language_code(label))):
            odds.setdefault(code, (score - best) / scale)
    return odds


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(samples, max_size=6))
def test_a_batch_gets_exactly_the_librarys_answers(batch):
    assert list(likelihoods(batch, WITHIN)) == list(map(librarys_likelihoods, batch))
    labels = [py3langid.classify(sample)[0] for sample in batch]
    assert list(map(detect, batch)) == [canonical(language_code(label)) for label in labels]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.lists(
        st.tuples(samples, samples, st.sampled_from(["", "", "pl"]), st.sampled_from([None, 1, 2]))
    )
)
def test_a_batch_is_settled_as_its_articles_would_be_one_by_one(articles):
    settler = LanguageSettler("hr")
    assert LanguageSettler("hr").settle_all(articles) == [settler.settle(*a) for a in articles]
