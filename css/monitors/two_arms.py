"""The difference between the mean vectors of two arms."""

from collections import deque
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from css.assumptions import Alarm
from css.bounds.mixture import least_excluding_level, room_for
from css.data.columns import Layout
from css.data.indicator import as_indicator
from css.data.rows import as_table
from css.data.summary import Summary, checked_summary
from css.data.table import Table
from css.data.vectors import as_point
from css.monitors.arms import Arm, ArmStates, alarms_of, answers, difference_of, held, naming, split
from css.monitors.base import Monitor
from css.monitors.bounded import Bounded
from css.monitors.sequence import ConfidenceSequence
from css.monitors.summaries import started
from css.monitors.watch import named
from css.numerics.arrays import Floats
from css.numerics.checks import number
from css.numerics.states import mapped
from css.regions import Ellipsoid, Intervals, Path, Sphere

# Up to this many columns a bounded arm's radius costs NumPy's calls, which both arms can share.
_SOLVED_TOGETHER = 64
_MEAN_MESSAGE = (
    "that arm's rows do not share one mean, given the earlier ones, so a difference between the "
    "arms may come from when their rows arrived. If the arms were randomised, css.Experiment "
    "allows for drift and for a changing allocation. If a user has many rows, give one row for "
    "each user. If the rows are sorted, shuffle them."
)


