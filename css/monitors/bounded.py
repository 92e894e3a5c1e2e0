"""The recommended sphere for rows in a known box or ball."""

import math
from typing import Any, Self

import numpy as np

from css.bounds.bounded import BoundedBound
from css.bounds.population import ALARM_MESSAGE, PopulationBound
from css.data.columns import Layout
from css.data.plan import Plan
from css.data.summary import Summary
from css.data.support import HALF_PRECISION, Ball, Box
from css.data.vectors import as_direction
from css.monitors.sequence import BoundSequence
from css.numerics.checks import count
from css.numerics.observed import matrix_side, observed_block_rows
from css.numerics.rounding import contrast_rounding
from css.regions import Intervals


class Bounded(BoundSequence[Any]):
    """A sphere about the plain average of rows that lie in a known box or ball.

    It adapts to the rows' covariance and needs no tuning. The sphere, every contrast's `interval`,
    each column's `intervals` and the `p_value` all rest on one event, so they share one `alpha`.

    Up to 1,024 columns it keeps the scatter matrix, and up to 16,384 its diagonal blocks, in about
    32 MB at most. Above that it keeps O(d) numbers and adapts to the total variance alone.

    Its `p_value` uses the whole scatter matrix and, in a box, each column's own evidence. So it
    can fall below `alpha` for a point that is still inside the sphere. It rejects every point
    outside the sphere, but not every one that an `interval` excludes. Without a `plan` it does not
    depend on `alpha`. Intervals and bands stop at the declared bounds, widened by the allowance
    for rounding.

    Parameters
    ----------
    lower, upper : float, array_like or mapping
        The box: one number for all columns, one each, or one by column name. The bounds must be
        known before the data are seen. Rows may overshoot by 10⁻⁵ of the range, for rounding.
    norm : float
        In place of a box, a bound on each row's Euclidean norm. Rows may overshoot by 10⁻³ of it,
        which covers unit vectors stored as float16.
    rescale : bool
        Measure each column in units of its declared range. `ellipsoid` then gives the region in
        the data's own units. Use it when the columns' units differ.
    drifting : bool
        Let the mean move, and follow the average of the rows' conditional means so far. The rows
        may then depend on each other in any way. It widens a short stream's sphere, and is free
        with one column.
    population : int, optional
        The size of a finite set whose rows you feed once each, in random order. The target is that
        set's average, and the radius falls to zero at its last row. Shuffle first: an alarm tests
        the order, but it cannot ring before the rows change.
    plan : Plan, optional
        The number of rows expected, and a pilot sample inside the bounds. It narrows the sphere
        near that size and widens it elsewhere. Coverage does not depend on it.
    alpha : float
        The chance that the sequence ever misses the mean.
    dim : int, optional
        The number of columns. Otherwise the bounds or the first rows set it.

    Examples
    --------
    >>> rows = np.random.default_rng(0).random((5000, 3))
    >>> monitor = Bounded(lower=0, upper=1).update(rows)
    >>> 0.5 in monitor.sphere(), monitor.p_value(0.55) < 0.001
    (True, True)
    """

    bound: BoundedBound | PopulationBound

    def __init__(
        self,
        lower: object = None,
        upper: object = None,
        *,
        norm: float | None = None,
        rescale: bool = False,
        drifting: bool = False,
        population: int | None = None,
        plan: Plan | None = None,
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        dim = None if dim is None else count("dim", dim)
        support: Ball | Box
        if norm is None and lower is not None and upper is not None:
            support = Box(lower, upper, dim, rescale)
        elif norm is not None and lower is None and upper is None and not rescale:
            support = Ball(norm, HALF_PRECISION)
        else:
            raise ValueError(
                "give both lower= and upper= for a box (which rescale= needs), or norm= alone for "
                "a ball, from what you knew before seeing the data"
            )
        layout = Layout(support.layout.dim or dim, support.layout.columns)
        self.population = checked_population(population, drifting, plan)
        pilot = None if plan is None else summarised_pilot(plan, support, layout)
        dim = layout.dim if pilot is None else len(pilot.mean)
        super().__init__(alpha=alpha, dim=dim, columns=layout.columns)
        self.declared_support, self.rescale = support, bool(rescale)
        self.limits, self.drifting, self.plan = support.limits, bool(drifting), plan
        bound = bound_within(support, self.drifting, self.population, self.alpha)
        if plan is not None and pilot is not None and isinstance(bound, BoundedBound):
            self.plan = Plan(plan.rows, pilot)
            bound = bound.planned(pilot.observed, plan.rows, -math.log(self.alpha))
        self.adopt(bound)
        if self.population:
            self.watches_mean, self.alarm_message = False, ALARM_MESSAGE

    @classmethod
    def from_summary(cls, summary: Summary, **settings: Any) -> Self:
        """Return a new monitor that has seen exactly the summarised rows.

        `settings` are the constructor's. Since nothing is added to an existing monitor, a
        cumulative summary cannot be counted twice.

        Examples
        --------
        >>> shards = Summary.of([[0.1, 0.9]]) + Summary.of([[0.3, 0.5]])
        >>> Bounded.from_summary(shards, lower=0, upper=1).t
        2
        """
        monitor = cls(**settings)
        if monitor.population:
            raise ValueError(
                "population= needs the order of the rows, which a summary does not keep. "
                "Feed the shuffled rows to update"
            )
        summary = monitor.adopt_columns(summary)
        if summary.count:
            summary.check_products()
            monitor.state = summary.within(monitor.bound.support).observed
        return monitor

    def block_rows(self, dim: int) -> int:
        """Return enough rows to outweigh the work on the scatter matrix."""
        return observed_block_rows(dim, super().block_rows(dim))

    def spectrum_size(self, dim: int) -> int:
        """Return the side of the scatter matrix, or of its blocks."""
        return matrix_side(dim)

    def intervals(self) -> Intervals:
        """Return each column's `interval`. They hold with the sphere, at the one `alpha`."""
        state, layout = self.state, self.layout
        if state is None:
            center = np.full(layout.dim or 0, self.limits.middle)
            radii = np.full((2, len(center)), np.inf)
        else:
            center = self.usable(state, layout).mean
            radii = self.bound.column_radii(state, -math.log(self.alpha))
            radii += 4 * np.spacing(np.abs(center))  # for the rounding in the estimates and ends
        low, high = self.limits.clip_columns(center - radii[0], center + radii[1])
        t = 0 if state is None else int(state.t)
        return Intervals(center, low, high, t, layout.columns, self.guarantee)

    def interval(self, direction: object) -> tuple[float, float]:
        """Return (low, high) for ⟨direction, mean⟩, valid for all directions and times at once.

        It adapts to the variance along `direction`, so it is often narrower than the sphere's. In
        a box a column's own interval is shorter on the side of the nearer bound.
        """
        state, layout = self.state, self.layout
        u = as_direction(direction, layout)
        if state is None or not u.any():
            return self.limits.clip(u, -math.inf, math.inf)
        estimate = float(u @ self.usable(state, layout).mean)
        below, above = self.bound.contrast_radii(state, u, -math.log(self.alpha)).tolist()
        # Far from the origin, the rounding in the estimate can rival the radii.
        rounding = contrast_rounding(u, state.mean)
        return self.limits.clip(u, estimate - below - rounding, estimate + above + rounding)


def bound_within(
    support: Ball | Box, drifting: bool, population: int | None, alpha: float
) -> BoundedBound | PopulationBound:
    """Return the bound for rows in `support`, before any plan."""
    if population:
        return PopulationBound(support, population, alpha)
    return BoundedBound(support, drifting)


def checked_population(population: object, drifting: bool, plan: object) -> int | None:
    """Return the size of a finite set, if there is one and the other settings go with it."""
    if population is None:
        return None
    if drifting:
        raise ValueError("a finite set's average does not drift: give population= or drifting=")
    if plan is not None:
        raise ValueError(
            "with population=, leave out plan=. A plan tunes bets of one size, and a finite set's "
            "bets grow as it runs out"
        )
    return count("population", population)


def summarised_pilot(plan: Plan, support: Ball | Box, layout: Layout) -> Summary:
    """Return the summary of a plan's pilot, arranged as `layout` and checked against `support`."""
    if not isinstance(plan, Plan):
        raise ValueError(f"plan must be a css.Plan(rows, pilot), got {type(plan).__name__}")
    try:
        pilot = plan.pilot if isinstance(plan.pilot, Summary) else Summary.of(plan.pilot)
        pilot = pilot.arranged(layout.dim, layout.columns)
        pilot.check_products()
        pilot.within(support)
    except ValueError as error:
        raise ValueError(f"in the plan's pilot, {error}") from None
    if pilot.count < 2:
        raise ValueError(f"the plan's pilot needs 2 rows or more for a variance, got {pilot.count}")
    return pilot
