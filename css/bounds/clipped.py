"""The bound for rows with only two moments, some of which may be bad.

Rows are softly clipped about a pilot centre m. For the true mean μ,
cosh‖Σ[φ(λ(X − m)) + a(m − μ)]‖ · exp(−Σ[log(1 + q) + b‖m − μ‖²]) is a supermartingale.
"""

import math
from bisect import bisect_right
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np

from css.assumptions import Assumptions
from css.bounds.base import Bound
from css.bounds.cusum import SPREAD_SHARE, bet_gains, cusum, side_by_side
from css.bounds.mixture import lower_root
from css.bounds.warm_up import log_failure_chance, warm_up_ball, warm_up_rows
from css.numerics.arrays import (
    Bools,
    Floats,
    Ints,
    cumulate,
    look_times,
    norms,
    repeated,
    squared_norms,
    weighted_sums_at,
)
from css.numerics.blocks import Block
from css.numerics.layouts import after_each, taken, with_one_look
from css.numerics.rounding import ROUND_UP, with_rounding
from css.numerics.states import at_look, joined, mapped, replaced, replicated

#: Rows since the warm-up at which the pilot and the weights change. Each epoch is a quarter longer.
EPOCH_STARTS = [round(48 * (1.25**k - 1)) for k in range(180)]
# The schedule tunes row t for n·log(n)/_PACE rows, n = t + _DELAY. Any fixed choice is valid.
_DELAY = 150
_PACE = 2.0
# Keeps the price of a wrong pilot below what a row earns, however large ε is.
_DEPTH_TIMES_CONTAMINATION = 0.02


class ClippedState(NamedTuple):
    """The state after `t` rows. Sums of vectors are taken about the current `pilot`."""

    t: Floats
    pilot: Floats
    #: The pilot is this near the mean, but for a chance far below α. Infinite in the warm-up.
    pilot_radius: Floats
    #: Σa
    weight: Floats
    #: Σ[φ(λ(X − m)) + a(m − pilot)]
    total: Floats
    #: Σ[log(1 + q) + b‖m − pilot‖²]
    penalty: Floats
    #: Σb
    quadratic: Floats
    #: Σb(m − pilot)
    linear: Floats
    #: An earlier pilot and its radius, kept to hold later ones to.
    witness: Floats
    witness_radius: Floats
    spread_evidence: Floats
    outlier_evidence: Floats
    #: Room for the warm-up's rows, (..., k, d); k = 0 once they are used.
    early_rows: Floats

    @property
    def origin(self) -> Floats:
        """The point about which the sums are taken."""
        return self.pilot


class Bet(NamedTuple):
    """What the rows of one epoch are charged and credited."""

    lam: Floats
    #: γ in (0, ½]: the influence function levels off at −log(1 − γ).
    depth: float
    #: a
    weight: Floats
    #: log(1 + q)
    penalty: Floats
    #: b
    quadratic: Floats


