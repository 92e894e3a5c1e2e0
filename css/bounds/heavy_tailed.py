"""The bound for rows with only two moments, none of them bad: a sphere about the plain average."""

import math
from typing import Any, NamedTuple, cast

import numpy as np

from css.assumptions import Assumptions
from css.bounds.base import BlockBound, Bound
from css.bounds.neighbours import Pairing
from css.bounds.two_moments import Sample, TwoMoments
from css.bounds.variance_alarms import VarianceAlarms
from css.numerics.arrays import Bools, Floats, Ints, constant, norms, squared_norms
from css.numerics.blocks import Block
from css.numerics.few import beside, filled
from css.numerics.moments import Moments, advance_moments, keeps_matrix, moments_after
from css.numerics.observed import Observed, block_shape, in_blocks, no_blocks
from css.numerics.rounding import ROUND_UP, with_rounding
from css.numerics.states import replicated

# Keeps a candidate's distance, in σ's, and the bets that meet it within the floats.
_FARTHEST = 1e290


class HeavyState(NamedTuple):
    """The `Moments` of `t` rows, and the alarms' own state.

    The scatter is a matrix only if the bound reads its largest eigenvalue; otherwise its trace.
    """

    t: Floats
    origin: Floats
    offset: Floats
    scatter: Floats
    #: In place of a matrix too wide to keep, its diagonal blocks, as in `Observed`.
    blocks: Floats
    alarm: Pairing
    far_evidence: Floats

    @property
    def moments(self) -> Moments:
        """The state without the alarms."""
        return Moments(self.t, self.origin, self.offset, self.scatter)


