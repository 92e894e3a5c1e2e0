"""The alarm for "every row has the same mean, given the earlier ones". It never changes a region.

Any group of rows that is chosen before they are seen then has that mean too, so the alarm compares
pairs of groups. For drift, these are the first rows and equally many of the latest. For dependence,
blocks of 1, 8, 64, … rows go to a high or a low group, by whether the block before lay above the
running average. Rows that alternate pass, since that only makes their average better.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from css.bounds import first_rows, two_groups
from css.bounds.alarm_looks import (
    BLOCKS,
    DRIFT_PAIRS,
    LEVELS,
    MARKS,
    SHORT_LEVELS,
    among,
    blocks_per_look,
    boundaries,
    log_share,
)
from css.bounds.alarm_sums import block_sums, empty_sums, measured, shared_steps
from css.bounds.channels import Channels
from css.numerics.arrays import Floats, Ints, column_products, cumulate, sums_at
from css.numerics.blocks import STEP, Block
from css.numerics.few import filled
from css.numerics.layouts import run_sums

# Blocks wait to be judged until a batch ends, or until they hold this many numbers.
_WAITING_SIZE = 2**17


class Level(NamedTuple):
    """The blocks of one length. Sums hold a count, a sum and a sum of squares, for each channel."""

    #: The sums of the blocks that have not been judged, (3, n, c).
    waiting: Floats
    #: The sums of all the judged blocks, and of those in the high group, (3, 2, c).
    groups: Floats
    #: The sums of the last judged block, (3, 1, c).
    latest: Floats


class Groups(NamedTuple):
    """The alarm's state after `t` rows."""

    t: int
    #: The watched columns of the rows since the last whole step.
    held: Floats
    #: Channels are measured from `origin`. Their mean is within `reach` of it.
    origin: Floats
    reach: Floats
    levels: tuple[Level, ...]
    #: The sums up to each of the `MARKS` so far, (3, n, c), and up to the last whole step.
    marks: Floats
    total: Floats
    #: The number of rows after which each channel rang; infinite if it has not.
    rang_at: Floats


def no_groups(channels: Channels, dim: int) -> Groups:
    """Return the state before any row."""
    columns, width = len(range(dim)[channels.columns]), len(channels.scales)
    origin, zero = np.zeros(width), np.zeros((3, 1, width))
    if channels.middle is not None:
        origin[:columns] = channels.middle
    held, never = np.empty((0, columns)), filled((width,), np.inf)
    return Groups(0, held, origin, channels.scales, (), zero, zero, never)


