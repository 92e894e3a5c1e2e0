"""The baseline of Figure 1, right: a median of means, made time-uniform by a union bound."""

import math
from typing import NamedTuple

import numpy as np

from css.assumptions import Assumptions
from css.numerics.arrays import Floats, Ints, cumulate, look_times
from css.numerics.checks import scale
from css.paper.sequence import PaperSequence, may_overflow


class BlockState(NamedTuple):
    """The sum of each block, shape (..., k, d), after `t` rows dealt to the blocks in turn."""

    t: Floats
    sums: Floats


class MedianOfMeans(PaperSequence[BlockState]):
    """The column-wise median of k block means, with level α/(t + t²) spent at time t.

    The radius is the usual one for a multivariate median of means,
    4√(Tr Σ·(8·log((t + t²)/α) + 1)/t). The book proves a radius for this centre, with
    k = 29 + 2⌈log(1/α)/4⌉ blocks, and the larger of the two is returned. For α from 10⁻¹² up,
    that is the usual one until t = 10¹¹ at least. The radius is infinite until every block has a
    row. Memory is k·d numbers, whatever t.

    Parameters
    ----------
    total_variance : float
        A bound on Tr Σ = E‖X − μ‖², for independent rows from one law.
    alpha : float
        The chance that the sequence ever misses the mean.
    dim : int, optional
        The number of columns.

    Examples
    --------
    >>> rows = np.ones((10000, 2))
    >>> rows[100] = 1e9
    >>> sphere = MedianOfMeans(total_variance=10.0).update(rows).sphere()
    >>> sphere.center, round(sphere.radius, 3)
    (array([1., 1.]), 1.661)
    """

    def __init__(
        self, total_variance: float, *, alpha: float = 0.05, dim: int | None = None
    ) -> None:
        super().__init__(alpha=alpha, dim=dim)
        self.total_variance = scale("total_variance", total_variance)
        self.assumptions = Assumptions(iid=True, total_variance=self.total_variance)
        # The median of 2q + 1 blocks has a finite moment of order 2q.
        self._order = 14 + math.ceil(self.log_level / 4)
        self.blocks = 2 * self._order + 1

    def start(self, dim: int) -> BlockState:
        """Return the empty blocks."""
        return BlockState(np.zeros(()), np.zeros((self.blocks, dim)))

    @may_overflow
    def advance(self, state: BlockState, rows: Floats, looks: Ints) -> BlockState:
        """Return the block sums at each look."""
        k, shape = self.blocks, rows.shape[1:]
        skipped = int(state.t.flat[0]) % k
        # One empty round, then the rows, each under its own block.
        dealt = np.zeros((k * (1 + math.ceil((skipped + len(rows)) / k)), *shape))
        dealt[k + skipped : k + skipped + len(rows)] = rows
        rounds = cumulate(dealt.reshape(-1, k, *shape))
        reached = self._sizes(skipped + looks)
        sums = np.moveaxis(rounds[reached, np.arange(k)], 1, -2)
        sums += state.sums
        return BlockState(look_times(state.t, rows, looks), sums)

    def formula(self, state: BlockState) -> tuple[Floats, Floats]:
        """Return the median of the block means and its radius."""
        t, q = state.t, self._order
        means = state.sums / np.maximum(self._sizes(t), 1)[..., None]
        center = np.sort(means, axis=-2)[..., q, :]
        log_level = np.log(t + t**2) + self.log_level
        usual = 16 * (8 * log_level + 1) / t
        proved = 4 * np.exp((math.log(q + 1) + log_level) / q) / (t // self.blocks)
        return center, np.sqrt(self.total_variance * np.maximum(usual, proved))

    def _sizes(self, t: Floats | Ints) -> Ints:
        """Return how many of the first `t` rows each block holds, along a new last axis."""
        rows = np.asarray(t, dtype=np.int64)[..., None]
        return (rows - 1 - np.arange(self.blocks)) // self.blocks + 1
