"""Array kernels shared by every bound. Time is always the first axis, coordinates the last."""

from functools import lru_cache
from typing import Any, Protocol, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]

# From this many numbers a time step, a Python loop of vector additions beats np.cumsum.
_WIDE_STEP = 400
# np.cumsum waits on each addition in turn. From this many steps, tiles that do not are faster.
_TILED_FROM = 4096
_ONES = np.ones(_TILED_FROM)
_TILE_SUMS = np.triu(np.ones((16, 16)))
# Extreme vectors are rescaled by this power of two, which rounds nothing.
_SHIFT = 600
_LEAST_LENGTH = 1e-150
# Up to this many numbers, a NumPy call costs more than its arithmetic.
_FEW = 64
#: From this many contiguous columns, a product is faster row by row than column by column.
WIDE_ROW = 16


class Shaped(Protocol):
    """An array of rows, or a block of them."""

    @property
    def shape(self) -> tuple[int, ...]:
        """Time, any replication axes, and the coordinates."""


def squared_norms(vectors: Floats) -> Floats:
    """Return the squared Euclidean norm along the last axis."""
    dim = vectors.shape[-1]
    is_wide = dim >= WIDE_ROW and vectors.strides[-1] == vectors.itemsize
    if vectors.size < _FEW or not (dim == 1 or is_wide):
        return cast(Floats, np.einsum("...i,...i->...", vectors, vectors))
    with np.errstate(over="ignore", invalid="ignore"):  # as silent as einsum
        return cast(Floats, np.vecdot(vectors, vectors) if is_wide else np.square(vectors[..., 0]))


def inner_products(vectors: Floats, others: Floats) -> Floats:
    """Return the inner products along a last axis of at least `WIDE_ROW` numbers."""
    if vectors.strides[-1] == vectors.itemsize:
        return cast(Floats, np.vecdot(vectors, others))
    return cast(Floats, np.einsum("...i,...i->...", vectors, others))


def norms(vectors: Floats) -> Floats:
    """Return the Euclidean norm along the last axis, also where its square leaves the floats."""
    if vectors.shape[-1] == 1:
        return np.abs(vectors[..., 0], dtype=np.float64)
    lengths: Floats = np.sqrt(squared_norms(vectors))
    if vectors.ndim == 1 and _LEAST_LENGTH <= lengths < np.inf:
        return lengths
    for extreme, shift in _extremes(lengths):
        lengths = np.array(lengths)
        with np.errstate(over="ignore"):
            scaled = np.ldexp(vectors[extreme], shift)
            lengths[extreme] = np.ldexp(np.sqrt(squared_norms(scaled)), -shift)
    return lengths


def polar(vectors: Floats) -> tuple[Floats, Floats]:
    """Return the norms along the last axis and the unit vectors. Zero has direction zero."""
    lengths = norms(vectors)
    directions = _directions(vectors, lengths)
    for extreme, shift in _extremes(lengths):  # these lengths may have lost their digits
        scaled = np.ldexp(vectors[extreme], shift)
        directions[extreme] = _directions(scaled, norms(scaled))
    return lengths, directions


def _extremes(lengths: Floats) -> list[tuple[Bools, int]]:
    """Return where `lengths` are too large or too small, with the shift that mends them."""
    kinds = (lengths == np.inf, -_SHIFT), (lengths < _LEAST_LENGTH, _SHIFT)
    return [(extreme, shift) for extreme, shift in kinds if np.count_nonzero(extreme)]


def _directions(vectors: Floats, lengths: Floats) -> Floats:
    return vectors / np.where(lengths > 0, lengths, 1.0)[..., None]


def row_times(t: Floats, rows: Shaped) -> Floats:
    """Return the time of each of `rows`, which follow `t` earlier ones, shaped to broadcast."""
    return look_times(t, rows, np.arange(1, rows.shape[0] + 1))


def look_times(t: Floats, rows: Shaped, looks: Ints) -> Floats:
    """Return the time at each look into `rows`, shaped to broadcast over replications."""
    return t + looks.reshape((-1,) + (1,) * (len(rows.shape) - 2))


def cumulate(values: Floats) -> Floats:
    """Replace `values` by their running sums over time, in place, and return them."""
    if _has_wide_steps(values):
        for earlier, later in zip(values, values[1:], strict=False):
            later += earlier
        return values
    tiled = len(values) >= _TILED_FROM and values.strides[0] == values.itemsize
    rest = values[_cumulate_tiles(values) :] if tiled else values
    np.add.accumulate(rest, out=rest)
    return values


def _has_wide_steps(values: Floats) -> bool:
    return values.size >= _WIDE_STEP * len(values) and values.strides[0] > min(values.strides)