def gathered(channels: Channels, state: Groups, block: Block, log_rare: float) -> Groups:
    """Return the state with a block of (n, d) rows summed up. `judged` must end each batch."""
    rows, t, opening = block.rows[:, channels.columns], state.t + len(block), _opening(channels)
    may_share = block.is_long and block.lead == -state.t % STEP and channels.are_plain
    if may_share and block.lead:
        state = gathered(channels, state, block.part(slice(block.lead)), log_rare)
        rows = rows[block.lead :]
    if state.t < opening <= t:
        first, rows = rows[: opening - state.t], rows[opening - state.t :]
        state = _opened(
            channels, state, np.concatenate([state.held, first]) if state.t else first, log_rare
        )
    if len(state.held) + len(rows) < STEP:
        return state._replace(t=t, held=np.concatenate([state.held, rows]))
    used, done = len(rows) - t % STEP, state.t - len(state.held) - opening
    with np.errstate(over="ignore", invalid="ignore"):  # sums beyond the floats ring no alarm here
        steps = shared_steps(channels, state, block, used // STEP) if may_share else None
        blocks = block_sums(channels, state, rows[:used], done, steps)
        marks, total = _marked(state, blocks[-1], done // STEP)
    levels, waiting = list(state.levels), 0
    for j, new in enumerate(blocks):
        if new is not None:
            _append(levels, j, new)
            waiting += levels[j].waiting.size
    held = rows[used:].copy()
    state = Groups(t, held, state.origin, state.reach, (*levels,), marks, total, state.rang_at)
    return judged(channels, state, log_rare) if waiting > _WAITING_SIZE else state


@np.errstate(all="ignore")
def judged(channels: Channels, state: Groups, log_rare: float) -> Groups:
    """Return the state after every look that is due. It rings falsely at exp(−`log_rare`)."""
    levels, rows = list(state.levels), state.t - len(state.held) - _opening(channels)
    if levels:  # a look for drift among the steps that still wait may be repeated, to no effect
        since = MARKS.searchsorted(rows // STEP - levels[SHORT_LEVELS].waiting.shape[1], "right")
        state = _after_drift_looks(channels, state, int(since), log_rare)
    for j, level in enumerate(levels):  # a level's blocks may add the next level
        per_look, waiting = blocks_per_look(j), level.waiting.shape[1]
        if not (looks := waiting // per_look):
            continue
        blocks, groups, latest = level.waiting[:, : looks * per_look], level.groups, level.latest
        totals = run_sums(blocks, per_look)
        made = min(rows // 8**j, BLOCKS) if j < SHORT_LEVELS else rows // 8**j
        first = (made - waiting) // per_look
        if (live := min(looks, BLOCKS // per_look - first)) > 0:
            pairs = _grouped(level, blocks[:, : live * per_look], totals[:, :live])
            groups, latest = pairs[:, :, -1].copy(), blocks[:, live * per_look - 1, None].copy()
            pairs[:, 0] -= pairs[:, 1]
            rows_a_look = per_look * 8**j
            times = range((first + 1) * rows_a_look, (first + live + 1) * rows_a_look, rows_a_look)
            state = _tested(channels, state, pairs, times, log_rare, j)
        levels[j] = Level(level.waiting[:, looks * per_look :].copy(), groups, latest)
        if SHORT_LEVELS <= j < LEVELS - 1:
            _append(levels, j + 1, totals)
    return state._replace(levels=(*levels,))


@np.errstate(all="ignore")
def loosened(state: Groups, old: Channels, new: Channels, log_rare: float) -> Groups | None:
    """Return the state under a larger bound on the variance; None if its sums depend on that.

    Too small a bound rings this alarm too, so a channel stays rung only if its sums ring again.
    """
    weights = [np.zeros(1) if x.weights is None else x.weights for x in (old, new)]
    if old.contamination or not np.allclose(weights[0], weights[1], rtol=1e-12, atol=0):
        return None
    state = state._replace(reach=state.reach * (new.scales / old.scales))
    again = state._replace(rang_at=np.full_like(state.rang_at, np.inf))
    again = _after_drift_looks(new, again, 0, log_rare)
    for j, level in enumerate(state.levels):
        every, high = level.groups[:, :1], level.groups[:, 1:]
        pairs = np.stack([every - high, high], axis=1)
        again = _tested(new, again, pairs, [state.t], log_rare, j)
    return state._replace(rang_at=np.where(again.rang_at < np.inf, state.rang_at, np.inf))


def _opening(channels: Channels) -> int:
    """Return how many rows only set the origin and its reach."""
    return 0 if channels.known == "range" else STEP


@np.errstate(over="ignore", invalid="ignore")
def _opened(channels: Channels, state: Groups, rows: Floats, log_rare: float) -> Groups:
    """Return the state about the medians of the first `rows`."""
    medians, present = first_rows.medians(rows)
    state = state._replace(t=STEP, held=rows[:0], origin=np.concatenate([medians, [0.0]]))
    if channels.weights is not None:
        state.origin[-1] = first_rows.medians(measured(channels, state, rows)[:, -1:])[0][0]
        present = np.concatenate([present, [STEP]])
    if channels.known == "law":
        reach = first_rows.window(rows - medians)
    elif channels.contamination:
        reach = channels.scales * two_groups.half_window(channels.contamination)
    else:
        share = log_share(log_rare, len(present))
        reach = channels.scales * first_rows.median_reach(present, STEP, share)
    return state._replace(origin=state.origin[: len(reach)], reach=reach)


def _append(levels: list[Level], j: int, blocks: Floats) -> None:
    if j == len(levels):
        width = blocks.shape[-1]
        levels.append(Level(blocks, np.zeros((3, 2, width)), np.zeros((3, 1, width))))
    else:
        waiting, *rest = levels[j]
        # The order in memory sets the rounding, so it must not depend on having been saved.
        both = empty_sums(waiting.shape[1] + blocks.shape[1], blocks.shape[2])
        levels[j] = Level(np.concatenate([waiting, blocks], axis=1, out=both), *rest)


def _marked(state: Groups, steps: Floats, done: int) -> tuple[Floats, Floats]:
    """Return the `marks` and the `total` after the sums of further `steps`."""
    count, old = steps.shape[1], state.marks.shape[1]
    new = MARKS[old : MARKS.searchsorted(done + count, "right")] - done
    looks = new if len(new) and new[-1] == count else np.append(new, count)
    sums = sums_at(state.total[:, 0], steps.swapaxes(0, 1), looks).swapaxes(0, 1)
    marks = np.concatenate([state.marks, sums[:, : len(new)]], axis=1) if len(new) else state.marks
    return marks, sums[:, -1:].copy()


def _after_drift_looks(channels: Channels, state: Groups, since: int, log_rare: float) -> Groups:
    """Return the state after the looks for drift at its marks, from the place `since` on."""
    begin, end = DRIFT_PAIRS[0].searchsorted([since, state.marks.shape[1]])
    if begin >= end:
        return state
    looks = DRIFT_PAIRS[:, begin:end]
    pairs = state.marks.take(looks[:2], axis=1)  # the latest rows, and the first
    pairs[:, 0] -= state.marks.take(looks[2], axis=1)
    return _tested(channels, state, pairs, MARKS[looks[0]] * STEP, log_rare, None)


def _grouped(level: Level, blocks: Floats, totals: Floats) -> Floats:
    """Return the level's `groups` at each look into `blocks`, given the looks' `totals`."""
    looks, width = totals.shape[1:]
    every, high = groups = np.empty((2, looks + 1, 3, width))
    groups[:, 0], every[1:] = level.groups.swapaxes(0, 1), totals.swapaxes(0, 1)
    cumulate(every)
    # A block is compared with the average as it stood at the last look.
    average = every[:-1, 1] / np.maximum(every[:-1, 0], 1)
    before = np.empty_like(blocks[0])
    np.divide(level.latest[1], level.latest[0], out=before[:1])  # NaN, and so low, without values
    np.divide(blocks[1, :-1], blocks[0, :-1], out=before[1:])
    before = before.reshape(looks, -1, width)
    is_high = np.greater(before, average[:, None], out=before)
    high[1:] = column_products(blocks.reshape(3, looks, -1, width), is_high).swapaxes(0, 1)
    cumulate(high)
    return groups[:, 1:].transpose(2, 0, 1, 3).copy()


def _tested(
    channels: Channels,
    state: Groups,
    pairs: Floats,
    times: Sequence[int] | Ints,
    log_rare: float,
    level: int | None,
) -> Groups:
    """Return the state after (3, 2, looks, c) groups: a `level`'s low and high, or drift's."""
    width = len(state.reach)
    boundary = boundaries(log_rare, width)[level is None]
    watched = slice(None) if level is None else among(level, width)
    doubtful, share = two_groups.worth_testing(pairs, boundary, either=level is None), 1.0
    if channels.known == "law":  # sorted rows leave the window for good, and so show no noise
        share = first_rows.window_share(STEP, log_share(log_rare, width))
        doubtful |= (np.abs(pairs[1]) > share * state.reach[watched] * pairs[0]).any(axis=0)
    if not np.count_nonzero(doubtful):
        return state
    looks, at = np.nonzero(doubtful)
    channel = np.arange(width)[watched][at]
    reach = state.reach[channel]
    has_window = channels.known == "range" or channels.are_clipped
    unit = 2 * reach if has_window else channels.scales[channel]
    pairs = pairs[:, :, looks, at]
    if level is None:  # drift may go either way
        crossed = pairs[1] * pairs[0, ::-1]
        pairs = np.where(crossed[0] > crossed[1], pairs[:, ::-1], pairs)
    low, high = pairs.swapaxes(0, 1) / unit ** np.arange(3)[:, None]
    if channels.contamination:
        apart = two_groups.are_apart_when_clipped(high, low, channels.contamination, boundary)
    else:
        charges = two_groups.FAN if has_window else two_groups.DELYON
        ends = np.array([-reach, reach]) * (share / unit)
        apart = two_groups.are_apart(high, low, ends, charges, boundary)
    if not apart.any():
        return state
    rang_at = state.rang_at.copy()
    np.minimum.at(rang_at, channel[apart], np.take(times, looks[apart]) + float(_opening(channels)))
    return state._replace(rang_at=rang_at)