class TwoArms(Monitor[ArmStates]):
    """A confidence sequence for the treatment's mean minus the control's.

    Each arm has its own sequence at Bonferroni's `alpha`/2, and their radii add. The arms may
    differ in size by any amount, and a row's arm may depend on all earlier rows, but not on its
    own values. Each arm's mean must be constant, and with a recommended `kind` an alarm watches
    that. While an arm has no rows, none is excluded for it.

    Use it for two streams that nobody randomised, such as reference and live embeddings. A
    reference mean that was estimated from a sample needs it too: `p_value` of one stream would take
    the estimate's own error for a shift. For a randomised experiment use `Experiment`.

    Parameters
    ----------
    kind : type
        The class of an arm's sequence: `Bounded`, `SubGaussian` or `HeavyTailed` for a sphere,
        `PerColumn` for an interval a column.
    alpha : float
        The chance of ever missing the difference.
    **settings
        The other arguments of `kind`. Both arms must meet them.

    Examples
    --------
    >>> import css
    >>> rng = np.random.default_rng(0)
    >>> treated = rng.random(6000) < 0.25
    >>> rows = rng.random((6000, 2)) < np.where(treated[:, None], [0.5, 0.3], 0.3)
    >>> arms = css.TwoArms(css.Bounded, lower=0, upper=1).update(rows, treated)
    >>> 0 in arms.sphere(), [0.2, 0] in arms.sphere()
    (False, True)
    >>> arms.p_value(0) < 0.001
    True
    >>> columns = css.TwoArms(css.PerColumn, lower=0, upper=1)
    >>> columns.update(control=rows[~treated], treatment=rows[treated]).intervals().excluding(0)
    [0]
    """

    def __init__(self, kind: type[Arm], *, alpha: float = 0.05, **settings: Any) -> None:
        if not (isinstance(kind, type) and issubclass(kind, ConfidenceSequence)):
            raise ValueError(
                "give a sequence's class and then its arguments, as in "
                f"TwoArms(css.Bounded, lower=0, upper=1); got {kind!r}"
            )
        _check_constant(settings)
        #: The sequence that each arm follows. It is given no rows itself.
        self.arm = kind(alpha=number("alpha", alpha, 0, 1) / 2, **settings)
        if self.arm.assumptions.fixed_time:
            raise ValueError(
                f"an arm needs a bound for all times, but {kind.__name__} has one time"
            )
        super().__init__(alpha, self.arm.declared)
        # If the means drift, a difference of two averages mixes the arm with the time.
        self.arm.watches_mean |= not self.arm.assumptions.constant_mean
        self.arm.mean_message = _MEAN_MESSAGE
        self.assumptions = replace(self.arm.assumptions, constant_mean=True)

    @classmethod
    def from_summaries(
        cls, kind: type[Arm], *, control: Summary, treatment: Summary, **settings: Any
    ) -> Self:
        """Return a new monitor whose arms have seen exactly the summarised rows.

        `kind` needs a `from_summary`, and `settings` are the constructor's. A summary keeps no
        order, so no alarm checks that an arm's mean was constant.

        Examples
        --------
        >>> import css
        >>> old, new = (Summary.from_sums(5000, clicks, clicks) for clicks in (1500, 2000))
        >>> both = {"control": old, "treatment": new}
        >>> arms = TwoArms.from_summaries(css.PerColumn, **both, lower=0, upper=1)
        >>> arms.intervals().excluding(0)
        [0]
        """
        monitor = cls(kind, **settings)
        layout, states = monitor.layout, {}
        for name, given in {"control": control, "treatment": treatment}.items():
            with naming(name):
                summary = checked_summary(given).arranged(*layout)
                states[name] = started(monitor.arm, summary).state
            layout = Layout(len(summary.mean), summary.columns)
        monitor.publish(layout=layout, state=ArmStates(**states))
        return monitor

    @property
    def counts(self) -> dict[str, int]:
        """The number of rows seen in each arm."""
        return dict(zip(ArmStates._fields, answers(self._arms(), lambda arm: arm.t), strict=True))

    @property
    def alarms(self) -> tuple[Alarm, ...]:
        """The alarms that have rung, each with its arm, that arm's row count, column and cause."""
        return alarms_of(self._arms())

    @property
    def promise(self) -> str:
        """What the regions promise while no alarm has rung, with the assumptions."""
        return (
            "Holds the treatment's mean minus the control's at all times at once, with probability "
            f"at least 1 − {self.alpha:g}, assuming that no row's arm depends on its own values "
            f"and, in each arm, {self.assumptions}.{self.arm.caveat * self.arm.by_column}"
        )

    def __repr__(self) -> str:
        sizes = ", ".join(f"{name}={t}" for name, t in self.counts.items())
        kind = type(self.arm).__name__
        return f"<TwoArms of {kind}, alpha={self.alpha:g}, {sizes}. {self.guarantee}>"

    def update(
        self,
        rows: object = None,
        treated: ArrayLike | None = None,
        *,
        control: object = None,
        treatment: object = None,
    ) -> Self:
        """Take in the next rows and return the monitor.

        Give `rows` with `treated`, which is true or 1 for the treatment's: one value a row, in
        order, or one for all. A pandas series must have the frame's index. Or give the rows of
        `control`, of `treatment`, or of both. A bad batch raises `ValueError` and leaves both arms
        as they were.
        """
        apart = control is not None or treatment is not None
        if (rows is None, treated is None) != (apart, apart):
            raise ValueError("call update(rows, treated), or update(control=rows, treatment=rows)")
        with self.lock:
            layout, tables = self.layout, dict[str, Table]()
            for name, batch in {"control": control, "treatment": treatment}.items():
                if batch is not None:
                    with naming(name):
                        tables[name] = as_table(batch, layout)
                    layout = tables[name].layout
            if treated is not None:
                table = self.arm.readable(as_table(rows, layout))
                layout, indicator = table.layout, as_indicator(treated, table)
                tables = split(table, indicator)
            try:
                arms, earlier = self._fed(tables, layout), self.earlier
            except ValueError:
                if treated is not None:  # the whole table gives a bad row its true place
                    deque(self.arm.checked_blocks(table), maxlen=0)
                raise
            if (alarms := alarms_of(arms)) and not self.alarms:
                good: dict[str, Table] = {}  # separate tables have no common order
                if treated is not None:
                    end = min(self._row_of(alarm, indicator) for alarm in alarms)
                    good = split(table._replace(length=end), indicator[:end])
                earlier = held(self._fed(good, layout))
            state, watch = held(arms)
            self.publish(layout=layout, state=state, watch=watch, earlier=earlier)
        return self

    def weakened(self, **changes: Any) -> Self:
        """Return a new monitor with the same rows and a looser bound, as an arm's `weakened`."""
        _check_constant(changes)
        arms = [arm.weakened(**changes) for arm in self._arms().values()]
        new = copy(self)
        new.arm, new.declared = arms[0].holding(arms[0].declared), arms[0].declared
        new.assumptions = replace(new.arm.assumptions, constant_mean=True)
        state, watch = held(dict(zip(ArmStates._fields, arms, strict=True)))
        new.publish(state=state, watch=watch, earlier=None)
        return new

    def current(self, alpha: float | None = None) -> Ellipsoid | Intervals:
        """Return the region for the difference; at another `alpha`, if the bound allows one."""
        still = copy(self)
        found = still._solver()(None if alpha is None else alpha / 2)
        if isinstance(found, Intervals) and found.alarms:
            error = self.arm.alarm_error(still.alarms)
            guarantee = f"No guarantee where {error} In the other columns: {self.promise}"
            return replace(found, alarms=error.alarms, guarantee=guarantee)
        return found

    def sphere(self) -> Sphere:
        """Return the sphere for the difference."""
        region = self.current()
        return region.sphere() if isinstance(region, Ellipsoid) else super().sphere()

    def ellipsoid(self) -> Ellipsoid:
        """Return the current region in the arms' own norm."""
        return difference_of(self._arms(), lambda arm: arm.ellipsoid(), self.promise)

    def intervals(self) -> Intervals:
        """Return an interval for each column's difference. The arms must be `PerColumn`."""
        if not isinstance(found := self.current(), Intervals):
            raise ValueError(
                "intervals() needs TwoArms(css.PerColumn, ...). "
                "For one column or contrast of a sphere, use interval(direction)"
            )
        return found

    def interval(self, direction: object) -> tuple[float, float]:
        """Return (low, high) for ⟨direction, difference⟩, for all directions and times at once."""
        both = answers(self._arms(), lambda arm: arm.interval(direction))
        (control_low, control_high), (low, high) = both
        return low - control_high, high - control_low

    def p_value(self, difference: object = 0) -> float:
        """Return the least `alpha` at which the region excludes `difference`, to about four digits.

        It is a p-value that is valid at any stopping time. Clipped arms need `second_moment`.
        """
        still = copy(self)  # other threads may add rows during the search
        if alarms := still.alarms:
            raise self.arm.alarm_error(alarms)
        still.arm.check_every_level()
        point, region_at = as_point("the point", difference, still.layout), still._solver()
        if not still.dim:
            return 1.0
        return least_excluding_level(lambda alpha: _room(region_at(alpha / 2), point))

    def path(self, rows: object, treated: ArrayLike, times: ArrayLike | None = None) -> Path:
        """Return the regions of `rows` as a whole experiment. The monitor's own play no part.

        `treated` is as in `update`, and `times` count the rows of both arms together. With
        `PerColumn` the result is a `ColumnPath`.
        """
        table = self.arm.readable(as_table(rows, self.declared))
        indicator, t = as_indicator(treated, table), self.arm.path_looks(table, times)
        in_treatment, so_far, paths = np.empty_like(t), 0, []
        # Rows are checked before they are split, so errors give their true place.
        for first, block in self.arm.checked_blocks(table):
            running = so_far + np.cumsum(indicator[first : first + len(block)] == 1)
            inside = slice(*np.searchsorted(t, [first, first + len(block)], side="right"))
            in_treatment[inside], so_far = running[t[inside] - first - 1], running[-1]
        arm, alarms, end = self.arm.holding(table.layout), list[Alarm](), table.length
        parts = table.split(indicator)
        for side, counts in enumerate((t - in_treatment, in_treatment)):
            looks = np.unique(counts[counts > 0])
            edges, rung = arm.edges_along(parts[side], looks)
            alarms += [x._replace(arm=ArmStates._fields[side]) for x in named(rung, table.layout)]
            end = min([end, *(t[np.searchsorted(counts, x.t)] - 1 for x in rung)])
            at = np.searchsorted(looks, counts, side="right")
            pairs = zip(edges, arm.edges_without_rows(table.dim), strict=True)
            edges = [np.insert(x, 0, first, axis=0)[at] for x, first in pairs]
            paths.append(arm.path_of(counts, edges, table.columns))
        path = paths[1].minus(paths[0], self.promise)
        if alarms:
            kept = path if arm.by_column else path[: np.searchsorted(t, end, side="right")]
            raise arm.alarm_error(tuple(alarms), kept)
        return path

    def _arms(self) -> dict[str, Arm]:
        """Return, for each arm, a monitor that holds its rows."""
        states, watches, layout = self.state or ArmStates(), self.watch or ArmStates(), self.layout
        both = zip(ArmStates._fields, states, watches, strict=True)
        return {name: self.arm.holding(layout, state, watch) for name, state, watch in both}

    def _fed(self, tables: dict[str, Table], layout: Layout) -> dict[str, Arm]:
        """Return the arms' monitors after their `tables`. Changes nothing."""
        self.arm.known_channels(layout.dim or 0)  # found once, for both arms and later batches
        arms = self._arms()
        for name, arm in arms.items():
            if name in tables:
                with naming(name):
                    arm.feed(tables[name])
            arm.layout = layout
        return arms

    def _row_of(self, alarm: Alarm, indicator: NDArray[Any]) -> int:
        """Return the place in a batch of the row at which `alarm` rang."""
        own = np.flatnonzero(indicator == ArmStates._fields.index(cast(str, alarm.arm)))
        return int(own[alarm.t - 1 - self.counts[cast(str, alarm.arm)]])

    def _solver(self) -> Callable[[float | None], Ellipsoid | Intervals]:
        """Return what gives the region for the difference, at a level for each arm."""
        states, arm, promise = self.state or ArmStates(), self.arm, self.promise
        is_small = type(arm) is Bounded and (self.dim or 0) <= _SOLVED_TOGETHER
        if (
            not is_small
            or any(x is None for x in states)
            or any(x and x.alarms for x in self.watch or ())
        ):
            arms = self._arms()
            return lambda alpha: difference_of(arms, lambda arm: arm.current(alpha), promise)
        both = mapped(lambda *fields: np.array(fields), *states)

        def region_at(alpha: float | None) -> Ellipsoid:
            level = alpha if alpha is None else number("alpha", alpha, 0, 1, high_allowed=True)
            control, treatment = (
                Ellipsoid(center, float(radius), int(t), self.columns, "", arm.metric, arm.limits)
                for t, center, radius in zip(both.t, *arm.edges(both, level), strict=True)
            )
            return treatment.minus(control, promise)

        return region_at


def _check_constant(settings: dict[str, Any]) -> None:
    if settings.get("drifting"):
        raise ValueError(
            "TwoArms cannot take drifting=True: under drift, a difference of two averages mixes "
            "the arm with the time. If the arms were randomised, use css.Experiment."
        )
    if settings.get("population") is not None:
        raise ValueError(
            "TwoArms cannot take population=: the region would close on the difference between the "
            "rows seen, which is not an effect. For an experiment, leave it out or use "
            "css.Experiment. If both arms score the same items, feed each item's difference to one "
            "monitor with population=. For two separate sets, use a monitor each, at alpha/2."
        )


def _room(region: Ellipsoid | Intervals, point: Floats) -> float:
    """Return a number that grows with `region`, and is below 1 only if that excludes `point`."""
    error = point - region.center
    if isinstance(region, Ellipsoid):
        return room_for(region.metric.norm(error), region.radius)
    ends = np.where(error > 0, region.high, region.low)
    return room_for(np.abs(error), np.abs(ends - region.center))
