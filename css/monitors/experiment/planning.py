"""Reads a pilot sample, and finds how many units an effect needs."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from css.bounds.experiment.cells import CellBound
from css.bounds.experiment.sums import DENOMINATOR, NUMERATOR, Sums, divided
from css.data.columns import column_index
from css.data.summary import Summary
from css.monitors.experiment.batch import Batch
from css.monitors.experiment.groups import Group, columns_read
from css.monitors.experiment.metrics import Metric
from css.monitors.experiment.rows import columns_needed, sums_of_rows
from css.numerics.arrays import Bools, Floats
from css.numerics.checks import number

# The imagined experiment comes in this many equal batches.
_BATCHES = 5
_FEWEST, _MOST = 10.0, 1e13
_TRIED_AT_ONCE, _ROUNDS = 40, 3


class Pilot(NamedTuple):
    """Each group's sums over a pilot's rows, taken as one arm."""

    sums: tuple[Sums, ...]


def read_pilot(rows: object, groups: Sequence[Group]) -> Pilot:
    """Return the sums of a frame, a mapping or a `Summary` that holds the metrics' columns."""
    if isinstance(rows, Pilot):
        return rows
    try:
        if isinstance(rows, Summary):
            return Pilot(tuple(_of_summary(rows, group) for group in groups))
        batch = Batch(rows, columns_needed(groups))
        if not batch.length:
            raise ValueError("there are no rows")
        return Pilot(tuple(sums_of_rows(batch, None, [None], groups)))
    except ValueError as error:
        raise ValueError(f"in the pilot, {error}") from None


def residual_variance(pilot: Sums, *, adjusted: bool = True) -> Floats:
    """Return the variance of a row about its fit, with or without the covariates."""
    u = pilot.residual(pilot.ratio(), pilot.slopes() if adjusted else None)
    return divided(pilot.along(u)[1], pilot.size)


def change_of(metric: Metric, pilot: Sums, lift: object, effect: object) -> tuple[float, float]:
    """Return the effect, and the factor by which it is taken to change the standard deviation."""
    if (lift is None) == (effect is None):
        raise ValueError("give either lift, such as 0.1 for a rise of 10%, or effect")
    level, (lower, upper) = float(pilot.ratio()[0, 0]), metric.limits
    if lift is None:
        shift = number("effect", effect, -math.inf)
    else:
        shift = number("lift", lift, -math.inf) * abs(level)
    if shift == 0 or not lower < level + shift < upper or not lower < level < upper:
        raise ValueError(
            f"the effect must move the pilot's level, {level:g}, within ({lower:g}, {upper:g}), "
            f"got an effect of {shift:g}"
        )
    if metric.exact:  # as a yes-or-no metric's would
        return shift, math.sqrt((1 + shift / (level - lower)) * (1 - shift / (upper - level)))
    # A metric with zeros is taken to be above zero more often, and any other to be shifted.
    grows = level > 0 and level + shift > 0 and pilot.low[0, 0, NUMERATOR] == 0
    return shift, math.sqrt(1 + shift / level) if grows else 1.0


def units_needed(
    bound: CellBound,
    pilot: Sums,
    arm: int,
    effect: float,
    spread: float,
    power: float,
    level: float,
) -> int:
    """Return the least size at which a look detects the `effect` with about this `power`.

    The bound is run on sums like the `pilot`'s, in which the arm's deviations are `spread` times
    larger, and its estimate falls short of the effect by the normal quantile of `power`.
    """
    chances, denominator = bound.design.chances, pilot.mean[0, 0, DENOMINATOR]
    variance = residual_variance(pilot, adjusted=not bound.design.skips)[0, 0] / denominator**2
    shortfall = NormalDist().inv_cdf(power) * math.sqrt(
        variance * (spread**2 / chances[arm] + 1 / chances[0])
    )

    def detected(units: Floats) -> Bools:
        seen = math.copysign(1, effect) * np.maximum(abs(effect) - shortfall / np.sqrt(units), 0)
        batch = _imagined(pilot, np.outer(units / _BATCHES, chances), arm, seen, spread)
        state = bound.start(units.shape, pilot.mean.shape[-1])
        for _ in range(_BATCHES):
            state = bound.advance(state, batch, chances)
        found = bound.estimates(state, level)
        return np.asarray((found.low > 0) | (found.high < 0))[:, arm - 1]

    low, high = _FEWEST, _MOST
    for _ in range(_ROUNDS):
        tried = np.geomspace(low, high, _TRIED_AT_ONCE)
        if not (passed := detected(tried))[-1]:
            raise ValueError(f"an effect of {effect:g} would need over {_MOST:g} units")
        first = int(passed.argmax())
        low, high = tried[max(first - 1, 0)], tried[first]
    return math.ceil(high)


def _imagined(pilot: Sums, sizes: Floats, arm: int, effects: Floats, spread: float) -> Sums:
    """Return batches of these `sizes`, shape (batches, arms), whose `arm` shows the `effects`."""
    like = Sums.empty(sizes.shape, pilot.mean.shape[-1])
    like.mean[:], like.low[:], like.high[:] = pilot.mean, pilot.low, pilot.high
    like.scatter[:] = pilot.scatter / pilot.size[..., None, None] * sizes[..., None, None]
    is_arm = np.arange(sizes.shape[-1]) == arm
    # The arm's numerator becomes spread·(N − rD) + (r + effect)·D.
    shift = np.outer((1 - spread) * pilot.ratio()[0, 0] + effects, is_arm)
    return like._replace(size=sizes).with_numerator(np.where(is_arm, spread, 1.0), shift)


def _of_summary(summary: Summary, group: Group) -> Sums:
    if group.skips or any(metric.cap is not None for metric in group.metrics):
        raise ValueError("a cap or missing='skip' needs rows, not a Summary")
    if summary.columns is None or not summary.count:
        raise ValueError("the Summary must have rows and column names")
    at = np.array(
        [[column_index(x, summary.columns) for x in columns_read(m)] for m in group.metrics]
    )
    scatter = summary.scatter
    if at.shape[1] > 1:
        summary.check_products()
    scatter = (scatter if scatter.ndim == 2 else np.diag(scatter))[at[:, :, None], at[:, None]]
    mean, low, high = (x[at][:, None] for x in (summary.mean, summary.minimum, summary.maximum))
    size = np.full((len(at), 1), float(summary.count))
    return group.completed(Sums(size, mean, scatter[:, None], low, high))
