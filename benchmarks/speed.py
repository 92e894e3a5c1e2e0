"""Times every interface against a yardstick in the same run, and prints Markdown tables.

Name sections to run only those, as in `python -m benchmarks.speed batches rows`.
"""

import argparse
import subprocess
import sys
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import ville

import css
from css import coverage, paper
from css.coverage import streams
from css.coverage.methods import METHODS
from css.numerics.arrays import Floats

Row = list[str]
Work = Callable[[], object]

TARGET_SHAPES = [(10**6, 10), (10**5, 100), (10**4, 1000)]
OTHER_SHAPES = [(300, 7), (20_000, 33), (700_000, 3), (3000, 2500), (10**6, 1)]
# Each builds a monitor for rows that are uniform on the unit cube of this dimension.
MONITORS: dict[str, Callable[[int], Any]] = {
    "Bounded": lambda dim: css.Bounded(0, 1),
    "SubGaussian": lambda dim: css.SubGaussian(0.5),
    "HeavyTailed": lambda dim: css.HeavyTailed(dim / 10),
}
COLUMN_SETTINGS: dict[str, dict[str, Any]] = {
    "ranges": {"lower": 0, "upper": 1},
    "sigma": {"sigma": 0.5},
    "variance": {"variance": 0.1},
}


def seconds(work: Work, repeats: int = 5) -> float:
    """Return the best time of a call, looping over short ones."""
    calls = max(1, round(0.05 / timeit.timeit(work, number=1)))
    return min(timeit.repeat(work, number=calls, repeat=repeats)) / calls


def cell(ratio: float, limit: float | None = None) -> str:
    """Return a ratio, marked if it is over its target."""
    digits = f"{ratio:.2g}" if ratio < 10 else f"{ratio:.0f}"
    return digits + (" (missed)" if limit is not None and ratio > limit else "")


def uniform(shape: tuple[int, int]) -> Floats:
    """Return the same rows on every run."""
    return np.random.default_rng(0).random(shape)


def ingest(name: str, data: Any) -> object:
    """Return the sphere of a new monitor that has seen `data`."""
    return MONITORS[name](data.shape[1]).update(data).sphere()


def yardstick(name: str, rows: Floats) -> float:
    """Return the time that NumPy takes for the moments which this monitor keeps."""
    if name == "Bounded" and 1 < rows.shape[1] <= 1024:
        return seconds(lambda: np.linalg.eigvalsh(np.cov(rows.T)))
    return seconds(lambda: rows.var(axis=0))


def batches() -> Iterator[Row]:
    """`update` and `sphere`, over NumPy's variance (covariance and eigenvalues for `Bounded`)."""
    yield ["Rows × columns", "Target", *MONITORS]
    for shape in TARGET_SHAPES + OTHER_SHAPES:
        rows, limit = uniform(shape), 1.5 if shape in TARGET_SHAPES else None
        ratios = [seconds(partial(ingest, name, rows)) / yardstick(name, rows) for name in MONITORS]
        yield [f"{shape[0]:,} × {shape[1]}", f"{limit or ''}", *(cell(x, limit) for x in ratios)]


def containers() -> Iterator[Row]:
    """The same work from other containers, over the same yardstick on a float64 array."""
    yield ["Container", "Rows × columns", *MONITORS]
    for shape in TARGET_SHAPES:
        rows = uniform(shape)
        base = {name: yardstick(name, rows) for name in MONITORS}
        held = {
            "float32": rows.astype("f4"),
            "pandas": pd.DataFrame(rows),
            "Polars": pl.from_numpy(rows),
        }
        for kind, data in held.items():
            ratios = [seconds(partial(ingest, name, data)) / base[name] for name in MONITORS]
            yield [kind, f"{shape[0]:,} × {shape[1]}", *map(cell, ratios)]


def paths() -> Iterator[Row]:
    """Paths over 10⁶ × 10 rows, over ville's empirical-Bernstein sequence on each column."""
    rows = uniform((10**6, 10))
    peer = seconds(lambda: [ville.EmpiricalBernsteinCS().fit(column) for column in rows.T], 3)
    yield ["Path", "Target", "Ratio"]
    for name, make in MONITORS.items():
        limit = 0.1 if name == "Bounded" else None
        ratio = seconds(partial(make(10).path, rows)) / peer
        yield [f"{name}, default looks", f"{limit or ''}", cell(ratio, limit)]
    every_t = partial(paper.EmpiricalBernstein(4).path, rows, np.arange(1, len(rows) + 1))
    yield ["Theorem 1, every t", "0.25", cell(seconds(every_t) / peer, 0.25)]


def rows() -> Iterator[Row]:
    """One row and a fresh region at d = 10, over ville's `update` and `interval` on each column."""
    history = uniform((1000, 10))
    peers = [ville.EmpiricalBernsteinCS().fit(column) for column in history.T]

    def peer_step(row: Floats) -> None:
        for peer, value in zip(peers, row, strict=True):
            peer.update(value)
            peer.interval()

    def replay(step: Callable[[Floats], object]) -> float:
        return seconds(lambda: [step(row) for row in history[:100]])

    yield ["Sequence", "Target", "Ratio"]
    base = replay(peer_step)
    for name, make in MONITORS.items():
        monitor = make(10).update(history)
        ratio = replay(lambda row, monitor=monitor: monitor.update(row).sphere()) / base
        yield [name, "0.5", cell(ratio, 0.5)]
    for name, settings in COLUMN_SETTINGS.items():
        columns = css.PerColumn(**settings).update(history)
        ratio = replay(lambda row, columns=columns: columns.update(row).intervals()) / base
        yield [f"PerColumn, {name}", "0.5", cell(ratio, 0.5)]


