"""A block of rows, whose reductions are shared by the checks, the bound and the alarms."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from css.numerics.arrays import (
    WIDE_ROW,
    Floats,
    Ints,
    column_products,
    column_sums,
    inner_products,
    look_times,
    square_sums_at,
    squared_norms,
    sums_at,
)
from css.numerics.few import largest
from css.numerics.layouts import extremes_at, run_squares, run_sums, taken

#: A long block is summed this many rows at a time, which is how the alarms read it.
STEP = 64
# With fewer rows or numbers, sharing would cost more calls than it saves passes.
_LONG_ROWS, _LONG_SIZE = 2 * STEP, 2**14
# Rows are summed where they lie if the first few are within this many spreads of 0.
_NEAR_ZERO, _FIRST_ROWS = 8, 16
# Squares about the origin serve only if they are at most this many times the scatter.
_MOST_CANCELLED = 2.0**10
# With buffers this small, NumPy's operations read strided rows where they lie.
_LEAST_BUFFER = 64
# Covers what a step's scatter loses by cancellation.
_ROUND_UP = 1 + 1e-13


class Block:
    """Rows of shape (n, ..., d).

    Each reduction is taken at most once, and those of a long block seldom need a copy of it. If an
    alarm is to read whole steps, they begin after `lead` rows. Otherwise there are none.
    """

    #: Whether NaN stands for no value, as in a `GappedBlock`.
    gaps = False
    least_and_greatest: tuple[np.ufunc, np.ufunc] = np.minimum, np.maximum

    def __init__(self, rows: Floats, lead: int | None = None) -> None:
        self.rows, self.lead = rows, lead
        self.shape: tuple[int, ...] = rows.shape
        self.is_long = len(rows) >= _LONG_ROWS and rows.size >= _LONG_SIZE

    @property
    def has_steps(self) -> bool:
        """Whether whole steps are summed, for an alarm."""
        return self.is_long and self.lead is not None

    @property
    def count(self) -> int:
        """The number of values in each column."""
        return self.shape[0]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, at: int | slice | Ints) -> Floats:
        return taken(self.rows, at) if isinstance(at, np.ndarray) else self.rows[at]

    def part(self, span: slice) -> "Block":
        """Return some of the rows, as a block of their own."""
        return type(self)(self.rows[span])

    def moves(self, later: slice | Ints) -> Floats:
        """Return some rows, each less the row before it, as a new array."""
        if not isinstance(later, slice):
            found = taken(self.rows, later)
            found -= taken(self.rows, later - 1)
            return found
        earlier = slice(later.start - 1, later.stop - 1, later.step)
        if not self.is_long:
            return self.rows[later] - self.rows[earlier]
        with np.errstate():  # which restores the size of the buffers
            np.setbufsize(_LEAST_BUFFER)
            return self.rows[later] - self.rows[earlier]

    @cached_property
    def extremes(self) -> tuple[Floats, Floats]:
        """Each column's least and greatest value, with an axis for one look."""
        low, high = self._extremes_at(None)
        return low, high

    @cached_property
    def squared_norms(self) -> Floats:
        """Each row's squared length."""
        return squared_norms(self.rows)

    def running_extremes(self, low: Floats, high: Floats, looks: Ints) -> tuple[Floats, Floats]:
        """Return each column's extremes at each look, given those before the block."""
        own = self.extremes if len(looks) == 1 else self._extremes_at(looks)
        return np.fmin(low, own[0]), np.fmax(high, own[1])

    def is_surely_finite(self) -> bool:
        """Return True only if no value is infinite or NaN."""
        witness = self.rows
        if self.has_steps:  # the slower pass hides the wait for memory
            witness = self.step_squares
        elif self.is_long and self._is_near_zero:
            witness = self.step_sums
        return bool(np.count_nonzero(np.isfinite(witness)) == witness.size)

    def times(self, t: Floats, looks: Ints) -> Floats:
        """Return the count at each look, after `t` earlier values."""
        return look_times(t, self, looks)

    def in_own_time(self, t: Floats, looks: Ints) -> "OwnTime":
        """Return the rows without gaps, after `t` earlier ones."""
        return OwnTime(self, int(t.flat[0]), looks)

    def total(self, start: Floats, reference: Floats, looks: Ints) -> Floats:
        """Return `start` plus Σ(X − reference) at each look."""
        if not self._shares(looks):
            return sums_at(start, self.less(reference), looks)
        return sums_at(start + self.count * (self.origin - reference), self.step_sums, looks)

    def moments(self, reference: Floats, looks: Ints) -> tuple[Floats, Floats]:
        """Return each column's Σ(X − reference) and Σ(X − reference)² at each look."""
        if self._shares(looks):
            total, squares = (sums_at(None, x, looks) for x in (self.step_sums, self.step_squares))
            if _cancels_little(squares, total * (total / np.maximum(self.count, 1))):
                return recentered(self.count, total, squares, reference - self.origin)
        deviations = self.less(reference)
        return sums_at(None, deviations, looks), square_sums_at(deviations, looks)

    def spread(self, reference: Floats, looks: Ints) -> tuple[Floats, Floats, float]:
        """Return Σ(X − reference) and Σ‖X − reference‖² at each look, and a bound on ‖X − X′‖."""
        if self._shares(looks):
            total, squares = sums_at(None, self.step_sums, looks), squared_norms(self.deviations)
            trace = sums_at(None, squares, looks)
            if _cancels_little(trace, squared_norms(total) / len(self)):
                total, growth = recentered(len(self), total, 0.0, reference - self.origin)
                return total, trace + growth.sum(axis=-1), 2 * math.sqrt(largest(squares))
        squares = squared_norms(deviations := self.less(reference))
        total, trace = (sums_at(None, x, looks) for x in (deviations, squares))
        return total, trace, 2 * math.sqrt(largest(squares))

    def longest_stride(self, whiten: Callable[[Floats], Floats] | None = None) -> float:
        """Return a bound on the distance from any row to the next, after any `whiten`."""
        if whiten or not (self.is_long and self._is_near_zero and self.shape[-1] >= WIDE_ROW):
            moves = self.moves(slice(1, len(self)))
            moves = whiten(moves) if whiten else moves
            return math.sqrt(largest(squared_norms(moves))) if len(moves) else 0.0
        squares = self.squared_norms * (1 + self.shape[-1] * 2.0**-50)  # for what cancels below
        crossed = inner_products(self.rows[1:], self.rows[:-1])
        return math.sqrt(max(largest(squares[1:] + squares[:-1] - 2 * crossed), 0.0))

    def longest_move(self) -> float:
        """Return a bound on how far any one column moves from a row to the next."""
        return largest(self._step_moves if self.has_steps else self.extremes[1] - self.extremes[0])

    def restless(self, first: int, calm: Callable[[Ints], Floats]) -> Ints:
        """Return every other place from `first`, 0 or 1, but for steps in which nothing moves far.

        `calm` gives, from where a step starts, the square of a move that is not far. The first step
        always stays.
        """
        lead = self.lead or 0
        starts = np.arange(lead, len(self) - STEP + 1, STEP)
        is_far = ~(self._step_moves[:-1] ** 2 <= calm(starts))
        is_far[0], every_other = True, np.arange((first - lead) % 2, STEP, 2)
        last = starts[-1] + STEP + every_other
        inside = starts[is_far, None] + every_other
        return np.concatenate([np.arange(first, lead, 2), inside.ravel(), last[last < len(self)]])

    def reference(self, t: Floats, earlier: Floats) -> Floats:
        """Return `earlier` where `t` values came before the block, and otherwise one of its own."""
        return earlier if np.count_nonzero(t) == t.size else self[0]

    def less(self, reference: Floats) -> Floats:
        """Return the rows less `reference`, as a new array."""
        return self.rows - reference

    @cached_property
    def origin(self) -> Floats:
        """The point among or near the rows from which the steps are measured."""
        return np.zeros(self.shape[1:]) if self._is_near_zero else self.rows[0]

    @cached_property
    def deviations(self) -> Floats:
        """The rows less the `origin`."""
        return self.rows if self._is_near_zero else self.rows - self.rows[0]

    @cached_property
    @np.errstate(over="ignore", invalid="ignore")  # the checks or the alarms catch such rows
    def step_sums(self) -> Floats:
        """Σ(X − origin) over each whole step, and last over all the other rows."""
        return by_step(self.deviations, self.lead, run_sums, column_sums)

    @cached_property
    @np.errstate(over="ignore", invalid="ignore")
    def step_squares(self) -> Floats:
        """The same sums of (X − origin)²."""
        return by_step(self.deviations, self.lead, run_squares, lambda x: column_products(x, x))

    def _shares(self, looks: Ints) -> bool:
        return self.is_long and len(looks) == 1

    @cached_property
    def _step_moves(self) -> Floats:
        """A bound on any column's moves into the rows of each step, and last into the others."""
        counts = np.full((len(self.step_sums),) + (1,) * (len(self.shape) - 1), float(STEP))
        counts[-1] = max(len(self) - STEP * (len(counts) - 1), 1)
        # Half the square of a move within a step is at most that step's scatter.
        squares = 2 * (self.step_squares * _ROUND_UP - self.step_sums * (self.step_sums / counts))
        entering = np.square(self.moves(slice(self.lead or STEP, len(self), STEP)))
        entered = squares[not self.lead :][: len(entering)]
        np.maximum(entered, entering, out=entered)
        return np.asarray(np.sqrt(squares.reshape(len(squares), -1).max(axis=1)))

    def _extremes_at(self, looks: Ints | None) -> list[Floats]:
        return [extremes_at(extreme, self.rows, looks) for extreme in self.least_and_greatest]

    @cached_property
    @np.errstate(over="ignore", invalid="ignore")
    def _is_near_zero(self) -> bool:
        first = np.ascontiguousarray(self.rows[:_FIRST_ROWS])
        return bool((np.abs(first[0]) <= _NEAR_ZERO * np.ptp(first, axis=0)).all())


