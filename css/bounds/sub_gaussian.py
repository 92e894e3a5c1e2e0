"""The bound for sub-Gaussian rows, whose mean may drift: a mixture of normal mixtures."""

from typing import NamedTuple

import numpy as np

from css.assumptions import Assumptions
from css.bounds.base import BlockBound
from css.bounds.mixture import log_sum_exp, mixture_root
from css.bounds.neighbours import Pairing, SubGaussianAlarms
from css.bounds.normal_mixture import PRIOR_VARIANCES, PRIOR_WEIGHTS
from css.metrics import EUCLIDEAN, Metric
from css.numerics.arrays import Bools, Floats, Ints, repeated, sums_at
from css.numerics.blocks import Block
from css.numerics.rounding import ROUND_UP, with_rounding

#: With a proxy, the share of the wealth whose priors are made for a Euclidean ball.
BALL_SHARE = 0.4
#: How much less those priors bet along the short axes, where the ball has room to spare.
FOCUS = 5.0
_NEWTON_STEPS = 4
# An eigenvalue is computed to this share of the largest.
_EIGENVALUE_ERROR = 1e-12


class SubGaussianState(NamedTuple):
    """The sums Σ(X − origin) and Σσ² after `t` rows, and the alarm's own state."""

    t: Floats
    origin: Floats
    total: Floats
    proxy_sum: Floats
    first_sigma: Floats
    alarm: Pairing


