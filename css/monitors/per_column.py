"""Simultaneous intervals, one a column: the answer to "which metric moved?"."""

import math
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np

from css.assumptions import AssumptionError, Assumptions
from css.bounds.base import Bound
from css.bounds.mixture import least_excluding_level
from css.data.columns import Layout, Names
from css.data.support import Box
from css.data.vectors import as_vector
from css.monitors.bounded import Bounded
from css.monitors.heavy_tailed import HeavyTailed
from css.monitors.sequence import BoundSequence, ConfidenceSequence
from css.monitors.sub_gaussian import SubGaussian
from css.numerics.arrays import Bools, Floats, Ints, norms
from css.numerics.checks import count, scale
from css.numerics.rounding import with_more_rounding
from css.regions.balls import Ellipsoid
from css.regions.intervals import Intervals, half_widths
from css.regions.paths import ColumnPath

# Rescaled rows are held below this size, so that a wild one cannot overflow.
_LARGEST = 1e300
# What rescaling a value, scaling it back and adding a radius can lose, as a share of its size.
_RESCALING_LOSS = 4 * 2.0**-53


class PerColumn(ConfidenceSequence[Any]):
    """An interval for each column's mean, valid for all columns and all times at once.

    Each column gets the one-column case of `Bounded`, `SubGaussian` or `HeavyTailed`, in its own
    units, at Bonferroni's level `alpha`/d. The columns may depend on each other in any way. Give
    `lower` and `upper`, or `sigma`, or `variance`: each is one number for all columns, one each,
    or one by column name, and must be known before the data are seen. `path` gives a `ColumnPath`.

    Parameters
    ----------
    lower, upper : float, array_like or mapping
        Each column's range. Intervals are clipped to it, and are shorter towards its nearer end.
        Rows may overshoot it by rounding, as in `Bounded`, but the mean may not.
    sigma : float, array_like or mapping
        Each column's sub-Gaussian constant. The means may then drift, as in `SubGaussian`.
    variance : float, array_like or mapping
        A bound on each column's variance, for heavy tails.
    drift : float, optional
        With `sigma`: as in `SubGaussian`.
    contamination : float, optional
        With `variance`: as in `HeavyTailed`.
    alpha : float
        The chance that any interval ever misses its mean. A sphere on the same rows has an
        `alpha` of its own, and the two add up.
    dim : int, optional
        The number of columns. Otherwise the bounds or the first rows set it.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> rows = {"clicked": rng.random(2000) < 0.4, "stars": rng.integers(1, 6, 2000)}
    >>> monitor = PerColumn(lower={"clicked": 0, "stars": 1}, upper={"clicked": 1, "stars": 5})
    >>> monitor.update(rows).intervals().excluding({"clicked": 0.3, "stars": 3})
    ['clicked']
    """

    declared_support: Box | None
    scope = "in all columns and at all times at once"

    def __init__(
        self,
        lower: object = None,
        upper: object = None,
        *,
        sigma: object = None,
        variance: object = None,
        drift: float | None = None,
        contamination: float | None = None,
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        dim = None if dim is None else count("dim", dim)
        settings = {"lower": lower, "upper": upper, "sigma": sigma, "variance": variance}
        settings |= {"drift": drift, "contamination": contamination}
        given = [name for name, value in settings.items() if value is not None]
        self._build: Callable[..., BoundSequence[Any]]
        self.sigma = self.variance = None
        self.drift, self.contamination = drift, contamination
        if given == ["lower", "upper"]:
            self.declared_support = box = Box(lower, upper, dim, rescale=False)
            ranges, layout, self.assumptions = box.upper - box.lower, box.layout, box.assumptions
            self._scale = np.where(ranges > 0, ranges, ranges.max())
            self._build, self.limits = partial(Bounded, 0.0, 1.0), box.limits
        elif given in (["sigma"], ["sigma", "drift"]):
            self.sigma, layout = _positive("sigma", sigma, dim)
            self._scale = self.sigma
            self._build = partial(SubGaussian, 1.0, drift=1.0 if drift is None else drift)
            self.assumptions = Assumptions(constant_mean=False, column_sigma=self.sigma)
        elif given in (["variance"], ["variance", "contamination"]):
            self.variance, layout = _positive("variance", variance, dim)
            self._scale = np.sqrt(self.variance)
            self._build = partial(HeavyTailed, 1.0, contamination=contamination or 0.0)
            eps = self._build().assumptions.contamination
            self.assumptions = Assumptions(column_variance=self.variance, contamination=eps)
        else:
            raise ValueError(
                "give lower= and upper= for bounded columns, or sigma= (and perhaps drift=) for "
                "sub-Gaussian ones, or variance= (and perhaps contamination=) for heavy tails; "
                f"got {', '.join(given) or 'none of them'}"
            )
        super().__init__(alpha=alpha, dim=layout.dim or dim, columns=layout.columns)
        self._bounds: dict[int, Bound[Any]] = {}
        bound = self._bound(self.dim or 1)  # refuses a bad drift now, not at the first rows
        # The bound cannot speak for intervals that a subclass draws itself.
        self.every_level = bound.every_level and type(self).intervals is PerColumn.intervals

    def intervals(self) -> Intervals:
        """Return the current intervals."""
        return cast(Intervals, self.current())

    def ellipsoid(self) -> Ellipsoid:
        """Return the smallest round region about the estimates that holds the intervals."""
        return replace(super().ellipsoid(), limits=self.limits)

    def p_value(self, mean: object) -> float:
        """Return the least `alpha` at which some interval excludes `mean`, to about four digits.

        It is a p-value that is valid at any stopping time. With `variance` there is none.
        """
        still = copy(self)  # other threads may add rows during the search
        return least_excluding_level(lambda alpha: mean in still.current(alpha))

    def start(self, dim: int) -> Any:
        """Return one column's empty state, which broadcasts over the columns."""
        return self._bound(dim).start(1)

    def advance(self, state: Any, rows: Floats, looks: Ints) -> Any:
        """Return the states at each look, with the columns as the last replication axis."""
        if (box := self.declared_support) is None:
            with np.errstate(over="ignore"):
                unit = rows / self._scale
            np.clip(unit, -_LARGEST, _LARGEST, out=unit)
        else:
            unit = rows - box.lower
            unit /= self._scale
        states = self._bound(rows.shape[-1]).advance(_by_column(state), unit[..., None], looks)
        return states._replace(t=states.t[..., 0])

    def region(self, state: Any) -> tuple[Floats, Floats]:
        """Return the estimates, and the radius of the sphere about them that holds the box."""
        center, low, high = self.edges(state)
        return center, norms(half_widths(center, low, high))

    def edges(self, state: Any, alpha: float | None = None) -> Sequence[Floats]:
        """Return the estimates, the low ends and the high ends, at `alpha` if it is given."""
        return self._ends(*self._unclipped(state, alpha or self.alpha))

    def edges_without_rows(self, dim: int) -> Sequence[Floats]:
        """Return each column's whole range."""
        return self._ends(np.full(dim, self.limits.middle), np.full((1, dim), np.inf))

    def region_of(self, t: int, edges: Sequence[Floats], columns: Names | None) -> Intervals:
        """Return the intervals with these `edges`."""
        center, low, high = edges
        return Intervals(center, low, high, t, columns, self.guarantee)

    def path_of(self, t: Ints, edges: Sequence[Floats], columns: Names | None) -> ColumnPath:
        """Return the path with these `edges`."""
        return ColumnPath.of(t, edges, columns, self.guarantee)

    def error_ratio(self, state: Any, mean: Floats) -> Floats:
        """Return the largest of the columns' errors over their radii."""
        center, radii = self._unclipped(state, self.alpha)
        ratios = np.abs(center - mean) / np.where(mean < center, radii[0], radii[-1])
        _, low, high = self._ends(center, radii)
        clipped_off = (ratios <= 1) & ((mean < low) | (mean > high))
        largest: Floats = np.where(clipped_off, np.inf, ratios).max(axis=-1)
        return largest

    def contradicted(self, state: Any) -> Bools:
        """Return where the alarm of any column has rung."""
        return np.asarray(self._alarms(state).any(axis=-1))

    def usable(self, state: Any, layout: Layout) -> Any:
        """Return `state`, or raise with the columns whose alarms have rung."""
        if not (rung := self._alarms(state)).any():
            return state
        at = np.unique(np.nonzero(rung)[-1])
        names = ", ".join(layout.label(int(column)) for column in at)
        causes = (
            "sigma may be too small, or the mean may jump by more than drift= allows"
            if self.variance is None
            else "variance may be too small, more rows may be bad than contamination= allows, "
            "or the mean may have moved"
        )
        raise AssumptionError(
            f"the rows contradict the assumptions in column{'s' * (len(at) > 1)} {names}, so "
            f"no interval is given. The stated {causes}."
        )

    def _bound(self, dim: int) -> Bound[Any]:
        """Return the bound that one of `dim` columns follows, once rescaled."""
        if (bound := self._bounds.get(dim)) is None:
            bound = self._build(alpha=self.alpha / dim, dim=1).bound
            self._bounds = self._bounds | {dim: bound}  # another thread may be pickling the old one
        return bound

    def _alarms(self, state: Any) -> Bools:
        return self._bound(state.origin.shape[-2]).contradicted(_by_column(state))

    def _unclipped(self, state: Any, alpha: float) -> tuple[Floats, Floats]:
        """Return each column's estimate, and its radii below and above or one for both sides."""
        dim = state.origin.shape[-2]
        unit, radii = self._bound(dim).sides(_by_column(state), -math.log(alpha / dim))
        center, radii = unit[..., 0] * self._scale, radii * self._scale
        if self.declared_support is None:
            radii = np.where(np.abs(unit[..., 0]) >= _LARGEST / 10, np.inf, radii)
        else:
            center += self.declared_support.lower
        return center, with_more_rounding(radii, _RESCALING_LOSS * np.abs(center))

    def _ends(self, center: Floats, radii: Floats) -> tuple[Floats, Floats, Floats]:
        low, high = center - radii[0], center + radii[-1]
        if (box := self.declared_support) is not None:
            # Rounded rows can put the estimate just outside the range. It stays in its interval.
            low = np.maximum(low, np.minimum(box.lower, center))
            high = np.minimum(high, np.maximum(box.upper, center))
        return center, low, high


def _by_column(state: Any) -> Any:
    """Return the state as the one-column bound reads it: `t` gains an axis for the columns."""
    return state._replace(t=state.t[..., None])


def _positive(name: str, value: object, dim: int | None) -> tuple[Floats, Layout]:
    """Return one positive number for all columns or one each, and what it says of the columns."""
    values, names = as_vector(name, value, Layout(dim))
    layout = Layout(len(values) if values.ndim else dim, names)
    for at in (int(values.argmin()), int(values.argmax())):
        place = f" in column {layout.label(at)}" if values.ndim else ""
        scale(name + place, float(values.flat[at]))
    return values, layout
