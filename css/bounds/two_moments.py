"""The e-process for rows with two moments, and the radius that follows from it.

Lengths are in units of σ, where σ² bounds the total variance. A trace component bets λ on ‖S‖. A
spectral one draws its bet from a Gaussian prior, and needs a bound on the variance in one
direction. Both pay a third of the observed squares and two thirds of the stated ones, as in
Delyon's inequality.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from css.bounds.mixture import log_sum_exp, mixture_root
from css.bounds.normal_mixture import PRIOR_VARIANCES, PRIOR_WEIGHTS
from css.numerics.arrays import Floats

#: The wealth set aside to exclude very far means, at which the squares swamp every bet.
CUT_SHARE = 1e-4
#: Trace component k bets BET_RATIO⁻ᵏ, for k = 0, 1, 2, … without end.
BET_RATIO = 1.5
# No stream is longer than floats can count.
_MOST_ROWS = 2.0**53
# The bets that matter near the average, up to 10¹² rows. Later ones only reach out to the cut.
_NEAR_BETS = 36
_NEWTON_STEPS = 2
# Each sample needs temporaries for every component, and these many stay in cache.
_SOLVED_AT_ONCE = 512
# Covers the rounding in the moments, the eigenvalues and the root.
_ROUND_UP = 1 + 1e-9


class Sample(NamedTuple):
    """What the e-process reads of the rows. Each field is `beside` the components."""

    t: Floats
    #: The scatter matrix's trace, and a bound on its largest eigenvalue.
    trace: Floats
    top: Floats

    @property
    def doubt(self) -> Floats:
        """An error that is never excluded. It is 0 unless the rows vary more than was stated.

        The mixture lets about four far rows pull the average. But codes for missing values come
        in runs, which no pair's gap shows. This is about twice the most that a minority can pull,
        if each is √t from the rest. Leaving more means in can only add to the coverage.
        """
        excess = np.maximum(self.trace / self.t - 1, 0.0)
        return np.asarray(2 * np.minimum(excess / self.t**0.5, excess**0.5))


class TwoMoments(NamedTuple):
    """The mixture for `dim` columns, no direction of which has a variance above `top_variance`."""

    dim: int
    top_variance: float = 1.0

    @property
    def spectral_share(self) -> float:
        """The wealth of the spectral components, which win only if the variance is spread out."""
        return 0.9 if self.top_variance <= 0.4 + 0.3 / self.dim else 0.0

    def radius(self, sample: Sample, log_level: float) -> Floats:
        """Return a bound on ‖X̄ − μ‖ that holds while the e-process is below exp(`log_level`)."""
        if sample.trace.size > _SOLVED_AT_ONCE:
            flat = [x.reshape(-1, 1) for x in np.broadcast_arrays(*sample)]
            parts = zip(*[np.split(x, _cuts(len(x))) for x in flat], strict=True)
            radii = [self.radius(Sample(*part), log_level) for part in parts]
            return np.concatenate(radii).reshape(sample.trace.shape[:-1])
        with np.errstate(all="ignore"):  # where no bet has won yet, the radius is infinite
            log_odds = (log_level - math.log(CUT_SHARE)) / 2
            bets, needs = self._trace(sample, _bets_to(log_odds + math.log(_MOST_ROWS) / 2))
            needs += log_level
            ceiling = _first_radius(sample.t, bets, needs, math.exp(log_odds))
            near = bets[:_NEAR_BETS], needs[..., :_NEAR_BETS]
            if self.spectral_share:
                quadratic, costs = self._spectral(sample, ceiling)
                roots = np.sqrt((costs + log_level) / quadratic)
                ceiling = np.fmin(ceiling, roots.min(axis=-1, keepdims=True))
            radius = np.fmin(ceiling, self._mixed(sample, *near, log_level, ceiling)[..., None])
            return np.fmax(radius, sample.doubt)[..., 0] * _ROUND_UP

    def log_wealth(self, sample: Sample, error: Floats) -> Floats:
        """Return at most the e-process's logarithm, for a mean at the distance `error` from X̄."""
        # A smaller bet than 1/‖S‖ wins nothing.
        largest = error.max()
        count = _bets_to(math.log1p(largest) + math.log1p(sample.t.max()))
        bets, costs = self._trace(sample, count)
        with np.errstate(all="ignore"):  # a component that overflows has nothing left
            won = bets * error
            gain = sample.t * won
            paid = gain * won / -6 - costs
            terms = [paid + gain, paid - gain]
            if self.spectral_share:
                quadratic, charges = self._spectral(sample, error)
                terms.append(quadratic * error * error - charges)
            exponents = np.fmax(np.concatenate(terms, axis=-1), -np.inf)
            log_wealth = log_sum_exp(exponents)[..., None]
            if largest > CUT_SHARE**-0.5:  # otherwise the cut has won nothing
                # As in the radius, it counts only at levels that some bet can reach.
                reached = 1.5 * sample.t - costs.min(axis=-1, keepdims=True)
                cut = 2 * np.log(error) + np.log(CUT_SHARE / (sample.t + 1))
                log_wealth = np.fmax(log_wealth, np.minimum(cut, reached))
            np.minimum(log_wealth, 0.0, out=log_wealth, where=error <= sample.doubt)
        return np.asarray(log_wealth[..., 0])

    def _trace(self, sample: Sample, count: int) -> tuple[Floats, Floats]:
        """Return the first `count` bets, and their costs at no error, with the half of a cosh."""
        bets, observed, stated, costs = _trace_grid(count, self.spectral_share)
        return bets, observed * sample.trace + (costs + stated * sample.t)

    def _spectral(self, sample: Sample, ceiling: Floats) -> tuple[Floats, Floats]:
        """Return q and c such that each exponent is at least q·x² − c at an error x ≤ `ceiling`."""
        t, variances = sample.t, PRIOR_VARIANCES / self.top_variance
        shift = t * ceiling * ceiling
        top = (sample.top + shift + 2 * self.top_variance * t) / 3
        average = (sample.trace + shift + 2 * t) / (3 * self.dim)
        weights = PRIOR_WEIGHTS * (self.spectral_share * (1 - CUT_SHARE))
        costs = self.dim / 2 * np.log1p(variances * average) - np.log(weights)
        return t * t / (2 * (top + 1 / variances)), costs

    def _mixed(
        self, sample: Sample, bets: Floats, needs: Floats, log_level: float, ceiling: Floats
    ) -> Floats:
        """Return where all the components together reach the level, for errors up to `ceiling`."""
        slopes = sample.t * bets
        offsets = needs + slopes * bets * (ceiling * ceiling / 6)
        if self.spectral_share:  # a square lies above its tangent at the ceiling
            quadratic, costs = self._spectral(sample, ceiling)
            slopes = np.broadcast_to(slopes, offsets.shape)
            slopes = np.concatenate([slopes, 2 * quadratic * ceiling], axis=-1)
            tangents = costs + quadratic * ceiling * ceiling + log_level
            offsets = np.concatenate([offsets, tangents], axis=-1)
        return mixture_root(slopes, offsets, _NEWTON_STEPS)


