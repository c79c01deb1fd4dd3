"""The papers' algorithms as printed: dense, slow, and sharing no code with the product."""

from itertools import combinations

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer

DAY = 86_400
FACTORS = {"strict": 0, "follow-ups": 0.9, "off": 1}


def c_matrix(d):
    d = d[:, d.any(axis=0)]
    return (d / d.sum(axis=1, keepdims=True)) @ (d / d.sum(axis=0)).T


def powers(d, weighted):
    d = d[:, d.any(axis=0)]
    delta, term_delta = np.diag(c_matrix(d)), np.diag(c_matrix(d.T))
    sums = d @ (term_delta * (1 - term_delta)) if weighted else d.sum(axis=1)
    return delta * (1 - delta) * sums


def window_of(i, times, days):
    return [j for j in range(i + 1) if abs(times[i] - times[j]) < days * DAY]


def factor(i, members, publishers, rule):
    clash = publishers[i] is not None and publishers[i] in [publishers[j] for j in members]
    return FACTORS[rule] if clash else 1


def members_of(event, events):
    return [j for j, each in enumerate(events) if each == event]


def thesis_clustering(d, times, publishers, days, weighted, rule):
    power, seeds, events = [], set(), []
    for i in range(len(d)):
        window = window_of(i, times, days)
        power.append(powers(d[window], weighted)[-1])
        options = [
            (round(cover, 10), round(power[j], 10), -j)
            for j, cover in zip(window, c_matrix(d[window])[-1], strict=True)
            if j in seeds and cover and factor(i, members_of(j, events), publishers, rule)
        ]
        if power[i] >= np.mean([power[j] for j in window]) - 1e-9:
            seeds.add(i)
        events.append(i if i in seeds or not options else -max(options)[2])
    return events, seeds


def thesis_detection(d, times, days, weighted):
    power, flags = [], []
    for i in range(len(d)):
        window = window_of(i, times, days)
        power.append(powers(d[window], weighted)[-1])
        flags.append(power[i] >= np.mean([power[j] for j in window[:-1] if flags[j]] or 0) - 1e-9)
    return flags


def batch(d, publishers, weighted, rule):
    c, power = c_matrix(d), powers(d, weighted).round(10)
    seeds = []
    for i in sorted(range(len(d)), key=lambda i: -power[i]):
        false = any(np.allclose([c[i, j], c[j, i], c[j, j]], c[i, i], 0.01, 0) for j in seeds)
        if len(seeds) < round(np.trace(c)) and not false:
            seeds.append(i)
    events = [i if i in seeds else None for i in range(len(d))]
    for i in sorted(set(range(len(d))) - set(seeds)):
        able = [j for j in seeds if c[i, j] and factor(i, members_of(j, events), publishers, rule)]
        events[i] = max(able, key=lambda j: round(c[i, j], 10), default=i)
    return events


def tf_idf(d, background):
    return TfidfTransformer(sublinear_tf=True).fit(background * 1.0).transform(d * 1.0).toarray()


def single_link(d, background, publishers, threshold, rule):
    vectors = tf_idf(d, background)
    cosine = (vectors @ vectors.T).round(10)
    pairs = [pair for pair in combinations(range(len(d)), 2) if cosine[pair] >= threshold]
    pairs.sort(key=lambda pair: -cosine[pair])
    events = {}
    for start, (a, b) in enumerate(pairs):
        if (
            a in events
            or b in events
            or cosine[a, b] * factor(b, [a], publishers, rule) < threshold
        ):
            continue
        members, refused = [a, b], []
        for pair in pairs[start + 1 :]:
            outside = [each for each in pair if each not in members]
            if len(outside) != 1 or (new := outside[0]) in events:
                continue
            if cosine[pair] * factor(new, members, publishers, rule) < threshold:
                refused.append(new)
            elif all(cosine[new, each] <= cosine[pair] for each in refused):
                members.append(new)
        events.update(dict.fromkeys(members, min(members)))
    return [events.get(i, i) for i in range(len(d))]


def single_pass(d, times, publishers, days, threshold, rule):
    vectors, events, bests = np.zeros(d.shape), [], []
    for i in range(len(d)):
        window = window_of(i, times, days)
        vectors[i] = tf_idf(d[[i]], d[window])[0]
        scores = {i: 0}
        for seed in set(events).intersection(window):
            centroid = vectors[members := members_of(seed, events)].sum(axis=0)
            cosine = vectors[i] @ centroid / np.linalg.norm(centroid)
            scores[seed] = cosine * factor(i, members, publishers, rule)
        bests.append(max(scores.values()))
        events.append(max(scores, key=scores.get) if bests[i] >= threshold else i)
    return events, bests
