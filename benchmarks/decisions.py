"""Compares decisions on 20 metrics in [0, 1] with ville's, and prints Markdown tables.

The peer is `ville.EmpiricalBernsteinCS` at α/d in every column, with its default running
intersection. It looks after every row; our tests look each time the stream has grown by 2%.
"""

import argparse
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import ville

import css
from css.numerics.arrays import Floats, Ints

DIM = 20
ALPHA = 0.05
#: By how much the per-column intervals should be narrower, at each time.
WIDTH_TARGETS = {10**4: 0.08, 10**5: 0.20}
WIDTH_TIMES = (10**3, *WIDTH_TARGETS)
#: How much earlier the joint test should stop, for a spread effect on metrics of equal variance.
STOPPING_TARGET = 0.25
HORIZON = 40_000

Row = list[str]


class Law(NamedTuple):
    """Independent rows of `DIM` metrics, with each metric's mean and standard deviation."""

    name: str
    draw: Callable[[np.random.Generator, int], Floats]
    mean: float
    sd: float | Floats


class Effect(NamedTuple):
    """A law whose mean lies `size` standard deviations above the null value, metric by metric."""

    name: str
    law: Law
    size: float | Floats
    has_target: bool = False

    @property
    def null(self) -> Floats:
        """The mean that the tests should reject."""
        return np.full(DIM, self.law.mean - self.size * self.law.sd)


def bernoulli(chance: float, correlation: float = 0.0) -> Law:
    """Return 0/1 metrics. Each copies a shared coin with chance √`correlation`."""

    def draw(rng: np.random.Generator, n: int) -> Floats:
        own, shared = rng.random((n, DIM)) < chance, rng.random((n, 1)) < chance
        return np.where(rng.random((n, DIM)) < correlation**0.5, shared, own).astype(float)

    name = f"Bernoulli({chance:g})" + (f", correlation {correlation:g}" if correlation else "")
    return Law(name, draw, chance, (chance * (1 - chance)) ** 0.5)


def beta(a: float, b: float) -> Law:
    """Return independent Beta(a, b) metrics."""
    mean = a / (a + b)
    sd = (mean * (1 - mean) / (a + b + 1)) ** 0.5
    return Law(f"Beta({a:g}, {b:g})", lambda rng, n: rng.beta(a, b, (n, DIM)), mean, sd)


def uneven() -> Law:
    """Return symmetric Beta metrics whose standard deviations run from 0.05 to 0.45."""
    sd = np.geomspace(0.05, 0.45, DIM)
    a = (0.25 / sd**2 - 1) / 2
    return Law("Beta, sd 0.05 to 0.45", lambda rng, n: rng.beta(a, a, (n, DIM)), 0.5, sd)


LAWS = (
    *map(bernoulli, (0.5, 0.3, 0.05, 0.01)),
    *(beta(a, b) for a, b in ((1, 1), (2, 5), (10, 10))),
)
_PLACES = np.arange(DIM)
EFFECTS = (
    Effect("0.025 sd in all", bernoulli(0.3), 0.025, has_target=True),
    Effect("0.025 sd in all", beta(1, 1), 0.025, has_target=True),
    Effect("0.025 sd in all", beta(10, 10), 0.025, has_target=True),
    Effect("0.025 sd in all", bernoulli(0.3, correlation=0.3), 0.025),
    Effect("0.05 sd in five", bernoulli(0.3), np.where(_PLACES < 5, 0.05, 0.0)),
    Effect("0.1 sd in one", bernoulli(0.3), np.where(_PLACES < 1, 0.1, 0.0)),
    Effect("0.025 sd in all", uneven(), 0.025),
    Effect("0.05 sd in the ten calmest", uneven(), np.where(_PLACES < 10, 0.05, 0.0)),
)


def peer_ends(rows: Floats) -> tuple[Floats, Floats]:
    """Return ville's lower and upper ends after every row, each of the shape of `rows`."""
    fits = [ville.EmpiricalBernsteinCS(alpha=ALPHA / rows.shape[1]).fit(x) for x in rows.T]
    return np.array([fit.lower_ for fit in fits]).T, np.array([fit.upper_ for fit in fits]).T