def _first_radius(t: Floats, bets: Floats, needs: Floats, odds: float) -> Floats:
    """Return the least error that one bet excludes, if all greater ones are excluded too.

    Each bet excludes a shell of errors, between the roots of a parabola. The shells must join up as
    far as the cut, beyond which the squares alone are too large.
    """
    product = needs * (6 / t)  # of the two roots
    far_root = 3 + np.sqrt(9 - product)  # NaN for an empty shell
    # Each shell must reach the innermost of the later ones, or the cut.
    ends = np.empty((*product.shape[:-1], len(bets) + 1))
    ends[..., :-1], ends[..., -1:] = product / (far_root * bets), (t + 1) ** 0.5 * odds
    least = np.fmin.reduce(ends[..., :-1], axis=-1, keepdims=True)
    next_inner = np.fmin.accumulate(ends[..., :0:-1], axis=-1)[..., ::-1]
    gaps = np.logical_or.reduce(far_root < next_inner * bets, axis=-1, keepdims=True)
    return np.where((least > 0) & ~gaps, least, np.inf)


@lru_cache(maxsize=16)
def _trace_grid(count: int, spectral_share: float) -> tuple[Floats, Floats, Floats, Floats]:
    """Return the bets, what they pay for an observed square and for a row, and log(2/weight)."""
    bets = BET_RATIO ** -np.arange(count, dtype=float)
    # Weights telescope from this tail. They peak at the bets for 10³ to 10⁴ rows.
    tail = 1 / (1 + ((np.arange(count + 1) + 2) / 11) ** 4)
    weights = -np.diff(tail) * ((1 - spectral_share) * (1 - CUT_SHARE))
    return bets, bets * bets / 6, np.log1p(bets * bets / 3), np.log(2 / weights)


def _bets_to(log_error: float) -> int:
    """Return how many bets it takes to pass the best one for an error of this size."""
    return max(_NEAR_BETS, math.ceil(log_error / math.log(BET_RATIO)))


def _cuts(length: int) -> range:
    return range(_SOLVED_AT_ONCE, length, _SOLVED_AT_ONCE)
