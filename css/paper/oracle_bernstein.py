"""The baseline of Figure 1: Bernstein's inequality for vectors whose variance is known."""

import math

import numpy as np

from css.assumptions import Assumptions
from css.numerics.arrays import Floats
from css.numerics.checks import number
from css.paper.sequence import AverageSequence


class OracleBernstein(AverageSequence):
    """The bound of Gross, and of Kohler and Lucchi: σ√(8(log(1/α) + ¼)/n) about the average.

    The inequality holds only for radii up to σ²/b. Until the formula falls that low, which takes
    8(log(1/α) + ¼)·b²/σ² rows, the radius is infinite.

    Parameters
    ----------
    total_variance : float
        σ², at least E‖X − μ‖².
    deviation : float
        b, with ‖X − μ‖ ≤ b. If ‖X‖ ≤ B, then 2B will do.
    n : int, optional
        The one sample size at which the region holds. By default it holds at all times, by a
        union bound that spends α/(2t²) on time t.
    alpha : float
        The chance that the sequence ever misses the mean.
    dim : int, optional
        The number of columns.

    Examples
    --------
    >>> rows = np.tile([[1.0, 0.0], [-1.0, 0.0]], (500, 1))
    >>> OracleBernstein(total_variance=1.0, deviation=1.0).path(rows, [10, 1000]).radii.round(3)
    array([  inf, 0.377])
    """

    def __init__(
        self,
        total_variance: float,
        deviation: float,
        *,
        n: int | None = None,
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        super().__init__(alpha=alpha, dim=dim)
        self.total_variance = number("total_variance", total_variance)
        self.deviation = number("deviation", deviation)
        self.assumptions = Assumptions(
            iid=True, deviation=self.deviation, total_variance=self.total_variance
        )
        self.n = None
        if n is not None:
            self.fix_time(n)

    def radius(self, t: Floats, dim: int) -> Floats:
        """Return the bound at time `t` where it is within its range, and infinity elsewhere."""
        union_cost = 0.0 if self.assumptions.fixed_time else np.log(2 * t**2)
        sigma = math.sqrt(self.total_variance)
        relative = np.sqrt(8 * (union_cost + self.log_level + 1 / 4) / t)
        return np.where(relative <= sigma / self.deviation, sigma * relative, np.inf)
