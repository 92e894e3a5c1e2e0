"""The e-process for bounded rows: a mixture for the whole vector, and one for each column."""

import math
from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np

from css.bounds import sphere
from css.bounds.base import BlockBound
from css.bounds.columns import Columns
from css.bounds.components import Grid, default_grid
from css.data.support import Ball, Box
from css.numerics.arrays import Floats, Ints, norms
from css.numerics.blocks import Block
from css.numerics.few import beside, filled
from css.numerics.moments import keeps_matrix
from css.numerics.observed import Observed, advance_observed, in_blocks, nothing_observed
from css.numerics.rounding import with_rounding


class BoundedBound(BlockBound[Observed]):
    """An empirical-Bernstein sphere about the plain average of rows in a `support`."""

    every_level = True
    start = staticmethod(nothing_observed)

    def __init__(self, support: Ball | Box, drifting: bool = False) -> None:
        self.support, self.metric, self.drifting = support, support.metric, drifting
        given = support.assumptions
        self.assumptions = replace(given, constant_mean=False) if drifting else given
        #: With one column these hold all the wealth.
        self.columns = Columns(support)
        self._planned_grid: Grid | None = None

    def advance_block(self, state: Observed, block: Block, looks: Ints) -> Observed:
        """Return the states at each look, with the extremes that suit the support's shape."""
        is_ball = isinstance(self.support, Ball)
        return advance_observed(state, block, looks, sums=not is_ball, norms=is_ball)

    def planned(self, pilot: Observed, rows: float, log_level: float) -> Self:
        """Return the bound that favours `rows` rows like those of `pilot`, at this level.

        With one column the pilot may have replications, and each gets its own plan.
        """
        dim, growth, tuned = pilot.offset.shape[-1], rows / (pilot.t - 1), copy(self)
        expected = pilot._replace(
            t=np.full_like(pilot.t, rows),
            scatter=pilot.scatter * growth[..., None],
            blocks=pilot.blocks * growth[..., None, None, None],
        )
        if dim == 1:
            tuned.columns = self.columns.planned(expected, log_level)
        else:
            tuned._planned_grid = sphere.planned(self.grid(dim), self.sample(expected), log_level)
        return tuned

    def grid(self, dim: int) -> Grid:
        """Return the components for rows of `dim` columns, from 2 up."""
        return self._planned_grid or default_grid(dim, isinstance(self.support, Box), self.drifting)

    def region(self, state: Observed, log_level: float) -> tuple[Floats, Floats]:
        """Return the plain average and its radius."""
        dim = state.offset.shape[-1]
        if dim == 1:
            center, radii = self.sides(state, log_level)
            return center, radii.max(axis=0)
        found = sphere.solve(self.grid(dim), self.sample(state), log_level)
        lost = self.metric.norm(state.moments.mean_rounding)
        return state.mean, with_rounding(found * self.support.diameter(dim), lost)

    def sides(self, state: Observed, log_level: float) -> tuple[Floats, Floats]:
        """Return one column's average, with how far its mean can lie below and how far above."""
        return state.mean, self.metric.whiten(self.columns.radii(state, log_level))[..., 0]

    def contrast_radii(self, state: Observed, u: Floats, log_level: float) -> Floats:
        """Return how far ⟨u, mean⟩ can lie below its estimate, and then how far above."""
        dim, radii = len(u), np.full(2, np.inf)
        if dim > 1:
            sample, dual = self.sample(state), self.metric.dual(u)
            length = float(norms(dual))
            along = np.minimum(self._scatter_along(state, dual / length), sample.top)
            found = sphere.solve(self.grid(dim), sample, log_level, along)
            radii[:] = found * length * self.support.diameter(dim)
        if (cost := self._column_cost(dim)) < np.inf:
            used = np.flatnonzero(u)
            own = self.columns.radii(state, log_level + cost, used)
            radii = np.minimum(radii, np.where(u[used] > 0, own, own[::-1]) @ np.abs(u[used]))
        return radii

    def column_radii(self, state: Observed, log_level: float) -> Floats:
        """Return `contrast_radii` for each column alone, with shape (2, d)."""
        dim = state.offset.shape[-1]
        radii = np.full((2, dim), np.inf)
        if dim > 1:
            along = np.maximum(self._in_diameters(state.diagonal, dim), 0.0)[:, None]
            found = sphere.solve(self.grid(dim), self.sample(state), log_level, along)
            radii[:] = found * self.metric.column_extents(dim) * self.support.diameter(dim)
        if (cost := self._column_cost(dim)) < np.inf:
            radii = np.minimum(radii, self.columns.radii(state, log_level + cost))
        return radii

    def log_e_values(self, state: Observed, means: Floats) -> Floats:
        """Return `log_e_value` for each replication of one column, against its row of `means`."""
        inside = self.support.holds(means)[..., None]
        found = self.columns.log_e_values(state, np.where(inside, means, state.mean))
        return np.where(inside, found, np.inf)[..., 0]

    def log_e_value(self, state: Observed, mean: Floats) -> float:
        """Return log E from the whole state; infinite for a mean outside the support."""
        if not self.support.holds(mean):
            return np.inf
        dim, total = len(mean), -np.inf
        if (cost := self._column_cost(dim)) < np.inf:
            total = np.logaddexp.reduce(self.columns.log_e_values(state, mean)) - cost
        if dim == 1:
            return float(total)
        grid, diameter = self.grid(dim), self.support.diameter(dim)
        error = self.metric.whiten((state.origin - mean) + state.offset) / diameter
        if len(grid.spread):
            spectrum, axes = np.linalg.eigh(self._blocks(state))
            error = (_cut(error)[:, None] @ axes)[:, 0]
            sample = self.sample(state, spectrum)
        else:
            error, sample = error[None], self.sample(state)
        rho = self.support.farthest(mean[None], 0.0) / diameter
        return float(np.logaddexp(total, sphere.log_wealth(grid, sample, rho, error)))

    def sample(self, state: Observed, known: Floats | None = None) -> sphere.Sample:
        """Return what the radius reads of several columns, from a `known` spectrum if any."""
        dim = state.offset.shape[-1]
        diameter = self.support.diameter(dim)
        found = np.linalg.eigvalsh(self._blocks(state)) if known is None else known
        # Rounding can leave a zero eigenvalue or variance just below zero.
        spectrum = np.maximum(found, 0.0)
        flat = spectrum.reshape(*spectrum.shape[:-2], math.prod(spectrum.shape[-2:]))
        trace = placed = beside(np.add.reduce(flat, axis=-1))
        if not keeps_matrix(dim):
            variances = np.maximum(self._in_diameters(state.scatter, dim), 0.0)
            trace = np.maximum(placed, beside(variances.sum(axis=-1)))
        unplaced = trace - placed
        return sphere.Sample(
            beside(state.t),
            beside(self.support.farthest(state.origin, state.offset)) / diameter,
            np.minimum(beside(self._reach(state)) / diameter, np.sqrt(trace)),
            trace,
            flat,
            beside(np.add.reduce(spectrum[..., -1:], axis=(-2, -1))) + unplaced,
            unplaced,
        )

    def _column_cost(self, dim: int) -> float:
        """Return −log of each column's share of the wealth."""
        share = 1.0 if dim == 1 else self.grid(dim).column_share
        return math.log(dim / share) if share else np.inf

    def _in_diameters(self, squares: Floats, dim: int) -> Floats:
        """Return each column's `squares` once whitened, over the squared diameter."""
        return self.metric.whiten(self.metric.whiten(squares)) / self.support.diameter(dim) ** 2

    def _blocks(self, state: Observed) -> Floats:
        """Return the whitened scatter's blocks, in squared diameters. A matrix is one block."""
        dim = state.offset.shape[-1]
        blocks = state.scatter[..., None, :, :] if keeps_matrix(dim) else state.blocks
        if not blocks.size:
            return blocks
        scales = _cut(self.metric.whiten(filled((dim,), 1 / self.support.diameter(dim))))
        scaled = blocks * scales[:, None]
        scaled *= scales[..., None]
        return scaled

    def _scatter_along(self, state: Observed, unit: Floats) -> Floats:
        """Return a bound on uᵀMu. Blocks do not bound M itself, so their spreads are added."""
        blocks, dim = self._blocks(state), len(unit)
        if not blocks.size:
            return np.full(1, np.inf)
        parts = _cut(unit)
        spreads = np.sqrt(np.maximum(parts[:, None] @ blocks @ parts[..., None], 0.0))
        along: Floats = spreads.sum(axis=(0, 1)) ** 2
        if not keeps_matrix(dim):
            left_out = _cut(self._in_diameters(state.scatter, dim)) - np.einsum("bii->bi", blocks)
            along += (np.abs(parts) * np.sqrt(np.maximum(left_out, 0.0))).sum() ** 2
        return along

    def _reach(self, state: Observed) -> Floats:
        """Return a bound on the distance from the average to any row so far.

        In a ball it is the same in every basis. In a box, the observed box gives one. Rows with
        small sums stay near its lowest corner, since each square lies below its chord, and rows
        with large sums stay near the highest.
        """
        if isinstance(self.support, Ball):
            return state.largest_norm + norms(state.mean)
        origin, offset = state.origin, state.offset
        depth = np.array([(origin - state.minimum) + offset, (state.maximum - origin) - offset])
        np.minimum(depth, self.support.margins(origin, offset), out=depth)
        whiten, total = self.metric.whiten, np.add.reduce
        squares = np.square(whiten(depth))
        corners, box = total(squares, -1), total(np.maximum(squares[0], squares[1]), -1)
        # Sums depend on the columns' units, so they are used only where they gain much.
        if not np.count_nonzero(corners < box / 2):
            return np.asarray(np.sqrt(box))
        slope = np.maximum.reduce(whiten(whiten(depth[::-1] - depth)), axis=-1, initial=0.0)
        middle, depths = total(origin + offset, -1), total(depth, -1)
        lost = 2.0**-51 * origin.shape[-1] * total(np.abs(origin), -1)
        beyond = np.array([state.largest_sum - middle, middle - state.least_sum]) + lost
        corner = np.minimum(*(corners + slope * (depths + np.minimum(beyond, depths[::-1]))))
        reach: Floats = np.sqrt(np.where(corner < box / 2, np.abs(corner), box))
        return reach


def _cut(vector: Floats) -> Floats:
    """Return `vector` with a row for each block of the scatter."""
    return vector[None] if keeps_matrix(len(vector)) else in_blocks(vector)
