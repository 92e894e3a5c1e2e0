"""Section 4.2: the heavy-tailed bound under contamination, turned into a sphere.

Theorem 8 bounds |ξ_t(ϑ)/Λ − ⟨ϑ, μ⟩| by r for every unit ϑ. Row i adds h_i(u) to ξ_t(ϑ), where
u = ⟨ϑ, x_i⟩ and x_i is the row's direction. As h_i is odd and concave on [0, 1], it is within
e_i·|u| of a line c_i·u. So ξ_t(ϑ)/Λ is within a computable D of ⟨ϑ, Σc_i·x_i/Λ⟩ for every ϑ, and
the mean is within r + D of that centre. Nothing is searched for.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from css.data.rows import as_table
from css.numerics.arrays import (
    Floats,
    Ints,
    at_looks,
    outer_sums_at,
    polar,
    row_times,
    sums_at,
    weighted_sums_at,
)
from css.numerics.checks import number
from css.paper.influence import CubicInfluence, Influence
from css.paper.schedules import Lambdas
from css.paper.sequence import may_overflow
from css.paper.weighted import WeightedSequence, moment_assumptions

#: The largest d for which a d × d matrix is kept.
MATRIX_LIMIT = 32
# Once λ‖X‖ is this large, a row's term depends on its direction alone, to every digit.
_SATURATED = 1e100


class CatoniState(NamedTuple):
    """The sums Σλ, Σλ²w, Σc·x, Σe and Σe·xxᵀ after `t` rows. The last is empty for large d."""

    t: Floats
    weight: Floats
    penalty: Floats
    linear_sum: Floats
    gap: Floats
    gap_matrix: Floats


class RobustCatoni(WeightedSequence[CatoniState]):
    """Theorem 8: a sphere for the mean of a heavy-tailed law, from contaminated rows.

    The theorem's own set has no closed form. This sphere contains it: its radius is the
    theorem's bound r plus an allowance D for the curvature of ξ_t. Up to d = 32 a row costs
    O(d²); beyond, it costs O(d) and D is larger.

    Parameters
    ----------
    moment : float
        v, with E‖X‖^p ≤ v under the clean law. Bad rows may lie anywhere.
    p : float
        The order of that moment, at least 2.
    contamination : float
        ε in [0, 1): given the past, a row's law is within ε of a clean one in total variation.
    influence : Influence, optional
        φ. The default is `CubicInfluence()`.
    lambdas : float, array_like, callable or Schedule, optional
        Positive weights. The default is `Sequential()`.
    alpha : float
        The chance that the sequence ever misses the mean.
    dim : int, optional
        The number of columns.

    Examples
    --------
    >>> rows = np.tile([[1.0, 1.0], [1.0, -1.0]], (2500, 1))
    >>> rows[::200] = [-1e300, 0.0]
    >>> sphere = RobustCatoni(2.0, contamination=0.005).update(rows).sphere()
    >>> [1.0, 0.0] in sphere, 0 in sphere
    (True, False)
    """

    def __init__(
        self,
        moment: float,
        *,
        p: float = 2.0,
        contamination: float,
        influence: Influence | None = None,
        lambdas: Lambdas = None,
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        super().__init__(lambdas=lambdas, alpha=alpha, dim=dim)
        clean, self.second_moment = moment_assumptions(moment, p)
        self.contamination = number("contamination", contamination, 0, 1, low_allowed=True)
        self.influence = CubicInfluence() if influence is None else influence
        if not isinstance(self.influence, Influence):
            raise ValueError(
                f"influence must be CubicInfluence() or LogInfluence(), got {influence!r}"
            )
        self.assumptions = replace(clean, contamination=self.contamination)
        self._scale = math.sqrt(self.second_moment)
        self._toll = self.contamination * self.influence.swing

    def tuned_weights(self, size: Floats, dim: int, variance: Floats | None) -> Floats:
        """Return the constant weight that minimises the theorem's bound at `size` rows."""
        beta = math.sqrt(dim)
        cost = (beta / 2 + self.log_level) / size + self._toll
        return np.sqrt(2 * cost / (beta + 1)) / self._scale

    def start(self, dim: int) -> CatoniState:
        """Return the empty sums."""
        zero, side = np.zeros(()), dim if dim <= MATRIX_LIMIT else 0
        return CatoniState(zero, zero, zero, np.zeros(dim), zero, np.zeros((side, side)))

    @may_overflow
    def advance(self, state: CatoniState, rows: Floats, looks: Ints) -> CatoniState:
        """Return the sums at each look."""
        t = row_times(state.t, rows)
        lam, scaled_norm, deviation, directions = self._scaled(t, rows)
        chord = self.influence.smoothed(scaled_norm, deviation)
        tangent = scaled_norm * self.influence.smoothed_slope(deviation)
        gap = np.abs(tangent - chord) / 2
        kept = directions[..., : state.gap_matrix.shape[-1]]
        return CatoniState(
            at_looks(t, looks),
            sums_at(state.weight, lam, looks),
            sums_at(state.penalty, (lam * self._scale) ** 2, looks),
            weighted_sums_at(state.linear_sum, (tangent + chord) / 2, directions, looks),
            sums_at(state.gap, gap, looks),
            outer_sums_at(state.gap_matrix, np.sqrt(gap)[..., None] * kept, looks),
        )

    def formula(self, state: CatoniState) -> tuple[Floats, Floats]:
        """Return the centre Σc·x/Λ and the radius r + D."""
        center = state.linear_sum / state.weight[..., None]
        return center, self._theorem_bound(state) + _allowance(state)

    def theorem_bound(self) -> float:
        """Return r, the right side of Theorem 8, for the rows so far. It is below the radius."""
        if (state := self.state) is None or np.isinf(state.penalty + state.weight):
            return math.inf
        return float(self._theorem_bound(state))

    def xi(self, rows: object, directions: object) -> Floats:
        """Return equation 17's ξ_t(ϑ) for `rows` as a whole stream, at each of `directions`.

        Both have shape (any, d). Each direction is scaled to length 1. The monitor's own rows
        play no part.

        Examples
        --------
        >>> monitor = RobustCatoni(1.0, contamination=0.0, lambdas=0.01)
        >>> monitor.xi([[3.0, 4.0]], [[1, 0], [0, -1]]).round(4)
        array([ 0.03, -0.04])
        """
        table = as_table(rows, self.declared)
        given = as_table(directions, table.layout)
        sums = np.zeros(given.length)
        for first, block in self.checked_blocks(table):
            _, scaled_norm, deviation, units = self._scaled(
                row_times(np.array(first), block), block.rows
            )
            for start, some in given.blocks(max(1, self.block_rows(1) // len(block))):
                means = scaled_norm * (polar(some)[1] @ units.T)
                sums[start : start + len(some)] += self.influence.smoothed(means, deviation).sum(1)
        return sums

    def _scaled(self, t: Floats, rows: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Return λ, λ‖X‖, the deviation λ‖X‖/√β of λ⟨θ, X⟩ at β = √d, and X/‖X‖."""
        dim = rows.shape[-1]
        lam = self.weights(t, dim)
        lengths, directions = polar(rows)
        with np.errstate(over="ignore"):
            scaled_norm = np.minimum(lam * lengths, _SATURATED)
        return lam, scaled_norm, scaled_norm / dim**0.25, directions

    def _theorem_bound(self, state: CatoniState) -> Floats:
        beta = math.sqrt(state.linear_sum.shape[-1])
        cost = state.t * self._toll + beta / 2 + self.log_level
        return ((beta + 1) / 2 * state.penalty + cost) / state.weight


def _allowance(state: CatoniState) -> Floats:
    """Return D, a bound on Σe·|⟨ϑ, x⟩|/Λ over unit ϑ, by Cauchy-Schwarz if the matrix is kept."""
    dim = state.gap_matrix.shape[-1]
    if not dim:
        return state.gap / state.weight
    # No eigenvalue is further from their mean than √(d − 1) of their standard deviations. This
    # is exact when all but the top one are equal, and far cheaper than finding them.
    average = state.gap / dim
    centred = state.gap_matrix - average[..., None, None] * np.eye(dim)
    top = average + np.sqrt((dim - 1) / dim * np.einsum("...ij,...ij->...", centred, centred))
    allowance: Floats = np.sqrt(state.gap * top) / state.weight
    return allowance
