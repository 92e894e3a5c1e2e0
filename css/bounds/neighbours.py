"""Alarms for a bound on the spread. They compare neighbouring rows, so that the mean cancels."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from css.bounds.cusum import SPREAD_SHARE, bet_gains, cusum, side_by_side
from css.metrics import EUCLIDEAN, Metric
from css.numerics.arrays import Bools, Floats, Ints, filled, largest, row_times, squared_norms
from css.numerics.blocks import Block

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
    beyond = np.maximum(number - _ALL_WATCHED, 0)
    pairs: Ints = number + beyond * beyond // _THINNING
    return pairs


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

    def longest_move(
        self, state: Pairing, t: int, block: Block, within: float | None = None
    ) -> float:
        """Return a bound on the distance from any row of `block` to the one before.

        The caller may know a distance `within` which all of those rows lie of each other.
        """
        if within is None and block.shape[-1] == 1:
            within = largest(self.metric.norm(block.extremes[1] - block.extremes[0]))
        elif within is None:
            moves = self.metric.whiten(block.moves(slice(1, len(block))))
            within = math.sqrt(largest(squared_norms(moves))) if len(moves) else 0.0
        first = largest(self.metric.norm(block[0] - state.last_row)) if t else 0.0
        return float(np.maximum(first, within))

    def watch(
        self, state: Pairing, t: int, block: Block, sigmas: Floats, looks: Ints, longest: float
    ) -> Pairing:
        """Return the state at each look into `block`, whose rows follow `t` earlier ones.

        `sigmas` has an entry for each row, or one for all. No row is farther than `longest` from
        the one before. Wild rows overflow harmlessly, so the caller silences those warnings.
        """
        shape, dim = (len(looks), *block.shape[1:-1]), block.shape[-1]
        jump, last_gap = filled(shape, state.jump), filled((*shape, dim), state.last_gap)
        evidence = filled(shape + state.evidence.shape[-1:], state.evidence)
        least_sigma = -max(largest(-sigmas), largest(-state.last_sigma))
        if not longest <= least_sigma * self.jump_limit(dim, t + 1):
            np.maximum(jump, self._jumps(state, t, block.rows, sigmas)[looks - 1], out=jump)
        before, after = _watched_by(t), _watched_by(t + len(block))
        if after > before:
            numbers = np.arange(before + 1, after + 1)
            at = 2 * (numbers if after <= _ALL_WATCHED else watched_pair(numbers)) - (t + 1)
            gaps = block.moves(at)
            if at[0] == 0:
                gaps[0] = block[0] - state.last_row
            gaps, variances = self.metric.whiten(gaps), np.square(_larger(state, sigmas, at))
            by_row = numbers.reshape((-1,) + (1,) * (len(shape) - 1))
            pairs = Pairs(by_row, block, at, gaps, last_gap[0], variances)
            whole = at.searchsorted(looks)
            met = slice(len(whole) - np.count_nonzero(whole), None)
            gains = side_by_side(gaps.shape[:-1], evidence.shape[-1])
            for bet, (seen, rate, expected) in enumerate(self.stakes(pairs)):
                bet_gains(np.multiply(seen, rate, out=gains[..., bet]), expected, self.cap, 0.0)
            evidence[met] = cusum(evidence[0], gains, np.array(before), self.log_rare, whole[met])
            last_gap[met] = gaps[whole[met] - 1]
        last = looks - 1
        return Pairing(block[last], sigmas.take(last, 0, mode="clip"), last_gap, evidence, jump)

    def cleared(self, state: Pairing, t: float, least: Floats, remedy: str) -> Pairing:
        """Return a state without evidence, in which σ's are at least `least` times as long."""
        dim = state.last_row.shape[-1]
        if (jump := (state.jump * least).max()) > self.jump_limit(dim, t):
            raise ValueError(
                f"one row lies {jump:.3g} σ's from the one before it, which these settings do not "
                f"allow either. {remedy}"
            )
        return state._replace(
            last_gap=np.zeros_like(state.last_gap),
            evidence=np.zeros((*state.jump.shape, self.bets(dim))),
            jump=np.zeros_like(state.jump),
        )

    def _jumps(self, state: Pairing, t: int, rows: Floats, sigmas: Floats) -> Floats:
        """Return, after each row, the longest move in this block that has passed its limit."""
        moves = np.empty_like(rows)
        moves[0], moves[1:] = rows[0] - state.last_row if t else 0.0, rows[1:] - rows[:-1]
        sizes = self.metric.norm(moves) / _larger(state, sigmas, np.arange(len(rows)))
        sizes[np.isnan(sizes)] = np.inf
        limits = self.jump_limit(rows.shape[-1], row_times(np.array(float(t)), rows))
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


def _watched_by(t: int) -> int:
    """Return the number of pairs watched among the first `t` rows."""
    if (beyond := t // 2 - _ALL_WATCHED) <= 0:
        return t // 2
    return (
        _ALL_WATCHED
        + (math.isqrt(_THINNING**2 + 4 * (_THINNING * (beyond + 1) - 1)) - _THINNING) // 2
    )


def _larger(state: Pairing, sigmas: Floats, at: Ints) -> Floats:
    """Return the larger σ of each row `at` and the one before it."""
    if len(sigmas) == 1 and (at[0] or largest(state.last_sigma) <= largest(sigmas)):
        return sigmas
    larger = np.maximum(sigmas.take(at, 0, mode="clip"), sigmas.take(at - 1, 0, mode="clip"))
    if at[0] == 0:
        larger[0] = np.maximum(larger[0], state.last_sigma.max())
    return larger