class HeavyTailedBound(BlockBound[HeavyState]):
    """A self-normalised sphere from a bound on the variance. Only its alarms read `alpha`."""

    every_level = True

    def __init__(self, given: Assumptions, alpha: float) -> None:
        self.assumptions = given
        self.variance = given.moment or given.total_variance or math.inf
        self.sigma = math.sqrt(self.variance)
        self._top_share = given.top_variance and min(1.0, given.top_variance / self.variance)
        self.alarms = VarianceAlarms(alpha, self._top_share, given.moment is not None)

    def start(self, dim: int) -> HeavyState:
        """Return the moments of no rows."""
        scatter = constant(0.0, dim, dim) if self._keeps_matrix(dim) else np.zeros(1)
        blocks = no_blocks(dim) if self._keeps_blocks(dim) else np.empty((0, 0, 0))
        zero, row = np.zeros(()), np.zeros(dim)
        return HeavyState(zero, row, row, scatter, blocks, self.alarms.start(dim), zero)

    @np.errstate(over="ignore", invalid="ignore")  # rows that overflow ring the alarm
    def advance_block(self, state: HeavyState, block: Block, looks: Ints) -> HeavyState:
        """Return the moments at each look."""
        rows = block.in_own_time(state.t, looks)
        if block.shape[-1] == 1:
            moments = moments_after(state.moments, block, looks)
            within = rows.block.longest_move()
        elif self._keeps_matrix(block.shape[-1]):
            moments = moments_after(state.moments, block, looks)
            within = 2 * float(np.sqrt(self._trace(moments)[-1].max()))
        else:
            moments, within = _advance_trace(state, block, looks)
        blocks = np.empty((*moments.offset.shape[:-1], 0, 0, 0))
        if state.blocks.size:
            places = in_blocks(state.origin), in_blocks(state.offset)
            by_block = Moments(state.t[..., None], *places, state.blocks)
            blocks = advance_moments(by_block, in_blocks(block.rows), looks).scatter
        longest = self.alarms.longest_move(state.alarm, rows, within * ROUND_UP)
        sigmas = np.array(self.sigma, ndmin=len(block.shape) - 1)
        alarm = self.alarms.watch(state.alarm, rows, sigmas, longest)
        far = self.alarms.far_evidence(
            state.far_evidence, state.alarm.last_row, rows, self.sigma, longest
        )
        return HeavyState(*moments, blocks, alarm, far)

    def region(self, state: HeavyState, log_level: float) -> tuple[Floats, Floats]:
        """Return the plain average and its radius."""
        center, mixture = state.origin + state.offset, self._mixture(state.offset.shape[-1])
        radius = self.sigma * mixture.radius(self._sample(state), log_level)
        if self.assumptions.moment is not None:  # the mean is within σ of the origin
            radius = np.minimum(radius, (norms(center) + self.sigma) * ROUND_UP)
        return center, with_rounding(radius, norms((state.origin - center) + state.offset))

    def log_e_values(self, state: HeavyState, means: Floats) -> Floats:
        """Return log E for each replication; infinite for a mean that a second moment forbids."""
        with np.errstate(over="ignore"):
            error = np.fmin(norms((state.origin - means) + state.offset) / self.sigma, _FARTHEST)
        log_e = self._mixture(means.shape[-1]).log_wealth(self._sample(state), error[..., None])
        if self.assumptions.moment is not None:
            log_e = np.where(norms(means) > self.sigma * ROUND_UP, np.inf, log_e)
        return log_e

    def contradicted(self, state: HeavyState) -> Bools:
        """Return where neighbouring rows have differed by more than the variance allows."""
        return state.alarm.rung | np.isinf(state.far_evidence)

    def summarised(self, seen: Observed) -> HeavyState:
        """Return the state after rows in an unknown order, which the caller has not `refuted`."""
        moments, (*copies, dim) = seen.moments, seen.offset.shape
        if not self._keeps_matrix(dim):
            moments = moments._replace(scatter=seen.diagonal.sum(axis=-1, keepdims=True))
        empty = replicated(self.start(dim), *copies)
        # The average stands in for the latest row, since it varies less.
        alarm = empty.alarm._replace(last_row=seen.mean, last_sigma=np.full(copies, self.sigma))
        blocks = seen.blocks if empty.blocks.size else empty.blocks
        return HeavyState(*moments, blocks, alarm, empty.far_evidence)

    @np.errstate(all="ignore")
    def refuted(self, seen: Observed) -> Bools:
        """Return where rows in an unknown order contradict the variance."""
        farthest = np.maximum(seen.maximum - seen.mean, seen.mean - seen.minimum) / self.sigma
        scatter, length = seen.diagonal.sum(axis=-1) / self.variance, norms(seen.mean) / self.sigma
        return self.alarms.refute_summary(seen.t, scatter, farthest, length)

    def carried_over(
        self, state: HeavyState, old: Bound[Any], unit: Floats | float = 1.0
    ) -> HeavyState:
        """Return a state of the `old` bound as one of this weaker bound, with its alarms cleared.

        The rows are to be `unit` times what they were: one number, or one for each replication.
        """
        if not isinstance(old, HeavyTailedBound):
            raise ValueError("the rows were clipped as they came, so their average is lost")
        dim, unit = state.offset.shape[-1], np.asarray(unit)
        tops = [(x._top_share or 1.0) * x.variance for x in (old, self)]
        shrinks = np.array([old.sigma / self.sigma * unit, math.sqrt(tops[0] / tops[1]) * unit])
        dropped_moment = (old.assumptions.moment is not None) - (
            self.assumptions.moment is not None
        )
        if (shrinks > 1 + 1e-9).any() or dropped_moment < 0:
            raise ValueError("a bound on the variance may only grow")
        if (
            old.contradicted(state) & (shrinks.min(axis=0) > 1 - 1e-9) & (not dropped_moment)
        ).any():
            raise ValueError("the rows contradict these settings: raise the bound on the variance")
        if not np.isfinite(state.scatter).all():
            raise ValueError("the rows differ by more than floats can square")
        if self._mixture(dim).spectral_share > old._mixture(dim).spectral_share:
            raise ValueError("this top_variance needs the rows' covariances, which were not kept")
        remedy = "For bad rows, start a new monitor with contamination="
        alarm = self.alarms.cleared(state.alarm, state.t.max(), shrinks[0], remedy)
        unit, sigma = unit[..., None], np.full_like(alarm.last_sigma, self.sigma)
        alarm = alarm._replace(last_row=alarm.last_row * unit, last_sigma=sigma)
        if self._keeps_matrix(dim):
            scatter = state.scatter * unit[..., None] ** 2
        else:
            scatter = old._trace(state.moments) * unit**2
        blocks = state.blocks * unit[..., None, None] ** 2
        if not self._keeps_blocks(dim):
            blocks = blocks[..., :0, :0, :0].copy()
        sums = state.t, state.origin * unit, state.offset * unit, scatter, blocks
        return HeavyState(*sums, alarm, np.zeros_like(state.far_evidence))

    def _mixture(self, dim: int) -> TwoMoments:
        """Return the mixture, which has no use for a top variance unless products can be kept."""
        usable = self._top_share and (keeps_matrix(dim) or block_shape(dim)[0])
        return TwoMoments(dim, cast(float, self._top_share) if usable else 1.0)

    def _keeps_blocks(self, dim: int) -> bool:
        return not keeps_matrix(dim) and self._is_spectral(dim)

    def _keeps_matrix(self, dim: int) -> bool:
        return keeps_matrix(dim) and self._is_spectral(dim)

    def _is_spectral(self, dim: int) -> bool:
        return self._top_share is not None and self._mixture(dim).spectral_share > 0

    def _trace(self, moments: Moments) -> Floats:
        """Return the scatter matrix's trace, with an axis for the columns."""
        if self._keeps_matrix(moments.offset.shape[-1]):
            return np.asarray(np.einsum("...ii->...", moments.scatter)[..., None])
        return moments.scatter

    def _sample(self, state: HeavyState) -> Sample:
        with np.errstate(over="ignore", invalid="ignore"):  # only after an alarm
            trace = beside(self._trace(state.moments)[..., 0]) / self.variance
            top = trace = np.maximum(trace, 0.0)
            blocks = state.blocks
            if self._keeps_matrix(state.offset.shape[-1]):
                blocks = state.scatter[..., None, :, :]
            if blocks.size:
                # All of the trace may lie along one direction, but for the blocks' lesser axes.
                usable = np.where(np.isfinite(trace)[..., None, None], blocks / self.variance, 0.0)
                lesser = np.linalg.eigvalsh(usable)[..., :-1].sum(axis=(-2, -1))
                top = np.maximum(trace - beside(lesser), 0.0)
        return Sample(beside(state.t), trace, top)


def _advance_trace(state: HeavyState, block: Block, looks: Ints) -> tuple[Moments, float]:
    """Return `advance_moments` with the trace for a scatter, and how far apart the rows can be."""
    reference, t = block.reference(state.t, state.moments.mean), block.times(state.t, looks)
    total, trace, within = block.spread(reference, looks)
    if np.count_nonzero(state.t):
        total += state.t[..., None] * (lost := state.moments.mean_rounding)
        trace += state.scatter[..., 0] + state.t * squared_norms(lost)
    offset = total / t[..., None]
    trace -= squared_norms(offset) * t
    return Moments(t, filled(offset.shape, reference), offset, trace[..., None]), within
