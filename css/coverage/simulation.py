"""Runs a sequence along many paths of a stream."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np
from joblib import delayed
from numpy.typing import ArrayLike

from css.coverage.report import Report
from css.coverage.streams.arms import Arms
from css.coverage.streams.base import Stream, laid_out
from css.coverage.workers import gathered
from css.monitors.sequence import ConfidenceSequence
from css.monitors.two_arms import TwoArms
from css.numerics.arrays import Bools, Floats, Ints
from css.numerics.checks import count
from css.numerics.states import arrays, at_look, look_schedule, pieces

# Paths run in batches and rows in blocks. Their sizes depend on neither the workers nor the
# sequence, so one seed gives every sequence the same rows on any machine.
_BATCH_PATHS = 250
_STEP_SIZE = 2**13
_BLOCK_SIZE = 2**16
# Numbers in the states that one call of `advance` may return.
_STATES_SIZE = 2**20
_CHECKPOINTS = 100

# The rows before a run, its rows, its looks, how many of those are judged, and the targets there.
_Run: TypeAlias = tuple[int, Floats, Ints, int, Floats]


class _Plan(NamedTuple):
    #: With `Arms`, the sequence that each arm follows.
    sequence: ConfidenceSequence[Any]
    stream: Stream
    order: list[int] | slice
    times: Ints
    checkpoints: Ints
    radii: bool


class _Judged(NamedTuple):
    """Some looks at every path. `radii` gives those at a few places among them."""

    t: Ints
    ratios: Floats
    rung: Bools
    radii: Callable[[Ints], Floats]


class _Batch(NamedTuple):
    running_ratios: Floats
    radii: Floats
    final_ratios: Floats
    first_miss: Floats
    alarmed: Bools


def simulate(
    sequence: ConfidenceSequence[Any] | TwoArms,
    stream: Stream,
    *,
    horizon: int,
    paths: int,
    seed: int,
    times: ArrayLike | None = None,
    radii: bool = True,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Report:
    """Measure how often `sequence` ever misses the mean of `stream`.

    The stream need not meet the sequence's assumptions, and its rows are not checked against a
    declared support: that is how to see what breaks. The sequence's own rows play no part.

    Parameters
    ----------
    sequence : ConfidenceSequence or TwoArms
    stream : Stream
        If its columns and the sequence's bounds both have names, they are matched by name.
        `TwoArms` takes `streams.Arms`; any other stream feeds both arms, in turn.
    horizon : int
        The number of rows in a path.
    paths : int
        The number of independent paths.
    seed : int
        With the same stream, horizon and paths, it gives every sequence the same rows.
    times : array_like, optional
        Increasing times at which to look. The default is every t, or the one time of a
        fixed-time bound, which is looked at in any case.
    radii : bool
        Whether to record the median radius, which calls `region` at up to 100 looks.
    n_jobs : int, optional
        joblib's number of workers; `joblib.parallel_config` chooses the backend. Neither
        changes the result.
    progress : bool
        Whether to show a bar once the run has taken ten seconds.

    Returns
    -------
    Report

    Examples
    --------
    >>> from css.coverage.streams import TwoPoint
    >>> from css.paper import EmpiricalBernstein
    >>> report = simulate(EmpiricalBernstein(1.0), TwoPoint(3), horizon=500, paths=100, seed=0)
    >>> report.misses, report.scaled(0.05).miss_rate > 0.5
    (0, True)
    """
    if not isinstance(sequence, ConfidenceSequence | TwoArms):
        raise ValueError(
            f"sequence must be a ConfidenceSequence object or TwoArms, got {sequence!r}"
        )
    if not isinstance(stream, Stream):
        raise ValueError(f"stream must be a Stream (Resampled wraps data), got {type(stream)}")
    if isinstance(sequence, TwoArms):
        each, stream = sequence.arm, stream if isinstance(stream, Arms) else Arms(stream, stream)
    elif isinstance(stream, Arms):
        raise ValueError(f"{stream!r} needs css.TwoArms, got {type(sequence).__name__}")
    else:
        each = sequence
    each.check_dim(stream.dim)
    if sequence.dim not in (None, stream.dim):
        raise ValueError(f"the sequence has {sequence.dim} columns, but the stream {stream.dim}")
    horizon, paths, seed = count("horizon", horizon), count("paths", paths), count("seed", seed, 0)
    looks = _looks(times, horizon, sequence.assumptions.fixed_time)
    plan = _Plan(each, stream, _order(sequence, stream), looks, _checkpoints(looks), radii)

    width = min(_BATCH_PATHS, max(1, _STEP_SIZE // stream.dim))
    sizes = [min(width, paths - first) for first in range(0, paths, width)]
    seeds = np.random.SeedSequence(seed).spawn(len(sizes))
    tasks = [delayed(_run_batch)(plan, horizon, *batch) for batch in zip(sizes, seeds, strict=True)]
    batches = gathered(tasks, "batch", n_jobs, progress)
    joined = _Batch(*[np.concatenate(parts, axis=-1) for parts in zip(*batches, strict=True)])
    return Report(
        sequence=type(sequence).__name__,
        stream=repr(stream),
        alpha=sequence.alpha,
        times=looks,
        checkpoints=plan.checkpoints,
        running_ratios=joined.running_ratios,
        final_ratios=joined.final_ratios,
        first_miss=joined.first_miss,
        alarmed=joined.alarmed,
        median_radius=_medians(joined.radii) if radii else None,
    )


def _order(sequence: ConfidenceSequence[Any] | TwoArms, stream: Stream) -> list[int] | slice:
    """Return the index that puts the stream's columns in the order of the sequence's bounds."""
    order = sequence.declared.match(stream.columns)[0] if stream.columns else []
    return slice(None) if order == sorted(order) else order  # a slice copies nothing


def _looks(times: ArrayLike | None, horizon: int, fixed_time: int | None) -> Ints:
    if fixed_time is not None:
        if fixed_time > horizon:
            raise ValueError(f"horizon must reach the fixed time {fixed_time}, got {horizon}")
        return np.union1d(look_schedule([] if times is None else times, horizon), [fixed_time])
    looks = np.arange(1, horizon + 1) if times is None else look_schedule(times, horizon)
    if not len(looks):
        raise ValueError("times must hold at least one time, got none")
    return looks


def _checkpoints(times: Ints) -> Ints:
    if len(times) <= _CHECKPOINTS:
        return times
    spaced = np.rint(np.geomspace(times[0], times[-1], _CHECKPOINTS))
    return np.unique(times[np.searchsorted(times, spaced)])


def _medians(radii: Floats) -> Floats:
    given = [row[~np.isnan(row)] for row in radii]
    return np.array([np.median(row) if len(row) else np.nan for row in given])


def _run_batch(plan: _Plan, horizon: int, paths: int, seed: np.random.SeedSequence) -> _Batch:
    sequence, checkpoints = plan.sequence, plan.checkpoints
    running, radii = np.full((2, len(checkpoints), paths), np.nan)
    worst, first_miss = np.zeros(paths), np.full(paths, np.inf)
    alarmed = np.zeros(paths, dtype=bool)
    judge = _two_arms if isinstance(plan.stream, Arms) else _one_stream
    for t, ratios, rung, radii_at in judge(plan, _runs(plan, horizon, paths, seed)):
        shape = (len(t), paths)
        if np.shape(ratios) != shape:
            raise ValueError(
                f"{type(sequence).__name__} must give a region for each look and path, shape "
                f"{shape}, got {np.shape(ratios)}"
            )
        # A NaN or a negative radius must never pass for coverage, even if the ratio is −0.
        ratios = np.where(np.isnan(ratios) | np.signbit(ratios), np.inf, ratios)
        silent = np.broadcast_to(rung, shape) | alarmed
        if silent.any():
            silent = np.logical_or.accumulate(silent, axis=0)
            ratios, alarmed = np.where(silent, 0.0, ratios), silent[-1]

        low, high = np.searchsorted(checkpoints, [t[0], t[-1] + 1])
        if low < high:
            places = np.searchsorted(t, checkpoints[low:high])
            running[low:high] = np.maximum(worst, np.maximum.accumulate(ratios, axis=0)[places])
            if plan.radii:
                radii[low:high] = np.where(silent[places], np.nan, radii_at(places))

        largest = ratios.max(axis=0)
        new = (largest > 1) & (worst <= 1)
        first_miss[new] = t[np.argmax(ratios[:, new] > 1, axis=0)]
        worst = np.maximum(worst, largest)
    return _Batch(running, radii, ratios[-1], first_miss, alarmed)


def _one_stream(plan: _Plan, runs: Iterator[_Run]) -> Iterator[_Judged]:
    sequence = plan.sequence
    state = sequence.start(plan.stream.dim)

    def radii(states: Any, places: Ints) -> Floats:
        return sequence.region(at_look(states, places))[1]

    for first, rows, looks, wanted, means in runs:
        states = sequence.advance(state, rows, looks)
        state, states = at_look(states, -1), at_look(states, slice(wanted))
        if wanted:
            with np.errstate(divide="ignore", invalid="ignore"):
                ratios = sequence.error_ratio(states, means)
            rung = sequence.contradicted(states)
            yield _Judged(first + looks[:wanted], ratios, rung, partial(radii, states))


def _two_arms(plan: _Plan, runs: Iterator[_Run]) -> Iterator[_Judged]:
    """Advance each arm by its own rows. At a look with no new ones, it keeps its last region."""
    arm, stream = plan.sequence, cast(Arms, plan.stream)
    held = [arm.start(stream.dim)] * 2
    empty = [np.array(False), *arm.edges_without_rows(stream.dim)]
    latest = [empty, empty]
    for first, rows, looks, wanted, means in runs:
        treated, sides = stream.treated(first, len(rows)), []
        for side, own in enumerate((~treated, treated)):
            counts = np.cumsum(own)[looks - 1]
            stops, new = np.unique(counts[counts > 0]), latest[side]
            if len(stops):
                states = arm.advance(held[side], rows[own], stops)
                held[side], new = (
                    at_look(states, -1),
                    [arm.contradicted(states), *arm.edges(states)],
                )
            found = [np.empty((1 + len(stops), rows.shape[1], *x.shape), x.dtype) for x in empty]
            for x, before, after in zip(found, latest[side], new, strict=True):
                x[0], x[1:] = before, after
            latest[side], at = (
                [x[-1] for x in found],
                np.searchsorted(stops, counts[:wanted], "right"),
            )
            rung, *edges = (x[at] for x in found)
            sides.append((rung, arm.path_of(counts[:wanted], edges, None)))
        if wanted:
            (control_rung, control), (rung, treatment) = sides
            path = treatment.minus(control, "")
            with np.errstate(divide="ignore", invalid="ignore"):
                ratios = path.error_ratios(means)
            yield _Judged(
                first + looks[:wanted], ratios, control_rung | rung, path.radii.__getitem__
            )


def _runs(plan: _Plan, horizon: int, paths: int, seed: np.random.SeedSequence) -> Iterator[_Run]:
    """Yield the stream in runs that are short enough for their states to fit in memory."""
    stream, times, rng = plan.stream, plan.times, np.random.default_rng(seed)
    size = sum(map(np.size, arrays(plan.sequence.start(stream.dim))))
    group = max(1, _STATES_SIZE // (paths * size))
    n = min(horizon, max(1, _BLOCK_SIZE // (paths * stream.dim)))
    blocks = stream.blocks(rng, n, paths)
    for first in range(0, times[-1], n):
        rows, target = map(np.asarray, next(blocks))
        if rows.shape != (n, paths, stream.dim):
            raise ValueError(
                f"{stream!r} must give rows of shape {n, paths, stream.dim}, got {rows.shape}"
            )
        if np.shape(target) not in ((stream.dim,), (n, 1, stream.dim), rows.shape):
            raise ValueError(
                f"{stream!r} must give a target of shape {(stream.dim,)}, {n, 1, stream.dim} or "
                f"{rows.shape}, got {np.shape(target)}"
            )
        rows, target = laid_out(rows[..., plan.order])[: times[-1] - first], target[..., plan.order]
        if np.isnan(rows.min()):
            raise ValueError(f"{stream!r} gave a row with a NaN")
        for span, looks, wanted in pieces(times, first, len(rows), group):
            means = target if np.ndim(target) == 1 else target[span.start + looks[:wanted] - 1]
            yield first + span.start, rows[span], looks, wanted, means
