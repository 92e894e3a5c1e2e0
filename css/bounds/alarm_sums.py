"""Sums rows into the blocks that the alarm for a constant mean compares.

Sums have shape (3, blocks, channels): a count, a sum and a sum of squares.
"""

from typing import Literal, Protocol

import numpy as np

from css.bounds.alarm_looks import BLOCKS, among
from css.bounds.channels import Channels
from css.numerics.arrays import Floats
from css.numerics.blocks import STEP, Block, recentered
from css.numerics.gaps import GappedBlock, zeroed
from css.numerics.layouts import clipped, run_counts, run_squares, run_sums

# Sums about a point this many scales from the origin keep ten digits when they are moved to it.
_NEAR_ORIGIN = 1000
_FEW_CHANNELS = 16


class Gauge(Protocol):
    """The part of the alarm's state that says how rows are measured."""

    @property
    def held(self) -> Floats:
        """The rows since the last whole step."""

    @property
    def origin(self) -> Floats:
        """The point from which each channel is measured."""

    @property
    def reach(self) -> Floats:
        """The distance at which a clipped channel is cut."""


def measured(channels: Channels, state: Gauge, rows: Floats) -> Floats:
    """Return the channels of the held rows and then of `rows`, measured from the origin."""
    order: Literal["C", "F"] = "F" if rows.strides[0] <= rows.strides[1] else "C"
    held, columns = state.held.shape
    values = np.empty((held + len(rows), len(channels.scales)), order=order)
    if held:
        np.subtract(state.held, state.origin[:columns], out=values[:held, :columns])
    np.subtract(rows, state.origin[:columns], out=values[held:, :columns])
    if channels.weights is not None:
        np.subtract(values[:, :columns] @ channels.weights, state.origin[-1], out=values[:, -1])
    return values


def shared_steps(channels: Channels, state: Gauge, block: Block, count: int) -> Floats | None:
    """Return the sums of the last `count` whole steps from the block's own, where those serve.

    They do not if a value has to be clipped, or if moving them would lose their digits.
    """
    shift, unit = state.origin - block.origin, channels.scales
    if channels.are_clipped:
        unit = state.reach
        if np.count_nonzero(np.abs(np.subtract(block.extremes, state.origin)) > state.reach):
            return None
    if np.count_nonzero(np.abs(shift) > _NEAR_ORIGIN * unit):
        return None
    steps, whole = empty_sums(count, len(shift)), slice(-1 - count, -1)
    steps[0] = sizes = block.step_counts[whole] if isinstance(block, GappedBlock) else STEP
    steps[1], steps[2] = recentered(sizes, block.step_sums[whole], block.step_squares[whole], shift)
    return steps


def block_sums(
    channels: Channels, state: Gauge, rows: Floats, done: int, steps: Floats | None
) -> tuple[Floats | None, Floats | None, Floats]:
    """Return the sums of new single rows, eights and `steps`, which follow `done` rows.

    The first two are None once they are no longer watched.
    """
    short, present = among(0, len(state.reach)), None
    singles, eights = (max(BLOCKS * length - done, 0) for length in (1, 8))
    if steps is None:
        values = measured(channels, state, rows)
    else:
        values, short = rows[:eights, short] - state.origin[short], slice(None)
    if channels.gaps:
        zeroed(values, present := values == values)
    if channels.are_clipped:
        clipped(values, -state.reach, state.reach)

    def summed(length: int, at: tuple[slice, ...]) -> Floats:
        sums = empty_sums(len(part := values[at]) // length, part.shape[1])
        sums[0] = length if present is None else run_counts(present[at], length)
        sums[1] = run_sums(part, length)
        if length == 1:
            np.square(sums[1], out=sums[2])
        elif length == 8:  # these come last, so they may overwrite the values
            sums[2] = run_sums(np.square(part, out=part), length)
        else:
            sums[2] = run_squares(part, length)
        return sums

    first = summed(1, (slice(singles), short)) if singles else None
    if steps is None and first is not None and first.size == 3 * values.size:
        second = run_sums(first, 8)
        return first, second, run_sums(second, 8)
    steps = summed(STEP, ()) if steps is None else steps
    return first, summed(8, (slice(eights), short)) if eights else None, steps


def empty_sums(count: int, width: int) -> Floats:
    """Return room for (3, count, width) sums. NumPy is slow along a short last axis."""
    return np.empty((3, width, count)).mT if width < _FEW_CHANNELS else np.empty((3, count, width))
