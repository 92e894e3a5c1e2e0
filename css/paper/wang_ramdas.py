"""Appendix C: Wang and Ramdas's robust confidence sequence for a scalar mean."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from css.assumptions import Assumptions
from css.numerics.arrays import Bools, Floats, Ints, at_looks, cumulate, row_times, sums_at
from css.numerics.checks import number
from css.paper.influence import LogInfluence
from css.paper.schedules import Lambdas
from css.paper.sequence import may_overflow
from css.paper.weighted import WeightedSequence

_INFLUENCE = LogInfluence()
# The default λσ is at most this: the set is the whole line while λ²σ²/2 + 1.5ε stays above 1.
_SCALED_WEIGHT_CAP = 0.5
_LARGEST = np.finfo(float).max


@dataclass(frozen=True, eq=False)
class History:
    """Every value so far, in a few chunks that states share and never alter."""

    chunks: tuple[Floats, ...] = ()

    def extended(self, values: Floats) -> "History":
        """Return the longer history. Merging only chunks of like size keeps this cheap."""
        chunks = [*self.chunks, np.array(values)]
        while len(chunks) > 1 and len(chunks[-2]) < 2 * len(chunks[-1]):
            chunks[-2:] = [np.concatenate(chunks[-2:])]
        return History(tuple(chunks))


class WangRamdasState(NamedTuple):
    """Σlog(1 + λ²σ²/2 + 1.5ε) after `t` rows, and a `History` that begins with those rows."""

    t: Floats
    penalty: Floats
    history: NDArray[np.object_]


class WangRamdas(WeightedSequence[WangRamdasState]):
    """Equation 25, with λ² for the printed λ: an interval for a scalar mean under contamination.

    The interval is {m : ‖Σφ(λ_i(X_i − m))‖ ≤ log(2/α) + Σlog(1 + λ_i²σ²/2 + 1.5ε)}, with the
    logarithmic φ, rounded outwards. No summary of the rows determines it, so, unlike the paper's
    spheres, **this one keeps every row**, and each look at it takes time proportional to t.
    Pass `radii=False` to `css.coverage.simulate`, which then needs no root-finding.

    Parameters
    ----------
    variance : float
        σ², with E(X − μ)² ≤ σ² under the clean law. The mean itself may be anywhere.
    contamination : float
        ε in [0, 1): given the past, a row's law is within ε of a clean one in total variation.
    lambdas : float, array_like, callable or Schedule, optional
        Positive weights. The default is `Sequential()`.
    alpha : float
        The chance that the sequence ever misses the mean.
    dim : int, optional
        The number of columns, which must be 1.

    Examples
    --------
    >>> rows = np.tile([[999.0], [1001.0]], (500, 1))
    >>> rows[::100] = 1e300
    >>> sphere = WangRamdas(1.0, contamination=0.01).update(rows).sphere()
    >>> 1000 in sphere, 1001 in sphere
    (True, False)
    """

    max_dim = 1

    def __init__(
        self,
        variance: float,
        *,
        contamination: float,
        lambdas: Lambdas = None,
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        super().__init__(lambdas=lambdas, alpha=alpha, dim=dim)
        self.variance = number("variance", variance)
        self.contamination = number("contamination", contamination, 0, 1, low_allowed=True)
        self.assumptions = Assumptions(
            total_variance=self.variance, contamination=self.contamination
        )
        self._sigma = math.sqrt(self.variance)
        self._toll = self.contamination * _INFLUENCE.swing
        self._two_sided_level = math.log(2) + self.log_level

    def tuned_weights(self, size: Floats, dim: int, variance: Floats | None) -> Floats:
        """Return the weight that minimises the threshold over Σλ to first order, at most 1/(2σ)."""
        best = np.sqrt(2 * (self._two_sided_level / size + self._toll))
        return np.minimum(_SCALED_WEIGHT_CAP, best) / self._sigma

    def penalty(self, lam: Floats) -> Floats:
        """Return each row's term in the threshold."""
        return np.log1p((lam * self._sigma) ** 2 / 2 + self._toll)

    def start(self, dim: int) -> WangRamdasState:
        """Return the empty history."""
        return WangRamdasState(np.zeros(()), np.zeros(()), np.array(History()))

    @may_overflow
    def advance(self, state: WangRamdasState, rows: Floats, looks: Ints) -> WangRamdasState:
        """Return the state at each look. All of them share one history."""
        t = row_times(state.t, rows)
        history = History(_chunks(state)).extended(rows[..., 0])
        return WangRamdasState(
            at_looks(t, looks),
            sums_at(state.penalty, self.penalty(self.weights(t, 1)), looks),
            np.full(len(looks), history),
        )

    def formula(self, state: WangRamdasState) -> tuple[Floats, Floats]:
        """Return the interval's midpoint and half-length; 0 and ∞ while it is the whole line."""
        values, lam = self._past(state)
        thresholds = np.ravel(state.penalty) + self._two_sided_level
        found = [
            _interval(values[:t], lam[:t], threshold)
            for t, threshold in zip(_times(state), thresholds, strict=True)
        ]
        center, radius = (_per_look(state, np.array(part)) for part in zip(*found, strict=True))
        return center[..., None], radius

    def error_ratio(self, state: WangRamdasState, mean: Floats) -> Floats:
        """Return |Σφ| at `mean` over the threshold: above 1 exactly where the set misses it.

        It needs no root-finding, and is close to the error over the radius while φ is near linear.
        """
        values, lam = self._past(state)
        if mean.ndim > values.ndim:  # a drifting stream has one mean for each look
            looks = zip(_times(state), mean[..., 0], strict=True)
            sums = np.array([_terms(values[:t], lam[:t], m).sum(axis=0) for t, m in looks])
        else:
            sums = cumulate(_terms(values, lam, mean[..., 0]))[_times(state) - 1]
        return np.abs(_per_look(state, sums)) / (state.penalty + self._two_sided_level)

    def _past(self, state: WangRamdasState) -> tuple[Floats, Floats]:
        values = np.concatenate(_chunks(state))
        return values, self.weights(row_times(np.zeros(()), values[..., None]), 1)


