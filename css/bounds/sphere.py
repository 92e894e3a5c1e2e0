"""The wealth of a grid of components against one mean, and the radius beyond which it is large.

Lengths are in units of the support's diameter.
"""

from typing import NamedTuple

import numpy as np

from css.bounds.components import STAKE, Grid, drift_excess, spectral_bets, spectral_curvatures
from css.bounds.mixture import curvature_bound, mixture_root
from css.numerics.arrays import Floats, norms, squared_norms
from css.numerics.few import beside

# Each sample needs temporaries for every component, and these many stay in cache.
_SOLVED_AT_ONCE = 512
_PASSES = 2
# The edges of the shells, as shares of the largest possible error. Far shells must be thin.
_SHELLS = np.linspace(1, 0, 25)[:, None] ** 1.5
# From this many rows a rough first radius is good enough, and the shells are not searched.
_SHORT = 256
_NEWTON_STEPS = 2
# Covers the rounding in the moments, the eigenvalues and the root.
_ROUND_UP = 1 + 1e-9
# A shorter error is no evidence, and its direction could underflow.
_NO_DIRECTION = 1e-100
# What a plan leaves of a small bet's weight and of a bold one's. A bold bet's radius grows like its
# cost, and a small one's like the square root.
_KEPT_SMALL, _KEPT_BOLD, _KEPT_COLUMNS = 0.13, 0.46, 0.25


class Sample(NamedTuple):
    """What the radius reads of the rows. Each field is `beside` the components."""

    t: Floats
    #: The distances from the rows' average to the support's farthest point and, at most, to a row.
    farthest: Floats
    reach: Floats
    trace: Floats
    #: The eigenvalues of the scatter matrix, or of all its blocks.
    spectrum: Floats
    #: A bound on the scatter in any direction.
    top: Floats
    #: The part of the trace that the spectrum leaves out.
    unplaced: Floats


class Spectral(NamedTuple):
    """The costly part of each spectral component's exponent, for one bound on ρ."""

    curvature: Floats
    #: 2cs², and a bound on log det(I + 2cs²M).
    scale: Floats
    log_det: Floats


def solve(grid: Grid, sample: Sample, log_level: float, along: Floats | None = None) -> Floats:
    """Return a bound on ‖X̄ − μ‖ that holds while the e-process is below exp(`log_level`).

    Given `along`, bounds on uᵀMu for unit vectors u, it bounds |⟨u, X̄ − μ⟩| on the same event.
    """
    if sample.trace.size > _SOLVED_AT_ONCE:
        return _radius_in_parts(grid, sample, log_level)
    cost = grid.cost + log_level
    whole = _first_radius(grid, sample, cost)
    spectral = _spectral(grid, sample, sample.farthest + whole)
    for _ in range(_PASSES):
        whole = _root(whole, *_lines(grid, sample, spectral, cost, whole, whole, sample.top))
    bound = whole = whole * _ROUND_UP
    if along is not None and spectral is not None:
        bound = np.broadcast_to(whole, along.shape)
        for _ in range(_PASSES):
            bound = _root(bound, *_lines(grid, sample, spectral, cost, whole, bound, along))
        bound = bound * _ROUND_UP
    return bound[..., 0] if bound.ndim else bound


def log_wealth(grid: Grid, sample: Sample, rho: Floats, error: Floats) -> float:
    """Return a lower bound on log E for the mean at `error`, whose farthest point is at `rho`.

    With spectral components, `error` has a row for each block, in the basis of its eigenvectors.
    """
    k, cost = grid.traces, grid.cost
    distance = norms(norms(error))[..., None]
    lam, _, curvature = _trace_bets(grid, rho, rho, sample.reach + distance)
    gain = lam * sample.t * distance
    squares = sample.trace + _excess(grid, sample.t, sample.trace, distance)
    exponents = np.logaddexp(gain, -gain) - curvature * lam**2 * squares - cost[:k]
    if (spectral := _spectral(grid, sample, rho)) and distance > _NO_DIRECTION:
        gains = _spectral_gains(grid, sample, spectral, error, distance)
        exponents = np.concatenate([exponents, gains - cost[k:]])
    return float(np.logaddexp.reduce(exponents))


