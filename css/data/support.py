"""Declared supports, and the check that rows lie inside them."""

import math

import numpy as np

from css.assumptions import Assumptions
from css.data.columns import Layout
from css.data.limits import Limits
from css.data.table import bad_row
from css.data.vectors import as_vector
from css.metrics import EUCLIDEAN, Metric, ScaledMetric
from css.numerics.arrays import Bools, Floats, norms, squared_norms
from css.numerics.blocks import Block
from css.numerics.checks import scale
from css.numerics.few import largest

# Rows may overshoot by this share of the diameter, so that rounding is not a violation.
ROUNDING = 1e-5
# Rounding a norm to float16 and then each entry moves a row by at most this share of its size.
HALF_PRECISION = 1e-3


class Ball:
    """The ball of radius `norm` about the origin, widened by `allowance` of it for rounding."""

    layout = Layout()
    metric: Metric = EUCLIDEAN

    def __init__(self, norm: object, allowance: float = ROUNDING) -> None:
        self.norm = scale("norm", norm)
        self.limit = self.norm * (1 + allowance)
        self.limits = Limits(radius=self.limit)
        self.assumptions = Assumptions(norm=self.norm)

    def surely_holds(self, block: Block) -> bool:
        """Return True only if every row of `block` is finite and inside."""
        return largest(block.squared_norms) <= self.limit**2

    def check(self, rows: Floats, first: int, layout: Layout) -> None:
        """Raise if one of `rows`, from row `first` of a batch, lies outside."""
        squares = squared_norms(rows)
        if squares.max() > self.limit**2:
            row = int(np.argmax(squares > self.limit**2))
            column = layout.label(int(np.abs(rows[row]).argmax()))
            problem = (
                f"has norm {norms(rows[row]):.8g} (its largest entry is in column {column}), "
                f"above the declared bound {self.norm:.8g}{self._remedy(norms(rows).max())}"
            )
            raise bad_row(first + row, None, layout, problem)

    def check_extremes(self, extremes: Floats, largest_norm: float, layout: Layout) -> None:
        """Raise unless rows with these column minima and maxima and this norm lie inside."""
        if largest_norm > self.limit:
            problem = f"has norm {largest_norm:.8g}, above the declared bound {self.norm:.8g}"
            raise bad_row(None, None, layout, problem + self._remedy(largest_norm))

    def holds(self, points: Floats) -> Bools:
        """Return whether each point, along the last axis, lies inside."""
        return norms(points) <= self.limit

    def margins(self, origin: Floats, offset: Floats | float) -> tuple[Floats, Floats]:
        """Return how far each column can fall, and how far it can rise, from origin + offset."""
        return (origin + self.limit) + offset, (self.limit - origin) - offset

    def farthest(self, origin: Floats, offset: Floats | float) -> Floats:
        """Return the distance from each origin + offset to the farthest point of the support."""
        return norms(origin + offset) + self.limit

    def diameter(self, dim: int) -> float:
        """Return the largest distance between two points."""
        return 2 * self.limit

    def _remedy(self, largest_norm: float) -> str:
        wider = self.norm * (1 + HALF_PRECISION)
        return _leave_room(f"a norm of {wider:.8g}") if largest_norm <= wider else ""


class Box:
    """The box between `lower` and `upper`. It has the methods of a `Ball`, in its own `metric`.

    With `rescale`, that measures each column in units of its range.
    """

    metric: Metric = EUCLIDEAN

    def __init__(self, lower: object, upper: object, dim: int | None, rescale: bool) -> None:
        self.lower, names = as_vector("lower", lower, Layout(dim))
        self.upper, names = as_vector("upper", upper, Layout(_width(self.lower, dim), names))
        self.layout = Layout(_width(self.upper, _width(self.lower, dim)), names)
        self.assumptions = Assumptions(lower=self.lower, upper=self.upper)
        # One number for all columns is taken out of its array, where it is several times faster.
        low, high = self.lower[()], self.upper[()]
        ranges = high - low
        unusable = ranges <= 0 if rescale or not np.count_nonzero(ranges) else ranges < 0
        if np.count_nonzero(unusable):
            column = int(unusable.argmax())
            low, high = (x.flat[column] for x in np.broadcast_arrays(low, high))
            place = f" in column {self.layout.label(column)}" if ranges.ndim else ""
            raise ValueError(f"lower must be below upper, got {low:g} and {high:g}{place}")
        widest = scale("upper − lower", largest(ranges))
        if rescale:
            scale("upper − lower", float(ranges.min()))
            self.metric = ScaledMetric(ranges)
        slack = ROUNDING * (np.where(ranges > 0, ranges, widest) if ranges.ndim else widest)
        self._low, self._high = low - slack, high + slack
        sides = self.metric.whiten(self._high - self._low)
        self._diagonal = float(norms(sides) if sides.ndim else sides)
        self.limits = Limits((self._low + self._high) / 2, (self._high - self._low) / 2)

    def surely_holds(self, block: Block) -> bool:
        low, high = block.extremes
        return bool(np.count_nonzero((low >= self._low) & (high <= self._high)) == low.size)

    def check(self, rows: Floats, first: int, layout: Layout) -> None:
        if self._outside(rows).any():
            raise self._violation(rows, first, layout)

    def check_extremes(self, extremes: Floats, largest_norm: float, layout: Layout) -> None:
        if self._outside(extremes).any():
            raise self._violation(extremes, None, layout)

    def holds(self, points: Floats) -> Bools:
        return np.asarray(~self._outside(points).any(axis=-1))

    def margins(self, origin: Floats, offset: Floats | float) -> tuple[Floats, Floats]:
        # Far from zero, adding the offset first would round it away.
        return (origin - self._low) + offset, (self._high - origin) - offset

    def farthest(self, origin: Floats, offset: Floats | float) -> Floats:
        return self.metric.norm(np.maximum(*self.margins(origin, offset)))

    def diameter(self, dim: int) -> float:
        return self._diagonal if self._low.ndim else self._diagonal * math.sqrt(dim)

    def _outside(self, points: Floats) -> Bools:
        return (points < self._low) | (points > self._high)

    def _violation(self, rows: Floats, first: int | None, layout: Layout) -> ValueError:
        row, column = np.argwhere(self._outside(rows))[0]
        value, low, high = (
            x[column] for x in np.broadcast_arrays(rows[row], self.lower, self.upper)
        )
        problem = f"is {value:.12g}, outside the declared range [{low:.12g}, {high:.12g}]"
        wider = low - HALF_PRECISION * abs(low), high + HALF_PRECISION * abs(high)
        if wider[0] <= value <= wider[1] and _is_float16(value):
            problem += _leave_room("the range [{:.12g}, {:.12g}]".format(*wider))
        return bad_row(None if first is None else first + row, column, layout, problem)


def _width(bounds: Floats, otherwise: int | None) -> int | None:
    return len(bounds) if bounds.ndim else otherwise


@np.errstate(over="ignore")
def _is_float16(value: float) -> bool:
    return float(np.float16(value)) == value


def _leave_room(bound: str) -> str:
    """Return the remedy for float16. The proof needs a support that is fixed before any row."""
    return f". Rounding to float16 can do that: for such rows, start again and declare {bound}"
