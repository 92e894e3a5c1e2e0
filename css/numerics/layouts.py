"""Reductions and selections over time whose fastest form depends on the rows' order in memory."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from css.numerics.arrays import Bools, Floats, Ints, column_products, ones, sums_at

# NumPy reduces contiguous rows shorter than `_LONG_ROW` slowly, so `_FOLD` are laid end to end.
_FOLD, _LONG_ROW = 32, 512
# From this many rows it pays to count each column's flags in a call of its own.
_TALL = 4096


def run_sums(rows: Floats, length: int) -> Floats:
    """Return the sums of each `length` successive rows of (..., n, c) `rows`."""
    if length == 1:
        return rows
    *leading, n, width = rows.shape
    if rows.strides[-2] == rows.itemsize:
        shape = (*leading, width, n // length)
        runs = rows.mT.reshape((-1, length) if rows.mT.flags.c_contiguous else (*shape, length))
        return cast(Floats, (runs @ ones(length)).reshape(shape).mT)
    return ones(length) @ rows.reshape(*leading, n // length, length, width)


def run_squares(rows: Floats, length: int) -> Floats:
    """Return `run_sums` of the squares of (n, c) `rows`."""
    if rows.strides[0] == rows.itemsize:
        runs = rows.T.reshape(rows.shape[1], -1, length)
        return cast(Floats, np.vecdot(runs, runs).T)
    runs = rows.reshape(-1, length, rows.shape[1])
    return column_products(runs, runs)


def run_counts(flags: Bools, length: int) -> Floats:
    """Return `run_sums` of (n, c) `flags`, for a `length` below 256."""
    if length == 64 and flags.strides[0] == 1:  # each run packs into one word
        return np.bitwise_count(np.packbits(flags.T, axis=1).view(np.uint64)).T.astype(float)
    runs = flags.view(np.uint8).reshape(-1, length, flags.shape[1])
    return np.asarray(np.add.reduce(runs, axis=1, dtype=np.uint8), float)


def counts_at(flags: Bools, looks: Ints) -> Floats:
    """Return how many of the first k `flags` are set, for each k in `looks`."""
    flat = flags.reshape(len(flags), -1)
    if len(looks) > 1 or flat.strides[0] > 1 or len(flat) < _TALL:
        return sums_at(None, flags.astype(float), looks)
    # Only without an axis does NumPy count many flags at a time.
    return np.array([np.count_nonzero(x) for x in flat.T], float).reshape(1, *flags.shape[1:])


def extremes_at(extreme: np.ufunc, values: Floats, looks: Ints | None = None) -> Floats:
    """Return the `extreme` of the first k `values`, for each k in `looks`; by default, of all."""
    if looks is not None and len(looks) > 1:
        steps = extreme.reduceat(values, np.concatenate(([0], looks[:-1])), axis=0)
        return cast(Floats, extreme.accumulate(steps, axis=0))
    if (
        len(values) >= 4 * _FOLD
        and values.flags.c_contiguous
        and 1 < values.size // len(values) < _LONG_ROW
    ):
        whole = len(values) // _FOLD * _FOLD
        folded = extreme.reduce(values[:whole].reshape(whole // _FOLD, -1), axis=0)
        values = np.concatenate([folded.reshape(_FOLD, *values.shape[1:]), values[whole:]])
    return values if len(values) == 1 else extreme.reduce(values, axis=0, keepdims=True)


def taken(rows: NDArray[Any], at: NDArray[Any]) -> NDArray[Any]:
    """Return `rows[at]`, faster, and with time as contiguous as it was. Places are not checked.

    With a second axis, `at` gives each of the (n, d, ...) `rows`' columns places of its own.
    """
    if at.ndim == 2:
        places = at.clip(0, len(rows) - 1)
        if rows.flags.f_contiguous and rows.size == len(rows) * at.shape[1]:
            places += np.arange(0, rows.size, len(rows))
            return rows.T.take(places.T, mode="clip").T.reshape(len(at), *rows.shape[1:])
        return np.asarray(rows[places, np.arange(at.shape[1])])
    if rows.flags.c_contiguous:  # `take` would first copy any other array whole
        return rows.take(at, 0, mode="clip")
    return rows.T.take(at, -1, mode="clip").T if rows.flags.f_contiguous else rows[at]


def after_each(values: Floats, counts: Ints, start: Floats | float) -> Floats:
    """Return the last of the first k `values`, for each k in `counts`, or `start` where k is 0."""
    found = taken(values, counts - 1)
    if np.count_nonzero(counts) < counts.size:
        np.copyto(
            found,
            start,
            where=(counts == 0).reshape(counts.shape + (1,) * (found.ndim - counts.ndim)),
        )
    return found


def with_one_look(steps: Floats, looks: Ints) -> Ints:
    """Return one look for all, if each replication has just one. Its later `steps` become 0."""
    if looks.ndim == 1 or len(looks) > 1:
        return looks
    first = looks.min()
    steps[first:][np.arange(first, len(steps))[:, None] >= looks] = 0.0
    return np.array([len(steps)])


def clipped(values: Floats, low: Floats, high: Floats) -> Floats:
    """Clip `values` in place. NumPy's own is slow where the limits vary along its inner loop."""
    if values.strides[0] == values.itemsize:
        return values.clip(low, high, out=values)
    return np.minimum(np.maximum(values, low, out=values), high, out=values)