def planned(grid: Grid, sample: Sample, log_level: float) -> Grid:
    """Return `grid` with most of its wealth moved to the one component that suits `sample` best."""
    k, bets = grid.traces, grid.max_bet
    kept = grid.weight * np.interp(bets, [0.15, 0.5], [_KEPT_SMALL, _KEPT_BOLD])
    column_share = _KEPT_COLUMNS * grid.column_share
    share = 1 - kept.sum() - column_share
    spread = np.geomspace(grid.spread[0], grid.spread[-1], 200) if len(grid.spread) else grid.spread
    fine = np.concatenate([np.geomspace(bets[0], 1e-7, 400), spectral_bets(spread)])
    trial = Grid(fine, np.full(len(fine), share), spread, drifting=grid.drifting)
    whole = solve(grid, sample, log_level)[..., None]
    spectral, cost = _spectral(trial, sample, sample.farthest + whole), trial.cost + log_level
    slopes, offsets = _lines(trial, sample, spectral, cost, whole, whole, sample.top)
    at, best = k, int(np.argmin(offsets / slopes))
    if best < trial.traces:
        spread = grid.spread
    else:
        at, spread = len(bets), np.append(grid.spread, spread[best - trial.traces])
    weight = np.insert(kept, at, share)
    return Grid(np.insert(bets, at, fine[best]), weight, spread, column_share, grid.drifting)


def _radius_in_parts(grid: Grid, sample: Sample, log_level: float) -> Floats:
    """Return the radii of many samples, a few at a time."""
    radii = np.empty(shape := sample.trace.shape[:-1])
    fields = [np.broadcast_to(x, (*shape, *(x.shape[-1:] or [1]))) for x in sample]
    for begin in range(0, radii.size, _SOLVED_AT_ONCE):
        at = np.unravel_index(np.arange(begin, min(begin + _SOLVED_AT_ONCE, radii.size)), shape)
        radii[at] = solve(grid, Sample(*[x[at] for x in fields]), log_level)
    return radii


def _first_radius(grid: Grid, sample: Sample, cost: Floats) -> Floats:
    """Return a radius from the trace components alone, starting from the trivial one."""
    if grid.drifting:
        return sample.farthest
    # At an error x ≤ 1, Σ‖X − μ‖² is at most trace + t·x.
    cautious, psi, margin = grid.cautious
    rough = np.minimum.reduce((cost[cautious] + psi * sample.trace) / margin, axis=-1)
    whole: Floats = np.minimum(beside(rough) / sample.t, sample.farthest)
    if (count := np.count_nonzero(sample.t < _SHORT)) == sample.t.size:
        return np.minimum(whole, _last_open_shell(grid, sample, cost))
    if count:
        short = np.broadcast_to(sample.t < _SHORT, whole.shape)[..., 0]
        some = Sample(*[np.broadcast_to(x, (*short.shape, x.shape[-1]))[short] for x in sample])
        whole[short] = np.minimum(whole[short], _last_open_shell(grid, some, cost))
    return whole


def _last_open_shell(grid: Grid, sample: Sample, cost: Floats) -> Floats:
    """Return the outer edge of the farthest shell that the trace components do not exclude."""
    edges = beside(sample.farthest) * _SHELLS
    outer, inner = edges[..., :-1, :], edges[..., 1:, :]
    slopes, offsets = _trace_lines(grid, Sample(*map(beside, sample)), cost, outer, outer)
    wealth = np.add.reduce(np.exp(np.minimum(slopes * inner - offsets, 0.0)), axis=-1)
    whole: Floats = np.maximum.reduce(outer[..., 0] * (wealth < 1), axis=-1)
    return beside(whole)


def _root(bound: Floats, slopes: Floats, offsets: Floats) -> Floats:
    better: Floats = np.minimum(bound, beside(mixture_root(slopes, offsets, _NEWTON_STEPS)))
    return better


def _lines(
    grid: Grid,
    sample: Sample,
    spectral: Spectral | None,
    cost: Floats,
    whole: Floats,
    along: Floats,
    top: Floats,
) -> tuple[Floats, Floats]:
    """Return a line below each exponent, for errors up to `along` in a direction of scatter `top`.

    `whole` bounds the error's length, and with it the trace and the determinant.
    """
    slopes, offsets = _trace_lines(grid, sample, cost, whole, along)
    if spectral is None:
        return slopes, offsets
    t, k = sample.t, grid.traces
    need = cost[k:] + 0.5 * _log_det(grid, sample, spectral, whole)
    quadratic = spectral.curvature * (top + _excess(grid, t, top, along)) + grid.prior
    # Any length up to λ is valid. These are best at the root and at the bound in hand.
    length = np.minimum(np.sqrt(need / quadratic), t * along / (2 * quadratic))
    length = np.minimum(length, grid.max_bet[k:])
    return _joined(slopes, t * length), _joined(offsets, need + quadratic * length * length)


