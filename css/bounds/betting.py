"""Betting on one column's mean, from its count, average, variance and extremes.

Rows lie in [0, 1]. Against a mean μ that is too low, a bet with shift r > 0 multiplies its wealth
by (X + r)/(μ + r) at each row. The bets against a mean that is too high do the same with 1 − X.
"""

import math
from typing import NamedTuple

import numpy as np

from css.bounds.mixture import decaying_weights, log_sum_exp, mixture_root
from css.numerics.arrays import Floats

# Each column needs temporaries for every bet, and these many stay in cache.
_SOLVED_AT_ONCE = 256
_NEWTON_STEPS = 2
# Covers the rounding in the moments and the root.
_ROUND_UP = 1 + 1e-9
# Covers the rounding in the distance from the average to an extreme, and keeps it above 0.
_EXTREME_ROUNDING = 2.0**-50
# Stands in for a count of 0, and excludes nothing.
_NO_ROWS = 1e-100
#: The sign of the error when the mean is below the average, and when it is above.
SIDES = np.array([1.0, -1.0])
_ENDS = np.array([0.0, 1.0])


class Column(NamedTuple):
    """What the bets read of rows in [0, 1]. The fields broadcast against each other."""

    t: Floats
    average: Floats
    #: With divisor t. Any upper bound is valid.
    variance: Floats
    #: Any bounds on the rows seen are valid, such as 0 and 1.
    minimum: Floats
    maximum: Floats


class Bets(NamedTuple):
    """A mixture that is fixed before the first row. The last axis runs over its bets."""

    #: Shape (..., 2, bets): against a mean below the average, and against one above it.
    shift: Floats
    #: Each bet's share of its own side's half of the wealth.
    weight: Floats


def _default_bets() -> Bets:
    """Return bold bets for calm or short streams, and ever smaller ones for long streams."""
    shift = np.concatenate([[0.002, 0.15], 0.6 * 1.7 ** np.arange(27)])
    weight = np.concatenate([[0.09, 0.23], 0.63 * decaying_weights(27, 11, 3.5)])
    # The shift near 3 suits a skewed coin at a few thousand rows, where rivals are at their best.
    weight[5] += 0.05
    return Bets(np.stack([shift, shift]), weight)


BETS = _default_bets()
# What a plan leaves of each default weight. A bold bet's radius grows like its cost, and a small
# one's like the square root, so the bold ones keep more.
_KEPT = 0.11 + 0.31 / (1 + BETS.shift[0] ** 2)


def planned_bets(rows: float | Floats, average: Floats, variance: Floats, log_level: float) -> Bets:
    """Return a mixture that favours `rows` rows with a pilot's `average` and `variance`.

    Those three broadcast, and their shape must broadcast against the `Column`. The mixture is
    tuned for `log_level`, and valid at every level.
    """
    cost = (log_level + math.log(2)) / np.asarray(rows)
    # The best bet is 1/(μ + r) = error/(variance + error²), at the error that it will just exclude.
    error = np.sqrt(2 * cost * variance)
    reach = np.sqrt(variance / (2 * cost)) + 2 * error / 3
    tuned = np.maximum(reach[..., None] - _margins(average), BETS.shift[0, 0])
    default = np.broadcast_to(BETS.shift, (*tuned.shape, len(BETS.weight)))
    kept = _KEPT * BETS.weight
    return Bets(np.concatenate([default, tuned[..., None]], -1), np.append(kept, 1 - kept.sum()))


def radii(column: Column, log_level: float, bets: Bets = BETS) -> Floats:
    """Return how far the mean can lie below the average, and then how far above: shape (2, ...).

    Any mean in [0, 1] that is farther away has a `log_wealth` of at least `log_level`.
    """
    together = np.broadcast(*column, bets.shift[..., 0, 0])
    if together.size <= _SOLVED_AT_ONCE:
        found = _radii(column, bets, log_level)
    else:
        found = _radii_in_parts(column, bets, log_level, together.shape)
    return found.transpose(-1, *range(found.ndim - 1))


