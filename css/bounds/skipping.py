"""Advances columns that have gaps, each by its own values."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from css.bounds.base import BlockBound, Bound
from css.bounds.bounded import BoundedBound
from css.numerics.arrays import Bools, Floats, Ints, look_times
from css.numerics.blocks import Block
from css.numerics.layouts import counts_at
from css.numerics.states import arrays, mapped

# From this many rows, a call for each column costs less than moving their alarms together.
_TALL = 2**14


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


def advance_skipping(bound: Bound[Any], state: Skipping, values: Floats, looks: Ints) -> Skipping:
    """Return the states at each look into `values`, of shape (n, ..., d), with NaN for a gap."""
    present, before = ~np.isnan(values), np.broadcast_to(state.counts, values.shape[1:])
    t, counts = look_times(state.t, values, looks), before + counts_at(present, looks)
    blank = bound.start(1)
    if present.all() and before.min() == before.max():
        held = state.sums if before.any() else blank
        sums = bound.advance(held._replace(t=before.flat[:1]), values[..., None], looks)
        return Skipping(t, counts, sums._replace(t=t))

    def for_each_column(field: Floats, empty: Floats) -> Floats:
        # A field that holds the first rows has none once they are used, but others may need room.
        return np.broadcast_to(field if field.size else empty, (len(before), *empty.shape))

    held = mapped(for_each_column, state.sums, blank)
    if type(bound) is BoundedBound or (isinstance(bound, BlockBound) and len(values) < _TALL):
        block = Block(values[..., None], gaps=True)
        sums = bound.advance_block(held._replace(t=before), block, looks)
        if np.count_nonzero(idle := counts == before):
            sums = mapped(partial(replaced, idle), sums, held)
        return Skipping(t, counts, sums._replace(t=t))
    values, present = np.asfortranarray(values), np.asfortranarray(present)
    sums = mapped(lambda x: np.repeat(x[None], len(looks), axis=0), held)
    for columns in _alike(present, before):
        first = columns[0]
        new = (counts[:, first] - before[first]).astype(np.int64)
        stops, moved = np.unique(new[new > 0]), np.flatnonzero(new)[:, None]
        start = mapped(lambda x, at=columns: x[at], held) if before[first] else blank
        rows = values.T[columns].compress(present[:, first], axis=1).T[..., None]
        states = bound.advance(start._replace(t=before[first, None]), rows, stops)
        at = np.searchsorted(stops, new[new > 0])
        for field, part in zip(arrays(sums), arrays(states), strict=True):
            if part.size:
                field[moved, columns] = part[at]
    return Skipping(t, counts, sums._replace(t=t))


def _alike(present: Bools, before: Floats) -> Iterator[Ints]:
    """Yield sets of columns that have new values, in the same rows, after equally many."""
    complete = present.all(axis=0)
    for count in np.unique(before[complete]):
        yield np.flatnonzero(complete & (before == count))
    yield from np.flatnonzero(present.any(axis=0) & ~complete)[:, None]


def replaced(columns: Bools, field: Floats, stand_in: Floats) -> Floats:
    """Return a state's `field` with `stand_in` in these `columns`."""
    where = columns.reshape(*columns.shape, *(1,) * (field.ndim - columns.ndim))
    return np.where(where, stand_in, field) if field.size else field
