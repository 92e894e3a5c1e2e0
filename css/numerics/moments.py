"""Running count, mean and scatter, safe against cancellation."""

from typing import NamedTuple

import numpy as np

from css.numerics.arrays import Floats, Ints, constant, outer_sums_at, sums_at
from css.numerics.blocks import Block
from css.numerics.few import filled

#: Above this many columns only the scatter matrix's diagonal is kept.
MATRIX_DIM_LIMIT = 1024


class Moments(NamedTuple):
    """The mean `origin + offset` and the scatter Σ(X − X̄)(X − X̄)ᵀ of `t` rows.

    The mean is held in two parts so that small corrections survive beside a large value.
    """

    t: Floats
    origin: Floats
    offset: Floats
    scatter: Floats

    @property
    def mean(self) -> Floats:
        """The average of the rows."""
        return self.origin + self.offset

    @property
    def mean_rounding(self) -> Floats:
        """What `mean` loses by being one float a column."""
        return (self.origin - self.mean) + self.offset


def keeps_matrix(dim: int) -> bool:
    """Return whether the scatter of `dim` columns is a matrix, and not just its diagonal."""
    return 1 < dim <= MATRIX_DIM_LIMIT


def moment_block_rows(dim: int, cached_rows: int) -> int:
    """Return the rows a block: at least `dim`, so that they outweigh the work on the matrix."""
    return max(cached_rows, dim) if keeps_matrix(dim) else cached_rows


def no_moments(dim: int) -> Moments:
    """Return the moments of no rows."""
    shape = (dim, dim) if keeps_matrix(dim) else (dim,)
    return Moments(np.zeros(()), np.zeros(dim), np.zeros(dim), constant(0.0, *shape))


def advance_moments(state: Moments, rows: Floats, looks: Ints) -> Moments:
    """Return the moments at each look into `rows`."""
    return moments_after(state, Block(rows), looks)


def moments_after(state: Moments, block: Block, looks: Ints) -> Moments:
    """Return the moments at each look into `block`."""
    # About a point among the data, the final subtraction cancels only a few digits.
    reference = block.reference(state.t, state.mean)
    if keeps_matrix(block.shape[-1]):
        deviations = block.rows - reference
        total, scatter = sums_at(None, deviations, looks), outer_sums_at(None, deviations, looks)
    else:
        total, scatter = block.moments(reference, looks)
    if np.count_nonzero(state.t):
        # The earlier rows move to the same reference, which is their mean only up to rounding.
        carried = state.t[..., None] * (lost := (state.origin - reference) + state.offset)
        total += carried
        scatter += state.scatter + _product(carried, lost)
    t = block.times(state.t, looks)
    offset = total / (np.maximum(t, 1.0) if block.gaps else t)[..., None]
    scatter -= _product(total, offset)
    return Moments(t, filled(offset.shape, reference), offset, scatter)


def merge_moments(a: Moments, b: Moments) -> Moments:
    """Return the moments of two disjoint sets of rows together (Chan, Golub and LeVeque)."""
    if not (a.t and b.t):
        return a if a.t else b
    t = a.t + b.t
    gap = (b.origin - a.origin) + (b.offset - a.offset)
    scatter = a.scatter + b.scatter + _product(gap, gap) * (a.t * b.t / t)
    return Moments(t, a.origin, a.offset + gap * (b.t / t), scatter)


def _product(u: Floats, v: Floats) -> Floats:
    return u[..., :, None] * v[..., None, :] if keeps_matrix(u.shape[-1]) else u * v
