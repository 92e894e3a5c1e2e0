"""Running moments with the rows' extremes and, for wide rows, diagonal blocks of the scatter."""

from typing import NamedTuple

import numpy as np

from css.numerics.arrays import Floats, Ints, constant, ones
from css.numerics.blocks import Block
from css.numerics.layouts import extremes_at
from css.numerics.moments import (
    MATRIX_DIM_LIMIT,
    Moments,
    advance_moments,
    keeps_matrix,
    merge_moments,
    moment_block_rows,
    moments_after,
    no_moments,
)

#: Above this many columns the blocks would be too many to narrow a radius, and none is kept.
BLOCKS_DIM_LIMIT = 16_384
# The blocks hold about this many numbers at most.
_BLOCK_NUMBERS = 2**22


class Observed(NamedTuple):
    """The fields of `Moments`, and more that merges as they do. An unknown extreme is infinite."""

    t: Floats
    origin: Floats
    offset: Floats
    scatter: Floats
    minimum: Floats
    maximum: Floats
    #: The extremes of a row's sum, which show that sparse rows stay near a corner of their box.
    least_sum: Floats
    largest_sum: Floats
    largest_norm: Floats
    #: The diagonal blocks of a matrix between 0 and the scatter: the scatter itself, unless some
    #: rows' products were not kept.
    blocks: Floats

    @property
    def moments(self) -> Moments:
        """The count, the mean and the scatter."""
        return Moments(self.t, self.origin, self.offset, self.scatter)

    @property
    def mean(self) -> Floats:
        """The average of the rows."""
        return self.origin + self.offset

    @property
    def diagonal(self) -> Floats:
        """Each column's sum of squares about its average."""
        whole = keeps_matrix(self.offset.shape[-1])
        return self.scatter.diagonal(0, -2, -1) if whole else self.scatter


def block_shape(dim: int) -> tuple[int, int, int]:
    """Return the shape of the blocks of `dim` columns. The last ones are padded with zeros."""
    if not MATRIX_DIM_LIMIT < dim <= BLOCKS_DIM_LIMIT:
        return 0, 0, 0
    count = max(-(-dim // MATRIX_DIM_LIMIT), -(-dim * dim // _BLOCK_NUMBERS))
    side = -(-dim // count)
    return count, side, side


def matrix_side(dim: int) -> int:
    """Return the side of the scatter matrix of `dim` columns, or of its blocks, if any."""
    return dim if keeps_matrix(dim) else block_shape(dim)[1]


def in_blocks(vectors: Floats) -> Floats:
    """Return `vectors` with their last axis cut into one row for each block."""
    *leading, dim = vectors.shape
    count, side, _ = block_shape(dim)
    if count * side > dim:
        vectors = np.pad(vectors, [(0, 0)] * len(leading) + [(0, count * side - dim)])
    return vectors.reshape(*leading, count, side)


def observed_block_rows(dim: int, cached_rows: int) -> int:
    """Return enough rows at a time to outweigh the work on the matrix or its blocks."""
    return max(moment_block_rows(dim, cached_rows), block_shape(dim)[1])


def no_blocks(dim: int) -> Floats:
    """Return the blocks of rows whose products are all unknown."""
    return constant(0.0, *block_shape(dim))


def nothing_observed(dim: int) -> Observed:
    """Return the state of no rows."""
    low, high = constant(np.inf, dim), constant(-np.inf, dim)
    sums = np.array(np.inf), np.array(-np.inf)
    return Observed(*no_moments(dim), low, high, *sums, np.zeros(()), no_blocks(dim))


def advance_observed(
    state: Observed,
    block: Block,
    looks: Ints,
    *,
    sums: bool = True,
    norms: bool = True,
) -> Observed:
    """Return the state at each look into `block`. Without `sums` or `norms`, those are unknown."""
    moments, dim = moments_after(state.moments, block, looks), block.shape[-1]
    low, high = block.running_extremes(state.minimum, state.maximum, looks)
    largest_norm = largest = constant(np.inf, *low.shape[:-1])
    if dim == 1:
        least, largest = low[..., 0], high[..., 0]
        largest_norm = np.maximum(-least, largest)
    elif sums:
        totals = block.rows @ ones(dim)
        least = np.minimum(state.least_sum, extremes_at(np.minimum, totals, looks))
        largest = np.maximum(state.largest_sum, extremes_at(np.maximum, totals, looks))
    else:
        least = -largest
    if norms and dim > 1:
        lengths = np.sqrt(extremes_at(np.maximum, block.squared_norms, looks))
        largest_norm = np.maximum(state.largest_norm, lengths)
    if state.blocks.size:
        by_block = _block_moments(state)._replace(t=state.t[..., None])
        blocks = advance_moments(by_block, in_blocks(block.rows), looks).scatter
    else:
        blocks = np.empty((*least.shape, 0, 0, 0))
    return Observed(*moments, low, high, least, largest, largest_norm, blocks)


def merge_observed(a: Observed, b: Observed) -> Observed:
    """Return the state of two disjoint sets of rows together."""
    return Observed(
        *merge_moments(a.moments, b.moments),
        np.minimum(a.minimum, b.minimum),
        np.maximum(a.maximum, b.maximum),
        np.minimum(a.least_sum, b.least_sum),
        np.maximum(a.largest_sum, b.largest_sum),
        np.maximum(a.largest_norm, b.largest_norm),
        merge_moments(_block_moments(a), _block_moments(b)).scatter if a.blocks.size else a.blocks,
    )


def _block_moments(state: Observed) -> Moments:
    return Moments(state.t, in_blocks(state.origin), in_blocks(state.offset), state.blocks)
