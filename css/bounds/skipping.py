"""Advances columns that have gaps, each by its own values."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from css.bounds.base import Bound
from css.bounds.bounded import BoundedBound
from css.bounds.rescaled import Units
from css.numerics.arrays import Floats, Ints, look_times
from css.numerics.blocks import Block
from css.numerics.few import filled
from css.numerics.gaps import GappedBlock
from css.numerics.states import mapped, replaced


class Skipping(NamedTuple):
    """The state of `t` rows, of which each column has had `counts` values."""

    t: Floats
    counts: Floats
    #: The one-column bound's state, with the columns as its last replication axis.
    sums: Any

    @property
    def by_column(self) -> Any:
        """The sums, each with its own count."""
        return self.sums._replace(t=self.counts)


def advance_skipping(
    bound: Bound[Any], state: Skipping, block: Block, units: Units, looks: Ints
) -> Skipping:
    """Return the states at each look into a block of shape (n, ..., d), in these `units`."""
    before, blank = filled(block.shape[1:], state.counts), bound.start(1)
    t = look_times(state.t, block, looks)
    if isinstance(block, GappedBlock) and _is_quicker_closed_up(bound, block, looks):
        block = Block(block.rows.compress(block.present[:, 0], axis=0), lead=0)
        looks = np.array([len(block)])
    if not block.gaps and before.min() == before.max():
        held = (state.sums if before.any() else blank)._replace(t=before.flat[:1])
        sums = bound.advance_block(held, units.columns(block), looks)
        return Skipping(t, filled((len(looks), *before.shape), sums.t), sums._replace(t=t))

    def for_each_column(field: Floats, empty: Floats) -> Floats:
        # A field that holds the first rows has none once they are used, but others may need room.
        return filled((len(before), *empty.shape), field if field.size else empty)

    held = mapped(for_each_column, state.sums, blank)._replace(t=before)
    gapped = block if block.gaps else GappedBlock(block.rows)
    sums = bound.advance_block(held, units.columns(gapped), looks)
    counts = sums.t
    if np.count_nonzero(idle := counts == before):
        sums = mapped(partial(replaced, idle), sums, held)
    return Skipping(t, counts, sums._replace(t=t))


def _is_quicker_closed_up(bound: Bound[Any], block: GappedBlock, looks: Ints) -> bool:
    """Return whether a block is one column, with values whose neighbours the bound will read."""
    is_one = block.shape[1:] == (1,) and len(looks) == 1 and block.count[0] > 0
    return bool(is_one) and type(bound) is not BoundedBound
