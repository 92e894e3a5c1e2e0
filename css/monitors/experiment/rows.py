"""Reduces a batch's rows to each arm's sums."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from css.bounds.experiment.sums import COVARIATES, DENOMINATOR, NUMERATOR, Sums
from css.monitors.experiment.batch import Batch
from css.monitors.experiment.groups import Group, columns_read
from css.monitors.experiment.metrics import LARGEST, Mean
from css.numerics.arrays import Floats, Ints

# Columns are converted about this many numbers at a time.
_SPAN_SIZE = 2**22
# Each arm costs a block some calls, so with more arms it has more rows.
_BLOCK_ROWS, _ARMS_A_BLOCK = 2**15, 12
# Metrics are taken a few at a time, so that a block of this many numbers stays in cache.
_BLOCK_SIZE = 2**17


def columns_needed(groups: Sequence[Group]) -> list[str]:
    """Return the columns that the metrics read."""
    names = (name for group in groups for x in group.metrics for name in columns_read(x))
    return list(dict.fromkeys(names))


def sums_of_rows(
    batch: Batch, arm: str | None, arms: Sequence[Hashable], groups: Sequence[Group]
) -> list[Sums]:
    """Return each group's sums, for at least one row. The column `arm` names each row's, if any."""
    needed, totals = columns_needed(groups), list[Sums]()
    size = _BLOCK_ROWS * min(1 + len(arms) // _ARMS_A_BLOCK, 4)
    for span in batch.spans(size * max(1, _SPAN_SIZE // (size * (len(needed) + 4)))):
        places = np.zeros(span.length, np.int16) if arm is None else span.places(arm, arms)
        columns = {name: span.numbers(name) for name in needed}
        for first in range(0, span.length, size):
            rows = slice(first, first + size)
            block = {name: column[rows] for name, column in columns.items()}
            order, sizes = _by_arm(places[rows], len(arms))
            parts = [_sums_of_block(group, block, order, sizes) for group in groups]
            totals = list(map(Sums.merged, totals, parts)) if totals else parts
    return list(map(Group.completed, groups, totals))


def _by_arm(places: NDArray[Any], arms: int) -> tuple[Ints, list[int]]:
    """Return the order that puts each arm's rows together, and how many each has."""
    if arms > _ARMS_A_BLOCK:
        return places.argsort(kind="stable"), np.bincount(places, minlength=arms).tolist()
    members = [np.flatnonzero(places == arm) for arm in range(arms)]
    return np.concatenate(members), list(map(len, members))


def _sums_of_block(group: Group, columns: Mapping[str, Any], order: Ints, sizes: list[int]) -> Sums:
    dim = len(columns_read(group.metrics[0]))
    sums = Sums.empty((len(group.metrics), len(sizes)), dim)
    sums.size[:] = sizes
    step = max(1, _BLOCK_SIZE // (dim * len(order)))
    for first in range(0, len(group.metrics), step):
        chosen = slice(first, first + step)
        values = _values(group.only(chosen), columns, order)
        for arm, part in enumerate(np.split(values, np.cumsum(sizes[:-1]), axis=-1)):
            if part.size:
                for field, found in zip(sums[1:], _moments(part, group.skips), strict=True):
                    field[chosen, arm] = found
    group.check(sums.low, sums.high)
    return sums


def _values(group: Group, columns: Mapping[str, Any], order: Ints) -> Floats:
    """Return the metrics' numbers in this `order`, shape (metrics, columns, rows)."""
    values = np.empty((len(group.metrics), len(columns_read(group.metrics[0])), len(order)))
    for metric, own in zip(group.metrics, values, strict=True):
        for line, name in zip(own, columns_read(metric), strict=True):
            np.take(columns[name].astype(float, copy=False), order, out=line, mode="clip")
        if metric.cap is not None:
            np.minimum(own[NUMERATOR], metric.cap, out=own[NUMERATOR])
        if group.skips:
            absent = np.isnan(own[NUMERATOR]) | np.isnan(own[DENOMINATOR])
            if isinstance(metric, Mean):
                own[DENOMINATOR] = 1.0
            np.copyto(own[: COVARIATES.start], np.nan, where=absent)
    return values


def _moments(values: Floats, skips: bool) -> tuple[Floats, Floats, Floats, Floats]:
    """Return the mean, scatter and extremes along the last axis. The `values` are overwritten."""
    low, high = values.min(axis=-1), values.max(axis=-1)
    if skips:
        outcomes = values[:, : COVARIATES.start]
        low[:, : COVARIATES.start] = np.fmin.reduce(outcomes, axis=-1, initial=np.inf)
        high[:, : COVARIATES.start] = np.fmax.reduce(outcomes, axis=-1, initial=-np.inf)
        np.copyto(outcomes, 0.0, where=np.isnan(outcomes))
    if low.min() < -LARGEST or high.max() > LARGEST or np.isnan(low).any():
        values[:] = 0.0  # the extremes will refuse the batch
    mean = values.sum(axis=-1) / values.shape[-1]
    values -= mean[..., None]
    return mean, np.vecdot(values[:, :, None], values[:, None]), low, high
