"""The difference between the mean vectors of two arms."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple, Self, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from css.assumptions import AssumptionError
from css.bounds.mixture import least_excluding_level
from css.data.rows import as_table
from css.data.table import Table
from css.monitors.base import Monitor
from css.monitors.sequence import ConfidenceSequence
from css.numerics.arrays import Floats
from css.numerics.checks import number
from css.numerics.states import look_schedule
from css.regions import Ellipsoid, Intervals, Path

Arm: TypeAlias = ConfidenceSequence[Any]
R = TypeVar("R")

# The indicator is read this many rows at a time, so it is never copied whole.
_SPAN = 2**18


class ArmStates(NamedTuple):
    """The state of each arm's sequence; None while it has no rows."""

    control: Any = None
    treatment: Any = None

    @property
    def t(self) -> Floats:
        """The number of rows in both arms together."""
        return np.asarray(sum(state.t for state in self if state is not None))


class TwoArms(Monitor[ArmStates]):
    """A confidence sequence for the treatment's mean minus the control's.

    Each arm has its own sequence at Bonferroni's `alpha`/2, and their radii add. The arms may
    differ in size by any amount, and a row's arm may depend on all earlier rows, but not on its
    own values. Each arm's mean must be constant. While an arm has no rows, none is excluded for it.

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
        #: The sequence that each arm follows. It is given no rows itself.
        self.arm = kind(alpha=number("alpha", alpha, 0, 1) / 2, **settings)
        if self.arm.assumptions.fixed_time:
            raise ValueError(
                f"an arm needs a bound for all times, but {kind.__name__} has one time"
            )
        super().__init__(alpha, self.arm.declared)
        self.assumptions = replace(self.arm.assumptions, constant_mean=True)

    @property
    def counts(self) -> dict[str, int]:
        """The number of rows seen in each arm."""
        return dict(zip(ArmStates._fields, self._ask(lambda arm: arm.t), strict=True))

    @cached_property
    def guarantee(self) -> str:
        """The promise that every result carries, with its assumptions."""
        return (
            "Holds the treatment's mean minus the control's at all times at once, with probability "
            f"at least 1 − {self.alpha:g}, assuming that no row's arm depends on its own values "
            f"and, in each arm, {self.assumptions}."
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
            states, layout = (self.state or ArmStates())._asdict(), self.layout
            for name, batch in {"control": control, "treatment": treatment}.items():
                if batch is not None:
                    with _naming(name):
                        table = as_table(batch, layout)
                        states[name], layout = self.arm.after(states[name], table), table.layout
            if treated is not None:
                table = as_table(rows, layout)
                layout, indicator = table.layout, _indicator(treated, table)
                # Rows are checked before they are split, so errors give their true place.
                for first, block in self.arm.checked_blocks(table):
                    sides = indicator[first : first + len(block)]
                    for side, name in enumerate(states):
                        own = Table.of(block[sides == side], table.columns)
                        states[name] = self.arm.after(states[name], own)
            self.layout, self.state = layout, ArmStates(**states)
        return self

    def current(self, alpha: float | None = None) -> Ellipsoid | Intervals:
        """Return the region for the difference; at another `alpha`, if the bound allows one."""
        return self._difference(lambda arm: arm.current(None if alpha is None else alpha / 2))

    def ellipsoid(self) -> Ellipsoid:
        """Return the current region in the arms' own norm."""
        return self._difference(lambda arm: arm.ellipsoid())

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
        (control_low, control_high), (low, high) = self._ask(lambda arm: arm.interval(direction))
        return low - control_high, high - control_low

    def p_value(self, difference: object = 0) -> float:
        """Return the least `alpha` at which the region excludes `difference`, to about four digits.

        It is a p-value that is valid at any stopping time. Arms with a variance bound have none.
        """
        still = copy(self)  # other threads may add rows during the search
        return least_excluding_level(lambda alpha: difference in still.current(alpha))

    def path(self, rows: object, treated: ArrayLike, times: ArrayLike | None = None) -> Path:
        """Return the regions of `rows` as a whole experiment. The monitor's own play no part.

        `treated` is as in `update`, and `times` count the rows of both arms together. With
        `PerColumn` the result is a `ColumnPath`.
        """
        table = as_table(rows, self.declared)
        indicator, t = _indicator(treated, table), look_schedule(times, table.length)
        in_treatment, so_far, paths = np.empty_like(t), 0, []
        # Rows are checked before they are split, so errors give their true place.
        for first, block in self.arm.checked_blocks(table):
            running = so_far + np.cumsum(indicator[first : first + len(block)] == 1)
            inside = slice(*np.searchsorted(t, [first, first + len(block)], side="right"))
            in_treatment[inside], so_far = running[t[inside] - first - 1], running[-1]
        for side, counts in enumerate((t - in_treatment, in_treatment)):
            looks = np.unique(counts[counts > 0])
            with _naming(ArmStates._fields[side]):
                edges = self.arm.edges_along(table.where(indicator, side), looks)
            at = np.searchsorted(looks, counts, side="right")
            pairs = zip(edges, self.arm.edges_without_rows(table.dim), strict=True)
            edges = [np.insert(x, 0, first, axis=0)[at] for x, first in pairs]
            paths.append(self.arm.path_of(counts, edges, table.columns))
        return paths[1].minus(paths[0], self.guarantee)

    def _ask(self, question: Callable[[Arm], Any]) -> Iterator[Any]:
        """Yield the answer of a monitor that holds the control's rows, and then the treatment's."""
        states, layout = self.state or ArmStates(), self.layout
        for name, state in states._asdict().items():
            arm = copy(self.arm)
            arm.layout, arm.state = layout, state
            with _naming(name, AssumptionError):
                yield question(arm)

    def _difference(self, region: Callable[[Arm], R]) -> R:
        control, treatment = self._ask(region)
        return cast(R, treatment.minus(control, self.guarantee))


def _indicator(treated: ArrayLike, table: Table) -> NDArray[Any]:
    """Return each row's arm, checked to be 0 or 1, in the type that it came in."""
    values = np.asanyarray(treated)
    if values.shape not in ((), (table.length,)):
        raise ValueError(f"treated must be one value or {table.length}, got shape {values.shape}")
    table.check_aligned("treated", treated)
    for first in range(0, values.size, _SPAN):
        span = values.reshape(-1)[first : first + _SPAN]
        if span.dtype.kind in "biuf":
            valid = (span == 0) | (span == 1)
        else:
            valid = np.array([isinstance(x, Real | np.bool_) and x in (0, 1) for x in span])
        if (invalid := np.flatnonzero(np.logical_not(np.ma.filled(valid, False)))).size:
            raise ValueError(
                "treated must be True or 1 for the treatment and False or 0 for the control, "
                f"got {span.tolist()[invalid[0]]!r} in row {first + invalid[0]}"
            )
    return np.broadcast_to(values, table.length)


@contextmanager
def _naming(arm: str, faults: type[ValueError] = ValueError) -> Iterator[None]:
    try:
        yield
    except faults as error:
        raise type(error)(f"in the {arm} arm, {error}") from None
