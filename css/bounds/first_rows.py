"""What the first rows say of where a mean lies, when no range is known."""

import math

import numpy as np

from css.numerics.arrays import Floats, Ints


def medians(rows: Floats) -> tuple[Floats, Ints]:
    """Return each column's lower median, or 0 if all are NaN, and its number of values."""
    ordered, counts = np.sort(rows, axis=0), np.full(rows.shape[1], len(rows))
    if not np.count_nonzero(np.isnan(ordered[-1])):  # NaN sorts last
        found = ordered[(len(rows) - 1) // 2]
    else:
        counts = np.add.reduce(rows == rows)
        found = ordered[(counts - 1) // 2, np.arange(len(counts))]
    is_finite = np.count_nonzero(np.isfinite(found)) == len(found)
    return found if is_finite else np.nan_to_num(found), counts


@np.errstate(divide="ignore", over="ignore")
def median_reach(counts: Ints, most: int, log_rare: float) -> Floats:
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