def narrowing(law: Law, runs: int, seed: int = 0, times: tuple[int, ...] = WIDTH_TIMES) -> Floats:
    """Return 1 − our median width over ville's, at each of `times`."""
    rng, at, ours, theirs = np.random.default_rng(seed), np.array(times) - 1, [], []
    for _ in range(runs):
        rows = law.draw(rng, times[-1])
        path, (low, high) = css.PerColumn(0, 1, alpha=ALPHA).path(rows, times), peer_ends(rows)
        ours.append(path.high - path.low)
        theirs.append(high[at] - low[at])
    ratio: Floats = np.median(ours, axis=(0, 2)) / np.median(theirs, axis=(0, 2))
    return 1 - ratio


def looks(horizon: int) -> Ints:
    """Return times from 100 to `horizon`, 2% apart."""
    steps = int(np.log(horizon / 100) / np.log(1.02)) + 2
    return np.unique(np.geomspace(100, horizon, steps).round().astype(np.int64))


def stopping_times(rows: Floats, null: Floats) -> dict[str, float]:
    """Return when each test first rejects `null`; infinity if it never does."""
    times, (low, high) = looks(len(rows)), peer_ends(rows)
    rejections = np.flatnonzero(((null < low) | (null > high)).any(axis=1))
    joint = css.Bounded(0, 1, alpha=ALPHA)
    batches = np.split(rows, times[:-1])
    stops = {
        "ville": int(rejections[0]) + 1 if len(rejections) else None,
        "p_value": next((joint.t for x in batches if joint.update(x).p_value(null) <= ALPHA), None),
        "sphere": joint.path(rows, times).first_exclusion(null),
        "PerColumn": css.PerColumn(0, 1, alpha=ALPHA).path(rows, times).first_exclusion(null),
    }
    return {test: stop or np.inf for test, stop in stops.items()}


def median_stops(
    effect: Effect, runs: int, seed: int = 0, horizon: int = HORIZON
) -> dict[str, float]:
    """Return each test's median stopping time, over the same `runs` streams."""
    rng = np.random.default_rng(seed)
    stops = [stopping_times(effect.law.draw(rng, horizon), effect.null) for _ in range(runs)]
    return {test: float(np.median([stop[test] for stop in stops])) for test in stops[0]}


def width_table(runs: int = 10) -> Iterator[Row]:
    """Yield a header, then for each law how much narrower `PerColumn` is than ville."""
    yield ["Metrics", *(f"t = {t:,}" for t in WIDTH_TIMES)]
    for law in LAWS:
        gains = zip(WIDTH_TIMES, narrowing(law, runs), strict=True)
        yield [law.name, *(_judged(gain, WIDTH_TARGETS.get(t)) for t, gain in gains)]


def stopping_table(runs: int = 100) -> Iterator[Row]:
    """Yield a header, then for each effect the median stopping times."""
    yield ["Metrics", "Effect", "ville", "p_value", "sphere", "PerColumn", "p_value is earlier by"]
    for effect in EFFECTS:
        stops = median_stops(effect, runs)
        shown = [f"{t:,.0f}" if t < np.inf else f"over {HORIZON:,}" for t in stops.values()]
        gain = 1 - stops["p_value"] / stops["ville"]
        target = STOPPING_TARGET if effect.has_target else None
        yield [effect.law.name, effect.name, *shown, _judged(gain, target)]


def _judged(gain: float, target: float | None) -> str:
    if not np.isfinite(gain):
        return "–"
    verdict = "" if target is None else f" ({'meets' if gain >= target else 'misses'} {target:.0%})"
    return f"{gain:.1%}{verdict}"


def main() -> None:
    """Print both tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100, help="streams for each effect")
    runs = parser.parse_args().runs
    if runs < 1:
        parser.error(f"--runs must be at least 1, got {runs}")
    for title, table in (
        ("Per-column intervals: how much narrower than ville's", width_table(max(1, runs // 10))),
        ("Median rows until the null mean is rejected", stopping_table(runs)),
    ):
        header = next(table)
        print(f"\n## {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
        for row in table:
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
