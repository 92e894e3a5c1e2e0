"""The recommended sphere for rows with only two moments, some of which may be bad."""

from css.assumptions import Assumptions
from css.bounds.heavy_tailed import HeavyState, HeavyTailedBound
from css.monitors.sequence import BoundSequence
from css.numerics.checks import number

MAX_CONTAMINATION = 0.2


class HeavyTailed(BoundSequence[HeavyState]):
    """A sphere about a softly clipped mean, for rows with a known variance or second moment.

    Its radius does not depend on the number of columns, and it needs no tuning. If later rows
    contradict the stated bound, every question from then on raises `AssumptionError`, a
    `ValueError`. Under the assumptions that happens with chance at most `alpha`/1000.

    Parameters
    ----------
    total_variance : float
        A bound on E‖X − μ‖², the sum of the columns' variances. Shifting the data shifts the
        sphere and nothing else. The radius is infinite for the first dozen or so rows.
    second_moment : float
        In its place, a bound on E‖X‖². Only this form gives a `p_value`.
    contamination : float
        Each row's chance, given the earlier ones, of being bad; below 0.2. It is not a share of
        the file: a burst of bad rows is outside the model. The radius then levels off near
        √(2·contamination·bound).
    alpha : float
        The chance that the sequence ever misses the mean.
    dim : int, optional
        The number of columns. Otherwise the first rows set it.

    Examples
    --------
    >>> import numpy as np
    >>> rows = 100 + np.random.default_rng(0).standard_t(3, size=(5000, 2))
    >>> rows[::200] = 1e9
    >>> sphere = HeavyTailed(total_variance=6.0, contamination=0.01).update(rows).sphere()
    >>> 100 in sphere, sphere.radius < 0.5
    (True, True)
    """

    alarm_message = (
        "the rows contradict the assumptions ({}), so no sphere can be trusted. The bound may be "
        "too small, more rows may be bad than contamination= allows, the first rows may have been "
        "a burst of bad ones, or the mean may have moved."
    )

    def __init__(
        self,
        total_variance: float | None = None,
        *,
        second_moment: float | None = None,
        contamination: float = 0.0,
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        super().__init__(alpha=alpha, dim=dim)
        if (total_variance is None) == (second_moment is None):
            raise ValueError(
                "give either total_variance=, for E‖X − μ‖², or second_moment=, for E‖X‖²"
            )
        eps = number("contamination", contamination, 0, MAX_CONTAMINATION, low_allowed=True)
        if second_moment is None:
            total_variance = number("total_variance", total_variance, 1e-200, 1e200)
        else:
            second_moment = number("second_moment", second_moment, 1e-200, 1e200)
        self.second_moment = second_moment
        given = Assumptions(total_variance=total_variance, moment=second_moment, contamination=eps)
        self.adopt(HeavyTailedBound(given, self.alpha))
