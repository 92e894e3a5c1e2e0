"""A published baseline: the dimension-free empirical-Bernstein sphere."""

import math

from css.numerics.arrays import Floats
from css.paper.empirical_bernstein import BernsteinSequence, BernsteinState


class MartinezTaboadaRamdas(BernsteinSequence):
    """The sphere of Martinez-Taboada and Ramdas for vectors with ‖X‖ ≤ B, in any dimension.

    About the weighted mean, its radius is [Σψ_E(λ_i)Z_i²/(4B) + 4B·log(2/α)]/Σλ_i.

    Parameters
    ----------
    bound : float
        B, known before the data are seen.
    lambdas : float, array_like, callable or Schedule, optional
        Weights in (0, 1). The default is `Sequential()`.
    alpha : float
        The chance that the sequence ever misses the mean.
    dim : int, optional
        The number of columns.

    Notes
    -----
    The radius and the weights of `FixedTime(n)` are those of the authors' code, in the GitHub
    repository DMartinezT/empirical_bernstein_smooth_banach_spaces. `Sequential()` puts
    t·log(t + 1) in place of n.

    Rows may exceed B by 10⁻⁵·B, for rounding. The radius still holds, since in Euclidean space the
    proof needs only ‖X‖ ≤ 2B.

    References
    ----------
    D. Martinez-Taboada and A. Ramdas, Empirical Bernstein in smooth Banach spaces,
    arXiv:2409.06060.

    Examples
    --------
    >>> import numpy as np
    >>> rows = np.tile([[0.6, 0.0], [0.0, 0.8]], (500, 1))
    >>> sphere = MartinezTaboadaRamdas(bound=1.0).update(rows).sphere()
    >>> [0.3, 0.4] in sphere, 0 in sphere
    (True, False)
    """

    def prior_spread(self) -> float:
        """Return B²/4."""
        return self.bound**2 / 4

    def weight_gain(self) -> float:
        """Return 32B²·log(2/α)."""
        return 32 * self.bound**2 * (self.log_level + math.log(2))

    def radius(self, state: BernsteinState, dim: int) -> Floats:
        """Return the radius, which does not depend on `dim`."""
        scale = 4 * self.bound
        return (state.penalty / scale + scale * (self.log_level + math.log(2))) / state.weight
