"""Alarms for a bound on the spread. They compare neighbouring rows, so that the mean cancels."""

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from css.bounds.cusum import SPREAD_SHARE, bet_gains, cusum, side_by_side
from css.metrics import EUCLIDEAN, Metric
from css.numerics.arrays import Bools, Floats, Ints, repeated, row_times, squared_norms
from css.numerics.blocks import Block, OwnTime
from css.numerics.few import beside, filled, largest, least
from css.numerics.layouts import after_each

#: The bet on a squared gap, and the most that sub-Gaussian rows can win on one.
STAKE, CAP = 0.5, 20.0
# Every pair is watched up to the first of these. The step then grows by 2 in each of the second.
_ALL_WATCHED, _THINNING = 512, 256


class Pairing(NamedTuple):
    """The latest row and its σ, the whitened gap in the latest watched pair, and the evidence."""

    last_row: Floats
    #: Infinite before the first row, since nothing is then a jump away from it.
    last_sigma: Floats
    last_gap: Floats
    #: Each bet's CUSUM, along the last axis.
    evidence: Floats
    #: The longest move from one row to the next that passed its limit, in σ's; otherwise 0.
    jump: Floats

    @property
    def rung(self) -> Bools:
        """Where any of the alarms has rung."""
        rung: Bools = (np.maximum.reduce(self.evidence, -1) == np.inf) | (self.jump > 0)
        return rung


class Pairs(NamedTuple):
    """Some watched pairs: their numbers, where their later rows are, and their whitened gaps."""

    number: Ints
    block: Block
    later: Ints
    gap: Floats
    #: The gap in the watched pair before these.
    last_gap: Floats
    #: The square of the larger σ in each pair.
    variance: Floats

    def along_previous(self, squares: Floats) -> Floats:
        """Return the square of each gap's part along the one before, given the gaps' `squares`."""
        along, before = np.empty((2, *squares.shape))
        along[0] = np.einsum("...i,...i->...", self.gap[0], self.last_gap)
        along[1:] = np.einsum("...i,...i->...", self.gap[1:], self.gap[:-1])
        before[0], before[1:] = squared_norms(self.last_gap), squares[:-1]
        return np.asarray(along * (along / np.maximum(before, np.finfo(float).tiny)))


class Stake(NamedTuple):
    """A stake of `rate` on each square that is `seen`. Its mean is at most `expected`."""

    seen: Floats
    rate: Floats
    expected: Floats | float


def watched_pair(number: Ints) -> Ints:
    """Return which pair of rows is watched as this `number`: all at first, then ever fewer.

    One pair moves a long stream's average little, and the bets would cost more than the sums. The
    steps keep growing, so no periodic fault slips between them.
    """
    if largest(number) <= _ALL_WATCHED:
        return number
    beyond = np.maximum(number - _ALL_WATCHED, 0)
    pairs: Ints = number + beyond * beyond // _THINNING
    return pairs


def following(before: Ints | int, count: int) -> Ints:
    """Return the `count` numbers that follow `before`, which may be one for each replication."""
    if isinstance(before, np.ndarray):
        return np.arange(1, count + 1)[:, None] + before
    return np.arange(before + 1, before + 1 + count)


def pair_gaps(block: Block, later: Ints, last_row: Floats) -> Floats:
    """Return the rows at these increasing places, each less the one before it in the stream."""
    gaps = block.moves(later)
    if least(later[0]) == 0:
        np.copyto(gaps[0], block[0] - last_row, where=beside(later[0] == 0))
    return gaps


