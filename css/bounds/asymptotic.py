"""An approximate sphere for rows with no known bound: normal mixtures at the observed covariance.

It would be exact for Gaussian rows if that covariance were the true one. The allowance for rows
not yet seen is a rule of thumb, with constants chosen by simulation.
"""

import math
from typing import NamedTuple

import numpy as np

from css.assumptions import Assumptions
from css.bounds.approximate import with_unseen_rows
from css.bounds.base import BlockBound
from css.bounds.mixture import decaying_weights, least_excluding_level, mixture_root, room_for
from css.numerics.arrays import Floats, Ints, norms
from css.numerics.blocks import Block
from css.numerics.layouts import counts_at
from css.numerics.moments import Moments, keeps_matrix, moments_after, no_moments
from css.numerics.rounding import with_rounding

#: Each prior's precision along the widest direction, in rows, and its weight.
PRIOR_ROWS = 1000 * 4.0 ** np.arange(14)
PRIOR_WEIGHTS = decaying_weights(14, 6, 1)
#: A narrow direction's prior is up to this much more precise, since a sphere gains little there.
NARROWING = 3
#: The allowance is doubled when a column has changed this many times, and more before.
SETTLED_CHANGES = 1500
_NEWTON_STEPS = 4


class Variation(NamedTuple):
    """Each column's extremes, and how many of its values differ from the one before."""

    minimum: Floats
    maximum: Floats
    changes: Floats
    last_row: Floats


class AsymptoticState(NamedTuple):
    """The moments of `t` rows, and how much they have varied."""

    t: Floats
    moments: Moments
    variation: Variation


class AsymptoticBound(BlockBound[AsymptoticState]):
    """An approximate sphere about the plain average of independent rows from one law."""

    assumptions = Assumptions(iid=True, approximate=True)
    every_level = True

    def start(self, dim: int) -> AsymptoticState:
        """Return the state before any row."""
        far, zero = np.full(dim, np.inf), np.zeros(dim)
        return AsymptoticState(np.zeros(()), no_moments(dim), Variation(far, -far, zero, zero))

    def advance_block(self, state: AsymptoticState, block: Block, looks: Ints) -> AsymptoticState:
        """Return the states at each look."""
        seen, rows = state.variation, block.rows
        changed = np.empty_like(rows, dtype=bool)
        changed[0] = (rows[0] != seen.last_row) & state.t.any()
        np.not_equal(rows[1:], rows[:-1], out=changed[1:])
        variation = Variation(
            *block.running_extremes(seen.minimum, seen.maximum, looks),
            seen.changes + counts_at(changed, looks),
            rows[looks - 1],
        )
        moments = moments_after(state.moments, block, looks)
        return AsymptoticState(moments.t, moments, variation)

    def region(self, state: AsymptoticState, log_level: float) -> tuple[Floats, Floats]:
        """Return the plain average and its radius, which is infinite until each column varies."""
        return state.moments.mean, _radius(state, _spectrum(state.moments), log_level)

    def log_e_value(self, state: AsymptoticState, mean: Floats) -> float:
        """Return the largest log-level at which the sphere excludes `mean`, to four digits."""
        error, spectrum = norms(state.moments.mean - mean), _spectrum(state.moments)

        def room(alpha: float) -> float:
            return room_for(error, _radius(state, spectrum, -math.log(alpha)))

        return -math.log(least_excluding_level(room))


def _spectrum(moments: Moments) -> Floats:
    """Return the covariance's eigenvalues or, for very wide rows, the worst case: all in one."""
    if keeps_matrix(moments.origin.shape[-1]):
        values = np.linalg.eigvalsh(moments.scatter)
    else:
        values = moments.scatter.sum(axis=-1, keepdims=True)
    # The last term stands for squares that underflowed.
    spectrum: Floats = np.maximum(values, 0.0) / moments.t[..., None] + np.finfo(float).tiny
    return spectrum


def _radius(state: AsymptoticState, spectrum: Floats, log_level: float) -> Floats:
    t, seen, top = state.t, state.variation, spectrum[..., -1]
    shares = (spectrum / top[..., None])[..., None, :]
    precision = (PRIOR_ROWS / t[..., None])[..., None] * (1 + NARROWING * (1 - shares))
    offsets = np.log1p(shares / precision).sum(axis=-1) / 2 - np.log(PRIOR_WEIGHTS) + log_level
    square = mixture_root(0.5 / (shares + precision).max(axis=-1), offsets, _NEWTON_STEPS)
    normal = np.sqrt(square / t) * np.sqrt(top)
    # The first few values of a skewed or rare column are mostly its small ones.
    unseen = (seen.maximum - seen.minimum) * (1 + SETTLED_CHANGES / np.maximum(seen.changes, 1))
    widened = with_unseen_rows(normal, norms(unseen), t, log_level)
    radius = with_rounding(widened, norms(state.moments.mean_rounding))
    return np.where(seen.changes.all(axis=-1), radius, np.inf)
