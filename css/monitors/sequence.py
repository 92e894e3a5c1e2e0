"""The monitor of one stream, which checks rows and feeds them to a bound."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from css.assumptions import Alarm, AssumptionError, listed
from css.bounds.base import Bound
from css.bounds.channels import Channels, of_spread, within
from css.bounds.mixture import p_from_log_e
from css.data.columns import Layout, Names
from css.data.limits import UNLIMITED
from css.data.rows import as_table
from css.data.summary import Summary, checked_summary
from css.data.support import Ball, Box
from css.data.table import Table, cached_rows
from css.data.vectors import as_point, as_square
from css.metrics import EUCLIDEAN, MatrixMetric, Metric
from css.monitors.feeding import StreamMonitor
from css.monitors.watch import named
from css.numerics.arrays import Bools, Floats, Ints
from css.numerics.blocks import Block
from css.numerics.checks import count, number
from css.numerics.states import S, look_schedule
from css.regions import Ellipsoid, Intervals, Path

# However many columns there are, a path looks about this often by default.
_FEWEST_LOOKS = 12
# The settings that can be weakened after rows have come.
_WEAKER = (
    *("drifting", "drift", "sigma", "proxy"),
    *("variance", "total_variance", "top_variance", "second_moment"),
)


class ConfidenceSequence(StreamMonitor[S]):
    """A confidence sphere sequence: pure functions of a small state, and a monitor around them.

    A subclass writes `start`, `advance` and `region` and sets `assumptions`. It inherits
    `update`, `sphere` and `path`, and `css.coverage` can simulate it.

    Parameters
    ----------
    alpha : float
        The chance that the sequence ever misses the mean, in (0, 1).
    dim : int, optional
        The number of columns. Otherwise the first rows set it.
    columns : tuple, optional
        The columns' names, by which rows are matched. Otherwise the first rows set them.
    """

    #: The norm in which `region` measures its radius.
    metric: Metric = EUCLIDEAN
    #: The dimensions for which the bound is proved.
    min_dim: int = 1
    max_dim: float = np.inf
    #: The parts of the `guarantee` that a subclass may word for itself.
    scope, caveat = "at all times at once", ""
    #: What to say once `contradicted`, with a place for the assumptions.
    alarm_message = "the rows contradict the assumptions ({})."
    #: What to say once the alarm for a constant mean has rung.
    mean_message = (
        "the rows do not share one mean, given the earlier ones. If they are sorted, shuffle them, "
        "or summarise them all with css.Summary. If neighbours depend on each other, as a user's "
        "rows or a Markov chain's do, give one row for each user or independent run. If the mean "
        "moves, p_value still tests a stated one, and rows with a range can take drifting=True, "
        "also now: weakened(drifting=True) follows the average of the means so far."
    )
    #: Whether one e-process gives the regions at every alpha, as a p-value needs.
    every_level = False
    #: Rows outside it are refused.
    declared_support: Ball | Box | None = None
    #: The intervals and the bands of its spheres are clipped to these.
    limits = UNLIMITED

    def __init__(
        self, *, alpha: float = 0.05, dim: int | None = None, columns: Names | None = None
    ) -> None:
        super().__init__(alpha, Layout(None if dim is None else count("dim", dim), columns))
        if self.dim is not None:
            self.check_dim(self.dim)

    @abstractmethod
    def start(self, dim: int) -> S:
        """Return the state before any row. Its fields broadcast over replications."""

    @abstractmethod
    def advance(self, state: S, rows: Floats, looks: Ints) -> S:
        """Return the states after the first k `rows`, for each k in `looks`. Changes nothing.

        `rows` has shape (n, ..., d): time, any replication axes, coordinates. `looks` increases
        and ends at n. Each field of the result has the looks as a new first axis.
        """

    @abstractmethod
    def region(self, state: S) -> tuple[Floats, Floats]:
        """Return the centres (..., d) and radii (...) of states that have at least one row."""

    def error_ratio(self, state: S, mean: Floats) -> Floats:
        """Return the error over the radius: above 1 exactly where the region misses `mean`."""
        center, radius = self.region(state)
        return self.metric.norm(center - mean) / radius

    def contradicted(self, state: S) -> Bools:
        """Return where the rows have refuted the assumptions, so that no region is given."""
        return np.zeros(np.shape(state.t), dtype=bool)

    def check_dim(self, dim: int) -> None:
        """Raise unless the bound is proved for rows of `dim` columns."""
        if not self.min_dim <= dim <= self.max_dim:
            side, end = ("least", self.min_dim) if dim < self.min_dim else ("most", self.max_dim)
            raise ValueError(f"{type(self).__name__} needs d of at {side} {end}, got d = {dim}")

    def check_rows(self, rows: Floats, first: int, layout: Layout) -> None:
        """Raise if finite (n, d) `rows`, from row `first` of a batch, leave the support."""
        if self.declared_support is not None:
            self.declared_support.check(rows, first, layout)

    @cached_property
    def promise(self) -> str:
        """What the regions promise while no alarm has rung, with the assumptions."""
        given = self.assumptions
        target = "the mean" if given.constant_mean else "the average of the means so far"
        when = f"at t = {given.fixed_time} only" if given.fixed_time else self.scope
        return (
            f"Holds {target} {when}, with probability at least 1 − {self.alpha:g}, "
            f"assuming {self.assumptions}.{self.caveat}"
        )

    def __repr__(self) -> str:
        return f"<{type(self).__name__}, alpha={self.alpha:g}, t={self.t}. {self.guarantee}>"

    def update(self, rows: object) -> Self:
        """Take in the next rows, of shape (n, d), and return the monitor.

        A bad batch raises `ValueError` and leaves the monitor as it was.
        """
        with self.lock:
            return self.feed(as_table(rows, self.layout))

    def path(self, rows: object, times: ArrayLike | None = None) -> Path:
        """Return the regions of `rows` as a whole stream. The monitor's own rows play no part.

        `times` are increasing row counts; by default, a few hundred geometrically spaced ones
        that end at the last row, or fewer if each needs a large spectrum. If an alarm rings, the
        `AssumptionError` keeps the good looks in its `path`.
        """
        return self.replay(as_table(rows, self.declared), times)

    def current(self, alpha: float | None = None) -> Ellipsoid | Intervals:
        """Return the region of the rows so far; at another `alpha`, if the bound allows one."""
        if alpha is not None:
            self.check_every_level()
            number("alpha", alpha, 0, 1, high_allowed=True)
        state, layout = self.state, self.layout
        if state is None:
            return self.region_of(0, self.edges_without_rows(layout.dim or 0), layout.columns)
        edges = self.edges(self.usable(state, layout), alpha)
        return self.region_of(int(state.t), edges, layout.columns)

    def weakened(self, **changes: Any) -> Self:
        """Return a new monitor with the same rows under a weaker promise, such as `drifting=True`.

        `changes` are the constructor's arguments. The new promise has an `alpha` of its own, and
        like any other it needs a bound that was not fitted to these rows. If the sums cannot serve
        it, or what was kept of the rows contradicts it too, this raises `ValueError`. That is less
        than an alarm saw, so only later rows can show that a new `sigma` is still too small.
        """
        old = copy(self)  # other threads may add rows meanwhile
        allowed = [name for name in _WEAKER if name in old.settings]
        if refused := sorted(changes.keys() - allowed):
            raise ValueError(
                f"this {type(self).__name__} can change {allowed or 'nothing'} and keep its rows, "
                f"but not {refused}. Feed them to a new monitor."
            )
        if old.settings.get("drifting") and not changes.get("drifting", True):
            raise ValueError("a constant mean is a stronger promise, and no alarm has watched it")
        new = type(self)(**old.settings | old.arranged(changes))
        if (new.columns or old.columns) != (old.columns or new.columns):
            raise ValueError(f"give the new setting's columns in the order {old.columns}")
        new.declared = old.declared if new.dim == old.declared.dim else Layout(new.dim, old.columns)
        new.layout = old.layout if old.dim else new.declared
        if new.declared.dim not in (None, new.dim):
            raise ValueError(f"the new setting must have {old.dim} columns")
        if "drifting" not in changes:  # `TwoArms` sets these for its arms
            new.watches_mean, new.mean_message = old.watches_mean, old.mean_message
        if old.state is not None:
            # A mean that may drift is estimated from the same sums.
            new.state = old.state if changes.keys() <= {"drifting"} else new.carried_over(old)
            new.watch = new.carried_watch(old)
            new.usable(new.state, new.layout)
        return new

    # Monitors that extend or combine sequences build on the methods below.

    def edges(self, state: S, alpha: float | None = None) -> Sequence[Floats]:
        """Return the arrays that make up the regions of `state`: here, centres and radii."""
        return self.region(state)

    def edges_without_rows(self, dim: int) -> Sequence[Floats]:
        """Return the edges of a region that excludes no possible mean."""
        return np.zeros(dim), np.array(np.inf)

    def region_of(
        self, t: int, edges: Sequence[Floats], columns: Names | None
    ) -> Ellipsoid | Intervals:
        """Return the region with these `edges`."""
        center, radius = edges
        return Ellipsoid(
            center, float(radius), t, columns, self.guarantee, self.metric, self.limits
        )

    def path_of(self, t: Ints, edges: Sequence[Floats], columns: Names | None) -> Path:
        """Return the path with these `edges`."""
        centers, radii = edges
        radii = radii * self.metric.stretch
        return Path(t, centers, radii, columns, self.guarantee, self.metric, self.limits)

    def check_every_level(self) -> None:
        """Raise unless the regions hold at every alpha."""
        if not self.every_level:
            raise ValueError(
                "p_value needs a recommended sequence whose region is not overridden, and "
                f"second_moment= if its rows are clipped. This {type(self).__name__} is proved at "
                "its own alpha alone, so test with `in`"
            )

    def usable(self, state: S, layout: Layout, *, testing: bool = False) -> S:
        """Return `state`, or raise if an alarm has rung. A moving mean leaves `testing` valid."""
        if alarms := self.alarms_of(state):
            stopping = tuple(x for x in alarms if not (testing and x.cause == "mean"))
            if stopping:
                raise self.alarm_error(named(stopping, layout))
        return state

    def alarm_error(self, alarms: tuple[Alarm, ...], path: Path | None = None) -> AssumptionError:
        """Return the error that says when `alarms` rang, why, and what the user can do."""
        messages = {"mean": self.mean_message, "bound": self.alarm_message}
        causes = dict.fromkeys(messages[x.cause].format(self.assumptions) for x in alarms)
        kept = (
            "No row is lost: before_alarm() gives the monitor as it was."
            if path is None
            else "This error's .path holds the looks that came before."
        )
        return AssumptionError(f"{listed(alarms)}: {' Also, '.join(causes)} {kept}", alarms, path)

    def rung(self, state: S) -> Bools:
        """Return where the bound's own alarms have rung: by column, if each has its own."""
        return self.contradicted(state)

    def arranged(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Return `settings` with whatever they give by column in the monitor's own order."""
        return settings

    def carried_over(self, old: Self) -> S:
        """Return the state of `old`, which has rows and a stricter promise, as this monitor's."""
        raise ValueError("the sums depend on the old settings. Feed the rows to a new monitor.")

    def block_rows(self, dim: int) -> int:
        """Return the most rows that `advance` is handed at a time."""
        return cached_rows(dim)

    def only_sums(self, dim: int) -> bool:
        """Return whether the bound reads a long block through its reductions alone."""
        return False

    def spectrum_size(self, dim: int) -> int:
        """Return the side of the matrices whose eigenvalues each region needs, if any."""
        return 0

    def path_looks(self, table: Table, times: ArrayLike | None) -> Ints:
        """Return the checked `times`. By default there are fewer where a spectrum is large."""
        t, side = look_schedule(times, table.length), self.spectrum_size(table.dim)
        # A spectrum costs about as much as 4·side rows, and little below 100 columns.
        looks = _FEWEST_LOOKS * max(1 + table.length / (4 * side + 1), (500 / (side + 1)) ** 2)
        if times is None and looks < len(t):
            return np.unique(np.geomspace(1, table.length, int(looks)).round().astype(np.int64))
        return t

    def checked_blocks(self, table: Table) -> Iterator[tuple[int, Block]]:
        """Yield blocks of checked rows, each after the index of its first row."""
        self.check_dim(table.dim)
        size, before = self.block_rows(table.dim), self.rows_in_steps(table.dim)
        for first, block in table.unchecked_blocks(size, before, self.only_sums(table.dim)):
            if not self.surely_admits(block):
                table.check_finite(block, first)
                self.check_rows(block.rows, first, table.layout)
            yield first, block

    def surely_admits(self, block: Block) -> bool:
        """Return True only if the rows are finite and pass `check_rows`, from shared reductions."""
        if self.declared_support is None or self.overrides(ConfidenceSequence.check_rows):
            return False
        return self.declared_support.surely_holds(block)

    def overrides(self, method: Callable[..., object]) -> bool:
        """Return whether a subclass has replaced `method`, for which no shortcut may then speak."""
        return getattr(type(self), method.__name__) is not method

    def replay(self, table: Table, times: ArrayLike | None, **per_row: Floats) -> Path:
        """Return the path of the rows of `table`."""
        self.check_dim(table.dim)
        t, fresh = self.path_looks(table, times), self.holding(table.layout)
        edges, alarms = fresh.edges_along(table, t, **per_row)
        path = fresh.path_of(t, edges, table.columns)
        if alarms:
            kept = path if self.by_column else path[: np.searchsorted(t, alarms[0].t)]
            raise self.alarm_error(named(alarms, table.layout), kept)
        return path

    def adopt_columns(self, summary: object) -> Summary:
        """Return a checked `summary` in a new monitor's order of columns, and adopt its names."""
        found = checked_summary(summary).arranged(self.dim, self.columns)
        self.layout = Layout(len(found.mean), found.columns)
        return found

    def measure_by(self, name: str, matrix: object) -> Floats:
        """Adopt the norm, size and column names of a positive definite matrix, and return it."""
        square, columns = as_square(name, matrix)
        if self.dim not in (None, len(square)):
            raise ValueError(f"dim must be {len(square)}, the size of {name}, got {self.dim}")
        self.metric = MatrixMetric(name, square)
        self.declared = self.layout = Layout(len(square), columns)
        square.flags.writeable = False
        return square


class BoundSequence(ConfidenceSequence[S]):
    """The monitor of a `Bound`. A subclass checks its settings, and then calls `adopt`."""

    def adopt(self, bound: Bound[S]) -> None:
        """Follow `bound`, with its assumptions and its norm."""
        self.bound, self.assumptions, self.metric = bound, bound.assumptions, bound.metric
        # The bound cannot speak for a region that a subclass draws itself.
        self.every_level = bound.every_level and not self.overrides(BoundSequence.region)
        self.watches_mean = bound.assumptions.constant_mean

    def channels(self, dim: int) -> Channels | None:
        """Return some columns and their sum, with the range or the variance that they have."""
        if self.declared_support is not None:
            return within(self.declared_support.limits, dim)
        return of_spread(self.assumptions, self.metric, dim)

    def carried_over(self, old: Self) -> S:
        """Return the state of `old` as one of this monitor's bound."""
        return self.bound.carried_over(cast(S, old.state), old.bound)

    def only_sums(self, dim: int) -> bool:
        """Return whether the bound reads blocks, and keeps no matrix."""
        reads = self.bound.only_sums and not self.overrides(BoundSequence.advance)
        return reads and not self.spectrum_size(dim)

    def start(self, dim: int) -> S:
        """Return the bound's state before any row."""
        return self.bound.start(dim)

    def advance(self, state: S, rows: Floats, looks: Ints, *more: Floats, **named: Floats) -> S:
        """Return the bound's states at each look. Further arguments have one entry a row."""
        return self.bound.advance(state, rows, looks, *more, **named)

    def advance_block(self, state: S, block: Block, looks: Ints, **per_row: Floats) -> S:
        """Return the bound's states at each look into a block."""
        if self.overrides(BoundSequence.advance):
            return super().advance_block(state, block, looks, **per_row)
        return self.bound.advance_block(state, block, looks, **per_row)

    def region(self, state: S) -> tuple[Floats, Floats]:
        """Return the bound's centres and radii at the monitor's own alpha."""
        return self.bound.region(state, -math.log(self.alpha))

    def edges(self, state: S, alpha: float | None = None) -> Sequence[Floats]:
        """Return the centres and radii, at `alpha` if it is given."""
        return self.region(state) if alpha is None else self.bound.region(state, -math.log(alpha))

    def contradicted(self, state: S) -> Bools:
        """Return where the bound's alarms have rung."""
        return self.bound.contradicted(state)

    def p_value(self, mean: object) -> float:
        """Return a p-value for "the mean is `mean`" that is valid at any stopping time.

        A small one rejects "every row so far had this mean, given the earlier ones", together with
        the stated bound. So it also detects a mean that has moved, and the alarm for a constant
        mean does not stop it. Where the mean may drift, it rejects "the average of the means so
        far is `mean`". It is never 0: one too small for a float is rounded up to about 2·10⁻³⁰⁸.
        """
        self.check_every_level()
        state, layout = self.state, self.layout
        point = as_point("the mean", mean, layout)
        if state is None:
            return 1.0
        return p_from_log_e(self.bound.log_e_value(self.usable(state, layout, testing=True), point))
