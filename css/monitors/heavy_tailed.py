"""The recommended sphere for rows with only two moments, some of which may be bad."""

from typing import Any, Self

import numpy as np

from css.assumptions import AssumptionError, Assumptions
from css.bounds.clipped import ClippedBound
from css.bounds.heavy_tailed import HeavyTailedBound
from css.data.summary import Summary
from css.monitors.sequence import BoundSequence
from css.numerics.checks import number
from css.numerics.observed import Observed, matrix_side, observed_block_rows

MAX_CONTAMINATION = 0.2


class HeavyTailed(BoundSequence[Any]):
    """A sphere for rows with a known bound on their variance or second moment. It needs no tuning.

    Without contamination its centre is the plain average, the order of the rows does not matter,
    and there is a `p_value`. Its radius reads the rows' own spread too, so an outlier widens it.
    A code such as −9999 makes it very wide: see `clipped`. If the rows contradict the stated bound,
    every question from then on raises `AssumptionError`, a `ValueError`. Under the assumptions that
    happens with chance at most `alpha`/1000.

    Parameters
    ----------
    total_variance : float
        A bound on E‖X − μ‖², the sum of the columns' variances. Shifting the data shifts the
        sphere and nothing else. The radius is infinite for the first few rows.
    top_variance : float, optional
        A bound on the variance in any one direction: the covariance's largest eigenvalue, which
        for correlated columns exceeds every column's variance. It narrows the sphere if it is
        below about 0.4 of the total, and the monitor then keeps a scatter matrix. Above 1,024
        columns it keeps diagonal blocks, which gain less, and above 16,384 nothing.
    second_moment : float
        In place of `total_variance`, a bound on E‖X‖².
    contamination : float
        Each row's chance, given the earlier ones, of being bad; below 0.2. It is not a share of
        the file: a burst of bad rows is outside the model. The rows are then `clipped`, and the
        radius levels off near √(2·contamination·bound).
    clipped : bool
        Clip each row softly, even without contamination. No outlier can then widen the sphere, but
        its centre leans away from a long tail and depends on the order of the rows, and only
        `second_moment` gives a `p_value`.
    alpha : float
        The chance that the sequence ever misses the mean.
    dim : int, optional
        The number of columns. Otherwise the first rows set it.

    Examples
    --------
    >>> import numpy as np
    >>> rows = 100 + np.random.default_rng(0).standard_t(3, size=(5000, 10))
    >>> monitor = HeavyTailed(total_variance=30, top_variance=3).update(rows)
    >>> 100 in monitor.sphere(), monitor.p_value(100.1) < 0.001
    (True, True)
    >>> rows[::200] = 1e9
    >>> sphere = HeavyTailed(total_variance=30, contamination=0.01).update(rows).sphere()
    >>> 100 in sphere, sphere.radius < 1.2
    (True, True)
    """

    alarm_message = (
        "the rows contradict the assumptions ({}), so no sphere can be trusted. If the bound was "
        "too small and no row is clipped, weakened(total_variance=...) takes a larger one. If "
        "rows are bad, start a new monitor with a larger contamination=; a burst of them at the "
        "start is outside that model."
    )

    def __init__(
        self,
        total_variance: float | None = None,
        *,
        top_variance: float | None = None,
        second_moment: float | None = None,
        contamination: float = 0.0,
        clipped: bool = False,
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        super().__init__(alpha=alpha, dim=dim)
        if (total_variance is None) == (second_moment is None):
            raise ValueError(
                "give either total_variance=, for E‖X − μ‖², or second_moment=, for E‖X‖²"
            )
        eps = checked_contamination(contamination)
        if second_moment is None:
            total_variance = number("total_variance", total_variance, 1e-200, 1e200)
        else:
            second_moment = number("second_moment", second_moment, 1e-200, 1e200)
        self.second_moment, self.clipped = second_moment, bool(clipped)
        clips = self.clipped or eps > 0
        if top_variance is not None:
            if clips:
                raise ValueError(
                    "top_variance cannot be used with contamination or clipped=True: it narrows "
                    "the sphere through the rows' scatter matrix, which one bad row can ruin. "
                    "Leave it out"
                )
            total = total_variance or second_moment or 0.0
            top_variance = number("top_variance", top_variance, total * 1e-20)
        given = Assumptions(
            total_variance=total_variance,
            top_variance=top_variance,
            moment=second_moment,
            contamination=eps,
        )
        self.adopt((ClippedBound if clips else HeavyTailedBound)(given, self.alpha))

    @classmethod
    def from_summary(cls, summary: Summary, **settings: Any) -> Self:
        """Return a new monitor that has seen exactly the summarised rows.

        `settings` are the constructor's, without contamination. It raises `AssumptionError` if the
        rows' spread contradicts the stated bound. A summary holds no order, so that check is
        weaker than a stream's alarm, and it does not test `top_variance`.

        Examples
        --------
        >>> shards = Summary.of([[0.1, 0.9]]) + Summary.of([[0.3, 0.5]])
        >>> HeavyTailed.from_summary(shards, total_variance=1).t
        2
        """
        monitor = cls(**settings)
        if not isinstance(monitor.bound, HeavyTailedBound):
            raise ValueError(
                "a summary cannot be used with contamination or clipped=True, since its bad rows "
                "are already averaged in. Pass the rows to update"
            )
        summary = monitor.adopt_columns(summary)
        if summary.count:
            if monitor.bound.refuted(seen := summary.observed):
                raise _contradiction(seen, monitor.bound)
            monitor.state = monitor.bound.summarised(seen)
        return monitor

    def spectrum_size(self, dim: int) -> int:
        """Return the side of the scatter matrix or its blocks, which a `top_variance` may need."""
        return 0 if self.assumptions.top_variance is None else matrix_side(dim)

    def block_rows(self, dim: int) -> int:
        """Return enough rows to outweigh the work on a scatter matrix."""
        rows = super().block_rows(dim)
        return rows if self.assumptions.top_variance is None else observed_block_rows(dim, rows)


@np.errstate(over="ignore")
def _contradiction(seen: Observed, bound: HeavyTailedBound) -> AssumptionError:
    name, found = "total variance", seen.diagonal.sum() / seen.t
    if bound.assumptions.moment is not None:
        name, found = "second moment", found + seen.mean @ seen.mean
    return AssumptionError(
        f"the summarised rows have a {name} of {found:.3g}, which contradicts the bound of "
        f"{bound.variance:g}. Give a larger one, or mend any bad rows."
    )


def checked_contamination(value: object) -> float:
    """Return a row's chance of being bad, if the bound allows it."""
    return number("contamination", value, 0, MAX_CONTAMINATION, low_allowed=True)
