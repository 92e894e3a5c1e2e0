"""The approximate sphere for rows with no known bound."""

from functools import cached_property

import numpy as np

from css.bounds.asymptotic import AsymptoticBound, AsymptoticState
from css.bounds.channels import Channels, of_one_law
from css.data.columns import Layout
from css.data.table import bad_row
from css.monitors.sequence import BoundSequence
from css.numerics.arrays import Floats
from css.numerics.blocks import Block
from css.numerics.moments import keeps_matrix, moment_block_rows

# Sums of the squares of smaller values stay within the floats.
_LARGEST = 1e140


class Asymptotic(BoundSequence[AsymptoticState]):
    """An *approximate* sphere about the plain average of independent rows from one law.

    It is for rows with no known bound, such as a Monte Carlo run's. No method can be exact there:
    a rare value far larger than any seen so far moves the mean and leaves no trace. If you know a
    range or a variance bound, use `Bounded` or `HeavyTailed`, whose guarantees are proved.

    The radius comes from the observed covariance, with an allowance for large values that have
    not come yet. It is infinite until every column has varied, so leave constant columns out.
    Above 1,024 columns it adapts to the total variance alone. `p_value` is approximate too.

    Parameters
    ----------
    alpha : float
        The intended chance that the sequence ever misses the mean.
    dim : int, optional
        The number of columns. Otherwise the first rows set it.

    Examples
    --------
    >>> rows = np.random.default_rng(0).exponential(size=(20_000, 1))
    >>> monitor = Asymptotic().update(rows)
    >>> 1 in monitor.sphere(), monitor.reached(0.03)
    (True, True)
    """

    assumptions = AsymptoticBound.assumptions

    def __init__(self, *, alpha: float = 0.05, dim: int | None = None) -> None:
        super().__init__(alpha=alpha, dim=dim)
        self.adopt(AsymptoticBound())

    @cached_property
    def promise(self) -> str:
        """The promise that every result carries, which says that it is approximate."""
        return (
            "Approximate: aims to hold the mean at all times at once with probability "
            f"1 − {self.alpha:g}, for independent rows from one law with a finite variance. Rare "
            "values far larger than any seen so far can defeat it. The radius is infinite until "
            "every column has varied."
        )

    def channels(self, dim: int) -> Channels:
        """Return some columns, of which the guards know only that they keep one law."""
        return of_one_law(dim)

    def block_rows(self, dim: int) -> int:
        """Return enough rows to outweigh the work on the scatter matrix."""
        return moment_block_rows(dim, super().block_rows(dim))

    def spectrum_size(self, dim: int) -> int:
        """Return the side of the scatter matrix."""
        return dim if keeps_matrix(dim) else 0

    def surely_admits(self, block: Block) -> bool:
        """Return whether the extremes, which the bound needs too, are small enough."""
        small = np.abs(block.extremes).max() <= _LARGEST
        return bool(small) and not self.overrides(Asymptotic.check_rows)

    def check_rows(self, rows: Floats, first: int, layout: Layout) -> None:
        """Raise if a value is too large for sums of squares."""
        if len(faults := np.argwhere(np.abs(rows) > _LARGEST)):
            row, column = faults[0]
            problem = f"is {rows[row, column]:g}, too large for its square. Use larger units"
            raise bad_row(first + row, column, layout, problem)
