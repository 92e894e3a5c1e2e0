"""What the first rows say of where a mean lies, when no range is known."""

import math

import numpy as np

from css.numerics.arrays import Floats
from css.numerics.few import filled, largest, least


def medians(rows: Floats) -> tuple[Floats, Floats]:
    """Return each column's lower median, or 0 if all are NaN, and its number of values."""
    ordered, counts = np.sort(rows, axis=0), filled(rows.shape[1:], len(rows))
    if -np.inf < least(ordered[0]) and largest(ordered[-1]) < np.inf:  # NaN sorts last
        return ordered[(len(rows) - 1) // 2], counts
    present = np.add.reduce(rows == rows)
    return np.nan_to_num(ordered[(present - 1) // 2, np.arange(len(present))]), present * 1.0


@np.errstate(divide="ignore", over="ignore")
def median_reach(counts: Floats, most: int, log_rare: float) -> Floats:
    """Return the σ's within which the median of `counts` values, at `most`, lies from the mean."""
    # By Chebyshev's inequality, half of k values are D away with chance at most (2/D)^k.
    return 2 * np.exp((log_rare + math.log(most)) / counts)


def window(deviations: Floats) -> Floats:
    """Return the half-width at which to clip rows of one law: twice the largest deviation."""
    return np.asarray(np.clip(2 * np.abs(deviations).max(axis=0), 1e-150, 1e150))


def window_share(count: int, log_rare: float) -> float:
    """Return the share of the `window` of `count` rows within which the clipped mean lies."""
    # The largest row is above this share of the law, and the least is below as much.
    covered = math.exp(-(log_rare + math.log(2)) / count)
    return 1 - covered / 2
