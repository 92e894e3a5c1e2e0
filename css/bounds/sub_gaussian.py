"""The bound for sub-Gaussian rows, whose mean may drift: a mixture of normal mixtures."""

import math
from typing import NamedTuple

import numpy as np

from css.assumptions import Assumptions
from css.bounds.base import Bound
from css.bounds.cusum import FALSE_ALARM_SHARE, bet_gains, cusum, has_rung
from css.bounds.mixture import decaying_weights, mixture_root
from css.metrics import Metric
from css.numerics.arrays import (
    Bools,
    Floats,
    Ints,
    look_times,
    repeated,
    row_times,
    squared_norms,
    sums_at,
)
from css.numerics.rounding import ROUND_UP, with_rounding

#: The priors' variances, in units of the first row's 1/σ², and their weights.
PRIOR_VARIANCES = 4.0 ** -np.arange(24)
PRIOR_WEIGHTS = decaying_weights(24, 6, 2)
_NEWTON_STEPS = 4
#: The alarm's bet on the squared gap within a pair, and the most that it can win on one.
STAKE, CAP = 0.5, 20.0


class Pairing(NamedTuple):
    """The latest two rows and σ's, the whitened gap in the latest whole pair, and the evidence."""

    row_before: Floats
    sigma_before: Floats
    last_row: Floats
    last_sigma: Floats
    last_gap: Floats
    length_evidence: Floats
    direction_evidence: Floats
    spike_evidence: Floats


class SubGaussianState(NamedTuple):
    """The sums Σ(X − origin) and Σσ² after `t` rows, and the alarm's own state."""

    t: Floats
    origin: Floats
    total: Floats
    proxy_sum: Floats
    first_sigma: Floats
    alarm: Pairing


