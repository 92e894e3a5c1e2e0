"""CUSUM alarms, which ring when the rows contradict a bound on their spread.

An alarm multiplies factors whose conditional mean is at most 1 under the assumption. It starts
afresh at every row, and the run begun at row j rings at j(j + 1)/δ. By Ville's inequality and
Bonferroni's, it ever rings falsely with chance at most δ. It never changes a sphere.
"""

import math

import numpy as np

from css.numerics.arrays import Floats, Ints, cumulate, largest, row_times

#: The chance of a false alarm, as a share of α.
FALSE_ALARM_SHARE = 1e-3
#: The part of it that a bound's own alarms use. The rest is for the alarm for a constant mean.
SPREAD_SHARE = FALSE_ALARM_SHARE / 2
# Gains fall by less than the boundary over this many steps.
_STRETCH = 32
# From this many alarms side by side, a loop over time beats running sums and minima.
_MANY = 150


def bet_gains(stakes: Floats, expected: Floats | float, cap: float, contamination: float) -> Floats:
    """Replace `stakes` of this clean mean by log[(1 + min(stake, cap))/(1 + expected + ε·cap)].

    The cap keeps a few wild rows from ringing the alarm alone.
    """
    gains = np.log1p(capped(stakes, cap), out=stakes)
    gains -= np.log1p(expected + contamination * cap if contamination else expected)
    return gains


def capped(stakes: Floats, cap: float) -> Floats:
    """Return `stakes`, with `cap` for any that are larger or NaN. Looking is cheaper than fmin."""
    return stakes if largest(stakes) <= cap else np.fmin(stakes, cap)


def side_by_side(shape: tuple[int, ...], bets: int) -> Floats:
    """Return room for the gains of several `bets` along a new last axis, as `cusum` is fastest."""
    if bets * math.prod(shape[1:]) >= _MANY:
        return np.moveaxis(np.empty((shape[0], bets, *shape[1:])), 1, -1)
    return np.empty((*shape, bets), order="F")


def cusum(evidence: Floats, gains: Floats, t: Floats, log_level: float, looks: Ints) -> Floats:
    """Return the log of the best run's product after the first k `gains`, for each k in `looks`.

    `gains` are overwritten, and follow `t` earlier ones. The evidence is infinite from the moment
    that the alarm rings, at level exp(−`log_level`).
    """
    lowest_boundary = log_level + 2 * math.log(t.flat[0] + 1)
    if gains.size >= _MANY * len(gains) and gains.strides[0] == max(gains.strides):
        running, zeros = gains, np.zeros_like(gains[0])  # a scalar would take twice as long
        for step in running:
            evidence = np.maximum(np.add(step, evidence, out=step), zeros, out=step)
    else:
        walk = cumulate(gains)
        if len(looks) == 1 and len(walk) > 4 * _STRETCH:
            # The extremes of short stretches bound every run, far faster than a running minimum.
            starts = np.arange(0, len(walk), _STRETCH)
            floors = _floors(np.minimum.reduceat(walk, starts), evidence)
            if largest(np.maximum.reduceat(walk, starts) - floors) < lowest_boundary:
                return walk[-1:] - floors[-1:]
        running = walk - _floors(walk, evidence)
    if largest(running) >= lowest_boundary:
        j = row_times(t, running[..., None])
        running[np.logical_or.accumulate(running >= log_level + np.log(j * (j + 1)))] = np.inf
    return running[looks - 1]


def _floors(walk: Floats, evidence: Floats) -> Floats:
    """Return the walk's lowest point so far, which is where the best run began."""
    return np.minimum(np.minimum.accumulate(walk), -evidence)
