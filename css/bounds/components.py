"""The components among which the e-process for bounded vectors shares its wealth.

Lengths are in units of the support's diameter, and ρ is the distance from a candidate mean to the
support's farthest point. A trace component bets min(λ, `STAKE`/ρ) on ‖S_t‖. A spectral one draws
its bet from a Gaussian prior of a fixed spread, and λ limits the posterior's mean.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from css.bounds.mixture import curvature_bound, decaying_weights
from css.numerics.arrays import Floats, Ints
from css.numerics.moments import keeps_matrix
from css.numerics.observed import block_shape

#: The most of its wealth that a trace component can lose on one row.
STAKE = 0.99
#: Under drift every bet pays the curvature of its whole stake, so bolder ones would be wasted.
DRIFTING_STAKE = 0.84
#: In a box, the most wealth that goes to one column's own e-process, and to all of them. With few
#: columns the other components lose little by not knowing which one moved.
ONE_COLUMN_SHARE, COLUMN_SHARE = 0.02, 0.15
_CAUTIOUS = 0.6


@dataclass(frozen=True, eq=False)
class Grid:
    """The components: first `traces` trace ones, then one spectral one for each `spread`."""

    max_bet: Floats
    weight: Floats
    spread: Floats
    #: What the weights leave for the columns.
    column_share: float = 0.0
    #: Each row is centred on the average before it, and not on a candidate mean.
    drifting: bool = False

    @cached_property
    def traces(self) -> int:
        """The number of trace components."""
        return len(self.weight) - len(self.spread)

    @cached_property
    def cost(self) -> Floats:
        """The exponent at which each component alone is worth the whole wealth."""
        cost = -np.log(self.weight)
        cost[: self.traces] += math.log(2)  # a trace component is a cosh, which is half of two exps
        return cost

    @cached_property
    def prior(self) -> Floats:
        """1/(2s²), which each spectral component's prior charges for a squared length."""
        return 1 / (2 * self.spread**2)

    @cached_property
    def cautious(self) -> tuple[Ints, Floats, Floats]:
        """The trace components whose bet λ exceeds ψ_E(λ) by a good margin; that ψ, and λ − ψ."""
        (at,) = (self.max_bet[: self.traces] <= _CAUTIOUS).nonzero()
        psi = curvature_bound(lam := self.max_bet[at]) * lam * lam
        return at, psi, lam - psi


def spectral_bets(spread: Floats) -> Floats:
    """Return the largest bet that goes with each spread."""
    return 1.5 * spread ** (2 / 3)


def _mixed(bets: Floats, weights: Floats, spectral_share: float) -> Grid:
    """Return one bet as bold as the support allows, the trace `bets`, and spectral components."""
    steps = np.arange(22 if spectral_share else 0)
    spread = 0.25 / 2 ** (steps * (steps + 26) / 60)
    spectral = spectral_share * decaying_weights(len(steps), 6, 2.4)
    weight = np.concatenate([(1 - spectral_share) * weights / weights.sum(), spectral])
    return Grid(np.concatenate([[2.0], bets, spectral_bets(spread)]), weight, spread)


# Any grid fixed in advance is valid, if its curvatures are finite and positive at ρ = 1. These keep
# the radius small from 30 to 10¹² rows, over spectra from rank one to flat. A direction that runs
# through several blocks pays for each, so wide rows need trace components on long streams too.
MATRIX_GRID = _mixed(0.86 / 1.4 ** np.arange(8), np.array([10.0, 14, 11, 7, 9, 7, 3, 2, 1]), 0.36)
_LONG = 0.77 / 1.5 ** np.arange(33), np.append([0.04, 0.33], 0.63 * decaying_weights(32, 4.3, 2.1))
BLOCK_GRID, TRACE_GRID = _mixed(*_LONG, 0.1), _mixed(*_LONG, 0.0)


@cache
def default_grid(dim: int, columns: bool, drifting: bool) -> Grid:
    """Return the grid for rows of `dim` columns, which leaves a share for `columns` if asked."""
    grid = MATRIX_GRID if keeps_matrix(dim) else BLOCK_GRID if block_shape(dim)[0] else TRACE_GRID
    share = min(ONE_COLUMN_SHARE * dim, COLUMN_SHARE) if columns else 0.0
    bets = np.minimum(grid.max_bet, DRIFTING_STAKE) if drifting else grid.max_bet
    return Grid(bets, (1 - share) * grid.weight, grid.spread, share, drifting)


def smoothed_curvature(plain: Floats, level: Floats, noise: Floats) -> Floats:
    """Return a c with E exp(z − cz²) ≤ 1 + Ez for a normal z of sd ≤ `noise` and Ez ≥ −`level`.

    `plain` is at least ψ_E(level)/level², which serves without noise.
    """
    square = (noise * (1 + level * plain)) ** 2
    root = np.sqrt((plain - 0.5) ** 2 + 2 * plain * square)
    return (plain + 0.5 + root) / (2 - 2 * square)


def spectral_curvatures(grid: Grid, rho: Floats) -> Floats:
    """Return each spectral component's c, for a support within `rho` of the mean."""
    level = rho * grid.max_bet[grid.traces :]
    return smoothed_curvature(curvature_bound(level), level, rho * grid.spread)


def drift_excess(scatter: Floats) -> Floats:
    """Return how far squares about the running average can exceed the `scatter`, in any order."""
    # The best whole number is on one side of the scatter. With it, more scatter never pays less.
    k = np.maximum(np.floor(scatter), 1.0)
    excess: Floats = np.minimum(scatter / k + np.log(k), scatter / (k + 1) + np.log1p(k)) + 0.25
    return excess
