"""Takes checked rows through a bound's state and past the alarms, in one pass."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from copy import copy
from functools import partial
from typing import Any, Self

import numpy as np

from css.assumptions import Alarm
from css.bounds.channels import Channels
from css.bounds.constant_mean import loosened
from css.data.columns import Layout
from css.data.table import Table
from css.monitors.base import Monitor
from css.monitors.repeats import checked_batch
from css.monitors.watch import (
    MeanWatcher,
    Watch,
    bound_alarms,
    first_of_each,
    log_rare,
    mean_alarms,
    named,
    ringing_times,
)
from css.numerics.arrays import Bools, Floats, Ints
from css.numerics.blocks import Block
from css.numerics.states import S, arrays, at_look, grouped, pieces

# Numbers in the states that a path turns into regions at a time, and that one `advance` gives.
_GROUP_SIZE, _PIECE_SIZE = 2**16, 2**20


class StreamMonitor(Monitor[S]):
    """The monitor of one stream. `css.ConfidenceSequence` describes the abstract methods."""

    #: Whether each column has alarms of its own.
    by_column = False
    #: Whether the alarm for a constant mean runs, on the `channels`.
    watches_mean = False
    watch: Watch = Watch()
    #: A state all of whose alarms are in the `watch`.
    _dated: S | None = None
    _known_channels: tuple[int, Channels | None] = 0, None

    @abstractmethod
    def start(self, dim: int) -> S: ...

    @abstractmethod
    def advance(self, state: S, rows: Floats, looks: Ints) -> S: ...

    @abstractmethod
    def edges(self, state: S, alpha: float | None = None) -> Sequence[Floats]: ...

    @abstractmethod
    def edges_without_rows(self, dim: int) -> Sequence[Floats]: ...

    @abstractmethod
    def checked_blocks(self, table: Table) -> Iterator[tuple[int, Block]]: ...

    @abstractmethod
    def rung(self, state: S) -> Bools: ...

    def advance_block(self, state: S, block: Block, looks: Ints, **per_row: Floats) -> S:
        """Return `advance` of a block, whose checks and alarms may have summed it already."""
        return self.advance(state, block.rows, looks, **per_row)

    def channels(self, dim: int) -> Channels | None:
        """Return what the guards read of rows of `dim` columns; None if they are not to run."""
        return None

    def known_channels(self, dim: int) -> Channels | None:
        """Return the `channels`, which are kept for the latest `dim`."""
        if (known := self._known_channels)[0] != dim:
            self._known_channels = known = dim, self.channels(dim)
        return known[1]

    def batch_channels(self, dim: int, per_row: dict[str, Floats]) -> Channels | None:
        """Return the `channels` of a batch that comes with further arguments for `advance`."""
        return self.known_channels(dim)

    def rows_in_steps(self, dim: int) -> int | None:
        """Return the rows that the mean's alarm has read, if it can use a block's own steps."""
        if self.watches_mean and (channels := self.known_channels(dim)) and channels.are_plain:
            return self.watch.groups.t if self.watch.groups else 0
        return None

    def readable(self, table: Table) -> Table:
        """Return `table` as this monitor reads it."""
        return table

    @property
    def alarms(self) -> tuple[Alarm, ...]:
        """The alarms that have rung, each with its row count, column and cause."""
        return named(self.alarms_of(self.state), self.layout)

    def alarms_of(self, state: S | None) -> tuple[Alarm, ...]:
        """Return the alarms of the monitor's `state`, by column place."""
        if state is not None and self.assumptions.population == int(state.t):
            return ()  # the whole set is in, so its order no longer matters
        # A state from a summary or an older file can be contradicted with no record of when.
        if state is None or state is self._dated or not np.count_nonzero(rung := self.rung(state)):
            return self.watch.alarms
        undated = bound_alarms(np.where(rung, state.t, np.inf))
        return first_of_each([*self.watch.alarms, *undated], self.by_column)

    def holding(self, layout: Layout, state: S | None = None, watch: Watch | None = None) -> Self:
        """Return a monitor with these settings and other rows; by default, none."""
        other = copy(self)
        other.publish(layout=layout, state=state, watch=watch or Watch(), earlier=None, _dated=None)
        return other

    def carried_watch(self, old: Self) -> Watch:
        """Return the watch of `old`, which has rows and a stricter promise, as this monitor's."""
        groups, batch, alarms = old.watch
        before, after = (x.channels(old.dim or 1) for x in (old, self))
        if not (self.watches_mean and groups and before and after):
            return Watch(batch=batch)
        moved = [alarm for alarm in alarms if alarm.cause == "mean"]
        if groups := loosened(groups, before, after, log_rare(self.alpha)):
            moved = mean_alarms(after, groups, old.t, old.dim or 1)
        return Watch(groups, batch, first_of_each(moved, self.by_column))

    def feed(self, table: Table, **per_row: Floats) -> Self:
        """Take in all the rows of `table`, or none, with further arguments for `advance`.

        The caller holds `lock`.
        """
        table = self.readable(table)
        state, watch = self._after(table, per_row)
        channels = self.batch_channels(table.dim, per_row)
        batch = checked_batch(channels, watch.batch, table, self.alpha)
        earlier = self.earlier
        if watch.alarms and not self.alarms_of(self.state):
            earlier = self._after(table._replace(length=watch.alarms[0].t - 1 - self.t), per_row)
        watch = watch if batch is watch.batch else watch._replace(batch=batch)
        self.publish(layout=table.layout, state=state, watch=watch, earlier=earlier, _dated=state)
        return self

    def edges_along(
        self, table: Table, t: Ints, **per_row: Floats
    ) -> tuple[list[Floats], tuple[Alarm, ...]]:
        """Return the edges at times `t`, and the alarms by the last. The monitor has no rows.

        Looks are solved in groups that are large enough to be cheap. From an alarm on, the edges
        that it concerns exclude nothing.
        """
        start, watcher = self.start(table.dim), self._watcher(table.dim)
        numbers = sum(map(np.size, arrays(start))) * (table.dim if self.by_column else 1)
        group_size, piece_size = (max(1, x // numbers) for x in (_GROUP_SIZE, _PIECE_SIZE))

        def advanced(state: S) -> Iterator[S]:
            for first, block in self.checked_blocks(table):
                watcher.add(block)
                for span, looks, wanted in pieces(t, first, len(block), piece_size):
                    states = self._advance(first, block, per_row, state, span, looks)
                    state = at_look(states, -1)
                    for begin in range(0, wanted, group_size):
                        yield at_look(states, slice(begin, min(begin + group_size, wanted)))

        blank = self.edges_without_rows(table.dim)
        edges, done, any_rung = [np.empty((len(t), *x.shape)) for x in blank], 0, False
        for states in grouped(advanced(start), group_size):
            first, done = done, done + len(states.t)
            if (rung := self.rung(states)).any():
                any_rung = True
                # Such sums may have overflowed. Separate columns take care of that themselves.
                states = states if self.by_column else at_look(states, slice(int(rung.argmax())))
            if len(states.t):
                for edge, part in zip(edges, self.edges(states), strict=True):
                    edge[first : first + len(states.t)] = part
        found = watcher.finished(table.length, table.dim)[1]
        found += self._bound_alarms(table, per_row) if any_rung else []
        alarms = first_of_each([x for x in found if len(t) and x.t <= t[-1]], self.by_column)
        for alarm in alarms:
            column: Any = alarm.column if self.by_column else ...
            for edge, nothing in zip(edges, blank, strict=True):
                edge[np.searchsorted(t, alarm.t) :, column] = nothing[column]
        return edges, alarms

    def _after(self, table: Table, per_row: dict[str, Floats]) -> tuple[S | None, Watch]:
        """Return the state and the watch after the rows of `table`. Changes nothing."""
        state, watcher = self.state, self._watcher(table.dim)
        for first, block in self.checked_blocks(table):
            watcher.add(block)
            state = self._after_block(first, block, per_row, state)
        if state is None:
            return state, self.watch
        groups, found = watcher.finished(int(state.t), table.dim)
        if np.count_nonzero(rung := self.rung(state)):
            found += self.alarms_of(self.state)
            if self.state is None or (rung & ~self.rung(self.state)).any():
                found += self._bound_alarms(table, per_row)
        alarms = self.watch.alarms
        if found:
            alarms = first_of_each([*alarms, *found], self.by_column)
        return state, Watch(groups, self.watch.batch, alarms)

    def _after_block(
        self, first: int, block: Block, per_row: dict[str, Floats], state: S | None
    ) -> S:
        state = self.start(block.shape[1]) if state is None else state
        whole = slice(len(block)), np.array([len(block)])
        return at_look(self._advance(first, block, per_row, state, *whole), 0)

    def _advance(
        self,
        first: int,
        block: Block,
        per_row: dict[str, Floats],
        state: S,
        span: slice,
        looks: Ints,
    ) -> S:
        """Return the states at `looks` into a span of a block, which starts at row `first`."""
        share = {key: x[first:][span] for key, x in per_row.items()}
        part = block if looks[-1] == len(block) else block.part(span)
        return self.advance_block(state, part, looks, **share)

    def _bound_alarms(self, table: Table, per_row: dict[str, Floats]) -> list[Alarm]:
        """Return the bound's alarms that ring within `table`, which is read once more."""
        state = self.start(table.dim) if self.state is None else self.state
        before, found = np.False_ if self.state is None else self.rung(state), list[Alarm]()
        for first, block in self.checked_blocks(table):
            after = self._after_block(first, block, per_row, state)
            if (new := self.rung(after) & ~before).any():
                advance = partial(self._advance, first, block, per_row)
                times = ringing_times(advance, self.rung, state, slice(0, len(block)), new)
                found += bound_alarms(times)
            state, before = after, self.rung(after)
        return found

    def _watcher(self, dim: int) -> MeanWatcher:
        channels = self.known_channels(dim) if self.watches_mean else None
        return MeanWatcher(channels, self.watch.groups, self.alpha)
