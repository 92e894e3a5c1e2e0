"""Section 4.1: the empirical-Bernstein sphere under contamination."""

import math
from dataclasses import replace

import numpy as np

from css.numerics.arrays import Floats, Ints, polar
from css.numerics.checks import number
from css.paper.empirical_bernstein import BernsteinSequence, BernsteinState
from css.paper.schedules import Lambdas


class RobustEmpiricalBernstein(BernsteinSequence):
    """Theorem 7, repaired: a sphere for the mean of a bounded law, from contaminated rows.

    It differs from the printed theorem twice. Rows outside the ball are projected onto it, and
    the radius is the paper's equation 37, which holds at every α. The radius does not tend to
    zero unless `contamination` is zero.

    Parameters
    ----------
    bound : float
        B, with ‖X‖ ≤ B under the clean law, with no allowance for rounding. Bad rows may lie
        anywhere.
    contamination : float
        ε in [0, 1): given the past, a row's law is within ε of a clean one in total variation.
    lambdas : float, array_like, callable or Schedule, optional
        Weights in (0, 0.8]. The default is `Sequential()`.
    alpha : float
        The chance that the sequence ever misses the mean.
    dim : int, optional
        The number of columns, at least 2.

    Examples
    --------
    >>> rows = np.tile([0.6, 0.0], (5000, 1))
    >>> rows[::500] = [-1e300, 1e300]
    >>> sphere = RobustEmpiricalBernstein(1.0, contamination=0.002).update(rows).sphere()
    >>> [0.6, 0.0] in sphere, 0 in sphere
    (True, False)
    """

    min_dim = 2
    lambda_max = 0.8
    lambda_max_allowed = True

    def __init__(
        self,
        bound: float,
        *,
        contamination: float,
        lambdas: Lambdas = None,
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        super().__init__(bound, lambdas=lambdas, alpha=alpha, dim=dim)
        self.contamination = number("contamination", contamination, 0, 1, low_allowed=True)
        self.assumptions = replace(self.assumptions, contamination=self.contamination)
        self.declared_support = None  # a row outside the ball is contamination
        self._toll = math.log1p(math.e**2 * self.contamination)

    def tuned_weights(self, size: Floats, dim: int, variance: Floats | None) -> Floats:
        """Return the weight that minimises the radius with λ²/(2 − 2λ) for ψ_E, capped at 0.8."""
        assert variance is not None
        cost = (2 + self.log_level) / size + self._toll
        odds = 2 * self.bound * np.sqrt(2 * cost) / np.sqrt(variance)
        return np.minimum(self.lambda_max, odds / (1 + odds))

    def advance(self, state: BernsteinState, rows: Floats, looks: Ints) -> BernsteinState:
        """Return the sums of the projected rows at each look."""
        lengths, projected = polar(rows)
        projected *= np.minimum(lengths, self.bound)[..., None]
        return super().advance(state, projected, looks)

    def radius(self, state: BernsteinState, dim: int) -> Floats:
        """Return the right side of the paper's equation 37."""
        diameter = 2 * self.bound
        cost = state.t * self._toll + 2 + self.log_level
        return 1.5 * math.sqrt(dim) * (state.penalty / diameter + diameter * cost) / state.weight
