"""CUSUM alarms, which ring when the rows contradict a bound on their spread.

An alarm multiplies factors whose conditional mean is at most 1 under the assumption. It starts
afresh at every row, and the run begun at row j rings at j(j + 1)/δ. By Ville's inequality and
Bonferroni's, it ever rings falsely with chance at most δ. It never changes a sphere.
"""

import math

import numpy as np

from css.numerics.arrays import Floats, Ints, cumulate, row_times
from css.numerics.few import largest, least
from css.numerics.layouts import after_each, with_one_look

#: The chance of a false alarm, as a share of α.
FALSE_ALARM_SHARE = 1e-3
#: The part of it that a bound's own alarms use. The rest is for the alarm for a constant mean.
SPREAD_SHARE = FALSE_ALARM_SHARE / 2
# Honest gains rise by far less than the boundary over this many steps.
_STRETCH = 16
# From this many steps, and more steps than alarms, a single look is faster by stretches.
_LONG = 256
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
    lowest_boundary = log_level + 2 * math.log(least(t) + 1)
    looks = with_one_look(gains, looks)
    is_long = looks.shape == (1,) and len(gains) > max(_LONG, gains[0].size)
    if is_long and (quiet := _quiet_end(evidence, gains, lowest_boundary)) is not None:
        return quiet[None]
    if gains.size >= _MANY * len(gains) and gains.strides[0] == max(gains.strides):
        running, last, zeros = gains, evidence, np.zeros_like(gains[0])  # a scalar 0 is slower
        for step in running:
            last = np.maximum(np.add(step, last, out=step), zeros, out=step)
    else:
        walk = cumulate(gains)
        running = walk - _floors(walk, evidence)
    if largest(running) >= lowest_boundary:
        j = row_times(t, running[..., None])
        running[np.logical_or.accumulate(running >= log_level + np.log(j * (j + 1)))] = np.inf
    return after_each(running, looks, evidence)


def _quiet_end(evidence: Floats, gains: Floats, boundary: float) -> Floats | None:
    """Return the last evidence, if sums over stretches show that no run reaches `boundary`.

    The best run at the end began at the walk's lowest point, which is seldom far back. Only from
    there on are the gains taken one at a time.
    """
    count = len(gains) // _STRETCH
    stretches = gains[: count * _STRETCH].reshape(count, _STRETCH, *gains.shape[1:])
    sums, rises = (np.einsum("kl...->k...", x) for x in (stretches, stretches.clip(0.0, np.inf)))
    walk = cumulate(sums)
    floors = _floors(walk, evidence)
    # A run is whole stretches and a part at each end, of which the last may be the rows left over.
    left_over = largest(np.add.reduce(np.abs(gains[count * _STRETCH :])))
    highest = max(largest(evidence), largest(walk - floors))
    if not highest + (rise := largest(rises)) + max(rise, left_over) < boundary:
        return None
    # Within a stretch the walk is never more than that stretch's rise below its end.
    may_be_lowest = (walk - rises <= floors[-1]).reshape(count, -1).any(axis=1)
    first = int(np.append(may_be_lowest, True).argmax())
    tail = cumulate(gains[first * _STRETCH :]) if first * _STRETCH < len(gains) else 0 * gains[:1]
    carried = evidence + walk[first - 1] if first else evidence
    end: Floats = tail[-1] - np.minimum(np.minimum.reduce(tail), -np.maximum(carried, 0.0))
    return end


def _floors(walk: Floats, evidence: Floats) -> Floats:
    """Return the walk's lowest point so far, which is where the best run began."""
    return np.minimum(np.minimum.accumulate(walk), -evidence)
