"""Whether one group of rows lies too far above another for both to have the same mean.

The groups are disjoint, and each row joined one before it was seen. For the true mean μ, a bet λ
makes exp(±λΣ(X − μ) − aΣ(X − μ)² − bn) a supermartingale on each, and so is their product. Rows in
a window of width 1 have Fan's a = ψ_E(λ) and b = 0. Rows of variance at most 1 have Delyon's
a = λ²/6 and b = λ²/3.
"""

import math
from typing import NamedTuple

import numpy as np

from css.bounds.mixture import curvature_bound, lower_root
from css.numerics.arrays import Bools, Floats

BETS: Floats = 0.7 / 2.0 ** np.arange(16)[:, None]


class Charges(NamedTuple):
    """What each of the `BETS` pays for a squared deviation, and for a row."""

    square: Floats
    row: Floats


FAN = Charges(curvature_bound(BETS) * BETS**2, np.zeros_like(BETS))
DELYON = Charges(BETS**2 / 6, BETS**2 / 3)


def log_boundary(log_rare: float) -> float:
    """Return the boundary at which a pair of groups ever rings falsely at exp(−`log_rare`)."""
    return log_rare + math.log(3 * len(BETS))  # each group alone, and their product


def worth_testing(pairs: Floats, boundary: float, either: bool = False) -> Bools:
    """Return where the second of two groups, or `either`, is many standard errors above the other.

    `pairs` are their (count, sum, squares), of shape (3, 2, ...). An empty group, or sums beyond
    the floats, show nothing, and the caller silences those warnings.
    """
    count, total = pairs[0], pairs[1]
    average = total / count
    noise = (pairs[2] - average * total) / (count * count)
    gap = average[1] - average[0]
    # Delyon's inequality charges only a third of the observed squares.
    least = 2 / 3 * boundary * np.maximum(noise[0] + noise[1], 0.0)
    worth: Bools = gap * (gap if either else np.abs(gap)) > least
    return worth


@np.errstate(all="ignore")
def are_apart(high: Floats, low: Floats, ends: Floats, charges: Charges, boundary: float) -> Bools:
    """Return where no mean between the two `ends` fits both groups. Pairs are the last axis."""
    floor, ceiling = _floor_and_ceiling(high, low, ends, charges, boundary)
    # The product's exponent is concave in μ, so it is least at one of these two.
    exponents = [
        exponent(high, mean, charges) + exponent(_mirrored(low), -mean, charges)
        for mean in (floor, ceiling)
    ]
    apart: Bools = (floor > ceiling) | (np.minimum(*exponents) > boundary).any(axis=0)
    return apart


@np.errstate(all="ignore")
def are_apart_when_clipped(high: Floats, low: Floats, bad: float, boundary: float) -> Bools:
    """Return the same for rows of variance at most 1, a share `bad` of which may be anything.

    They have been clipped to `half_window(bad)` about zero, and are in units of its width.
    """
    half = half_window(bad)
    floor, ceiling = _floor_and_ceiling(high, low, np.array([-0.5, 0.5]), FAN, boundary)
    return least_mean(2 * half * floor, half, bad) > -least_mean(-2 * half * ceiling, half, bad)


def exponent(group: Floats, mean: Floats, charges: Charges) -> Floats:
    """Return each bet's log wealth against "the rows of `group` have at most this `mean`"."""
    count, total, squares = group
    deviations = np.maximum(squares - mean * (2 * total - count * mean), 0.0)
    won = BETS * (total - count * mean) - charges.square * deviations
    wealth: Floats = won - charges.row * count
    return wealth


def floor_of(group: Floats, least: Floats, charges: Charges, boundary: float) -> Floats:
    """Return a floor under a mean of at least `least`, while no wealth has crossed `boundary`."""
    count, total, squares = group
    average = total / count
    scatter = np.maximum(squares - average * total, 0.0)
    need = (boundary + charges.square * scatter) / count + charges.row
    # An average below `least` excludes nothing, and nor does an infinite `least`.
    reach = lower_root(BETS, charges.square, need, average - least).min(axis=0)
    floor: Floats = average - reach
    return floor


def half_window(bad: float) -> float:
    """Return the σ's at which to clip: it balances what clipping hides and what bad rows add."""
    return min(16.0, max(2.0, math.sqrt(1 / (8 * bad))))


def least_mean(clipped: Floats, half: float, bad: float) -> Floats:
    """Return a floor under the clean mean, from one under the mean of the clipped rows."""
    height = np.maximum(clipped + half - 2 * half * bad, 0.0)
    least: Floats = height - 1 / (4 * height) - half
    return least


def _floor_and_ceiling(
    high: Floats, low: Floats, ends: Floats, charges: Charges, boundary: float
) -> tuple[Floats, Floats]:
    floor = floor_of(high, ends[0], charges, boundary)
    return floor, -floor_of(_mirrored(low), -ends[1], charges, boundary)


def _mirrored(group: Floats) -> Floats:
    mirrored: Floats = group * np.array([[1.0], [-1.0], [1.0]])
    return mirrored
