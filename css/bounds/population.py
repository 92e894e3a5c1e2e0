"""The e-process for the average of a finite set, whose rows come in random order.

After t of N rows, the error is (N − t)/N times the *gap* between the average of the rows seen and
that of the rows left. Everything here bounds that gap, in diameters of the support.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from css.bounds import betting, components
from css.bounds.base import Bound
from css.bounds.components import Grid, smoothed_curvature
from css.bounds.cusum import SPREAD_SHARE
from css.bounds.draws import Draws, Urn
from css.bounds.mixture import curvature_bound, decaying_weights, log_sum_exp, mixture_root
from css.data.support import Ball, Box
from css.numerics.arrays import Bools, Floats, Ints, polar
from css.numerics.moments import keeps_matrix
from css.numerics.rounding import with_rounding

#: In one column exact betting gets this share of the wealth. The rest takes over near the end.
BETTING_SHARE = 0.75
ALARM_MESSAGE = (
    "the rows do not look like a random draw ({}), so no region is given until the whole set is "
    "in, and the earlier ones may be wrong. Shuffle the set and start a new monitor, or feed the "
    "rest for the exact average."
)
_NEWTON_STEPS = 2
# Covers the rounding in the sums, the eigenvalues and the root.
_ROUND_UP = 1 + 1e-9
# A component is dropped for good once its bet or its smoothing, times the leverage, reaches this.
_LARGEST_LEVEL = 0.99


def _grids() -> tuple[Grid, Grid]:
    """Return the grids without and with spectral components.

    Near the end only small bets are left, so even the second needs trace components of all sizes.
    """
    trace = Grid(0.8 / 1.35 ** np.arange(42), decaying_weights(42, 5, 1.7), np.empty(0))
    whole, spread = components.MATRIX_GRID, components.MATRIX_GRID.spread
    bets, weights = whole.max_bet[whole.traces :], whole.weight[whole.traces :]
    weight = np.concatenate([0.6 * trace.weight, 0.4 * weights / weights.sum()])
    return trace, Grid(np.concatenate([trace.max_bet, bets]), weight, spread)


TRACE_GRID, MATRIX_GRID = _grids()


class _Components(NamedTuple):
    """At a gap x, a component's logarithm is t·x·a − quadratic·a² − cost for any a ≤ max_bet."""

    max_bet: Floats
    quadratic: Floats
    cost: Floats


