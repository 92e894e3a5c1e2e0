"""The alarms for a bound on the variance of rows that share one mean."""

import math

import numpy as np

from css.bounds.cusum import capped
from css.bounds.neighbours import STAKE, NeighbourAlarms, Pairs, Stake, pair_gaps
from css.numerics.arrays import Bools, Floats, Ints, cumulate, squared_norms, sums_at
from css.numerics.blocks import OwnTime
from css.numerics.few import beside, filled, largest, least
from css.numerics.layouts import after_each, taken

# One wild row spoils a plain average, so a stake has no cap but that of the floats.
_NO_CAP = 1e300
#: Small stakes fall as one over the pair's number plus this.
DELAY = 50
#: A pair is far if the bet on all pairs wins more than this on it.
FAR = 0.005


class VarianceAlarms(NeighbourAlarms):
    """For rows of constant mean and total variance at most σ².

    A large stake on each gap's length finds a bound that most rows break, and a small one finds
    rare, far rows. With `top_share`, a bound on one direction's variance over σ², a third bets on
    the part along the previous gap. If σ² also bounds the `second_moment`, the large stake is on
    the rows' own lengths.
    """

    cap = _NO_CAP

    def __init__(self, alpha: float, top_share: float | None, second_moment: bool) -> None:
        super().__init__(alpha, 6)  # with the far pairs and the check of a summary
        self._top_share, self._second_moment = top_share, second_moment

    def jump_limit(self, dim: int, t: Floats | float) -> Floats:
        """Return the limit from Markov's inequality."""
        limit: Floats = np.sqrt(2.0 * t * (t + 1.0)) * math.exp(self.log_rare / 2)
        return limit

    def bets(self, dim: int) -> int:
        """Return 2, or 3 with a direction to watch."""
        return 2 if self._top_share is None else 3

    def stakes(self, pairs: Pairs) -> list[Stake]:
        """Return the large stake, the small one, and any on the directions."""
        squares, unit = squared_norms(pairs.gap), 0.5 / pairs.variance
        lengths = squares
        if self._second_moment:
            later = pairs.block[pairs.later]
            lengths = squared_norms(later) + squared_norms(later - pairs.gap)
        small = 4 / (pairs.number + DELAY)
        watched: list[tuple[Floats, Floats | float]] = [(lengths, STAKE), (squares, small)]
        if self._top_share is not None:
            watched.append((pairs.along_previous(squares) / self._top_share, STAKE))
        return [Stake(seen, unit * stake, stake) for seen, stake in watched]

    def far_evidence(
        self, evidence: Floats, last_row: Floats, rows: OwnTime, sigma: float, longest: float
    ) -> Floats:
        """Return the winnings of a bet on every pair, at each look; infinite once it has rung.

        A few dozen wild rows can spoil a long stream's average and miss every watched pair. This
        bet is charged for all pairs, but collects only on far ones, and no gap is longer than
        `longest`. So from some pair on, there is nothing to look at.
        """
        block, t, looks = rows
        found = filled((len(looks), *block.shape[1:-1]), evidence)
        before, unit = t // 2, 0.5 / (sigma * sigma)
        whole, fewest = (t + looks) // 2 - before, least(before)
        last = longest * longest * unit / FAR - DELAY - fewest
        if (count := int(min(largest(whole[-1]), last))) <= 0:  # min passes over a later NaN
            return found
        numbers, gaps = _doubtful_pairs(rows, count, last_row, unit)
        squares = squared_norms(gaps)
        peaks = squares if squares.ndim == 1 else squares.max(axis=(*range(1, squares.ndim),))
        (kept,) = (~(peaks <= (numbers + (fewest + DELAY)) * (FAR / unit))).nonzero()
        if not len(kept):
            return found
        numbers, squares = numbers[kept], taken(squares, kept)
        odds = numbers.reshape((-1,) + (1,) * (squares.ndim - 1)) + (before + DELAY)
        won = capped(np.multiply(squares, unit / odds, out=squares), _NO_CAP)
        is_far = won > FAR
        won = np.multiply(np.log1p(won, out=won), is_far, out=won)
        # The charges telescope: their product is 1 + odds, over its value before any pair.
        lowest = self.log_rare + math.log((fewest + 2 + DELAY) / (1 + DELAY))
        if len(looks) == 1 and largest(total := sums_at(found, won, looks)) < lowest:
            return total
        won[0] += found[0]
        rung = cumulate(won) >= self.log_rare + np.log((1 + odds) / (1 + DELAY))
        won[np.logical_or.accumulate(rung)] = np.inf
        return after_each(won, numbers.searchsorted(whole, "right"), evidence)

    @np.errstate(all="ignore")
    def refute_summary(self, t: Floats, scatter: Floats, farthest: Floats, length: Floats) -> Bools:
        """Return where rows in any order contradict σ = 1.

        `scatter` is their Σ‖X − X̄‖², and each lies within `farthest` of X̄, column by column.
        A second moment is about the origin, from which X̄ is this `length` away.
        """
        away = length if self._second_moment else 0.0
        square = (np.sqrt(np.fmin(squared_norms(farthest), np.maximum(scatter, 0.0))) + away) ** 2
        count = (scatter + t * away * away) / square
        if not self._second_moment:  # the least count, wherever the mean is
            count = 1 / (1 / count + 1 / t)
        stakes = 0.5 ** np.arange(1, 41)
        gains = np.log1p(stakes * beside(square)) * beside(count) - t * np.log1p(stakes)
        is_quiet = gains.max(axis=-1) < self.log_rare + math.log(len(stakes))
        return np.asarray((square > 0) & ~is_quiet)


def _doubtful_pairs(
    rows: OwnTime, count: int, last_row: Floats, unit: float
) -> tuple[Ints, Floats]:
    """Return which of the next `count` pairs may be far, counted from 1, and their gaps."""
    block, t, _ = rows
    waiting = t % 2  # whether the last row begins the first pair
    if isinstance(t, np.ndarray):
        numbers = np.arange(1, count + 1)
        return numbers, pair_gaps(block, 2 * numbers[:, None] - 1 - waiting, last_row)
    if block.has_steps:
        rate = np.float64(FAR / unit)
        later = block.restless(1 - t % 2, lambda start: ((t + start) // 2 + DELAY) * rate)
        return (later + 1 + waiting) // 2, pair_gaps(block, later, last_row)
    gaps = block.moves(slice(waiting + 1, 2 * count - waiting, 2))
    gaps = np.concatenate([block[:1] - last_row, gaps]) if waiting else gaps
    return np.arange(1, count + 1), gaps
