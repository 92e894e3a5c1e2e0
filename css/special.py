"""Special functions, accurate over the whole range that the bounds use."""

import numpy as np
from numpy.typing import ArrayLike

from css.numerics.arrays import Floats

_PERRON_DEPTH = 80
_PSI_SERIES_BELOW = 0.01


def mean_length(d: ArrayLike, kappa: ArrayLike) -> Floats:
    """Return A_d(κ) = I_{d/2}(κ) / I_{d/2−1}(κ), the length of a von Mises-Fisher mean.

    Perron's continued fraction gives the ratio directly. The Bessel functions themselves
    underflow at κ = √d from about d = 600.

    Parameters
    ----------
    d : array_like
        Dimension, positive.
    kappa : array_like
        Concentration, finite and nonnegative.

    Examples
    --------
    >>> print(f"{mean_length(1, 1.0):.6f} {np.tanh(1.0):.6f}")
    0.761594 0.761594
    """
    order, x = np.asarray(d, dtype=float), np.asarray(kappa, dtype=float)
    if not (np.all((order > 0) & (order < np.inf)) and np.all((x >= 0) & (x < np.inf))):
        raise ValueError(f"need finite d > 0 and kappa >= 0, got d={d!r} and kappa={kappa!r}")
    tail = np.zeros(np.broadcast(order, x).shape)
    for k in range(_PERRON_DEPTH, 1, -1):
        tail = (order + 2 * k - 1) * (x / (order + k + 2 * x - tail))
    tail = (order + 1) * (x / (order + 1 + 2 * x - tail))
    ratio: Floats = x / (order + x - tail)
    return ratio


def psi_e(lam: ArrayLike) -> Floats:
    """Return ψ_E(λ) = −λ − log(1 − λ) for λ in [0, 1).

    Examples
    --------
    >>> print(f"{psi_e(0.5):.6f} {psi_e(1e-10):.6e}")
    0.193147 5.000000e-21
    """
    x = np.asarray(lam, dtype=float)
    # The two terms cancel near zero, where the series has converged by its seventh term.
    series = x / 8 + 1 / 7
    for power in range(6, 1, -1):
        series *= x
        series += 1 / power
    series *= x * x
    values: Floats = np.where(x < _PSI_SERIES_BELOW, series, -np.log1p(-x) - x)[()]
    return values
