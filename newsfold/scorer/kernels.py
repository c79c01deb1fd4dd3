"""Applies a network one row at a time, so that a row's score never depends on its neighbours."""

from typing import NamedTuple, Self

import numpy as np

from newsfold.kernels import Array, kernel
from newsfold.scorer.network import Network


class Weights(NamedTuple):
    """A network as kernels take it. Not to be shared between threads."""

    lowest: Array
    highest: Array
    hidden: Array  # with rows of zeros up to a multiple of four
    biases: Array
    output: Array
    values: Array  # this and the next are room to work in
    units: Array

    @classmethod
    def of(cls, network: Network) -> Self:
        # The direct weights ride along as one more unit, which is not cut off at zero.
        hidden = np.column_stack([network.hidden, network.direct])
        hidden = np.pad(hidden, [(0, -len(hidden) % 4), (0, 0)]).astype(np.float32, order="C")
        biases = np.append(network.biases, np.float32(network.constant)).astype(float)
        limits = network.lowest.astype(float), network.highest.astype(float)
        room = np.zeros(len(hidden)), np.zeros(len(biases))
        return cls(*limits, hidden, biases, network.output.astype(float), *room)


@kernel
def log_odds_of(row: Array, network: Weights) -> float:
    """Columns past the network's are ignored."""
    hidden, values, units = network.hidden, network.values, network.units
    for column in range(len(network.lowest)):
        values[column] = min(max(row[column], network.lowest[column]), network.highest[column])
    for unit in range(len(units)):
        units[unit] = network.biases[unit]
    # Four columns at a time spare three trips through the units.
    for at in range(0, len(hidden), 4):
        a, b, c, d = values[at], values[at + 1], values[at + 2], values[at + 3]
        of_a, of_b, of_c, of_d = hidden[at], hidden[at + 1], hidden[at + 2], hidden[at + 3]
        for unit in range(len(units)):
            units[unit] += (a * of_a[unit] + b * of_b[unit]) + (c * of_c[unit] + d * of_d[unit])
    total = units[len(units) - 1]
    for unit in range(len(network.output)):
        total += max(units[unit], 0.0) * network.output[unit]
    return total