def others() -> Iterator[Row]:
    """The remaining features, on 10⁶ × 10 rows where they take any."""
    yield ["Work", "Yardstick", "Target", "Ratio"]
    data = uniform((10**6, 10))
    summary = seconds(
        lambda: css.Bounded.from_summary(css.Summary.of(data), lower=0, upper=1).sphere()
    )
    yield ["A summary and its sphere", "covariance", "", cell(summary / yardstick("Bounded", data))]
    variance = seconds(lambda: data.var(axis=0))
    for name, settings in COLUMN_SETTINGS.items():
        time = seconds(lambda settings=settings: css.PerColumn(**settings).update(data).intervals())
        yield [f"`PerColumn`, {name}", "variance", "", cell(time / variance)]
    treated = data[:, 0] < 0.5
    time = seconds(
        lambda: css.TwoArms(css.Bounded, lower=0, upper=1).update(data, treated).sphere()
    )
    yield ["`TwoArms` of `Bounded`", "covariance", "", cell(time / yardstick("Bounded", data))]
    monitor = css.Bounded(0, 1).update(data)
    for question in (monitor.interval, monitor.p_value):
        ratio = seconds(partial(question, np.full(10, 0.5))) / seconds(monitor.sphere)
        yield [f"`Bounded.{question.__name__}`", "`sphere`", "", cell(ratio)]
    columns = css.PerColumn(0, 1).update(data)
    arms = css.TwoArms(css.Bounded, lower=0, upper=1).update(data, treated)
    for searcher, region in ((columns, columns.intervals), (arms, arms.sphere)):
        ratio = seconds(partial(searcher.p_value, 0.1)) / seconds(region)
        yield [f"`{type(searcher).__name__}.p_value`", f"`{region.__name__}`", "", cell(ratio)]

    sequence, stream = paper.EmpiricalBernstein(1.0), streams.UniformSphere(10)
    simulate = partial(coverage.simulate, sequence, stream, horizon=10**4, paths=1000, seed=0)
    rng = np.random.default_rng(0)
    normals = seconds(lambda: [rng.standard_normal(10**6)[0] for _ in range(100)], 1)
    ratio = seconds(partial(simulate, progress=False), 1) / normals
    yield ["Simulate Theorem 1: 1,000 × 10⁴ × 10", "drawing as many normals", "3", cell(ratio, 3)]

    ours, base = (
        seconds(partial(subprocess.run, [sys.executable, "-c", f"import {name}"], check=True))
        for name in ("css", "numpy")
    )
    yield ["`import css`", "`import numpy`", "2.5", cell(ours / base, 2.5)]


def saving() -> Iterator[Row]:
    """`save` and `load` of `Bounded`, over `np.savez` and `np.load` of its state."""
    yield ["Columns", "Target", "`save`", "`load`"]
    for dim in (10, 300, 1024):
        monitor = css.Bounded(0, 1).update(uniform((100, dim)))
        numbers = np.concatenate([np.ravel(field) for field in monitor.state])
        with TemporaryDirectory() as folder:
            ours, theirs = f"{folder}/monitor.css", f"{folder}/numbers.npz"
            write = seconds(partial(css.save, monitor, ours))
            write /= seconds(partial(np.savez, theirs, numbers))
            read = seconds(partial(css.load, ours)) / seconds(lambda x=theirs: dict(np.load(x)))
        yield [f"{dim:,}", "3", cell(write, 3), cell(read, 3)]


def scaling() -> Iterator[Row]:
    """Time a row at ten times the rows, over that at the usual size; then peak extra memory."""
    yield ["Rows × columns", *MONITORS]
    for n, dim in TARGET_SHAPES:
        data, cells = uniform((10 * n, dim)), []
        for name in MONITORS:
            long, short = (seconds(partial(ingest, name, part), 2) for part in (data, data[:n]))
            tracemalloc.start()
            MONITORS[name](dim).update(data)
            megabytes = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            cells.append(
                f"{cell(long / short / 10)}; {megabytes:.0f} MB" + " (missed)" * (megabytes > 64)
            )
        yield [f"{10 * n:,} × {dim}", *cells]


def catalogue() -> Iterator[Row]:
    """`update` and `sphere` on 10⁵ × 10 rows for every bound, over NumPy's variance."""
    yield ["Bound", "Ratio"]
    for name, method in METHODS.items():
        stream = streams.TwoPoint(int(min(10, method.kind.max_dim)))
        data = stream.sample(10**5, seed=0)
        if name.split()[0] in paper.__all__:
            build = partial(method.build, stream, horizon=len(data))
            time = seconds(lambda build=build, data=data: build().update(data).sphere(), 2)
            yield [name, cell(time / seconds(partial(data.var, axis=0)))]


SECTIONS = {
    f.__name__: f for f in (batches, containers, paths, rows, others, saving, scaling, catalogue)
}


def main() -> None:
    """Print the sections that the command line names, or all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", choices=[[], *SECTIONS], metavar="section")
    for name in parser.parse_args().sections or SECTIONS:
        print(f"\n{SECTIONS[name].__doc__}\n")
        for index, row in enumerate(SECTIONS[name]()):
            print(f"| {' | '.join(row)} |", flush=True)
            if index == 0:
                print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