class ClippedBound(Bound[ClippedState]):
    """A sphere about a softly clipped mean. Its bets, warm-up and alarms are sized for `alpha`.

    With a bound on the second moment the pilot stays at the origin, and any level is valid. With
    one on the variance, the chance that a pilot's ball misses is paid for at `alpha` alone.
    """

    def __init__(self, assumptions: Assumptions, alpha: float) -> None:
        self.assumptions = assumptions
        self._contamination = eps = assumptions.contamination
        self._recenters = assumptions.moment is None
        self.every_level = not self._recenters
        self._variance = assumptions.moment or assumptions.total_variance or math.inf
        # The warm-up and the pilot's balls may each fail this rarely, and then ring an alarm.
        self._log_rare = math.log(2 / SPREAD_SHARE) - math.log(alpha)
        self._tuned_boundary = self._boundary(-math.log(alpha))
        self._warm_up = warm_up_rows(eps, self._log_rare) if self._recenters else 0
        # The two CUSUMs split what those leave of `SPREAD_SHARE`, which is twice that chance.
        left = 2.0
        if self._recenters:
            left = -math.expm1(log_failure_chance(self._warm_up, eps) + self._log_rare)
        self._log_alarm = self._log_rare + math.log(2 / max(left, 1e-300))

    def start(self, dim: int) -> ClippedState:
        """Return the empty sums about the origin."""
        radius = np.array(np.inf if self._recenters else math.sqrt(self._variance) * ROUND_UP)
        empty: dict[str, Floats] = dict.fromkeys(ClippedState._fields, np.zeros(()))
        empty |= dict.fromkeys(("pilot", "total", "linear", "witness"), np.zeros(dim))
        empty |= dict.fromkeys(("pilot_radius", "witness_radius"), radius)
        return ClippedState(**empty)._replace(early_rows=np.broadcast_to(0.0, (self._warm_up, dim)))

    def advance(self, state: ClippedState, rows: Floats, looks: Ints) -> ClippedState:
        """Return the sums at each look."""
        t = int(state.t.flat[0])
        early = self._early_rows(state.early_rows, t, rows)
        # The warm-up's rows are added at the end; an empty stand-in keeps the joins cheap.
        state = state._replace(early_rows=np.empty(0))
        if t == 0:  # every epoch's states need the replication axes, so that they join
            state = replicated(state, *rows.shape[1:-1])._replace(t=state.t)
        pieces, begin = [], 0
        while begin < len(rows):
            epoch_start, epoch_end = self._epoch(t + begin)
            end = min(len(rows), epoch_end - t)
            if self._recenters and t + begin == epoch_start >= self._warm_up:
                state = self._recentered(state, early if epoch_start == self._warm_up else None)
            inside = looks[(looks > begin) & (looks <= end)] - begin
            stops = inside if end in looks else np.append(inside, end - begin)
            states = self._within_epoch(state, rows[begin:end], stops, epoch_start)
            if len(inside):
                pieces.append(states if stops is inside else at_look(states, slice(-1)))
            begin = end
            if begin < len(rows):
                state = at_look(states, -1)
        return joined(pieces)._replace(early_rows=repeated(early, looks))

    def advance_block(self, state: ClippedState, block: Block, looks: Ints) -> ClippedState:
        """Return the sums at each look. Replications with gaps go through each epoch together."""
        if not block.gaps:
            return self.advance(state, block.rows, looks)
        block, t, looks = cast(tuple[Block, Ints, Ints], block.in_own_time(state.t, looks))
        early, after = state.early_rows.copy(), t + looks[-1]
        for column in np.flatnonzero(t < self._warm_up):
            new = block.rows[: min(after[column], self._warm_up) - t[column], column]
            early[column, t[column] : t[column] + len(new)] = new
        state = state._replace(early_rows=np.empty((len(t), 0)))
        states = mapped(lambda x: np.repeat(x[None], len(looks), axis=0), state)
        reached = np.maximum(t, self._warm_up)
        while len(waiting := np.flatnonzero(reached < after)):
            start, end = self._epoch(int(reached[waiting].min()))
            at = waiting[reached[waiting] < end]
            own = at_look(at_look(states, -1), at)._replace(t=reached[at] * 1.0)
            if self._recenters and (opens := reached[at] == start).any():
                moved = self._recentered(own, early[at] if start == self._warm_up else None)
                own = mapped(partial(replaced, opens), own, moved)
            begin = reached[at] - t[at]
            stops = (looks[:, at] - begin).clip(0, end - reached[at])
            places = (begin[:, None] + np.arange(stops.max())).T
            rows = taken(block.rows if len(at) == len(t) else block.rows[:, at], places)
            found = self._within_epoch(own, rows, stops, start)
            for field, part in zip(states, found, strict=True):
                field[:, at] = replaced(stops == 0, part, field[:, at])
            reached[at] = end
        return states._replace(t=t + looks * 1.0, early_rows=repeated(early, looks))

    def region(self, state: ClippedState, log_level: float) -> tuple[Floats, Floats]:
        """Return the estimate and its radius, or the pilot's ball while that is smaller."""
        ball = tightened(state, self._boundary(log_level))
        return ball.pilot, ball.pilot_radius

    def contradicted(self, state: ClippedState) -> Bools:
        """Return where rows have fallen farther from the pilot than the bound allows."""
        return np.asarray(np.maximum(state.spread_evidence, state.outlier_evidence) == np.inf)

    def log_e_value(self, state: ClippedState, mean: Floats) -> float:
        """Return log E under a bound on the second moment; infinite for a mean that it forbids."""
        if norms(mean) > state.pilot_radius:
            return np.inf
        length = norms(state.total - state.weight * mean)
        return float(np.logaddexp(length, -length) - math.log(2) - state.penalty)

    def carried_over(self, state: Any, old: Bound[Any], unit: Floats | float = 1.0) -> ClippedState:
        """Raise, since the sums depend on the settings."""
        raise ValueError(
            "each row is clipped as it comes, by an amount that depends on the settings, so a new "
            "monitor must be given the rows again"
        )

    def _boundary(self, log_level: float) -> float:
        """Return the boundary for one half of the cosh, less the warm-up's share of the level."""
        return math.log(2) + log_level - self._recenters * math.log1p(-SPREAD_SHARE / 2)

    def _epoch(self, t: int) -> tuple[int, int]:
        """Return the row counts at which the epoch that follows `t` rows starts and ends."""
        if t < self._warm_up:
            return 0, self._warm_up
        k = bisect_right(EPOCH_STARTS, t - self._warm_up)
        return self._warm_up + EPOCH_STARTS[k - 1], self._warm_up + EPOCH_STARTS[k]

    def _early_rows(self, held: Floats, t: int, rows: Floats) -> Floats:
        """Return the warm-up's rows so far, or none once earlier rows have passed it."""
        early = np.empty((*rows.shape[1:-1], self._warm_up * (t <= self._warm_up), rows.shape[-1]))
        if early.size:
            early[...] = held
            new = rows[: self._warm_up - t]
            early[..., t : t + len(new), :] = np.moveaxis(new, 0, -2)
        return early

    def _recentered(self, state: ClippedState, early: Floats | None) -> ClippedState:
        if early is None:
            return cross_examined(state, tightened(state, self._log_rare + math.log(2)))
        pilot, radius = warm_up_ball(early, math.sqrt(self._variance))
        return state._replace(pilot=pilot, pilot_radius=radius)

    def _within_epoch(
        self, state: ClippedState, rows: Floats, looks: Ints, epoch_start: int
    ) -> ClippedState:
        """Return the states at each look into rows that share one pilot and one bet.

        With a second axis, `looks` gives each replication its own.
        """
        t = look_times(state.t, rows, looks) if looks.ndim == 1 else state.t + looks
        states = ClippedState._make([repeated(x, looks) for x in state])._replace(t=t)
        if epoch_start < self._warm_up:
            return states
        radius = state.pilot_radius if self._recenters else None
        bet = tuned_bet(
            epoch_start, self._variance, self._contamination, self._tuned_boundary, radius
        )
        deviations = rows - state.pilot if self._recenters else rows
        lengths = norms(deviations)
        with np.errstate(over="ignore", invalid="ignore"):  # such rows just meet the caps
            shrink = influence(bet.lam * lengths, bet.depth)
            shrink /= lengths.clip(1e-300, np.inf, out=lengths)
            squares = np.square(lengths, out=lengths)
            spread, outliers = self._watch(state, squares, looks, epoch_start)
        if (common := with_one_look(shrink, looks)).ndim == 1:
            total = weighted_sums_at(state.total, shrink, deviations, common)
        else:
            total = state.total + after_each(cumulate(shrink[..., None] * deviations), looks, 0.0)
        counts = t - state.t
        return states._replace(
            weight=state.weight + counts * bet.weight,
            total=total,
            penalty=state.penalty + counts * bet.penalty,
            quadratic=state.quadratic + counts * bet.quadratic,
            spread_evidence=spread,
            outlier_evidence=outliers,
        )

    def _watch(
        self, state: ClippedState, squares: Floats, looks: Ints, epoch_start: int
    ) -> tuple[Floats, Floats]:
        """Return both alarms' evidence at each look, from the squared distances to the pilot."""
        eps = self._contamination
        allowed = self._variance + state.pilot_radius**2 if self._recenters else self._variance
        # A large stake finds a bound that most rows break. A small one finds rare, far rows.
        small_stake, small_cap = 4 / (epoch_start + 100) + 2 * eps, 1 + 0.03 / (eps + 0.0003)
        gains, evidence = side_by_side(squares.shape, 2), np.empty((*squares.shape[1:], 2))
        for bet, (stake, cap) in enumerate([(0.5, 1 / max(eps, 0.01)), (small_stake, small_cap)]):
            bet_gains(np.multiply(squares, stake / allowed, out=gains[..., bet]), stake, cap, eps)
        evidence[..., 0], evidence[..., 1] = state.spread_evidence, state.outlier_evidence
        found = cusum(evidence, gains, state.t[..., None], self._log_alarm, looks)
        return found[..., 0], found[..., 1]


