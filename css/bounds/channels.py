"""What the guards of a constant mean read of a row, and what the assumptions say of that."""

from typing import Literal, NamedTuple

import numpy as np

from css.assumptions import Assumptions
from css.data.limits import Limits
from css.metrics import Metric
from css.numerics.arrays import Floats, norms
from css.numerics.few import filled, least

#: For a sphere they read at most this many columns, evenly spaced, and the sum of those.
WATCHED_COLUMNS = 32


class Channels(NamedTuple):
    """Some columns, and perhaps their weighted sum."""

    #: "range": within `scales` of `middle`. "variance": a standard deviation of at most `scales`.
    #: "law": nothing, but that all rows share one law.
    known: Literal["range", "variance", "law"]
    columns: slice
    #: One for each of the `columns`, then one for their sum, if there are `weights`.
    scales: Floats
    #: The same in every direction at once.
    reach: float = np.inf
    weights: Floats | None = None
    middle: Floats | None = None
    contamination: float = 0.0
    #: Whether NaN stands for a missing value.
    gaps: bool = False

    @property
    def are_clipped(self) -> bool:
        """Whether a value counts only up to some distance, since nothing bounds a wild one."""
        return self.known == "law" or self.contamination > 0

    @property
    def are_plain(self) -> bool:
        """Whether they are just all the columns, of which no value is bad."""
        return self.weights is None and self.columns.step in (None, 1) and not self.contamination

    def stretched(self, factor: float) -> "Channels":
        """Return the channels of rows whose standard deviation may be `factor` times as large."""
        return self._replace(scales=self.scales * factor, reach=self.reach * factor)


def within(limits: Limits, dim: int, *, every_column: bool = False) -> Channels:
    """Return the channels of rows that lie within `limits`."""
    columns = slice(None) if every_column else _spaced(dim)
    middle, sides = filled((dim,), limits.middle)[columns], filled((dim,), limits.half_sides)
    halves = sides[columns] + np.spacing(np.abs(middle))  # a middle far from 0 is rounded
    scales = halves + limits.radius
    if every_column or dim == 1:
        return Channels("range", columns, scales, middle=middle)
    weights = 1 / scales
    of_sum = weights.dot(halves) + (limits.radius and limits.radius * norms(weights))
    reach = float(norms(sides)) + limits.radius
    return Channels("range", columns, np.concatenate([scales, [of_sum]]), reach, weights, middle)


def of_spread(given: Assumptions, metric: Metric, dim: int) -> Channels | None:
    """Return the channels of rows whose variance in every direction is bounded, if it is."""
    variance = given.total_variance or (given.moment if given.p == 2 else None)
    if variance and given.top_variance:
        variance = min(variance, given.top_variance)
    sd = 1.0 if given.proxy is not None else given.sigma or (variance and variance**0.5)
    if not sd:
        return None
    columns = _spaced(dim)
    scales, weights = metric.column_extents(dim)[columns] * sd, None
    if dim > 1:
        direction = np.zeros(dim)
        direction[columns] = weights = least(scales) / scales
        scales = np.concatenate([scales, [sd * norms(metric.dual(direction))]])
    reach = sd * metric.stretch
    return Channels("variance", columns, scales, reach, weights, contamination=given.contamination)


def of_one_law(dim: int) -> Channels:
    """Return the channels of independent rows from one law, of which nothing else is known."""
    return Channels("law", _spaced(dim), np.ones(dim)[_spaced(dim)])


def _spaced(dim: int) -> slice:
    return slice(0, dim, -(-dim // WATCHED_COLUMNS))
