"""Section 2.3: a sphere for the running average of means that drift."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from css.assumptions import Assumptions
from css.numerics.arrays import Floats, Ints, at_looks, row_times, sums_at
from css.numerics.checks import scale
from css.paper.schedules import PerRow
from css.paper.sequence import PaperSequence, may_overflow


class DriftState(NamedTuple):
    """The sums ΣX and H = Σσ_i² after `t` rows."""

    t: Floats
    total: Floats
    proxy_sum: Floats


class TimeVaryingMean(PaperSequence[DriftState]):
    """Proposition 2: a sphere about X̄_t for (μ_1 + … + μ_t)/t, where μ_i is row i's own mean.

    The radius is the right side of the paper's equation 8, divided by t.

    Parameters
    ----------
    sigma : float, array_like or callable
        Row t is σ_t-sub-Gaussian about μ_t, given the past. Give one σ, one a row, or a
        function of t = 1, 2, …; they are fixed before the data are seen.
    a : float, optional
        The standard deviation of the mixture over weights, in units of 1/σ. Smaller values
        suit longer streams. The default is 1/σ_1.
    alpha : float
        The chance that the sequence ever misses the running average of the means.
    dim : int, optional
        The number of columns, at least 2.

    Examples
    --------
    >>> means = np.linspace([0.0, 0.0], [2.0, 0.0], 10_000)
    >>> sphere = TimeVaryingMean(sigma=1.0).update(np.random.default_rng(0).normal(means)).sphere()
    >>> means.mean(axis=0) in sphere, means[-1] in sphere
    (True, False)
    """

    min_dim = 2

    def __init__(
        self,
        sigma: ArrayLike | Callable[[Floats], ArrayLike],
        *,
        a: float | None = None,
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        super().__init__(alpha=alpha, dim=dim)
        self.sigma = self._sigmas = PerRow("sigma", sigma, 1e150)
        first = scale("sigma", self._sigmas(np.ones(1))[0].item())
        self.a = 1 / first if a is None else scale("a", a)
        if callable(sigma) or np.ndim(sigma):
            self.assumptions = Assumptions(constant_mean=False, row_sigmas=self._sigmas)
        else:
            self.assumptions = Assumptions(constant_mean=False, sigma=first)

    def start(self, dim: int) -> DriftState:
        """Return the empty sums."""
        return DriftState(np.zeros(()), np.zeros(dim), np.zeros(()))

    @may_overflow
    def advance(self, state: DriftState, rows: Floats, looks: Ints) -> DriftState:
        """Return the sums at each look."""
        t = row_times(state.t, rows)
        return DriftState(
            at_looks(t, looks),
            sums_at(state.total, rows, looks),
            sums_at(state.proxy_sum, self._sigmas(t) ** 2, looks),
        )

    def formula(self, state: DriftState) -> tuple[Floats, Floats]:
        """Return the average and its radius."""
        # (1 + a²H)/a², in a form that cannot overflow where the radius does not.
        spread = np.sqrt(self.a**-2 + state.proxy_sum)
        cost = 2 + np.log(spread) + math.log(self.a) + self.log_level
        radius = 3 * spread * np.sqrt(state.total.shape[-1] * cost / 2) / state.t
        return state.total / state.t[..., None], radius
