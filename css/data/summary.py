"""A mergeable summary of rows, from which `Bounded` can work."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

import numpy as np

from css.data.cells import is_number
from css.data.columns import Layout, Names
from css.data.rows import as_table
from css.data.sums import check_in_box, least_largest_norm, moments_from_sums
from css.data.support import Ball, Box
from css.data.table import cached_rows
from css.data.totals import as_numbers, as_totals
from css.data.vectors import as_point
from css.numerics import checks
from css.numerics.arrays import Floats, frozen, norms
from css.numerics.blocks import Block
from css.numerics.moments import Moments, keeps_matrix
from css.numerics.observed import (
    Observed,
    advance_observed,
    merge_observed,
    no_blocks,
    nothing_observed,
    observed_block_rows,
)
from css.numerics.states import at_look


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """The count, mean and scatter of some rows, with what a support check needs.

    Make one with `Summary.of` or `Summary.from_sums`, merge disjoint shards with `+` or `sum`, and
    hand the total to a monitor's `from_summary`. Merging keeps coverage if the rows form one stream
    in which each row was included without regard to its own value or to later ones, and each total
    that is looked at extends the one before. Shard prefixes picked in hindsight, a row counted
    twice, and looks at part of a sorted file all void it.

    Above 1,024 columns, give every shard its columns in one order. The products of neighbouring
    columns narrow the sphere, and a shard in another order loses its own.

    Attributes
    ----------
    minimum, maximum : ndarray
        Each column's extremes; −inf and inf where they are unknown.
    largest_norm : float
        The largest Euclidean norm of a row; inf if it is unknown.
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
    #: As in `Observed`. By default they are unknown.
    least_sum: float = -np.inf
    largest_sum: float = np.inf
    blocks: Floats | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "moments", Moments(*map(frozen, self.moments)))
        object.__setattr__(self, "minimum", frozen(self.minimum))
        object.__setattr__(self, "maximum", frozen(self.maximum))
        if self.blocks is not None:
            object.__setattr__(self, "blocks", frozen(self.blocks))

    @classmethod
    def of(cls, rows: object) -> Self:
        """Return the summary of an (n, d) array, list or data frame. It may have no rows."""
        table = as_table(rows, Layout())
        state, largest = nothing_observed(table.dim), 0.0
        for _, block in table.blocks(observed_block_rows(table.dim, cached_rows(table.dim))):
            largest = max(largest, float(norms(block).max()))
            if largest > 1e150:
                raise ValueError(f"a row has norm {largest:g}, too large for its square to be held")
            looks = np.array([len(block)])
            state = at_look(advance_observed(state, Block(block), looks, norms=False), 0)
        return cls.from_observed(state._replace(largest_norm=np.array(largest)), table.columns)

    @classmethod
    def from_observed(cls, state: Observed, columns: Names | None) -> Self:
        """Return the summary whose `observed` is `state`."""
        extremes = state.minimum, state.maximum, float(state.largest_norm)
        sums = float(state.least_sum), float(state.largest_sum)
        return cls(state.moments, *extremes, columns, *sums, state.blocks)

    @classmethod
    def from_sums(
        cls,
        count: int | Decimal,
        sums: object,
        products: object,
        *,
        minimum: object = None,
        maximum: object = None,
    ) -> Self:
        """Return the summary of rows that a database has already added up.

        Integers and decimals are taken as exact, at any size. Floats must be doubles. For those,
        the scatter is raised by the most that rounding can have taken from it, which is about
        count·d·2⁻⁵¹ of each sum of squares. That widens a region only where a column's mean dwarfs
        its spread: subtract a constant before summing such a column.

        Parameters
        ----------
        count : int
            The number of rows. Every sum must be over all of them. If it is 0, sums may be NULL.
        sums : array_like, mapping, series or a frame of one row
            Each column's sum.
        products : array_like, data frame or mapping
            The sum of x·y for each two columns: a matrix, a mapping of mappings, or a mapping from
            pairs of names in either order. One sum of squares a column is enough for `PerColumn`.
        minimum, maximum : array_like or mapping, optional
            Each column's extremes. Without them, a monitor trusts its declared support as far as
            the sums do not contradict it.

        Raises
        ------
        ValueError
            If the sums contradict each other, the count or the extremes.

        Examples
        --------
        >>> products = {("x", "x"): 20, ("x", "y"): 6, ("y", "y"): 3}
        >>> total = Summary.from_sums(3, {"x": 6, "y": 3}, products)
        >>> total.mean, total.scatter[0]
        (array([2., 1.]), array([8., 0.]))
        """
        n = checks.count("count", float(count) if isinstance(count, Decimal) else count, 0)
        given = as_totals(sums, products)
        layout = Layout(dim := len(given.sums), given.columns)
        if n == 0:
            cells = *given.sums.flat, *given.products.flat
            if any(is_number(x) and x == x and x != 0 for x in cells):  # NaN differs from itself
                raise ValueError("the sums of no rows must be zero or NULL")
            return replace(cls.of(np.empty((0, dim))), columns=given.columns)
        numbers = as_numbers("sums", given.sums), as_numbers("products", given.products)
        moments = moments_from_sums(n, *numbers, layout)
        low = np.full(dim, -np.inf) if minimum is None else as_point("minimum", minimum, layout)
        high = np.full(dim, np.inf) if maximum is None else as_point("maximum", maximum, layout)
        check_in_box(moments, low, high, "the given extremes", layout)
        # Rounding can put the average of equal rows just beyond them.
        origin = np.clip(moments.origin, low, high)
        offset = np.clip(moments.offset, low - origin, high - origin)
        return cls(moments._replace(origin=origin, offset=offset), low, high, np.inf, given.columns)

    @property
    def observed(self) -> Observed:
        """The state of a `Bounded` monitor that has seen these rows."""
        least, largest, norm = np.array([self.least_sum, self.largest_sum, self.largest_norm])
        blocks = no_blocks(len(self.minimum)) if self.blocks is None else self.blocks
        return Observed(*self.moments, self.minimum, self.maximum, least, largest, norm, blocks)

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
        """Σ(X − mean)(X − mean)ᵀ. For one column or more than 1,024, only its diagonal.

        It is NaN for two columns whose sum of products `from_sums` was not given.
        """
        return self.moments.scatter

    def __repr__(self) -> str:
        return f"<Summary of {self.count} rows of {len(self.minimum)} columns>"

    def __add__(self, other: "Summary") -> "Summary":
        if not isinstance(other, Summary):
            return NotImplemented
        other = other.arranged(len(self.minimum), self.columns)
        return Summary.from_observed(merge_observed(self.observed, other.observed), other.columns)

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
        # Blocks cut in another order lack the products that these need.
        blocks = self.blocks if order == sorted(order) else None
        low, high = self.minimum[at], self.maximum[at]
        return replace(
            self, moments=moments, minimum=low, maximum=high, columns=columns, blocks=blocks
        )

    def within(self, support: Ball | Box) -> "Summary":
        """Return the summary with the ends of `support` for its unknown extremes.

        Raises if the rows, which must be `arranged` as the support is, cannot all lie inside.
        """
        if not self.count:
            return self
        layout, zero = Layout(len(self.minimum), self.columns), np.zeros(len(self.minimum))
        if np.isfinite(self.largest_norm):
            extremes = np.stack([self.minimum, self.maximum])
            support.check_extremes(extremes, self.largest_norm, layout)
            return self
        below, high = support.margins(zero, 0.0)
        check_in_box(self.moments, -below, high, "the declared range", layout)
        low = np.where(np.isinf(self.minimum), -below, self.minimum)
        high = np.where(np.isinf(self.maximum), high, self.maximum)
        known = np.abs([self.minimum, self.maximum])
        reached = max(least_largest_norm(self.moments), known[np.isfinite(known)].max(initial=0))
        support.check_extremes(np.stack([low, high]), reached, layout)
        return replace(self, minimum=low, maximum=high)

    def check_products(self) -> None:
        """Raise unless the whole scatter matrix is known."""
        if np.isnan(self.scatter).any():
            raise ValueError(
                "a region for several columns together needs the sum of products of each two, but "
                "this summary has only sums of squares. Give those to Summary.from_sums, or use "
                "PerColumn."
            )


def checked_summary(summary: object) -> Summary:
    """Return `summary`, if it is one."""
    if not isinstance(summary, Summary):
        raise ValueError(f"summary must be a css.Summary, got {type(summary).__name__}")
    return summary
