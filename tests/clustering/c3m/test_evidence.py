"""The evidence and the scores, against dense arithmetic on the stored vectors."""

import math
from itertools import product

import numpy as np
import pytest

from newsfold.clustering.c3m import C3M
from newsfold.clustering.c3m.figures import BY_WORDS
from newsfold.clustering.c3m.members import batch_of
from newsfold.clustering.c3m.postings import LONG, NAME
from newsfold.clustering.settings import Settings
from newsfold.clustering.vectors import SCALE, unpack
from newsfold.scorer.files import shipped
from tests.clustering.streams import mixed_stream, random_stream


@pytest.fixture(scope="module")
def watched():
    documents, method = random_stream(2, days=3), C3M(Settings())
    members = {each.number: each for each in C3M(Settings()).admit_all(documents)}
    seen = [
        (guests, hosts, dict(zip(BY_WORDS, evidence.tolist(), strict=False)), log_odds)
        for document in documents
        for guests, hosts, evidence, log_odds in method.trace(document)
    ]
    assert any(len(guest) > 1 for guest, *_ in seen)
    return members, seen


def dense(members):
    matrix = np.zeros((len(members), 1200))
    for row, member in enumerate(members):
        terms, _, weights, _ = unpack(member.vector)
        matrix[row, list(terms)] = np.array(weights) / SCALE
    return matrix


def test_each_figure_on_stems_time_and_publishers_is_what_its_name_says(watched):
    members, seen = watched
    for guest_numbers, host_numbers, x, _ in seen:
        guests, hosts = ([members[n] for n in side] for side in (guest_numbers, host_numbers))
        a, b = dense(guests), dense(hosts)
        covers, parts = a @ b.T, a.sum(0) * b.sum(0)
        lengths = np.linalg.norm(a.sum(0)), np.linalg.norm(b.sum(0))
        gap = min(abs(one.time - other.time) for one in guests for other in hosts)
        paces = (gap or 2700) / (4300 * (4000 / math.exp(x["window"])) ** (1 / 3))
        same = np.mean([[g.publisher == h.publisher is not None for h in hosts] for g in guests])
        excess = parts.sum() - 0.65 * np.linalg.norm(parts)
        excess -= min(x["guest_background"] ** 2, 0.08) * covers.size
        cover = max(excess, 0) / covers.size**0.43 / math.prod(lengths) ** 0.35 / len(guests) ** 0.3
        cover *= (1 + paces) ** -0.28 * (25 / math.exp(x["guest_length"])) ** 0.2
        expected = {
            "cover": math.sqrt(cover * (0.72 if same else 1)),
            "mean_cover": math.sqrt(covers.mean()),
            "best_cover": math.sqrt(covers.mean(0).max()),
            "cosine": math.sqrt(parts.sum() / math.prod(lengths)),
            "narrowness": np.linalg.norm(parts) / (parts.sum() or 1),
            "guest_covered": (a.sum(0)[parts > 0] ** 2).sum() / lengths[0] ** 2,
            "host_covered": (b.sum(0)[parts > 0] ** 2).sum() / lengths[1] ** 2,
            "host_tightness": lengths[1] / len(hosts),
            "guest_size": math.log(len(guests)),
            "host_size": math.log(len(hosts)),
            "nearest_gap": math.log(0.2 + paces),
            "same_publisher": same,
        }
        assert {name: x[name] for name in expected} == pytest.approx(expected, abs=2e-3)


def test_the_kernel_scores_as_the_plain_network_does(watched):
    rows = np.float32([list(figures.values()) for *_, figures, _ in watched[1]])
    expected = shipped().networks["words"].log_odds(rows)
    np.testing.assert_allclose([each[-1] for each in watched[1]], expected, atol=1e-3)


def sounds_of(member):
    """Each sound's weight, marks and grade."""
    batch, _ = batch_of([member])
    columns = batch.keys, batch.weights / SCALE, batch.marks, batch.grades
    rows = list(zip(*(each.tolist() for each in columns), strict=True))
    return {key: rest for key, *rest in rows[batch.arrivals["stems"][0] :]}


def test_each_figure_on_sounds_is_what_its_name_says():
    documents, method, missing = mixed_stream(2), C3M(Settings()), 0
    sounds = {each.number: sounds_of(each) for each in C3M(Settings()).admit_all(documents)}
    for guests, hosts, evidence, _ in (each for one in documents for each in method.trace(one)):
        sides = [[sounds[number] for number in side[:32]] for side in (guests, hosts)]
        keys = list({key for side in sides for article in side for key in article})
        # For each side and key: the summed weights, and the shares that have it and that name it.
        weights, having, naming = np.zeros((3, 2, len(keys)))
        for (row, side), (at, key) in product(enumerate(sides), enumerate(keys)):
            for weight, marks, _ in (article[key] for article in side if key in article):
                weights[row, at] += weight
                having[row, at] += 1 / len(side)
                naming[row, at] += (marks & (NAME | LONG) == NAME) / len(side)
        both = [*sides[0], *sides[1]]
        rarity = np.array([np.mean([a[key][2] for a in both if key in a]) / 16 for key in keys])
        worth, names, shared = np.sqrt(having.prod(0)) * rarity, rarity * naming**2, having.all(0)
        expected = {
            "sound_cosine": math.sqrt(
                weights.prod(0).sum() / np.linalg.norm(weights, axis=1).prod()
            ),
            "shared_names": math.log1p(worth[naming.all(0)].sum() / 4),
            "guest_names_missing": names[0, ~shared].sum() / (3 + names[0].sum()),
            "host_names_missing": names[1, ~shared].sum() / (3 + names[1].sum()),
        }
        x = dict(zip(BY_WORDS, evidence.tolist(), strict=False))
        assert {name: x[name] for name in expected} == pytest.approx(expected, abs=1e-6)
        missing += x["host_names_missing"] > 0 and x["shared_names"] > 0
    assert missing > 20