class NeighbourAlarms(ABC):
    """One alarm for a jump between any two neighbouring rows, and CUSUMs on disjoint pairs.

    Bonferroni's inequality splits the chance of a false alarm into equal `shares`.
    """

    #: The most that a stake can win on one pair.
    cap: float

    def __init__(self, alpha: float, shares: int, metric: Metric = EUCLIDEAN) -> None:
        self.metric, self.log_rare = metric, math.log(shares / SPREAD_SHARE) - math.log(alpha)

    @abstractmethod
    def jump_limit(self, dim: int, t: Floats | float) -> Floats:
        """Return a move from row t − 1 to row t, in σ's, that honest rows hardly ever make."""

    @abstractmethod
    def bets(self, dim: int) -> int:
        """Return the number of CUSUMs."""

    @abstractmethod
    def stakes(self, pairs: Pairs) -> list[Stake]:
        """Return each CUSUM's stake on each pair."""

    def start(self, dim: int) -> Pairing:
        """Return the state before any row."""
        row = np.zeros(dim)
        return Pairing(row, np.array(np.inf), row, np.zeros(self.bets(dim)), np.zeros(()))

    def longest_move(self, state: Pairing, rows: OwnTime, within: float | None = None) -> float:
        """Return a bound on the distance from any of `rows` to the one before.

        The caller may already know such a bound `within` them, for all but the first.
        """
        block = rows.block
        if within is None and block.shape[-1] == 1:
            within = largest(self.metric.norm(block.extremes[1] - block.extremes[0]))
        elif within is None:
            is_euclidean = type(self.metric) is Metric
            within = block.longest_stride(None if is_euclidean else self.metric.whiten)
        if not np.count_nonzero(rows.t):
            return within
        return float(np.maximum(largest(self.metric.norm(block[0] - state.last_row)), within))

    def watch(self, state: Pairing, rows: OwnTime, sigmas: Floats, longest: float) -> Pairing:
        """Return the state at each look into `rows`.

        `sigmas` has an entry for each row, or one for all. No row is farther than `longest` from
        the one before. Wild rows overflow harmlessly, so the caller silences those warnings.
        """
        block, t, looks = rows
        shape, dim = (len(looks), *block.shape[1:-1]), block.shape[-1]
        jump, least_sigma = filled(shape, state.jump), min(least(sigmas), least(state.last_sigma))
        if not longest <= least_sigma * self.jump_limit(dim, least(t) + 1):
            jumps = self._jumps(state, t, block.rows, sigmas)
            np.maximum(jump, after_each(jumps, looks, 0.0), out=jump)
        before = _watched_by(t)
        if count := int(largest((whole := _watched_by(t + looks) - before)[-1])):
            numbers = following(before, count)
            at = 2 * watched_pair(numbers) - (t + 1)
            gaps = self.metric.whiten(pair_gaps(block, at, state.last_row))
            by_row = numbers.reshape(numbers.shape + (1,) * (len(shape) - numbers.ndim))
            variances = np.square(_larger(state, sigmas, at) if at.ndim == 1 else sigmas)
            pairs = Pairs(by_row, block, at, gaps, state.last_gap, variances)
            gains = side_by_side(gaps.shape[:-1], state.evidence.shape[-1])
            for bet, (seen, rate, expected) in enumerate(self.stakes(pairs)):
                bet_gains(np.multiply(seen, rate, out=gains[..., bet]), expected, self.cap, 0.0)
            earlier = np.asarray(before)[..., None]
            evidence = cusum(state.evidence, gains, earlier, self.log_rare, whole)
            last_gap = after_each(gaps, whole, state.last_gap)
        else:
            evidence = filled(shape + state.evidence.shape[-1:], state.evidence)
            last_gap = filled((*shape, dim), state.last_gap)
        last_sigma = sigmas[looks - 1] if len(sigmas) > 1 else repeated(sigmas[0], looks)
        return Pairing(block[looks - 1], last_sigma, last_gap, evidence, jump)

    def cleared(self, state: Pairing, t: float, least: Floats, remedy: str) -> Pairing:
        """Return a state without evidence, in which σ's are at least `least` times as long."""
        dim = state.last_row.shape[-1]
        if (jump := (state.jump * least).max()) > self.jump_limit(dim, max(t, 1.0)):
            raise ValueError(
                f"one row lies {jump:.3g} σ's from the one before it, which these settings do not "
                f"allow either. {remedy}"
            )
        return state._replace(
            last_gap=np.zeros_like(state.last_gap),
            evidence=np.zeros((*state.jump.shape, self.bets(dim))),
            jump=np.zeros_like(state.jump),
        )

    def _jumps(self, state: Pairing, t: int | Ints, rows: Floats, sigmas: Floats) -> Floats:
        """Return, after each row, the longest move in this block that has passed its limit."""
        moves = np.empty_like(rows)
        moves[0] = np.where(beside(np.asarray(t)) > 0, rows[0] - state.last_row, 0.0)
        moves[1:] = rows[1:] - rows[:-1]
        sizes = self.metric.norm(moves) / _larger(state, sigmas, np.arange(len(rows)))
        sizes[np.isnan(sizes)] = np.inf
        limits = self.jump_limit(rows.shape[-1], row_times(np.array(t, float), rows))
        return np.maximum.accumulate(np.where(sizes > limits, sizes, 0.0))


class SubGaussianAlarms(NeighbourAlarms):
    """For sub-Gaussian rows whose mean moves by at most `drift` σ's a row.

    It bets on each gap's length, and on its part along the previous gap. That finds a few oversized
    directions, which the length of a wide row would hide.
    """

    cap = CAP

    def __init__(self, metric: Metric, drift: float, alpha: float) -> None:
        super().__init__(alpha, 3, metric)
        self.drift = drift

    def jump_limit(self, dim: int, t: Floats | float) -> Floats:
        """Return the noise of both rows, and the drift between them."""
        tail = np.sqrt(2 * (self.log_rare + np.log(t * (t + 1.0))))
        limit: Floats = 2 * (math.sqrt(dim) + tail) + self.drift
        return limit

    def bets(self, dim: int) -> int:
        """Return 2, or 1 for a single column, which has no direction to add."""
        return min(dim, 2)

    def stakes(self, pairs: Pairs) -> list[Stake]:
        """Return the stakes on the lengths, and then on the directions."""
        dim, squares = pairs.gap.shape[-1], squared_norms(pairs.gap)
        watched = [(squares, dim), *([(pairs.along_previous(squares), 1)] if dim > 1 else [])]
        unit = STAKE / pairs.variance
        return [
            Stake(seen, unit / (d + (math.sqrt(d) + self.drift) ** 2), STAKE) for seen, d in watched
        ]


def _watched_by(t: Ints | int) -> Any:
    """Return the number of pairs watched among the first `t` rows. Exact up to 10¹² of them."""
    if largest(pairs := t // 2) <= _ALL_WATCHED:
        return pairs
    beyond = np.maximum(pairs - _ALL_WATCHED, 0)
    root = np.sqrt(4 * _THINNING * beyond + (_THINNING**2 + 4 * _THINNING - 4)).astype(np.int64)
    return pairs - beyond + (root - _THINNING) // 2


def _larger(state: Pairing, sigmas: Floats, at: Ints) -> Floats:
    """Return the larger σ of each row `at` and the one before it."""
    if len(sigmas) == 1 and (at[0] or largest(state.last_sigma) <= sigmas.item()):
        return sigmas
    larger = np.maximum(sigmas.take(at, 0, mode="clip"), sigmas.take(at - 1, 0, mode="clip"))
    if at[0] == 0:
        larger = larger * np.ones_like(state.last_sigma)
        larger[0] = np.maximum(larger[0], state.last_sigma)
    return larger