def _joined(traces: Floats, spectral: Floats) -> Floats:
    both = np.empty((*spectral.shape[:-1], traces.shape[-1] + spectral.shape[-1]))
    both[..., : traces.shape[-1]], both[..., traces.shape[-1] :] = traces, spectral
    return both


def _trace_lines(
    grid: Grid, sample: Sample, cost: Floats, whole: Floats, along: Floats
) -> tuple[Floats, Floats]:
    """Return the trace components' lines, which hold whatever bet in its range each one made."""
    t, farthest = sample.t, sample.farthest
    least_rho = np.maximum(farthest - whole, 0.5)
    low, high, curvature = _trace_bets(grid, least_rho, farthest + whole, sample.reach + whole)
    penalty = curvature * (sample.trace + _excess(grid, t, sample.trace, whole))
    share = np.minimum(penalty * (low + high) / (t * along), 1.0)
    return t * (low + share * (high - low)), cost[: grid.traces] + penalty * high * high


def _trace_bets(
    grid: Grid, least_rho: Floats, most_rho: Floats, reach: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return each trace component's least and largest bet over this range of ρ, and a curvature."""
    lam = grid.max_bet[: grid.traces]
    if grid.drifting:
        return lam, lam, curvature_bound(lam)
    most_rho = np.minimum(most_rho, 1.0)
    low, high = np.minimum(lam, STAKE / most_rho), np.minimum(lam, STAKE / least_rho)
    return low, high, curvature_bound(np.minimum(high * np.minimum(reach, most_rho), STAKE))


def _spectral(grid: Grid, sample: Sample, rho: Floats) -> Spectral | None:
    """Return what the spectral components, if there are any, pay for a support within `rho`."""
    if not len(grid.spread):
        return None
    curvature = spectral_curvatures(grid, np.ones(1) if grid.drifting else np.minimum(rho, 1.0))
    scale = curvature / grid.prior
    known = np.add.reduce(np.log1p(scale[..., None] * sample.spectrum[..., None, :]), axis=-1)
    return Spectral(curvature, scale, known + scale * sample.unplaced)


def _excess(grid: Grid, t: Floats, scatter: Floats, error: Floats) -> Floats:
    """Return how far the squares about the rows' centres can exceed this `scatter`."""
    return drift_excess(scatter) if grid.drifting else t * error * error


def _log_det(grid: Grid, sample: Sample, spectral: Spectral, whole: Floats) -> Floats:
    """Return a bound on each spectral component's log det(I + 2cs²V), for an error ≤ `whole`."""
    growth = spectral.scale * _excess(grid, sample.t, sample.trace, whole)
    # About one mean the excess has rank one.
    return spectral.log_det + (growth if grid.drifting else np.log1p(growth))


def _spectral_gains(
    grid: Grid, sample: Sample, spectral: Spectral, error: Floats, distance: Floats
) -> Floats:
    """Return each spectral component's exponent at the best posterior mean on two rays."""
    c, values = spectral.curvature, sample.spectrum.reshape(error.shape)
    precision = spectral.scale[:, None, None] * values + 1
    # The solved direction is best for short means, and the error's own for capped ones.
    rays = np.stack(np.broadcast_arrays(error / precision, error))
    rays /= norms(norms(rays))[..., None, None]
    along = (rays * error).sum(axis=(-2, -1))
    scatter = np.sqrt(squared_norms(rays * np.sqrt(values))).sum(axis=-1) ** 2 + sample.unplaced
    quadratic = c * (scatter + _excess(grid, sample.t, scatter, along)) + grid.prior
    length = np.minimum(grid.max_bet[grid.traces :], sample.t * along / (2 * quadratic))
    gains = length * (sample.t * along - quadratic * length)
    best: Floats = gains.max(axis=0) - 0.5 * _log_det(grid, sample, spectral, distance)
    return best
