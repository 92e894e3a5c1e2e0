"""What a monitor keeps beside its bound's state, to notice rows that break its assumptions."""

import math
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from css.assumptions import Alarm
from css.bounds.channels import Channels
from css.bounds.constant_mean import Groups, gathered, judged, no_groups
from css.bounds.cusum import FALSE_ALARM_SHARE, SPREAD_SHARE
from css.data.columns import Layout
from css.numerics.arrays import Bools, Floats, Ints
from css.numerics.blocks import Block
from css.numerics.states import S, at_look

# The search for the row that rang cuts the rows into this many parts at a time.
_PARTS = 8


class Batch(NamedTuple):
    """The length of a batch, the hash of its first rows, and how many batches have been hashed."""

    length: int
    digest: str
    number: int


class Watch(NamedTuple):
    """The alarm for a constant mean, the latest batch, and the alarms so far, by column place."""

    groups: Groups | None = None
    batch: Batch | None = None
    alarms: tuple[Alarm, ...] = ()


def log_rare(alpha: float) -> float:
    """Return the log level of each guard here. The two share what a bound's alarms leave."""
    return math.log(2 / (FALSE_ALARM_SHARE - SPREAD_SHARE)) - math.log(alpha)


class MeanWatcher:
    """Feeds one batch to the alarm for a constant mean. Without `channels` it does nothing."""

    def __init__(self, channels: Channels | None, groups: Groups | None, alpha: float) -> None:
        self._channels, self._groups, self._log_rare = channels, groups, log_rare(alpha)
        self._before = groups

    def add(self, block: Block) -> None:
        """Take in the next block of rows."""
        if self._channels:
            self._before = self._before or no_groups(self._channels, block.shape[1])
            self._groups = gathered(
                self._channels, self._groups or self._before, block, self._log_rare
            )

    def finished(self, t: int, dim: int) -> tuple[Groups | None, list[Alarm]]:
        """Return the alarm's state after the batch, and any alarms, in a monitor of `t` rows."""
        if not (self._channels and self._groups and self._before):
            return self._groups, []
        groups, before = self._groups, self._before
        if groups.levels is not before.levels:
            groups = judged(self._channels, groups, self._log_rare)
        if groups.rang_at is before.rang_at:
            return groups, []
        return groups, mean_alarms(self._channels, groups, t, dim)


def mean_alarms(channels: Channels, groups: Groups, t: int, dim: int) -> list[Alarm]:
    """Return an alarm for each channel that has rung, in a monitor of `t` rows."""
    # A monitor that began from a summary has more rows than its alarm.
    times = t - groups.t + groups.rang_at
    places = [*range(dim)[channels.columns], None]  # the last channel may be their sum
    return [Alarm(int(times[at]), places[at], "mean") for at in np.flatnonzero(times < np.inf)]


def bound_alarms(times: Floats) -> Iterator[Alarm]:
    """Yield an alarm for each finite time: one for the whole row, or one a column."""
    for at in np.flatnonzero(times < np.inf):
        yield Alarm(int(times.flat[at]), int(at) if times.ndim else None, "bound")


def first_of_each(alarms: list[Alarm], by_column: bool) -> tuple[Alarm, ...]:
    """Return the earliest alarm of each cause, or of each cause in each column, in time order."""
    earliest: dict[tuple[Literal["mean", "bound"], object], Alarm] = {}
    for alarm in sorted(alarms, key=lambda alarm: alarm.t):
        earliest.setdefault((alarm.cause, by_column and alarm.column), alarm)
    return tuple(earliest.values())


def named(alarms: tuple[Alarm, ...], layout: Layout) -> tuple[Alarm, ...]:
    """Return `alarms` with the columns' names, if they have any, in place of their places."""
    if not (alarms and (names := layout.columns)):
        return alarms
    return tuple(x._replace(column=names[x.column]) if type(x.column) is int else x for x in alarms)


def ringing_times(
    advance: Callable[[S, slice, Ints], S],
    rung: Callable[[S], Bools],
    state: S,
    span: slice,
    wanted: Bools,
) -> Floats:
    """Return the row count at which each `wanted` alarm rings, and infinity for the others.

    `advance` takes `state` through a `span` of rows, by whose end those alarms have rung.
    """
    length = span.stop - span.start
    looks = np.unique(-(-np.arange(1, _PARTS + 1) * length // _PARTS))
    states, times, begin = advance(state, span, looks), np.full(np.shape(wanted), np.inf), 0
    for look, (end, flags) in enumerate(zip(looks, rung(states), strict=True)):
        # Rounding can differ with the looks, so the last part takes any that have not shown.
        if (new := wanted & (flags | (end == length))).any():
            part = slice(span.start + begin, span.start + end)
            found = (
                states.t[look]
                if end - begin == 1
                else ringing_times(advance, rung, state, part, new)
            )
            times, wanted = np.where(new, found, times), wanted & ~new
        state, begin = at_look(states, look), end
    return times
