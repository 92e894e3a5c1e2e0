"""Simultaneous intervals, one a column: the answer to "which metric moved?"."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, Literal, Self, cast

import numpy as np

from css.assumptions import AssumptionError, Assumptions
from css.bounds.base import Bound
from css.bounds.channels import Channels, within
from css.bounds.each_column import EachColumn, by_column
from css.bounds.mixture import p_from_log_e
from css.bounds.population import ALARM_MESSAGE
from css.data.columns import Layout, Names, column_names
from css.data.plan import Plan
from css.data.summary import Summary
from css.data.support import Box
from css.data.table import Table
from css.data.vectors import as_point, as_vector
from css.monitors.bounded import Bounded, bound_within, checked_population, summarised_pilot
from css.monitors.heavy_tailed import HeavyTailed, checked_contamination
from css.monitors.sequence import BoundSequence, ConfidenceSequence
from css.monitors.sub_gaussian import SubGaussian
from css.monitors.summaries import columns_state, started
from css.numerics.arrays import Bools, Floats, Ints, norms
from css.numerics.blocks import Block
from css.numerics.checks import count, scale
from css.numerics.gaps import with_any_gaps
from css.regions.balls import Ellipsoid
from css.regions.intervals import Intervals, half_widths
from css.regions.paths import ColumnPath

#: The settings that choose the columns' bound, and those that may go with them.
_KINDS = {
    ("lower", "upper"): ("drifting", "population", "plan"),
    ("sigma",): ("drift",),
    ("variance",): ("contamination", "clipped"),
}
_UNIT_RANGE = Box(0.0, 1.0, None, rescale=False)
_CONTRADICTED = "the rows contradict the stated {}. No interval is given."


class PerColumn(ConfidenceSequence[Any]):
    """An interval for each column's mean, valid for all columns and all times at once.

    Each column gets the one-column case of `Bounded`, `SubGaussian` or `HeavyTailed`, in its own
    units, at Bonferroni's level `alpha`/d. The columns may depend on each other in any way. Give
    `lower` and `upper`, or `sigma`, or `variance`: each is one number for all columns, one each,
    or one by column name, and must be known before the data are seen. `path` gives a `ColumnPath`.
    Each column has its own alarms, and one that rings leaves the other columns' intervals alone.

    Parameters
    ----------
    lower, upper : float, array_like or mapping
        Each column's range. Intervals are clipped to it, and are shorter towards its nearer end.
        Rows may overshoot it by rounding, as in `Bounded`, but the mean may not.
    sigma : float, array_like or mapping
        Each column's sub-Gaussian constant. The means may then drift, as in `SubGaussian`.
    variance : float, array_like or mapping
        A bound on each column's variance, for heavy tails.
    drifting : bool
        With a range: hold each column's average of the means so far, as in `Bounded`.
    population : int, optional
        With a range: the size of a finite set that is read in random order, as in `Bounded`.
    plan : Plan, optional
        With a range: the rows expected and a pilot without missing values, as in `Bounded`.
    drift : float, optional
        With `sigma`: as in `SubGaussian`.
    contamination : float, optional
        With `variance`: as in `HeavyTailed`.
    missing : {"refuse", "skip"}
        What to do with a NaN, None or null. With "skip" each column has its own count, in `counts`,
        and its interval holds the mean of the values that are present. That is the mean of all
        values only if going missing does not depend on the value, given the earlier rows.
    clipped : bool
        With `variance`, as in `HeavyTailed`.
    alpha : float
        The chance that any interval ever misses its mean. For a sphere as well, at the same
        `alpha`, use `Bounded.intervals`.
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
    by_column = True

    def __init__(
        self,
        lower: object = None,
        upper: object = None,
        *,
        sigma: object = None,
        variance: object = None,
        drifting: bool = False,
        population: int | None = None,
        plan: Plan | None = None,
        drift: float | None = None,
        contamination: float | None = None,
        clipped: bool = False,
        missing: Literal["refuse", "skip"] = "refuse",
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        dim = None if dim is None else count("dim", dim)
        self.drifting, self.clipped, self.missing = bool(drifting), bool(clipped), missing
        self.drift, self.contamination, self.plan = drift, contamination, plan
        self.population = checked_population(population, drifting, plan)
        self.sigma = self.variance = None
        settings = {"lower": lower, "upper": upper, "sigma": sigma, "variance": variance}
        settings |= {name: vars(self)[name] for names in _KINDS.values() for name in names}
        _check_settings(
            [k for k, x in settings.items() if x is not None and x is not False], missing
        )
        build: Callable[..., BoundSequence[Any]]
        if lower is not None:
            self.declared_support = box = Box(lower, upper, dim, rescale=False)
            ranges, layout = box.upper - box.lower, box.layout
            unit, self.limits = np.where(ranges > 0, ranges, ranges.max()), box.limits
            build = partial(Bounded, 0.0, 1.0, drifting=drifting, population=population)
            given = replace(box.assumptions, constant_mean=not drifting, population=self.population)
            self.alarm_message = ALARM_MESSAGE
            if plan is not None:
                pilot = summarised_pilot(plan, box, Layout(layout.dim or dim, layout.columns))
                self.plan, layout = Plan(plan.rows, pilot), Layout(len(pilot.mean), pilot.columns)
        elif sigma is not None:
            self.sigma, layout = _positive("sigma", sigma, dim)
            unit, given = self.sigma, Assumptions(constant_mean=False, column_sigma=self.sigma)
            build = partial(SubGaussian, 1.0, drift=1.0 if drift is None else drift)
            self.alarm_message = _CONTRADICTED.format("sigma, or the mean jumps by more than drift")
        else:
            self.variance, layout = _positive("variance", variance, dim)
            unit = np.sqrt(self.variance)
            eps = checked_contamination(contamination or 0.0)
            build = partial(HeavyTailed, 1.0, contamination=eps, clipped=clipped)
            given = Assumptions(column_variance=self.variance, contamination=eps)
            self.alarm_message = _CONTRADICTED.format(
                "variance, or more are bad than contamination"
            )
        super().__init__(alpha=alpha, dim=layout.dim or dim, columns=layout.columns)
        self.assumptions, self.watches_mean = given, given.constant_mean and not self.population
        if missing == "skip":
            self.caveat = " Missing values are skipped, so each mean is that of the values present."
        self._build, bound_for = build, partial(_bound_for, build, self.alpha)
        if lower is not None:  # a whole monitor would check its range again
            bound_for = partial(_unit_bound, self.drifting, self.population, self.alpha)
        self.each = EachColumn(bound_for, unit, self.declared_support, missing == "skip")
        if self.plan is not None:
            self.each = self.each.planned(
                cast(Summary, self.plan.pilot).observed, self.plan.rows, self.alpha
            )
        bound = self.each.bound(self.dim or 1)  # refuses a bad drift now, not at the first rows
        # The bound cannot speak for intervals that a subclass draws itself.
        self.every_level = bound.every_level and not self.overrides(PerColumn.intervals)

    @classmethod
    def from_summary(cls, summary: Summary, **settings: Any) -> Self:
        """Return a new monitor that has seen exactly the summarised rows.

        `settings` are the constructor's, with a range or with an unclipped `variance`. Sums of
        squares are enough. A summary keeps no order, so no alarm checks that its mean was constant.

        Examples
        --------
        >>> total = Summary.from_sums(1000, {"clicked": 400}, {"clicked": 400})
        >>> PerColumn.from_summary(total, lower=0, upper=1).intervals().excluding(0.3)
        ['clicked']
        """
        monitor = cls(**settings)
        summary = monitor.adopt_columns(summary)
        if summary.count:
            # One column's monitor refuses the settings that need the rows in their order.
            started(monitor._build(dim=1), Summary.of(np.empty((0, 1))))
            monitor.state = columns_state(monitor.each, summary)
        return monitor

    @property
    def counts(self) -> dict[Hashable, int]:
        """The number of values seen in each column."""
        state, layout = self.state, self.layout
        names = column_names(layout.columns, layout.dim or 0)
        counts = np.broadcast_to(0 if state is None else by_column(state).t, len(names))
        return dict(zip(names, counts.astype(int).tolist(), strict=True))

    @property
    def guarantee(self) -> str:
        """The promise that the intervals carry, and the columns for which it is withdrawn."""
        alarms = self.alarms
        if len({alarm.column for alarm in alarms}) in (0, self.dim):
            return super().guarantee
        return f"No guarantee where {self.alarm_error(alarms)} In the other columns: {self.promise}"

    def intervals(self) -> Intervals:
        """Return the current intervals."""
        return self.current()

    def ellipsoid(self) -> Ellipsoid:
        """Return the smallest round region about the estimates that holds the intervals."""
        return replace(super().ellipsoid(), limits=self.limits)

    def current(self, alpha: float | None = None) -> Intervals:
        """Return the intervals so far. A column whose alarm has rung has none."""
        try:
            return cast(Intervals, super().current(alpha))
        except AssumptionError:
            still = copy(self)  # other threads may add rows meanwhile
        alarms = still.alarms_of(still.state)
        sound = np.ones(still.dim or 1, dtype=bool)
        sound[[cast(int, alarm.column) for alarm in alarms]] = False
        if not sound.any():
            raise still.alarm_error(still.alarms)
        center, low, high = still.edges(still.state, alpha)
        _, least, most = still.edges_without_rows(len(sound))
        edges = np.where(sound, [center, low, high], [np.full(len(sound), np.nan), least, most])
        return replace(still.region_of(still.t, [*edges], still.columns), alarms=still.alarms)

    def p_value(self, mean: object) -> float:
        """Return Bonferroni's p-value for `mean`, which is valid at any stopping time.

        It is at most `alpha` whenever some interval excludes `mean`. It tests "every row so far had
        this mean", so the alarm for a constant mean does not stop it. With `contamination` or
        `clipped` there is none.
        """
        self.check_every_level()
        state, layout = self.state, self.layout
        point = as_point("the mean", mean, layout)
        if state is None:
            return 1.0
        return p_from_log_e(self.each.log_e_value(self.usable(state, layout, testing=True), point))

    def start(self, dim: int) -> Any:
        """Return one column's empty state, which broadcasts over the columns."""
        return self.each.start(dim)

    def advance(self, state: Any, rows: Floats, looks: Ints) -> Any:
        """Return the states at each look, with the columns as the last replication axis."""
        return self.each.advance(state, (with_any_gaps if self.each.skips else Block)(rows), looks)

    def advance_block(self, state: Any, block: Block, looks: Ints, **per_row: Floats) -> Any:
        """Return the states at each look into a block."""
        if self.overrides(PerColumn.advance):
            return super().advance_block(state, block, looks)
        return self.each.advance(state, block, looks)

    def region(self, state: Any) -> tuple[Floats, Floats]:
        """Return the estimates, and the radius of the sphere about them that holds the box."""
        center, low, high = self.edges(state)
        return center, norms(half_widths(center, low, high))

    def edges(self, state: Any, alpha: float | None = None) -> Sequence[Floats]:
        """Return the estimates, the low ends and the high ends, at `alpha` if it is given."""
        return self.each.ends(*self.each.radii(state, alpha or self.alpha))

    def edges_without_rows(self, dim: int) -> Sequence[Floats]:
        """Return each column's whole range."""
        return self.each.ends(np.full(dim, self.limits.middle), np.full((1, dim), np.inf))

    def region_of(self, t: int, edges: Sequence[Floats], columns: Names | None) -> Intervals:
        """Return the intervals with these `edges`."""
        center, low, high = edges
        return Intervals(center, low, high, t, columns, self.guarantee)

    def path_of(self, t: Ints, edges: Sequence[Floats], columns: Names | None) -> ColumnPath:
        """Return the path with these `edges`."""
        return ColumnPath.of(t, edges, columns, self.guarantee)

    def error_ratio(self, state: Any, mean: Floats) -> Floats:
        """Return the largest of the columns' errors over their radii."""
        center, radii = self.each.radii(state, self.alpha)
        ratios = np.abs(center - mean) / np.where(mean < center, radii[0], radii[-1])
        _, low, high = self.each.ends(center, radii)
        clipped_off = (ratios <= 1) & ((mean < low) | (mean > high))
        largest: Floats = np.where(clipped_off, np.inf, ratios).max(axis=-1)
        return largest

    def contradicted(self, state: Any) -> Bools:
        """Return where the bound's alarm has rung in any column."""
        return np.asarray(self.rung(state).any(axis=-1))

    def rung(self, state: Any) -> Bools:
        """Return where the bound's alarm has rung, in each column."""
        return self.each.rung(state)

    def channels(self, dim: int) -> Channels:
        """Return every column, with the range or the variance that it has."""
        if self.declared_support is not None:
            found = within(self.limits, dim, every_column=True)
        else:
            found = Channels("variance", slice(None), self.each.units.scale * np.ones(dim))
        return found._replace(contamination=self.assumptions.contamination, gaps=self.each.skips)

    def only_sums(self, dim: int) -> bool:
        """Return whether the columns' bound reads a long block through its reductions alone."""
        return self.each.bound(dim).only_sums and not self.overrides(PerColumn.advance)

    def checked_blocks(self, table: Table) -> Iterator[tuple[int, Block]]:
        """Yield blocks of checked rows, which have NaN for a value that is skipped."""
        return super().checked_blocks(self.readable(table))

    def readable(self, table: Table) -> Table:
        """Return `table`, with its missing values let through if they are to be skipped."""
        return table._replace(gaps=True) if self.each.skips else table

    def arranged(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Return `settings` with a `sigma` or a `variance` in the order of the columns."""
        scales = settings.keys() & {"sigma", "variance"}
        return settings | {name: as_point(name, settings[name], self.layout) for name in scales}

    def carried_over(self, old: Self) -> Any:
        """Return the state of `old` in the units of this monitor's columns."""
        return self.each.carried_over(old.state, old.each)


def _bound_for(build: Callable[..., BoundSequence[Any]], alpha: float, dim: int) -> Bound[Any]:
    return build(alpha=alpha / dim, dim=1).bound


def _unit_bound(drifting: bool, population: int | None, alpha: float, dim: int) -> Bound[Any]:
    return bound_within(_UNIT_RANGE, drifting, population, alpha / dim)


def _check_settings(given: list[str], missing: str) -> None:
    """Raise unless the settings that were `given` choose one bound."""
    if not any({*needed} <= {*given} <= {*needed, *more} for needed, more in _KINDS.items()):
        found = ", ".join(given) or "none of them"
        raise ValueError(
            "give lower= and upper= (and perhaps drifting=, population= or plan=) for bounded "
            "columns, or sigma= (and perhaps drift=) for sub-Gaussian ones, or variance= (and "
            f"perhaps contamination=) for heavy tails; got {found}"
        )
    if missing not in ("refuse", "skip"):
        raise ValueError(f'missing must be "refuse" or "skip", got {missing!r}')
    if missing == "skip" and "population" in given:
        raise ValueError(
            'missing="skip" does not go with population=, since we would not know how many '
            "values each column has. Give each column its own monitor and its own count"
        )


def _positive(name: str, value: object, dim: int | None) -> tuple[Floats, Layout]:
    """Return one positive number for all columns or one each, and what it says of the columns."""
    values, names = as_vector(name, value, Layout(dim))
    layout = Layout(len(values) if values.ndim else dim, names)
    for at in (int(values.argmin()), int(values.argmax())):
        place = f" in column {layout.label(at)}" if values.ndim else ""
        scale(name + place, float(values.flat[at]))
    return values, layout