def _cumulate_tiles(values: Floats) -> int:
    """Cumulate whole tiles by a matrix product, and return the last time that is done."""
    width = len(_TILE_SUMS)
    whole = values[: len(values) // width * width].T
    tiles = whole.reshape(*whole.shape[:-1], -1, width)
    carried = np.cumsum(tiles @ ones(width), axis=-1)
    if not np.isfinite(carried[..., -1]).all():  # 0·∞ would spoil the earlier sums
        return 0
    tiles[..., 1:, 0] += carried[..., :-1]
    tiles[...] = tiles @ _TILE_SUMS
    return len(whole.T) - 1


def column_sums(rows: Floats) -> Floats:
    """Return the sums down the columns of (n, c) `rows`, as suits their layout."""
    length, width = rows.shape
    if length > len(_ONES) and width < WIDE_ROW and rows.strides[0] == rows.itemsize:
        return cast(Floats, np.einsum("ij->j", rows))  # so many ones would cost as much again
    return ones(length) @ rows


def ones(length: int) -> Floats:
    """Return a vector of ones, which must not be written to."""
    return _ONES[:length] if length <= len(_ONES) else np.ones(length)


def column_products(rows: Floats, other: Floats) -> Floats:
    """Return `column_sums` of `rows` times `other`, without forming that product."""
    if rows.strides[-2] == rows.itemsize or rows.shape[-1] < WIDE_ROW:
        return cast(Floats, np.vecdot(rows.mT, other.mT))
    return cast(Floats, np.einsum("...ij,...ij->...j", rows, other))


def sums_at(start: Floats | None, values: Floats, looks: Ints) -> Floats:
    """Return any `start` plus the sum of the first k `values`, for each k in `looks`."""
    if len(looks) == 1:
        if len(values) <= _FEW:
            sums: Floats = np.add.reduce(values, axis=0, keepdims=True)
        else:
            sums = column_sums(values.reshape(len(values), -1)).reshape(1, *values.shape[1:])
        return sums if start is None else start + sums
    if len(looks) == len(values):
        steps = values.copy(order="K")
    elif _has_wide_steps(values):
        steps = np.array([np.add.reduce(part) for part in np.split(values, looks[:-1])])
    else:
        steps = np.add.reduceat(values, np.concatenate(([0], looks[:-1])), axis=0)
    if start is not None:
        steps[0] += start
    return cumulate(steps)


def square_sums_at(values: Floats, looks: Ints) -> Floats:
    """Return `sums_at` of the squares of `values`, which may be overwritten."""
    if len(looks) > 1 or len(values) <= _FEW:
        return sums_at(None, np.square(values, out=values), looks)
    flat = values.reshape(len(values), -1)
    return column_products(flat, flat).reshape(1, *values.shape[1:])


def sums_before(start: Floats, values: Floats) -> Floats:
    """Return, for each of `values`, `start` plus all the earlier ones: a predictable sum."""
    steps = np.empty_like(values)
    steps[0] = start
    steps[1:] = values[:-1]
    return cumulate(steps)


def at_looks(values: Floats, looks: Ints) -> Floats:
    """Return the per-row `values` of the last row before each look."""
    return values if len(looks) == len(values) else values[looks - 1]


def weighted_sums_at(start: Floats, weights: Floats, rows: Floats, looks: Ints) -> Floats:
    """Return `start` plus the weighted sum of the first k `rows`, for each k in `looks`."""
    if len(looks) == 1 and rows.ndim == 2:
        return start + weights[None] @ rows
    return sums_at(start, weights[..., None] * rows, looks)


def outer_sums_at(start: Floats | None, vectors: Floats, looks: Ints) -> Floats:
    """Return `sums_at` of the outer products of `vectors`."""
    if len(looks) == len(vectors):
        steps = vectors[..., :, None] * vectors[..., None, :]
    elif len(looks) == 1 and vectors.ndim == 2:
        steps = (vectors.T @ vectors)[None]
    else:
        steps = np.empty((len(looks), *vectors.shape[1:], vectors.shape[-1]))
        columns = vectors.transpose(*range(1, vectors.ndim), 0)
        for step, begin, end in zip(steps, [0, *looks[:-1]], looks, strict=True):
            part = columns[..., begin:end]
            np.matmul(part, part.swapaxes(-1, -2), out=step)
    if start is not None:
        steps[0] += start
    return cumulate(steps) if len(steps) > 1 else steps


def repeated(value: Floats, looks: Ints) -> Floats:
    """Return a view of `value` at every look."""
    return value[None] if len(looks) == 1 else np.broadcast_to(value, (len(looks), *value.shape))


@lru_cache(maxsize=64)
def constant(value: float, *shape: int) -> Floats:
    """Return a read-only array of one `value`, which takes no room."""
    return np.broadcast_to(value, shape)


def frozen(values: Any) -> NDArray[Any]:
    """Return a read-only copy."""
    copy = np.array(values)
    copy.flags.writeable = False
    return copy