class SubGaussianBound(BlockBound[SubGaussianState]):
    """A sphere about the plain average of rows that are sub-Gaussian in a `metric`.

    With a proxy, some priors are round in the metric, and the others favour its long axes.
    One event then gives the ellipsoid, and a `ball` that is far shorter than its longest axis.
    Only the alarms read `drift` and `alpha`.
    """

    every_level = True

    def __init__(self, given: Assumptions, metric: Metric, drift: float, alpha: float) -> None:
        self.assumptions, self.metric = given, metric
        self.alarms = SubGaussianAlarms(metric, drift, alpha)
        #: A proxy's scale is in the metric.
        self.sigma = given.sigma or 1.0
        #: The proxy's eigenvalues over the largest, ascending; None for a single σ.
        self._spectrum = None
        if given.proxy is not None:
            unit = given.proxy / metric.stretch**2
            self._spectrum = np.linalg.eigvalsh((unit + unit.T) / 2)

    def start(self, dim: int) -> SubGaussianState:
        """Return the empty sums."""
        zero, row = np.zeros(()), np.zeros(dim)
        return SubGaussianState(zero, row, row, zero, zero, self.alarms.start(dim))

    @np.errstate(over="ignore", invalid="ignore")  # rows that overflow ring the alarm
    def advance_block(
        self, state: SubGaussianState, block: Block, looks: Ints, sigma: Floats | None = None
    ) -> SubGaussianState:
        """Return the sums at each look. `sigma` has one entry a row."""
        shared, rows = (1,) * (len(block.shape) - 2), block.in_own_time(state.t, looks)
        t, origin = block.times(state.t, looks), block.reference(state.t, state.origin)
        if sigma is None:
            sigmas = np.array(self.sigma, ndmin=1 + len(shared))
            proxy_sum = state.proxy_sum + self.sigma**2 * (t - state.t)
        else:
            sigmas = sigma.reshape(-1, *shared)
            proxy_sum = sums_at(state.proxy_sum, sigmas * sigmas, looks)
        longest = self.alarms.longest_move(state.alarm, rows)
        return SubGaussianState(
            t,
            repeated(origin.copy(), looks),
            block.total(state.total, origin, looks),
            proxy_sum,
            repeated(np.where(state.t > 0, state.first_sigma, sigmas[0]), looks),
            self.alarms.watch(state.alarm, rows, sigmas, longest),
        )

    def region(self, state: SubGaussianState, log_level: float) -> tuple[Floats, Floats]:
        """Return the plain average and its radius."""
        return self._solved(state, log_level, self._terms(state), self.metric, 1.0)

    def ball(self, state: SubGaussianState, log_level: float) -> Floats:
        """Return a Euclidean radius that holds on the same event as `region`."""
        terms = self._terms(state, euclidean=True)
        return self._solved(state, log_level, terms, EUCLIDEAN, self.metric.stretch)[1]

    def contradicted(self, state: SubGaussianState) -> Bools:
        """Return where neighbouring rows have differed by more than σ and `drift` allow."""
        return state.alarm.rung | ~np.isfinite(state.total).all(axis=-1)  # or than floats can hold

    def log_e_values(self, state: SubGaussianState, means: Floats) -> Floats:
        """Return each replication's log E for "the average mean so far is its row of `means`"."""
        with np.errstate(over="ignore"):
            error = (state.origin - means) + state.total / state.t[..., None]
            lengths = [self.metric.norm(error)]
            if self._spectrum is not None:
                lengths.append(EUCLIDEAN.norm(error) / self.metric.stretch)
            exponents = np.array(-np.inf)
            for euclidean, length in enumerate(lengths):  # each component takes its better bound
                slopes, offsets = self._terms(state, bool(euclidean))
                square = (length * state.t / state.first_sigma)[..., None] ** 2
                exponents = np.maximum(exponents, slopes * square - offsets)
        return log_sum_exp(exponents)

    def carried_over(
        self, state: SubGaussianState, old: "SubGaussianBound", unit: Floats | float = 1.0
    ) -> SubGaussianState:
        """Return a state of the `old` bound as one of this weaker bound, with its alarms cleared.

        The rows are to be `unit` times what they were: one number, or one for each replication.
        Rows that were given their own σ have it raised in proportion.
        """
        dim, alarm, unit = state.total.shape[-1], state.alarm, np.asarray(unit)
        growth = self.sigma / old.sigma
        least, most = (x * unit / growth for x in _stretches(old.metric, self.metric, dim))
        drift, old_drift = self.alarms.drift, old.alarms.drift
        if (most > 1 + 1e-9).any() or drift < old_drift:
            raise ValueError("sigma, proxy and drift may only grow")
        if (alarm.rung & (least > 1 - 1e-9) & (drift == old_drift)).any():
            raise ValueError("the rows contradict these settings: raise sigma, proxy or drift")
        if not np.isfinite(state.total).all():
            raise ValueError("the rows differ by more than floats can hold, so their sum is lost")
        remedy = "If the mean really moved that far, give it as drift="
        cleared = self.alarms.cleared(alarm, state.t.max(), least, remedy)._replace(
            last_row=alarm.last_row * unit[..., None], last_sigma=alarm.last_sigma * growth
        )
        origin, total = state.origin * unit[..., None], state.total * unit[..., None]
        proxy_sum, first_sigma = state.proxy_sum * growth**2, state.first_sigma * growth
        return SubGaussianState(state.t, origin, total, proxy_sum, first_sigma, cleared)

    def _terms(self, state: SubGaussianState, euclidean: bool = False) -> tuple[Floats, Floats]:
        """Return the mixture's terms, as functions of ‖S‖² in units of the first σ².

        The length is the metric's, or the `euclidean` one over the metric's longest semi-axis.
        """
        growth = (state.proxy_sum / state.first_sigma**2)[..., None] * PRIOR_VARIANCES
        slopes = PRIOR_VARIANCES / (2 + 2 * growth)
        offsets = state.total.shape[-1] / 2 * np.log1p(growth) - np.log(PRIOR_WEIGHTS)
        if self._spectrum is None:
            return slopes, offsets
        # Along an axis of variance λ, the prior's precision is 1 + FOCUS·(1 − λ) times the usual.
        narrowing = 1 + FOCUS * (1 - self._spectrum)
        least = max(self._spectrum[0] - _EIGENVALUE_ERROR, 1e-200)
        shortest = 1 + FOCUS * (1 - least) + growth * least
        precision = np.maximum(1 + growth, shortest) if euclidean else shortest / least
        ball_slopes = PRIOR_VARIANCES / (2 * precision)
        ratios = np.minimum(np.abs(self._spectrum) + _EIGENVALUE_ERROR, 1.0) / narrowing
        log_det = np.log1p(growth[..., None] * ratios).sum(axis=-1)
        ball_offsets = log_det / 2 - np.log(PRIOR_WEIGHTS * BALL_SHARE)
        return (
            np.concatenate([slopes, ball_slopes], axis=-1),
            np.concatenate([offsets - np.log(1 - BALL_SHARE), ball_offsets], axis=-1),
        )

    @staticmethod
    def _solved(
        state: SubGaussianState,
        log_level: float,
        terms: tuple[Floats, Floats],
        metric: Metric,
        unit: float,
    ) -> tuple[Floats, Floats]:
        square = mixture_root(terms[0], terms[1] + log_level, _NEWTON_STEPS)
        radius = np.sqrt(square) * state.first_sigma * (unit * ROUND_UP / state.t)
        offset = state.total / state.t[..., None]
        center = state.origin + offset
        return center, with_rounding(radius, metric.norm((state.origin - center) + offset))


def _stretches(old: Metric, new: Metric, dim: int) -> tuple[float, float]:
    """Return the least and the greatest length, in the `new` norm, of a unit vector of `old`."""
    if old is new:
        return 1.0, 1.0
    lengths = np.linalg.svd(new.whiten(old.dual(np.eye(dim)).T), compute_uv=False)
    return lengths[-1], lengths[0]
