"""A block of rows in which NaN stands for no value."""

from functools import cached_property

import numpy as np

from css.numerics.arrays import Bools, Floats, Ints
from css.numerics.blocks import Block, OwnTime, by_step
from css.numerics.layouts import counts_at, run_counts


class GappedBlock(Block):
    """A bound reads it as replications of one column, of shape (n, replications, 1)."""

    gaps = True
    least_and_greatest = np.fmin, np.fmax

    @cached_property
    def present(self) -> Bools:
        """Where the rows have a value."""
        return np.equal(self.rows, self.rows)

    @cached_property
    def count(self) -> Floats:  # type: ignore[override]
        """The number of values in each column."""
        if self.has_steps:
            return np.asarray(self.step_counts.sum(axis=0))
        return np.asarray(counts_at(self.present, np.array([len(self)]))[0])

    @cached_property
    def step_counts(self) -> Floats:
        """The number of values in each of the `step_sums`."""
        return by_step(self.present, self.lead, run_counts, lambda rows: rows.sum(axis=0))

    @cached_property
    def origin(self) -> Floats:
        """Each column's first value, or 0 if it has none."""
        rows, present = (x.reshape(len(self), -1) for x in (self.rows, self.present))
        first, late = rows[0].copy(), np.flatnonzero(~present[0])
        first[late] = rows[present[:, late].argmax(axis=0), late]
        return zeroed(first, first == first).reshape(self.shape[1:])

    @cached_property
    def deviations(self) -> Floats:
        """The rows less the `origin`, with 0 in a gap."""
        return self.less(self.origin)

    def counts_at(self, looks: Ints) -> Floats:
        """Return each column's number of values at each look."""
        return self.count[None] if len(looks) == 1 else counts_at(self.present, looks)

    def less(self, reference: Floats) -> Floats:
        """Return the rows less `reference`, with 0 in a gap."""
        return zeroed(self.rows - reference, self.present)

    def is_surely_finite(self) -> bool:
        """Return True only if no value is infinite."""
        return not np.isinf(self.rows).any()

    def times(self, t: Floats, looks: Ints) -> Floats:
        """Return each replication's count at each look, after its `t` earlier values."""
        return t + self.counts_at(looks)[..., 0]

    def in_own_time(self, t: Floats, looks: Ints) -> OwnTime:
        """Return the block without its gaps, each replication's last value repeated to fill it."""
        counts = self.counts_at(looks)[..., 0].astype(np.int64)
        values = self.rows[..., 0].T.ravel().compress(self.present[..., 0].T.ravel())
        closed = np.zeros((len(last := counts[-1]), last.max() + 1))
        if len(values):
            closed[:] = values[np.cumsum(last) - 1, None]
            closed[np.arange(closed.shape[1]) < last[:, None]] = values
        return OwnTime(Block(closed.T[..., None]), t.astype(np.int64), counts)

    def reference(self, t: Floats, earlier: Floats) -> Floats:
        """Return `earlier` where `t` values came before the block, and otherwise its `origin`."""
        if np.count_nonzero(t) == t.size:
            return earlier
        return np.where(t[..., None] > 0, earlier, self.origin)


def with_any_gaps(rows: Floats, lead: int | None = None) -> Block:
    """Return the block of rows that may have gaps: a plain one, if they have none."""
    block = GappedBlock(rows, lead)
    return Block(rows, lead) if block.present.all() else block


def zeroed(values: Floats, present: Bools) -> Floats:
    """Put 0 in `values` wherever none is `present`, and return them."""
    bits = values.view(np.int64)  # a mask would branch on every value, and take three times as long
    bits *= present
    return values