class SubGaussianBound(Bound[SubGaussianState]):
    """A sphere about the plain average of rows that are sub-Gaussian in a `metric`.

    Its alarm pairs off neighbouring rows, so that their mean cancels. It watches each gap's length,
    its part along the previous gap, and for spikes. The second finds a few oversized directions,
    which the length of a wide row would hide. The third finds an outlier, which is a jump away from
    both neighbours; a step in the mean is not. Only the alarm reads `drift` and `alpha`.
    """

    every_level = True

    def __init__(self, given: Assumptions, metric: Metric, drift: float, alpha: float) -> None:
        self.assumptions, self.metric, self.drift = given, metric, drift
        self._log_rare = math.log(3 / FALSE_ALARM_SHARE) - math.log(alpha)
        #: A proxy's scale is in the metric.
        self.sigma = given.sigma or 1.0

    def start(self, dim: int) -> SubGaussianState:
        """Return the empty sums."""
        zero, row = np.zeros(()), np.zeros(dim)
        no_row = row, np.array(np.inf)  # with an infinite σ, nothing is a jump away from it
        pairing = Pairing(*no_row, *no_row, row, zero, zero, zero)
        return SubGaussianState(zero, row, row, zero, zero, pairing)

    def advance(
        self, state: SubGaussianState, rows: Floats, looks: Ints, sigma: Floats | None = None
    ) -> SubGaussianState:
        """Return the sums at each look. `sigma` has one entry a row."""
        shared = (1,) * (rows.ndim - 2)
        sigmas = (np.full(len(rows), self.sigma) if sigma is None else sigma).reshape(-1, *shared)
        started = state.t.any()
        origin = state.origin if started else rows[0]
        total = sums_at(state.total, rows - origin, looks)
        return SubGaussianState(
            look_times(state.t, rows, looks),
            repeated(origin.copy(), looks),
            total,
            sums_at(state.proxy_sum, sigmas * sigmas, looks),
            repeated(state.first_sigma if started else sigmas[0].copy(), looks),
            self._watch(state.alarm, int(state.t.flat[0]), rows, sigmas, looks),
        )

    def region(self, state: SubGaussianState, log_level: float) -> tuple[Floats, Floats]:
        """Return the plain average and its radius."""
        slopes, offsets = _mixture_terms(state)
        square = mixture_root(slopes, offsets + log_level, _NEWTON_STEPS)
        radius = np.sqrt(square) * state.first_sigma * (ROUND_UP / state.t)
        offset = state.total / state.t[..., None]
        center = state.origin + offset
        return center, with_rounding(radius, self.metric.norm((state.origin - center) + offset))

    def contradicted(self, state: SubGaussianState) -> Bools:
        """Return where neighbouring rows have differed by more than σ and `drift` allow."""
        alarm = state.alarm
        rung = has_rung(alarm.length_evidence, alarm.direction_evidence, alarm.spike_evidence)
        return rung | ~np.isfinite(state.total).all(axis=-1)  # or by more than floats can hold

    def log_e_value(self, state: SubGaussianState, mean: Floats) -> float:
        """Return log E for "the average mean so far is `mean`"."""
        slopes, offsets = _mixture_terms(state)
        with np.errstate(over="ignore"):
            error = self.metric.norm((state.origin - mean) + state.total / state.t)
            square = (error * state.t / state.first_sigma) ** 2
        return float(np.logaddexp.reduce(slopes * square - offsets))

    def _watch(self, state: Pairing, t: int, rows: Floats, sigmas: Floats, looks: Ints) -> Pairing:
        """Return the alarm's state at each look into `rows`, which follow `t` earlier ones."""
        waiting = t % 2
        gaps = _within_pairs(np.subtract, state.last_row, rows, waiting)
        gaps[0], gaps[1:] = state.last_gap, self.metric.whiten(gaps[1:])
        squares = squared_norms(gaps)
        whole = (looks + waiting) // 2
        lengths, directions = np.empty((2, len(looks), *gaps.shape[1:-1]))
        lengths[...], directions[...] = state.length_evidence, state.direction_evidence
        if len(gaps) > 1:
            larger = _within_pairs(np.maximum, state.last_sigma, sigmas, waiting)[1:]
            pairs, later = np.array(t // 2, dtype=float), whole > 0
            with np.errstate(over="ignore", invalid="ignore"):  # such gaps just meet the cap
                unit = STAKE / (larger * larger)
                watched = [(lengths, squares[1:], rows.shape[-1])]
                if rows.shape[-1] > 1:  # one column has no direction to add
                    along = np.einsum("...i,...i->...", gaps[1:], gaps[:-1])
                    along *= along / np.maximum(squares[:-1], np.finfo(float).tiny)
                    watched.append((directions, along, 1))
                for evidence, seen, dim in watched:
                    stakes = seen * (unit / gap_allowance(dim, self.drift))
                    gains = bet_gains(stakes, STAKE, CAP, 0.0)
                    evidence[later] = cusum(evidence[0], gains, pairs, self._log_rare, whole[later])
        last = looks - 1
        row_before, sigma_before = rows[last - 1], sigmas[last - 1]
        if looks[0] == 1:
            row_before[0], sigma_before[0] = state.last_row, state.last_sigma
        spikes = np.full((len(looks), *rows.shape[1:-1]), state.spike_evidence)
        # One of a spike's two jumps lies within a pair, so most blocks need no closer look.
        least = min(sigmas.min(), state.last_sigma.min())
        limit = least * jump_limit(rows.shape[-1], self.drift, 1, self._log_rare)
        if math.sqrt(squares.max()) > limit:
            spikes[self._has_spiked(state, t, rows, sigmas)[last]] = np.inf
        latest = row_before, sigma_before, rows[last], sigmas[last]
        return Pairing(*latest, gaps[whole], lengths, directions, spikes)

    def _has_spiked(self, state: Pairing, t: int, rows: Floats, sigmas: Floats) -> Bools:
        """Return, after each row, whether this block has ended two jumps in succession."""
        rows = np.concatenate([rows[:1], rows[:1], rows])
        sigmas = np.concatenate([sigmas[:1], sigmas[:1], sigmas])
        rows[0], sigmas[0] = state.row_before, state.sigma_before
        rows[1], sigmas[1] = state.last_row, state.last_sigma
        times = np.maximum(row_times(np.array(t - 1.0), rows[1:]), 1)
        limits = jump_limit(rows.shape[-1], self.drift, times, self._log_rare)
        jumps = self.metric.norm(rows[1:] - rows[:-1]) > limits * np.maximum(
            sigmas[1:], sigmas[:-1]
        )
        return np.logical_or.accumulate(jumps[1:] & jumps[:-1])


def gap_allowance(dim: int, drift: float) -> float:
    """Return a bound on the mean square of the gap within a pair, in units of the larger σ²."""
    return dim + (math.sqrt(dim) + drift) ** 2


def jump_limit(dim: int, drift: float, t: Floats | float, log_level: float) -> Floats:
    """Return a distance from row t − 1 to row t, in σ's, that noise and drift hardly ever cover."""
    return 2 * (math.sqrt(dim) + np.sqrt(2 * (log_level + np.log(t * (t + 1))))) + drift


def _mixture_terms(state: SubGaussianState) -> tuple[Floats, Floats]:
    """Return the supermartingale's terms, as functions of ‖S‖² in units of the first σ²."""
    growth = (state.proxy_sum / state.first_sigma**2)[..., None] * PRIOR_VARIANCES
    offsets = state.total.shape[-1] / 2 * np.log1p(growth) - np.log(PRIOR_WEIGHTS)
    return PRIOR_VARIANCES / (2 + 2 * growth), offsets


def _within_pairs(combine: np.ufunc, last: Floats, values: Floats, waiting: int) -> Floats:
    """Return an unset entry, then `combine` of each whole pair. `last` may be `waiting` for one."""
    pairs = (len(values) + waiting) // 2
    combined = np.empty_like(values, shape=(1 + pairs, *values.shape[1:]))
    if waiting:
        combined[1] = combine(values[0], last)
    paired = values[waiting : 2 * pairs - waiting]
    combine(paired[1::2], paired[::2], out=combined[1 + waiting :])
    return combined