def influence(x: Floats, depth: float) -> Floats:
    """Return Catoni's −log(1 − x + x²/2) for x ≥ 0, held level once it reaches −log(1 − depth)."""
    u = np.clip(x, 0.0, 1 - math.sqrt(1 - 2 * depth))  # three times as fast as np.minimum
    logs = np.asarray(0.5 * u)  # worked on in place, since new arrays cost as much as the logarithm
    logs -= 1
    logs *= u
    return np.negative(np.log1p(logs, out=logs), out=logs)


def price(lam: Floats, depth: float, variance: float, contamination: float) -> Bet:
    """Return the terms that make a row's factor fair, for any λ > 0 and depth in (0, ½]."""
    curvature = lam * lam / (4 * depth)
    q = curvature * variance + contamination * _factor_range(depth)
    return Bet(lam, depth, lam / (1 + q), np.log1p(q), curvature * (1 + math.sqrt(depth)))


def tuned_bet(
    t: int, variance: float, contamination: float, log_level: float, pilot_radius: Floats | None
) -> Bet:
    """Return the bet for the epoch after `t` rows. Without a radius, the pilot costs nothing."""
    n = t + _DELAY
    noise = log_level * _PACE / (n * math.log(n))
    depth = 0.5
    if contamination:
        # Clipping harder lets bad rows do less harm, at a cost that long streams can bear.
        depth = min(
            depth, math.sqrt(noise / contamination), _DEPTH_TIMES_CONTAMINATION / contamination
        )
    lam = np.sqrt(4 * depth * (noise + contamination * _factor_range(depth)) / variance)
    if pilot_radius is None:
        return price(lam, depth, variance, contamination)._replace(quadratic=np.zeros(()))
    # The weight that gains most on a mean at the edge of the pilot's ball.
    cautious = 2 * depth / (variance / pilot_radius + (1 + math.sqrt(depth)) * pilot_radius)
    return price(np.minimum(lam, cautious), depth, variance, contamination)


