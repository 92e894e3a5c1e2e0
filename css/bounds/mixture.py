"""Turns e-processes into radii and p-values.

A mixture is Σ exp(slope·y − offset), over the last axis.
"""

import math
import sys
from collections.abc import Callable

import numpy as np

from css.numerics.arrays import Floats
from css.numerics.few import beside

# The levels that a search tries: exp(−(i·step)²), down to about 10⁻²⁹⁴.
_LEVELS, _LEVEL_STEP = 2**20, 26 / 2**20
# A search tries this level second, and bisects if this many secants have not ended it.
_FIRST_GUESS, _SECANTS = 2**17, 10
# Below this level ψ_E(l)/l² would lose digits. It increases, so its value here bounds it.
_LEVEL_FLOOR = 1e-3


def decaying_weights(size: int, delay: float, power: float) -> Floats:
    """Return `size` weights proportional to (k + delay)^−power that sum to 1."""
    weights: Floats = (np.arange(size, dtype=float) + delay) ** -power
    weights /= weights.sum()
    return weights


def curvature_bound(level: Floats) -> Floats:
    """Return an upper bound on ψ_E(l)/l², for l below 1."""
    x = -np.maximum(level, _LEVEL_FLOOR)
    bound: Floats = (x - np.log1p(x)) / (x * x)
    return bound


def mixture_root(slopes: Floats, offsets: Floats, steps: int) -> Floats:
    """Return an upper bound on the y at which the mixture equals 1. Slopes must be positive.

    The first term to reach 1 alone gives a start above the root. The mixture's logarithm is
    convex and increasing, so Newton's method stays above the root after any number of `steps`.
    """
    y: Floats = np.minimum.reduce(offsets / slopes, axis=-1)
    for _ in range(steps):
        terms = np.exp(slopes * beside(y) - offsets)
        total = np.add.reduce(terms, axis=-1)
        y = y - np.log(total) * total / np.vecdot(terms, slopes)
    return y


@np.errstate(divide="ignore", over="ignore")
def log_sum_exp(exponents: Floats) -> Floats:
    """Return log Σ exp over the last axis, ten times as fast as `np.logaddexp.reduce` on many."""
    top = np.maximum.reduce(exponents, axis=-1).clip(-sys.float_info.max, sys.float_info.max)
    total: Floats = top + np.log(np.add.reduce(np.exp(exponents - beside(top)), axis=-1))
    return total


def lower_root(slope: Floats, quadratic: Floats, need: Floats, ceiling: Floats) -> Floats:
    """Return a bound on every x ≤ `ceiling` with slope·x − quadratic·x² ≤ need, for need > 0.

    The parabola is concave. If it exceeds `need` at the ceiling, it does so down to its lower root.
    """
    excludes = (slope - quadratic * ceiling) * ceiling > need
    spread = slope + np.sqrt(np.maximum(slope * slope - 4 * quadratic * need, 0.0))
    return np.where(excludes, 2 * need / np.where(excludes, spread, 1.0), ceiling)


def p_from_log_e(log_e: float | Floats) -> float:
    """Return the p-value min(1, 1/E) of an e-value, from its logarithm. It is never 0."""
    # Below the least normal float, exp loses its digits and can round down.
    return max(float(np.exp(-np.maximum(log_e, 0.0))), sys.float_info.min)


@np.errstate(all="ignore")
def room_for(errors: Floats | float, radii: Floats | float) -> float:
    """Return the least squared ratio of a radius to its error. Below 1, that error is excluded."""
    return float(np.square(np.where(errors <= 0, np.inf, np.divide(radii, errors)).min()))


def least_excluding_level(room: Callable[[float], float]) -> float:
    """Return a p-value: 1, or a level near the least at which the region's `room` is below 1.

    Its region was seen to exclude the point, so the p-value is valid however coarse the search.
    A squared radius is nearly linear in the log level, so a few secants usually end it.
    """

    def level(i: int) -> float:
        return math.exp(-((i * _LEVEL_STEP) ** 2))

    if not (last_room := room(1.0)) < 1:
        return 1.0
    low, high, last, i, tries = 0, _LEVELS, 0, _FIRST_GUESS, 0
    while high - low > 1:
        i, tries = min(max(i, low + 1), high - 1), tries + 1
        low, high = (i, high) if (found := room(level(i))) < 1 else (low, i)
        slope = (found - last_room) / (i * i - last * last)
        last, last_room, i = i, found, (low + high) // 2
        if tries <= _SECANTS and 0 < slope < math.inf:
            crossing = math.sqrt(min(max(last * last + (1 - found) / slope, 0.0), _LEVELS**2))
            i = int(crossing) if low <= crossing <= high else i
    return level(low)
