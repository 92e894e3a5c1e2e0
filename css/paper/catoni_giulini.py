"""Section 3.2 and Appendix B.1: spheres about an average of rows shrunk towards the origin."""

import math

import numpy as np
from numpy.typing import ArrayLike

from css.assumptions import Assumptions
from css.numerics.arrays import Floats
from css.numerics.checks import number
from css.paper.schedules import FixedTime, Lambdas
from css.paper.weighted import HeavyTailedMean


class CatoniGiulini(HeavyTailedMean):
    """Theorem 6: a dimension-free sphere for vectors with E‖X‖^p ≤ v.

    Row t is shrunk to length at most 1/λ_t before it is averaged. The radius does not depend
    on the data. Its constant is the printed one, 2·exp(2/β + 2) + 1.

    Parameters
    ----------
    moment : float
        v, a bound on E‖X‖^p given the earlier rows.
    p : float
        The order of the moment, at least 2.
    beta : float
        The posterior's precision, above 0.01. The paper suggests 1; near 4 is narrower.
    lambdas : float, array_like, callable or Schedule, optional
        Positive weights: a constant, one a row, a function of t = 1, 2, …, or a schedule.
        The default is `Sequential()`.
    alpha : float
        The chance that the sequence ever misses the mean.
    dim : int, optional
        The number of columns.

    Examples
    --------
    >>> rows = np.tile([[1.0, 0.0], [0.0, 1.0]], (20000, 1))
    >>> rows[100] = 1e9
    >>> sphere = CatoniGiulini(moment=1.0, beta=4.0).update(rows).sphere()
    >>> [0.5, 0.5] in sphere, 0 in sphere
    (True, False)
    """

    def __init__(
        self,
        moment: float,
        *,
        p: float = 2.0,
        beta: float = 1.0,
        lambdas: Lambdas = None,
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        super().__init__(moment, p=p, lambdas=lambdas, alpha=alpha, dim=dim)
        self.beta = number("beta", beta, 0.01)

    def cost(self, dim: int) -> float:
        """Return the coefficient of Σλ² in the paper's equation 12."""
        return self.second_moment * (2 * math.exp(2 / self.beta + 2) + 1)

    def penalty(self, lam: Floats, rows: Floats) -> Floats:
        """Return each row's term in the radius's numerator."""
        return self.cost(rows.shape[-1]) * lam**2

    def constant(self, dim: int) -> float:
        """Return β/2 + log(1/α)."""
        return self.beta / 2 + self.log_level

    def weighted_rows(self, lam: Floats, rows: Floats) -> Floats:
        """Return λ·th(X), which is λX projected onto the unit ball."""
        lengths = self.metric.norm(rows)
        with np.errstate(divide="ignore"):
            shrunk: Floats = np.minimum(lam, 1 / lengths)[..., None] * rows
        overflowed = ~np.isfinite(lengths)
        if overflowed.any():
            directions = rows[overflowed] / np.abs(rows[overflowed]).max(axis=-1, keepdims=True)
            shrunk[overflowed] = directions / self.metric.norm(directions)[..., None]
        return shrunk


class FixedTimeCatoniGiulini(CatoniGiulini):
    """The Catoni-Giulini estimator of exactly `n` rows. The radius is infinite at every other t.

    The radius is vλ(exp(2/β + 2)/4 + 1) + (β/2 + log(1/α))/(nλ).

    Parameters
    ----------
    moment : float
        v, a bound on E‖X‖² given the earlier rows.
    n : int
        The number of rows, fixed before any is seen.
    lam : float, optional
        λ: rows are shrunk to length at most 1/λ. The default minimises the radius.
    beta, alpha, dim
        As for `CatoniGiulini`.

    Examples
    --------
    >>> rows = np.tile([[1.0, 0.0], [0.0, 1.0]], (500, 1))
    >>> FixedTimeCatoniGiulini(moment=1.0, n=1000).path(rows, [999, 1000]).radii.round(3)
    array([  inf, 0.453])
    """

    def __init__(
        self,
        moment: float,
        n: int,
        *,
        lam: float | None = None,
        beta: float = 1.0,
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        self.lam = None if lam is None else number("lam", lam)
        lambdas = self.lam or FixedTime(n)
        super().__init__(moment, beta=beta, lambdas=lambdas, alpha=alpha, dim=dim)
        self.fix_time(n)

    def cost(self, dim: int) -> float:
        """Return the coefficient of λ in the radius."""
        return self.second_moment * (math.exp(2 / self.beta + 2) / 4 + 1)


class CatoniGiuliniEllipsoid(CatoniGiulini):
    """Appendix B.1, repaired: Theorem 6 in the Mahalanobis norm of a bound on E XXᵀ.

    Whitened rows have second moment at most d, so d stands where the paper prints √d.

    Parameters
    ----------
    moment_matrix : array_like, shape (d, d)
        Positive definite, with E XXᵀ ⪯ `moment_matrix` given the earlier rows. The moment is
        about the origin, so this is more than the covariance unless the mean is zero. A data
        frame's column names are matched to the rows'.
    beta, lambdas, alpha, dim
        As for `CatoniGiulini`.

    Examples
    --------
    >>> rows = np.tile([[10.0, 0.1], [10.0, -0.1]], (20000, 1))
    >>> region = CatoniGiuliniEllipsoid(np.diag([100, 0.01]), beta=4.0).update(rows).ellipsoid()
    >>> [11, 0] in region, [10, 1] in region
    (True, False)
    """

    def __init__(
        self,
        moment_matrix: ArrayLike,
        *,
        beta: float = 1.0,
        lambdas: Lambdas = None,
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        super().__init__(1.0, beta=beta, lambdas=lambdas, alpha=alpha, dim=dim)
        matrix = self.measure_by("moment_matrix", moment_matrix)
        self.assumptions = Assumptions(moment_matrix=matrix)
        self.second_moment = len(matrix)
