"""What a bound is: pure functions of a small state, with the level as an argument."""

from abc import ABC, abstractmethod
from typing import Any, Generic, final

import numpy as np

from css.assumptions import Assumptions
from css.metrics import EUCLIDEAN, Metric
from css.numerics.arrays import Bools, Floats, Ints
from css.numerics.blocks import Block
from css.numerics.states import S


class Bound(ABC, Generic[S]):
    """The mathematics of a confidence sequence. It holds no rows, and checks none."""

    assumptions: Assumptions = Assumptions()
    #: The norm in which `region` measures its radius.
    metric: Metric = EUCLIDEAN
    #: Whether one e-process gives the regions at every level. If so, write `log_e_value` too.
    every_level = False
    #: Whether it reads a long block through its reductions alone.
    only_sums = False

    @abstractmethod
    def start(self, dim: int) -> S:
        """Return the state before any row, as in `css.ConfidenceSequence.start`."""

    @abstractmethod
    def advance(self, state: S, rows: Floats, looks: Ints) -> S:
        """Return the states at each look, as in `css.ConfidenceSequence.advance`."""

    @abstractmethod
    def region(self, state: S, log_level: float) -> tuple[Floats, Floats]:
        """Return the centres and radii that ever miss with chance at most exp(−`log_level`)."""

    def advance_block(self, state: S, block: Block, looks: Ints, *more: Any, **named: Any) -> S:
        """Return `advance` of a block, whose checks and alarms may have summed it already."""
        return self.advance(state, block.rows, looks, *more, **named)

    def log_e_value(self, state: S, mean: Floats) -> float:
        """Return the logarithm of the e-process for "the mean is `mean`"."""
        return float(self.log_e_values(state, mean))

    def log_e_values(self, state: S, means: Floats) -> Floats:
        """Return `log_e_value` for each replication of a state, with one row of `means` each."""
        raise NotImplementedError(f"{type(self).__name__} must write log_e_value to give p-values")

    def sides(self, state: S, log_level: float) -> tuple[Floats, Floats]:
        """Return one column's centres, and its radii below and above or one for both sides."""
        center, radius = self.region(state, log_level)
        return center, radius[None]

    def carried_over(self, state: S, old: Any, unit: Floats | float = 1.0) -> S:
        """Return a state of the `old` bound as one of this weaker bound, or say why it is not.

        The rows are to be `unit` times what they were.
        """
        raise ValueError("the sums depend on the old settings. Feed the rows to a new monitor.")

    def contradicted(self, state: S) -> Bools:
        """Return where the rows have refuted the assumptions."""
        return np.zeros(state.t.shape, dtype=bool)


class BlockBound(Bound[S]):
    """A bound that reads its rows through the reductions of a `Block`."""

    only_sums = True

    @abstractmethod
    def advance_block(self, state: S, block: Block, looks: Ints, *more: Any, **named: Any) -> S:
        """Return the states at each look."""

    @final
    def advance(self, state: S, rows: Floats, looks: Ints, *more: Floats, **named: Floats) -> S:
        """Return the states at each look. Further arguments have one entry a row."""
        return self.advance_block(state, Block(rows), looks, *more, **named)
