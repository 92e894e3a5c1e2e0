"""The monitor of one stream, which checks rows and feeds them to a bound."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from css.assumptions import AssumptionError
from css.bounds.base import Bound
from css.bounds.mixture import p_from_log_e
from css.data.columns import Layout, Names
from css.data.limits import UNLIMITED
from css.data.rows import as_table
from css.data.support import Ball, Box
from css.data.table import Table, cached_rows
from css.data.vectors import as_point, as_square
from css.metrics import EUCLIDEAN, MatrixMetric, Metric
from css.monitors.base import Monitor
from css.numerics.arrays import Bools, Floats, Ints
from css.numerics.checks import count, number
from css.numerics.states import S, arrays, at_look, grouped, look_schedule, pieces
from css.regions import Ellipsoid, Intervals, Path

# Numbers in the states that a path gathers before it turns them into regions.
_STATES_SIZE = 2**16


class ConfidenceSequence(Monitor[S]):
    """A confidence sphere sequence: pure functions of a small state, and a monitor around them.

    A subclass writes `start`, `advance` and `region` and sets `assumptions`. It inherits
    `update`, `sphere` and `path`, and `css.coverage` can simulate it.

    Parameters
    ----------
    alpha : float
        The chance that the sequence ever misses the mean, in (0, 1).
    dim : int, optional
        The number of columns. Otherwise the first rows set it.
    """

    #: The norm in which `region` measures its radius.
    metric: Metric = EUCLIDEAN
    #: The dimensions for which the bound is proved.
    min_dim: int = 1
    max_dim: float = np.inf
    #: The parts of the `guarantee` that a subclass may word for itself.
    scope, caveat = "at all times at once", ""
    #: What to say once `contradicted`, with a place for the assumptions.
    alarm_message = "the rows contradict the assumptions ({})"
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
    def guarantee(self) -> str:
        """The promise that every result carries, with its assumptions."""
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
        that end at the last row.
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
                "p_value needs second_moment=, sigma=, proxy=, norm= or a range, in a recommended "
                f"sequence whose region is not overridden. This {type(self).__name__} is proved at "
                "its own alpha alone, so test with `in`"
            )

    def usable(self, state: S, layout: Layout) -> S:
        """Return `state`, or raise if its rows have refuted the assumptions."""
        if self.contradicted(state).any():
            raise AssumptionError(self.alarm_message.format(self.assumptions))
        return state

    def block_rows(self, dim: int) -> int:
        """Return the most rows that `advance` is handed at a time."""
        return cached_rows(dim)

    def checked_blocks(self, table: Table) -> Iterator[tuple[int, Floats]]:
        """Yield blocks of checked rows, each after the index of its first row."""
        self.check_dim(table.dim)
        for first, rows in table.blocks(self.block_rows(table.dim)):
            self.check_rows(rows, first, table.layout)
            yield first, rows

    def after(self, state: S | None, table: Table, **per_row: Floats) -> S | None:
        """Return `state` after the rows of `table`, with further arguments for `advance`."""
        for first, rows in self.checked_blocks(table):
            share = {key: x[first : first + len(rows)] for key, x in per_row.items()}
            state = self.start(table.dim) if state is None else state
            state = at_look(self.advance(state, rows, np.array([len(rows)]), **share), 0)
        return state

    def feed(self, table: Table, **per_row: Floats) -> Self:
        """Take in all the rows of `table`, or none. The caller holds `lock`."""
        self.layout, self.state = table.layout, self.after(self.state, table, **per_row)
        return self

    def replay(self, table: Table, times: ArrayLike | None, **per_row: Floats) -> Path:
        """Return the path of the rows of `table`."""
        t = look_schedule(times, table.length)
        return self.path_of(t, self.edges_along(table, t, **per_row), table.columns)

    def edges_along(self, table: Table, t: Ints, **per_row: Floats) -> list[Floats]:
        """Return the edges at times `t`, solved in groups that are large enough to be cheap."""
        self.check_dim(table.dim)
        start = self.start(table.dim)
        group_size = max(1, _STATES_SIZE // sum(map(np.size, arrays(start))))

        def advanced(state: S) -> Iterator[S]:
            for first, rows in self.checked_blocks(table):
                for span, looks, wanted in pieces(t, first, len(rows), 8 * group_size):
                    share = {key: x[first:][span] for key, x in per_row.items()}
                    states = self.advance(state, rows[span], looks, **share)
                    state = at_look(states, -1)
                    if wanted:
                        yield at_look(states, slice(wanted))

        edges, done = [np.empty((len(t), *x.shape)) for x in self.edges_without_rows(table.dim)], 0
        for states in grouped(advanced(start), group_size):
            for edge, part in zip(
                edges, self.edges(self.usable(states, table.layout)), strict=True
            ):
                edge[done : done + len(states.t)] = part
            done += len(states.t)
        return edges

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
        self.every_level = bound.every_level and type(self).region is BoundSequence.region

    def start(self, dim: int) -> S:
        """Return the bound's state before any row."""
        return self.bound.start(dim)

    def advance(self, state: S, rows: Floats, looks: Ints, *more: Floats, **named: Floats) -> S:
        """Return the bound's states at each look. Further arguments have one entry a row."""
        return self.bound.advance(state, rows, looks, *more, **named)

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

        It is never 0: one too small for a float is rounded up to about 2·10⁻³⁰⁸.
        """
        self.check_every_level()
        state, layout = self.state, self.layout
        point = as_point("the mean", mean, layout)
        if state is None:
            return 1.0
        return p_from_log_e(self.bound.log_e_value(self.usable(state, layout), point))