def about_estimate(state: ClippedState) -> ClippedState:
    """Return the same sums with the current estimate as pilot. The radius is left to the caller."""
    estimate = state.pilot + state.total / np.where(state.weight > 0, state.weight, 1.0)[..., None]
    step = estimate - state.pilot
    crossed = np.einsum("...i,...i->...", state.linear, step)
    return state._replace(
        pilot=estimate,
        total=state.total - state.weight[..., None] * step,
        penalty=state.penalty - 2 * crossed + state.quadratic * squared_norms(step),
        linear=state.linear - state.quadratic[..., None] * step,
    )


@np.errstate(all="ignore")  # no weight yet, or a ball beyond the floats, excludes nothing
def tightened(state: ClippedState, log_level: float) -> ClippedState:
    """Return the state about its smallest known ball, on the event that E < exp(`log_level`)/2."""
    moved = about_estimate(state)
    # Rounding leaves a little of the total, which counts against the radius.
    level = with_rounding(log_level, norms(moved.total))
    slope, held = moved.weight - 2 * norms(moved.linear), state.pilot_radius
    # The penalty at its worst over the ball in hand gives a first radius about the estimate.
    worst = state.penalty + (2 * norms(state.linear) + state.quadratic * held) * held
    radius = lower_root(
        slope, moved.quadratic, level + moved.penalty, (level + worst) / state.weight
    )
    better = radius < state.pilot_radius

    def chosen(new: Floats, old: Floats) -> Floats:
        where = better if new.ndim == better.ndim else better[..., None]
        return old if new is old else np.where(where, new, old)

    moved = moved._replace(pilot_radius=radius)
    return moved if better.all() else mapped(chosen, moved, state)


def cross_examined(old: ClippedState, new: ClippedState) -> ClippedState:
    """Return `new` with the earlier ball that it fits worst, and an alarm if they are disjoint.

    Every pilot's ball holds the mean. After a burst the estimate walks out of the earlier ones.
    """
    kept = norms(new.pilot - old.witness) - old.witness_radius
    latest = norms(new.pilot - old.pilot) - old.pilot_radius
    disjoint = np.maximum(kept, latest) > new.pilot_radius
    return new._replace(
        witness=np.where((kept > latest)[..., None], old.witness, old.pilot),
        witness_radius=np.where(kept > latest, old.witness_radius, old.pilot_radius),
        spread_evidence=np.where(disjoint, np.inf, new.spread_evidence),
    )


def _factor_range(depth: float) -> float:
    """Return the range of exp(±φ), which prices one bad row."""
    return 1 / (1 - depth) - (1 - depth)