class OwnTime(NamedTuple):
    """Rows without gaps, after `t` earlier ones. Each replication may have its own counts."""

    block: Block
    t: int | Ints
    #: Of shape (looks,), or (looks, replications).
    looks: Ints


def by_step(
    values: NDArray[Any],
    lead: int | None,
    of_steps: Callable[[NDArray[Any], int], Floats],
    of_all: Callable[[NDArray[Any]], Floats],
) -> Floats:
    """Return sums over each whole step after `lead` of the `values`, and last over all others."""
    flat = values.reshape(len(values), -1)
    if lead is None:
        return of_all(flat).reshape(1, *values.shape[1:])
    end = len(flat) - (len(flat) - lead) % STEP
    others = sum(of_all(x) for x in (flat[:lead], flat[end:]) if len(x))
    steps = of_steps(flat[lead:end], STEP)
    found = np.empty_like(steps, shape=(len(steps) + 1, flat.shape[1]))
    found[:-1], found[-1] = steps, others
    return found.reshape(-1, *values.shape[1:])


def recentered(
    count: Floats | int, total: Floats, squares: Floats | float, shift: Floats
) -> tuple[Floats, Floats]:
    """Return Σ(X − shift) and Σ(X − shift)², from the sums of `count` values and their squares."""
    moved = total - count * shift
    return moved, squares - shift * (total + moved)


def _cancels_little(squares: Floats, of_average: Floats) -> bool:
    """Return whether the scatter, `squares` less their part `of_average`, loses few digits."""
    return bool((squares <= _MOST_CANCELLED * (squares - of_average)).all())
