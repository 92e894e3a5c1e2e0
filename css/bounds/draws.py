"""The running sums of rows that are drawn without replacement from a finite set."""

from typing import NamedTuple

import numpy as np

from css.bounds import random_order
from css.data.support import Ball, Box
from css.numerics.arrays import (
    Floats,
    Ints,
    look_times,
    outer_sums_at,
    repeated,
    square_sums_at,
    sums_at,
    sums_before,
    weighted_sums_at,
)
from css.numerics.layouts import extremes_at
from css.numerics.moments import keeps_matrix


class Draws(NamedTuple):
    """Sums over the first `t` of N rows. Rows are measured from `origin`, which is the first."""

    t: Floats
    origin: Floats
    total: Floats
    #: Each column's Σ(X − X̄)², and its extremes.
    scatter: Floats
    minimum: Floats
    maximum: Floats
    #: H_t = Σ 1/(N − i + 1), and Σ H_i X_i.
    harmonic: Floats
    harmonic_total: Floats
    #: Σ a_i² (X_i − X̄_(i−1))(X_i − X̄_(i−1))ᵀ with a_i = N/(N − i), in squared diameters.
    #: Of wide rows, only its diagonal.
    squares: Floats
    #: `total` and `scatter` at the last checkpoint, and each column's bets against a random order.
    checked_total: Floats
    checked_scatter: Floats
    wealth: Floats
    #: 1 in each column that has refuted a random order.
    alarm: Floats

    @property
    def offset(self) -> Floats:
        """The average of the rows, less the origin."""
        return self.total / self.t[..., None]

    @property
    def mean(self) -> Floats:
        """The average of the rows."""
        return self.origin + self.offset


class Urn:
    """A set of `size` rows in a `support`. Its alarm rings falsely with chance `false_alarm`."""

    def __init__(self, support: Ball | Box, size: int, false_alarm: float) -> None:
        self.support, self.size, tests = support, size, random_order.checkpoints(size)
        self._checkpoints = np.append(0.0, tests)
        # By Markov's inequality at each checkpoint: the wealth after b blocks has mean at most b.
        self._false_alarm, self._allowed = false_alarm, len(tests) * (len(tests) + 1) / 2

    def unit(self, dim: int) -> Floats:
        """Return the factor that takes each column to diameters."""
        return self.support.metric.whiten(np.ones(dim)) / self.support.diameter(dim)

    def leverage(self, t: Floats) -> Floats:
        """Return a_t, the factor on each bet at row t. No bet is made on the last row."""
        return self.size / np.maximum(self.size - t, 1.0)

    def start(self, dim: int) -> Draws:
        """Return the sums of no rows."""
        zero, shape = np.zeros(dim), (dim, dim) if keeps_matrix(dim) else (dim,)
        squares, wealth = np.broadcast_to(0.0, shape), np.zeros((dim, len(random_order.SHARES)))
        order = zero, zero, wealth, zero
        return Draws(np.zeros(()), zero, zero, zero, zero, zero, np.zeros(1), zero, squares, *order)

    def advance(self, state: Draws, rows: Floats, looks: Ints) -> Draws:
        """Return the sums at each look into `rows`, or raise if the set has fewer rows."""
        seen, dim = float(state.t.flat[0]), rows.shape[-1]
        if seen + len(rows) > self.size:
            raise ValueError(
                f"these rows make at least {seen + len(rows):.0f}, but population={self.size}. "
                "Feed each row of the set once, and give the size of the whole set"
            )
        first, last = self._checkpoints.searchsorted([seen, seen + len(rows)], side="right")
        tests = (self._checkpoints[first:last] - seen).astype(np.int64)
        stops = np.union1d(looks, tests) if len(tests) else looks
        origin = state.origin if seen else rows[0].copy()
        x = rows - origin
        low = np.minimum(state.minimum, extremes_at(np.minimum, x, stops))
        high = np.maximum(state.maximum, extremes_at(np.maximum, x, stops))

        times = np.arange(seen, seen + len(x) + 1).reshape(-1, *[1] * (x.ndim - 1))
        left = self.size - times
        # As in `leverage`, a count of 0 stands as 1, where it has no effect.
        times[0], left[-1] = max(seen, 1.0), max(left.flat[-1], 1.0)
        inverses = np.reciprocal(left, out=left)
        before, at = sums_before(state.total, x), stops.searchsorted(looks)
        totals = before[stops - 1] + x[stops - 1]
        # Summing by parts saves a second running sum.
        harmonic = sums_at(earlier := state.harmonic.ravel()[:1], inverses[:-1], looks)
        parts = weighted_sums_at(earlier * state.total, inverses[:-1, ..., 0], before, looks)
        harmonic_total = state.harmonic_total + (harmonic * totals[at] - parts)

        # X_i − X̄_(i−1). The first row is its own origin.
        surprise = np.subtract(x, np.divide(before, times[:-1], out=before), out=before)
        np.square(surprise, out=x)
        x *= times[:-1] / times[1:]
        scatter = sums_at(state.scatter, x, stops)
        if not seen:  # with no average before it, the first row is centred on the support's middle
            surprise[0] = origin - self.support.limits.middle
        surprise *= inverses[1:]
        surprise *= self.size * self.unit(dim)
        if keeps_matrix(dim):
            squares = outer_sums_at(state.squares, surprise, looks)
        else:
            squares = state.squares + square_sums_at(surprise, looks)

        sums = totals, scatter, low, high
        order = self._order(state, first, [field[stops.searchsorted(tests)] for field in sums])
        passed = tests.searchsorted(looks, side="right")
        return Draws(
            look_times(state.t, rows, looks),
            repeated(np.broadcast_to(origin, x.shape[1:]), looks),
            totals[at],
            scatter[at],
            low[at],
            high[at],
            harmonic,
            harmonic_total,
            squares,
            *[field[passed] for field in order],
        )

    def _order(self, state: Draws, first: int, sums: list[Floats]) -> list[Floats]:
        """Return the last four fields of `Draws`: those of `state`, then those at each checkpoint.

        `sums` are the totals, scatters and extremes at the checkpoints from number `first` on.
        """
        count, *shape = sums[0].shape
        total, scatter, alarm = np.empty((3, count + 1, *shape))
        wealth = np.empty((*total.shape, len(random_order.SHARES)))
        total[0], scatter[0], wealth[0], alarm[0] = state[-4:]
        if count:
            total[1:], scatter[1:] = sums[:2]
            t = self._checkpoints[first - 1 : first + count].reshape(-1, *[1] * len(shape))
            now = random_order.Prefix(t[1:], *sums)
            logs = random_order.log_factors(t[:-1], total[:-1], scatter[:-1], now)
            wealth[1:] = random_order.wealth_after(wealth[0], logs)
            alarm[1:] = self._false_alarm * wealth[1:].sum(axis=-1) >= self._allowed * shape[-1]
            np.maximum.accumulate(alarm, out=alarm)
        return [total, scatter, wealth, alarm]