def _times(state: WangRamdasState) -> Ints:
    return np.ravel(state.t).astype(np.int64)


def _chunks(state: WangRamdasState) -> tuple[Floats, ...]:
    """Return the values up to the state's last look. Its history may run on beyond."""
    chunks: tuple[Floats, ...] = np.ravel(state.history)[-1].chunks
    t = _times(state)[-1]
    return chunks if sum(map(len, chunks)) == t else (np.concatenate(chunks)[:t],)


def _per_look(state: WangRamdasState, values: Floats) -> Floats:
    """Drop the first axis of `values` if `state` is a single look."""
    return values if np.ndim(state.history) else values[0, ...]


def _terms(values: Floats, lam: Floats, mean: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return _INFLUENCE(lam * (values - mean))


def _interval(values: Floats, lam: Floats, threshold: float) -> tuple[Floats, Floats]:
    """Return the midpoint and half-length of the set, whose sum falls as m rises."""
    shape = values.shape[1:]
    if len(values) * _INFLUENCE.cap <= threshold:
        return np.zeros(shape), np.full(shape, np.inf)
    low = _last_true(lambda m: _terms(values, lam, m).sum(axis=0) > threshold, shape)
    high = -_last_true(lambda m: _terms(values, lam, -m).sum(axis=0) < -threshold, shape)
    center = low / 2 + high / 2
    # The extra ulp keeps center ± radius outside the ends even when one end dwarfs the other.
    with np.errstate(over="ignore"):
        return center, np.nextafter(np.maximum(center - low, high - center), np.inf)


def _last_true(holds: Callable[[Floats], Bools], shape: tuple[int, ...]) -> Floats:
    """Return the largest float at which `holds`, which is true up to a point and false after.

    Floats are ordered as their bits are, so 64 halvings find it at any scale.
    """

    def as_float(rank: NDArray[Any]) -> Floats:
        return np.asarray(np.copysign(np.abs(rank).view(np.float64), rank))

    high = np.full(shape, _LARGEST).view(np.int64)
    low = -high
    for _ in range(64):
        middle = (low >> 1) + (high >> 1) + (low & high & 1)
        true = holds(as_float(middle))
        low, high = np.where(true, middle, low), np.where(true, high, middle)
    return as_float(low)
