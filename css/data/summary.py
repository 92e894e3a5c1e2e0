"""A mergeable summary of rows, from which `Bounded` can work."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from css.data.columns import Layout, Names
from css.data.rows import as_table
from css.data.table import cached_rows
from css.numerics.arrays import Floats, frozen, norms
from css.numerics.moments import (
    Moments,
    advance_moments,
    keeps_matrix,
    merge_moments,
    moment_block_rows,
    no_moments,
)
from css.numerics.states import at_look


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """The count, mean and scatter of some rows, with what a support check needs.

    Make one with `Summary.of`, merge disjoint shards with `+` or `sum`, and hand the total to
    `Bounded.from_summary`. Merging keeps coverage if the rows form one stream in which each row
    was included without regard to its own value or to later ones, and each total that is looked at
    extends the one before. Shard prefixes picked in hindsight, a row counted twice, and looks at
    part of a sorted file all void it.

    Attributes
    ----------
    minimum, maximum : ndarray
        Each column's extremes.
    largest_norm : float
        The largest Euclidean norm of a row.
    columns : tuple or None
        The column names, by which shards are matched.

    Examples
    --------
    >>> total = Summary.of([[0, 1], [2, 1]]) + Summary.of([[4, 1]])
    >>> total.count, total.mean, total.maximum
    (3, array([2., 1.]), array([4., 1.]))
    """

    moments: Moments
    minimum: Floats
    maximum: Floats
    largest_norm: float
    columns: Names | None

    def __post_init__(self) -> None:
        object.__setattr__(self, "moments", Moments(*map(frozen, self.moments)))
        object.__setattr__(self, "minimum", frozen(self.minimum))
        object.__setattr__(self, "maximum", frozen(self.maximum))

    @classmethod
    def of(cls, rows: object) -> Self:
        """Return the summary of an (n, d) array, list or data frame. It may have no rows."""
        table = as_table(rows, Layout())
        moments, largest = no_moments(table.dim), 0.0
        low, high = np.full(table.dim, np.inf), np.full(table.dim, -np.inf)
        for _, block in table.blocks(moment_block_rows(table.dim, cached_rows(table.dim))):
            low, high = np.minimum(low, block.min(axis=0)), np.maximum(high, block.max(axis=0))
            largest = max(largest, float(norms(block).max()))
            if largest > 1e150:
                raise ValueError(f"a row has norm {largest:g}, too large for its square to be held")
            moments = at_look(advance_moments(moments, block, np.array([len(block)])), 0)
        return cls(moments, low, high, largest, table.columns)

    @property
    def count(self) -> int:
        """The number of rows."""
        return int(self.moments.t)

    @property
    def mean(self) -> Floats:
        """The average row; zero if there are none."""
        return self.moments.mean

    @property
    def scatter(self) -> Floats:
        """Σ(X − mean)(X − mean)ᵀ. For one column or more than 1,024, only its diagonal."""
        return self.moments.scatter

    def __repr__(self) -> str:
        return f"<Summary of {self.count} rows of {len(self.minimum)} columns>"

    def __add__(self, other: "Summary") -> "Summary":
        if not isinstance(other, Summary):
            return NotImplemented
        other = other.arranged(len(self.minimum), self.columns)
        return Summary(
            merge_moments(self.moments, other.moments),
            np.minimum(self.minimum, other.minimum),
            np.maximum(self.maximum, other.maximum),
            max(self.largest_norm, other.largest_norm),
            other.columns,
        )

    def __radd__(self, other: int) -> "Summary":
        return self if isinstance(other, int) and other == 0 else NotImplemented  # sum's start

    def arranged(self, dim: int | None, columns: Names | None) -> "Summary":
        """Return the summary with these columns: matched by name, or by place if it has none."""
        known, order = Layout(dim, columns), list(range(len(self.minimum)))
        if self.columns:
            order, columns = known.match(self.columns)
        if dim not in (None, len(self.minimum)):
            raise ValueError(f"the summary has {len(self.minimum)} columns, but {dim} are expected")
        if self.count and not self.columns:
            known.check_unnamed()
        if columns == self.columns:  # which may have become `Reordered`
            return self if columns is self.columns else replace(self, columns=columns)
        at = np.array(order)
        old = self.moments
        scatter = old.scatter[np.ix_(at, at) if keeps_matrix(len(at)) else at]
        moments = Moments(old.t, old.origin[at], old.offset[at], scatter)
        return Summary(moments, self.minimum[at], self.maximum[at], self.largest_norm, columns)