class PopulationBound(Bound[Draws]):
    """A sphere about the plain average, for the average of all `size` rows in a `support`.

    `alpha` sets only the chance of a false alarm.
    """

    every_level = True

    def __init__(self, support: Ball | Box, size: int, alpha: float) -> None:
        self.support, self.metric = support, support.metric
        self.assumptions = replace(support.assumptions, population=size)
        self.urn = Urn(support, size, SPREAD_SHARE * alpha)

    def start(self, dim: int) -> Draws:
        """Return the sums of no rows."""
        return self.urn.start(dim)

    def advance(self, state: Draws, rows: Floats, looks: Ints) -> Draws:
        """Return the sums at each look, or raise if the set has fewer rows."""
        return self.urn.advance(state, rows, looks)

    def contradicted(self, state: Draws) -> Bools:
        """Return where the order has been refuted. The region at t = N holds all the same."""
        return np.asarray(state.alarm.any(axis=-1))

    def region(self, state: Draws, log_level: float) -> tuple[Floats, Floats]:
        """Return the plain average and its radius."""
        if state.total.shape[-1] == 1:
            center, radii = self.sides(state, log_level)
            return center, radii.max(axis=0)
        farthest = self.support.farthest(state.origin, state.offset)
        gap = _root(*_lines(state.t, self._components(state), log_level))
        return self._center_and_radius(state, gap, farthest)

    def sides(self, state: Draws, log_level: float) -> tuple[Floats, Floats]:
        """Return one column's average, with how far the set's can lie below and how far above."""
        column, share, tilt = self._column(state)
        slopes, offsets = betting.tangents(column, log_level - math.log(BETTING_SHARE))
        offsets = offsets + slopes * np.multiply.outer(tilt, betting.SIDES)[..., None]
        exact = slopes * share[..., None, None], offsets
        late = _lines(state.t, self._components(state), log_level - math.log(1 - BETTING_SHARE))
        lines = [
            np.concatenate([x, np.broadcast_to(y[..., None, :], (*x.shape[:-1], y.shape[-1]))], -1)
            for x, y in zip(exact, late, strict=True)
        ]
        gaps = np.moveaxis(np.maximum(_root(*lines), 0.0), -1, 0)
        return self._center_and_radius(state, gaps, self._margins(state))

    def contrast_radii(self, state: Draws, u: Floats, log_level: float) -> Floats:
        """Return how far ⟨u, mean⟩ can lie below its estimate, and then how far above."""
        length, direction = polar(self.metric.dual(u))
        if len(u) == 1:
            return length * self.sides(state, log_level)[1][:: 1 if u[0] > 0 else -1]
        gap = _root(*_lines(state.t, self._components(state, _along(state, direction)), log_level))
        fall, rise = self.support.margins(state.origin, state.offset)
        room = np.maximum([u * fall, u * rise], [-u * rise, -u * fall]).sum(axis=-1) / length
        room = np.minimum(room, self.support.farthest(state.origin, state.offset))
        return length * self._center_and_radius(state, gap, room)[1]

    def column_radii(self, state: Draws, log_level: float) -> Floats:
        """Return `contrast_radii` for each column alone, with shape (2, d)."""
        dim, extents = len(state.total), self.metric.column_extents(len(state.total))
        if dim == 1:
            return self.sides(state, log_level)[1][:, None] * extents
        along = np.diag(state.squares) if keeps_matrix(dim) else state.squares
        gap = _root(*_lines(state.t, self._components(state, along[:, None]), log_level))
        room = self.metric.whiten(np.stack(self.support.margins(state.origin, state.offset)))
        return extents * self._center_and_radius(state, gap, room)[1]

    @np.errstate(divide="ignore", invalid="ignore")  # where the last line decides
    def log_e_values(self, state: Draws, means: Floats) -> Floats:
        """Return log E for a single stream, or for each replication of one column.

        It is infinite for a mean that the rows left could not bring about.
        """
        t, offset, dim = state.t[..., None], state.offset, means.shape[-1]
        error = (state.origin - means) + offset
        size, lost = self.metric.norm(error), self._rounding(state)
        gap = error * (1 - lost / size)[..., None] / (1 - t / self.urn.size)
        rest = state.origin + (offset - gap)  # the average that the rows left would need
        possible = np.isfinite(gap).all(axis=-1) & self.support.holds(rest)
        x, direction = polar(np.where(possible[..., None], gap, 0.0) * self.urn.unit(dim))
        max_bet, quadratic, cost = self._components(state, _along(state, direction))
        length = np.minimum(max_bet, t * x[..., None] / (2 * quadratic))
        found = log_sum_exp(length * (t * x[..., None] - quadratic * length) - cost)
        if dim == 1:
            column, share, tilt = self._column(state)
            exact = betting.log_wealth(column, share * x * direction[..., 0] - tilt)
            shares = math.log(BETTING_SHARE), math.log(1 - BETTING_SHARE)
            found = np.logaddexp(exact + shares[0], found + shares[1])
        return np.where(size <= lost, 0.0, np.where(possible, found, np.inf))

    def _components(self, state: Draws, along: Floats | None = None) -> _Components:
        """Return the components for directions whose squares are `along`, or for any."""
        matrix = keeps_matrix(state.total.shape[-1])
        grid = MATRIX_GRID if matrix else TRACE_GRID
        k, leverage = grid.traces, self.urn.leverage(state.t)[..., None]
        level = leverage * grid.max_bet
        alive = level < _LARGEST_LEVEL
        curvature = curvature_bound(np.where(alive, level, 0.0))
        # Rounding can leave a zero eigenvalue just below zero.
        parts = np.maximum(np.linalg.eigvalsh(state.squares) if matrix else state.squares, 0.0)
        penalty = curvature[..., :k] * grid.max_bet[:k] ** 2 * parts.sum(axis=-1, keepdims=True)
        cost = np.empty((*penalty.shape[:-1], len(grid.max_bet)))
        cost[..., :k] = penalty + math.log(2)
        # A trace component always bets in full, as if it had next to no quadratic term.
        along = parts[..., -1:] if along is None else np.maximum(along, 0.0)
        quadratic = np.full((*along.shape[:-1], len(grid.max_bet)), 1e-200)
        if matrix:
            plain, noise = curvature[..., k:], leverage * grid.spread
            alive[..., k:] &= noise * (1 + level[..., k:] * plain) < _LARGEST_LEVEL
            c = smoothed_curvature(plain, level[..., k:], noise * alive[..., k:])
            scale = 2 * c * grid.spread**2
            cost[..., k:] = np.log1p(scale[..., None] * parts[..., None, :]).sum(axis=-1) / 2
            quadratic[..., k:] = c * along + 0.5 / grid.spread**2
        return _Components(
            grid.max_bet, quadratic, np.where(alive, cost - np.log(grid.weight), np.inf)
        )

    def _column(self, state: Draws) -> tuple[betting.Column, Floats, Floats]:
        """Return one column's summary, a share and a tilt.

        The rows' average exceeds that of their conditional means by share·gap − tilt.
        """
        t, unit, offset = state.t, self.urn.unit(1)[0], state.offset[..., 0]
        average = self._margins(state)[0] / self.support.diameter(1)
        low, high = (average + (x[..., 0] - offset) * unit for x in (state.minimum, state.maximum))
        column = betting.Column(t, average, state.scatter[..., 0] * unit**2 / t, low, high)
        share = np.maximum(self.urn.size - t, 1.0) * state.harmonic[..., 0] / t
        return column, share, (state.harmonic_total[..., 0] / t - (1 - share) * offset) * unit

    def _margins(self, state: Draws) -> Floats:
        """Return the distances from one column's average to the lower end and to the upper."""
        margins = self.support.margins(state.origin, state.offset)
        return self.metric.whiten(np.stack(margins))[..., 0]

    def _rounding(self, state: Draws) -> Floats:
        """Return an allowance for rounding in the average, which is all that is left at t = N."""
        sums = (state.t + 16) * self.support.diameter(state.total.shape[-1])
        return 2.0**-52 * (sums + self.metric.norm(state.mean))

    def _center_and_radius(self, state: Draws, gap: Floats, room: Floats) -> tuple[Floats, Floats]:
        """Return the average and its radius, from a bound on the gap and the support's own."""
        least = np.fmin(gap * self.support.diameter(state.total.shape[-1]), room)
        radius = least * _ROUND_UP * ((self.urn.size - state.t) / self.urn.size)
        return state.mean, with_rounding(radius, self._rounding(state))


def _along(state: Draws, direction: Floats) -> Floats | None:
    """Return the squares along a unit `direction`, if the matrix is kept."""
    matrix = keeps_matrix(direction.shape[-1])
    return (direction @ state.squares @ direction)[None] if matrix else None


def _lines(t: Floats, parts: _Components, log_level: float) -> tuple[Floats, Floats]:
    """Return each component's slope and offset, at the bet that alone excludes the most."""
    max_bet, quadratic, cost = parts
    length = np.minimum(max_bet, np.sqrt((cost + log_level) / quadratic))
    return t[..., None] * length, cost + log_level + quadratic * length * length


@np.errstate(invalid="ignore")
def _root(slopes: Floats, offsets: Floats) -> Floats:
    """Return a bound on the gap, or NaN where every component has been dropped."""
    return mixture_root(slopes, offsets, _NEWTON_STEPS)