def log_wealth(column: Column, error: Floats, bets: Bets = BETS) -> Floats:
    """Return a lower bound on the log wealth against the mean `column.average` − `error`.

    That mean must lie in [0, 1].
    """
    _, bet, drag = _bets_and_drags(column, bets.shift)
    gain = -np.log1p(-bet * np.multiply.outer(error, SIDES)[..., None]) - drag
    exponents = np.asarray(column.t)[..., None, None] * gain + np.log(bets.weight / 2)
    return log_sum_exp(exponents.reshape(*exponents.shape[:-2], -1))


def tangents(column: Column, log_level: float, bets: Bets = BETS) -> tuple[Floats, Floats]:
    """Return slopes and offsets, (..., 2, bets), of lines below each bet's share of the boundary.

    At an error x, a bet's logarithm is t·(−log(1 − bet·x) − need), which is convex in x. The lines
    touch at the least error that one bet excludes alone.
    """
    margin, bet, drag = _bets_and_drags(column, bets.shift)
    t = np.maximum(column.t, _NO_ROWS)[..., None, None]
    need = drag + (log_level - np.log(bets.weight / 2)) / t
    alone = np.minimum.reduce(np.expm1(-need) / -bet, axis=-1, keepdims=True)
    touch = np.minimum(alone, margin)
    stake = bet * touch
    slope = bet / (1 - stake)
    return t * slope, t * (need + np.log1p(-stake) + slope * touch)


def volatility_drag(bet: Floats, depth: Floats, variance: Floats) -> Floats:
    """Return the most that −log(1 + bet·(X − X̄)) can average, if no row is `depth` below X̄.

    The worst rows take two values, of which one is the lowest allowed.
    """
    square = depth * depth
    low, high = variance / (variance + square), square / (variance + square)
    drag: Floats = -low * np.log1p(bet * -depth) - high * np.log1p(bet * (variance / depth))
    return drag


def _margins(average: Floats) -> Floats:
    """Return the distances to 0 and to 1, along a new last axis."""
    margins: Floats = np.maximum(np.multiply.outer(average, SIDES) + _ENDS, 0.0)
    return margins


def _bets_and_drags(column: Column, shift: Floats) -> tuple[Floats, Floats, Floats]:
    """Return each side's margin, and each of its bets' size at the average and drag."""
    _, average, variance, minimum, maximum = column
    margin = _margins(average)[..., None]
    depth = np.empty((*np.broadcast(average, minimum, maximum).shape, 2, 1))
    depth[..., 0, 0], depth[..., 1, 0] = average - minimum, maximum - average
    depth = np.minimum(np.maximum(depth, 0.0), margin) + _EXTREME_ROUNDING
    bet = 1 / (margin + shift)
    return margin, bet, volatility_drag(bet, depth, np.maximum(variance, 0.0)[..., None, None])


def _radii(column: Column, bets: Bets, log_level: float) -> Floats:
    """Return the radii, with the sides last."""
    root = mixture_root(*tangents(column, log_level, bets), _NEWTON_STEPS)
    return np.minimum(root, _margins(column.average)) * _ROUND_UP


def _radii_in_parts(column: Column, bets: Bets, log_level: float, shape: tuple[int, ...]) -> Floats:
    """Return the radii of many columns, a few at a time."""
    fields = [np.broadcast_to(x, shape) for x in column]
    shifts = np.broadcast_to(bets.shift, shape + bets.shift.shape[-2:])
    found, size = np.empty((*shape, 2)), math.prod(shape)
    for begin in range(0, size, _SOLVED_AT_ONCE):
        at = np.unravel_index(np.arange(begin, min(begin + _SOLVED_AT_ONCE, size)), shape)
        part = Column(*[x[at] for x in fields])
        found[at] = _radii(part, Bets(shifts[at], bets.weight), log_level)
    return found
