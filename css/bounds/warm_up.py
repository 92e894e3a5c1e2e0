"""A first ball around the mean, from a few rows of which most are near it."""

import math
from functools import lru_cache

import numpy as np

from css.numerics.arrays import Floats, norms

#: By Chebyshev's inequality, a clean row is this many σ's from the mean with chance 1/16.
NEAR = 4.0
# The most numbers in the differences between rows that are held at a time.
_AT_ONCE = 2**16


@lru_cache(maxsize=64)
def warm_up_rows(contamination: float, log_level: float) -> int:
    """Return the least odd k for which most of k rows are near the mean, at this level."""
    k = 1
    while log_failure_chance(k, contamination) > -log_level:
        k += 2
    return k


def warm_up_ball(rows: Floats, sigma: float) -> tuple[Floats, Floats]:
    """Return a ball that holds the mean if most of the (..., k, d) `rows` are near it.

    Any majority of the rows then includes a near one. This takes the tightest about a row.
    """
    majority = rows.shape[-2] // 2 + 1
    majority_radii, step = np.empty(rows.shape[:-1]), max(1, _AT_ONCE // rows.size)
    for first in range(0, rows.shape[-2], step):
        some = slice(first, first + step)
        gaps = norms(rows[..., None, :, :] - rows[..., some, None, :])
        majority_radii[..., some] = np.partition(gaps, majority - 1)[..., majority - 1]
    medoid = np.take_along_axis(rows, majority_radii.argmin(axis=-1)[..., None, None], axis=-2)
    from_medoid = norms(rows - medoid)
    nearest = np.argsort(from_medoid, axis=-1, kind="stable")[..., :majority]
    inner = np.take_along_axis(rows, nearest[..., None], axis=-2)
    center = inner[..., 0, :] + (inner - inner[..., :1, :]).mean(axis=-2)  # exact for equal rows
    return center, norms(inner - center[..., None, :]).max(axis=-1) + NEAR * sigma


def log_failure_chance(k: int, contamination: float) -> float:
    """Return the log of a bound on the chance that most of k rows are far, for odd k."""
    first, p = k // 2 + 1, 1 / NEAR**2 + contamination
    later = np.arange(first, k)
    ratios = np.cumprod((k - later) / (later + 1) * p / (1 - p))
    log_first = math.log(math.comb(k, first)) + first * math.log(p) + (k - first) * math.log1p(-p)
    return log_first + math.log1p(ratios.sum())
