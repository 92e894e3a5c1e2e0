"""Times every interface against a yardstick in the same run, and prints Markdown tables.

Name sections to run only those, as in `python -m benchmarks.speed batches rows`.
"""

import argparse
import subprocess
import sys
import time
import timeit
import tracemalloc
from collections import deque
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import ville

import css
from benchmarks import experiments
from css import coverage, paper
from css.coverage import streams
from css.coverage.methods import METHODS
from css.data.columns import Layout
from css.data.rows import as_table
from css.data.table import Table, cached_rows
from css.numerics.arrays import Floats
from css.numerics.states import arrays

Row = list[str]
Work = Callable[[], object]

Shape = tuple[int, int]

TARGET_SHAPES = [(10**6, 10), (10**5, 100), (10**4, 1000)]
TARGETS = dict.fromkeys(TARGET_SHAPES, 1.5) | {(10**6, 1): 4.0, (300, 7): 15.0}
OTHER_SHAPES = [(20_000, 33), (700_000, 3)]
# Each builds a monitor for rows that are uniform on the unit cube of this dimension.
SPHERES: dict[str, Callable[[int], Any]] = {
    "Bounded": lambda dim: css.Bounded(0, 1),
    "SubGaussian": lambda dim: css.SubGaussian(0.5),
    "HeavyTailed": lambda dim: css.HeavyTailed(dim / 10),
}
COLUMNS: dict[str, Callable[[int], Any]] = {
    "PerColumn, ranges": lambda dim: css.PerColumn(0, 1),
    "PerColumn, sigma": lambda dim: css.PerColumn(sigma=0.5),
    "PerColumn, variance": lambda dim: css.PerColumn(variance=0.1),
}
MONITORS = SPHERES | COLUMNS | {"Asymptotic": lambda dim: css.Asymptotic()}
# The target for large batches is for these. Those for one column and for few rows are for all.
LARGE = [*SPHERES, "PerColumn, variance"]
OPTION_SHAPES = [(10**6, 1), (400_000, 4), (60_000, 24), (15_000, 150)]
# Each builds a monitor for these rows, which lie between 100 and 101 unless they are Student's t₃.
OPTIONS: dict[str, Callable[[Floats], Any]] = {
    "Bounded": lambda x: css.Bounded(100, 101),
    "Bounded, drifting": lambda x: css.Bounded(100, 101, drifting=True),
    "Bounded, plan": lambda x: css.Bounded(100, 101, plan=css.Plan(len(x), x[:100])),
    "Bounded, population": lambda x: css.Bounded(100, 101, population=2 * len(x)),
    "SubGaussian, proxy": lambda x: css.SubGaussian(proxy=np.eye(x.shape[1]) / 4),
    "HeavyTailed, t₃": lambda x: css.HeavyTailed(x.shape[1] / 30),
    "HeavyTailed, top_variance": lambda x: css.HeavyTailed(x.shape[1] / 30, top_variance=1 / 30),
    "HeavyTailed, contamination": lambda x: css.HeavyTailed(x.shape[1] / 30, contamination=0.01),
    "PerColumn, variance, t₃": lambda x: css.PerColumn(variance=1 / 30),
    "PerColumn, population": lambda x: css.PerColumn(100, 101, population=2 * len(x)),
    "PerColumn, contamination": lambda x: css.PerColumn(variance=1 / 30, contamination=0.01),
    "PerColumn, ranges, skip": lambda x: css.PerColumn(100, 101, missing="skip"),
    "PerColumn, variance, skip": lambda x: css.PerColumn(variance=1 / 30, missing="skip"),
    "PerColumn, contamination, skip": lambda x: css.PerColumn(
        variance=1 / 30, contamination=0.01, missing="skip"
    ),
    "Asymptotic, t₃": lambda x: css.Asymptotic(),
}
CONTAINERS: dict[str, Callable[[Floats], Any]] = {
    "float32": lambda x: x.astype("f4"),
    "pandas": pd.DataFrame,
    "pandas, columns apart": lambda x: pd.DataFrame(dict(enumerate(x.T.copy())), copy=False),
    "Polars": pl.from_numpy,
}


def seconds(work: Work, repeats: int = 5, clock: Callable[[], float] = time.process_time) -> float:
    """Return the best time of a call, looping over short ones. By default it is the CPU's."""
    timer = timeit.Timer(work, timer=clock)
    calls = max(1, round(0.02 / timer.timeit(1)))
    return min(timer.repeat(repeats, calls)) / calls


def elapsed(work: Work) -> float:
    """Return the best time of a call that waits for the disk or for another process."""
    return seconds(work, clock=time.perf_counter)


def cell(ratio: float, limit: float | None = None) -> str:
    """Return a ratio, marked if it is over its target."""
    digits = f"{ratio:.2g}" if ratio < 9.95 else f"{ratio:.0f}"
    return digits + (" (missed)" if limit is not None and ratio > limit else "")


def uniform(shape: Shape) -> Floats:
    """Return the same rows on every run."""
    return np.random.default_rng(0).random(shape)


def label(shape: Shape) -> str:
    """Return a shape as the tables give it."""
    return f"{shape[0]:,} × {shape[1]:,}"


def ingest(name: str, data: Any) -> object:
    """Return the region of a new monitor that has seen `data`."""
    return MONITORS[name](data.shape[1]).update(data).current()


def two_arms(rows: Floats, treated: object, kind: Any = css.Bounded) -> Any:
    """Return a new `TwoArms` that has seen `rows`."""
    return css.TwoArms(kind, lower=0, upper=1).update(rows, np.asarray(treated))


def covariance(rows: Floats, repeats: int = 5) -> float:
    """Return the time of one covariance and its eigenvalues."""
    return seconds(lambda: np.linalg.eigvalsh(np.atleast_2d(np.cov(rows.T))), repeats)


def yardsticks(rows: Floats) -> dict[str, float]:
    """Return, for each monitor, the time that NumPy takes for the moments which it keeps."""
    variance = seconds(lambda: rows.var(axis=0))
    matrix = covariance(rows, 3) if rows.shape[1] > 1 else variance
    rest = matrix if rows.shape == (300, 7) else variance
    return dict.fromkeys(MONITORS, rest) | dict.fromkeys(("Bounded", "Asymptotic"), matrix)


def batches() -> Iterator[Row]:
    """A new monitor, `update` and a region, over NumPy's variance or covariance and eigenvalues."""
    shapes, columns = [*TARGETS, *OTHER_SHAPES], []
    yield ["Monitor", *map(label, shapes)]
    yield ["Target", *(f"{TARGETS[x]:g}" if x in TARGETS else "" for x in shapes)]
    for shape in shapes:
        rows, cells = uniform(shape), []
        base, treated = yardsticks(rows), np.random.default_rng(1).random(len(rows)) < 0.5
        times = {name: seconds(partial(ingest, name, rows), 3) for name in MONITORS}
        for kind, like in (css.Bounded, "Bounded"), (css.PerColumn, "PerColumn, ranges"):
            name, build = f"TwoArms of {kind.__name__}", partial(two_arms, rows, treated, kind)
            times[name], base[name] = seconds(lambda x=build: x().current(), 3), base[like]
        for name, ours in times.items():
            limit = TARGETS.get(shape) if name in LARGE or shape not in TARGET_SHAPES else None
            cells.append(cell(ours / base[name], limit))
        columns.append(cells)
    yield from map(list, zip(times, *columns, strict=True))


def containers() -> Iterator[Row]:
    """The same work from other containers, over the same yardstick on a float64 array."""
    yield ["Container", "Rows × columns", "Target", *LARGE]
    for shape in TARGET_SHAPES:
        base = yardsticks(rows := uniform(shape))
        for kind, hold in CONTAINERS.items():
            data = hold(rows)
            limit = 1.5 if shape[1] == 1000 and kind != "float32" else None
            ratios = [seconds(partial(ingest, name, data), 3) / base[name] for name in LARGE]
            yield [kind, label(shape), f"{limit or ''}", *(cell(x, limit) for x in ratios)]


def objects() -> Iterator[Row]:
    """`HeavyTailed` on 50,000 × 12 rows of Python objects, over making them floats and `var`."""
    rows = uniform((50_000, 12))
    frame = pd.DataFrame(rows, columns=[*"abcdefghijkl"])
    as_floats = partial(np.array, dtype=float)
    held: dict[str, tuple[Any, Callable[[Any], Floats]]] = {
        "List of lists": (rows.tolist(), as_floats),
        "List of records": (frame.to_dict("records"), lambda x: pd.DataFrame(x).to_numpy()),
        "Mapping of lists": (frame.to_dict("list"), lambda x: as_floats([*x.values()]).T),
        "pandas series of vectors": (pd.Series(list(rows)), lambda x: as_floats(x.tolist())),
        "Polars series of lists": (pl.Series(rows.tolist()), lambda x: x.list.to_array(12)),
        "Array of objects": (rows.astype(object), as_floats),
        "pandas, `Decimal`s": (frame.round(2).astype(str).map(Decimal), as_floats),
        "Polars, decimals": (pl.from_numpy(rows).cast(pl.Decimal(9, 2)), lambda x: x.cast(float)),
    }
    yield ["Container", "Ratio"]
    for name, (data, convert) in held.items():
        ours = seconds(lambda data=data: css.HeavyTailed(1.2).update(data).sphere(), 3)
        base = seconds(lambda data=data, convert=convert: np.asarray(convert(data)).var(axis=0), 3)
        yield [name, cell(ours / base)]


def option_rows(shape: Shape) -> dict[str, Floats]:
    """Return the rows for each of the `OPTIONS`."""
    rng = np.random.default_rng(2)
    rows, heavy = 100 + rng.beta(2, 5, shape), 100 + rng.standard_t(3, shape) / 10
    gapped = np.where(rng.random(shape) < 0.1, np.nan, rows)
    return {x: gapped if "skip" in x else heavy if "t₃" in x else rows for x in OPTIONS}


def ingest_option(name: str, rows: Floats) -> object:
    """Return the region of one of the `OPTIONS` that has seen `rows`."""
    return OPTIONS[name](rows).update(rows).current()


def options() -> Iterator[Row]:
    """As `batches`, with each further setting, on skewed rows that lie far from zero."""
    yield ["Monitor", *map(label, OPTION_SHAPES)]
    columns = []
    for shape in OPTION_SHAPES:
        data, cells = option_rows(shape), []
        base = yardsticks(data["Bounded"])
        for name, rows in data.items():
            ours = seconds(partial(ingest_option, name, rows), 3)
            has_matrix = any(x in name for x in ("Bounded", "Asymptotic", "top_variance", "proxy"))
            ratio = ours / base["Bounded" if has_matrix else "SubGaussian"]
            cells.append(cell(ratio, TARGETS.get(shape)))
        columns.append(cells)
    yield from map(list, zip(OPTIONS, *columns, strict=True))


def parts() -> Iterator[Row]:
    """One part of some work that misses its target, over the yardstick of the whole."""

    def read(*tables: Table) -> None:
        for table in tables:
            deque(table.unchecked_blocks(cached_rows(table.dim), only_summed=True), maxlen=0)

    yield ["Part", "Target of the whole", "Ratio"]
    rows, treated = uniform((10**6, 1)), np.random.default_rng(1).random(10**6) < 0.5
    ratio = seconds(lambda: read(*as_table(rows, Layout()).split(treated))) / seconds(rows.var)
    yield ["Splitting one column between two arms", "4", cell(ratio)]
    rows = uniform((10**4, 1000))
    for kind in "Polars", "pandas, columns apart":
        frame = CONTAINERS[kind](rows)
        ours = seconds(lambda frame=frame: read(as_table(frame, Layout())))
        ratio = ours / seconds(partial(rows.var, axis=0))
        yield [f"Gathering 1,000 columns: {kind}", "1.5", cell(ratio)]
    rows, treated = uniform((300, 7)), treated[:300]
    ratio = seconds(two_arms(rows, treated).sphere) / covariance(rows)
    yield ["Two arms' radii at 300 × 7", "15", cell(ratio)]


def wide() -> Iterator[Row]:
    """`Bounded` on wide rows, over one covariance and its eigenvalues."""
    yield ["Work", "Rows × columns", "Target", "Ratio"]
    for shape in (5000, 500), (5000, 1024):
        data = uniform(shape)
        ratio = seconds(partial(css.Bounded(0, 1).path, data), 1) / covariance(data, 2)
        yield ["`path`, default looks", label(shape), "20", cell(ratio, 20)]
    data = uniform(shape := (8000, 3072))
    ratio = seconds(partial(ingest, "Bounded", data), 1) / covariance(data, 1)
    yield ["`update` and a region", label(shape), "0.5", cell(ratio, 0.5)]


def paths() -> Iterator[Row]:
    """Paths over 10⁶ × 10 rows, over ville's empirical-Bernstein sequence on each column."""
    rows = uniform((10**6, 10))
    peer = seconds(lambda: [ville.EmpiricalBernsteinCS().fit(column) for column in rows.T], 3)
    yield ["Path", "Target", "Ratio"]
    for name, make in SPHERES.items():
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
    for name, make in (SPHERES | COLUMNS).items():
        monitor = make(10).update(history)
        ratio = replay(lambda row, monitor=monitor: monitor.update(row).current()) / base
        yield [name, "0.5", cell(ratio, 0.5)]


def others() -> Iterator[Row]:
    """The remaining features, on 10⁶ × 10 rows where they take any."""
    yield ["Work", "Yardstick", "Target", "Ratio"]
    data = uniform((10**6, 10))
    summary = seconds(
        lambda: css.Bounded.from_summary(css.Summary.of(data), lower=0, upper=1).sphere()
    )
    yield ["A summary and its sphere", "covariance", "", cell(summary / covariance(data))]
    columns = css.PerColumn(0, 1).update(data)
    start = partial(css.PerColumn.from_summary, css.Summary.of(data), lower=0, upper=1)
    yield [
        "`PerColumn.from_summary`",
        "one region",
        "",
        cell(seconds(start) / seconds(columns.current)),
    ]
    monitor = css.Bounded(0, 1).update(data)
    for question in (monitor.interval, monitor.p_value):
        ratio = seconds(partial(question, np.full(10, 0.5))) / seconds(monitor.sphere)
        yield [f"`Bounded.{question.__name__}`", "`sphere`", "", cell(ratio)]
    arms = two_arms(data, np.random.default_rng(1).random(len(data)) < 0.5)
    # A search is short for a point well inside the region, so each takes its worst.
    for searcher, truth, limit in ((columns, 0.5, 2), (arms, 0.0, 8)):
        worst = max(seconds(partial(searcher.p_value, truth + x)) for x in (0.002, 0.004, 0.1))
        ratio, name = worst / seconds(searcher.current), type(searcher).__name__
        yield [f"`{name}.p_value`", "one region", f"{limit}", cell(ratio, limit)]
    for case, ours, allowed in experiments.speeds():
        work = f"`Experiment.update` and `table`, {case}"
        yield [work, "1.5 `groupby` + `unique`", "1", cell(ours / allowed, 1)]

    sequence, stream = paper.EmpiricalBernstein(1.0), streams.UniformSphere(10)
    simulate = partial(coverage.simulate, sequence, stream, horizon=10**4, paths=1000, seed=0)
    rng = np.random.default_rng(0)
    normals = seconds(lambda: [rng.standard_normal(10**6)[0] for _ in range(100)], 1)
    ratio = seconds(partial(simulate, progress=False), 1) / normals
    yield ["Simulate Theorem 1: 1,000 × 10⁴ × 10", "drawing as many normals", "3", cell(ratio, 3)]

    ours, base = (
        elapsed(partial(subprocess.run, [sys.executable, "-c", f"import {name}"], check=True))
        for name in ("css", "numpy")
    )
    yield ["`import css`", "`import numpy`", "2.5", cell(ours / base, 2.5)]


def saving() -> Iterator[Row]:
    """`save` and `load` of `Bounded`, over `np.savez` and `np.load` of as many numbers."""
    yield ["Columns", "Target", "`save`", "`load`"]
    for dim in (10, 300, 1024):
        monitor = css.Bounded(0, 1).update(uniform((100, dim)))
        numbers = np.concatenate([*map(np.ravel, arrays((monitor.state, monitor.watch.groups)))])
        with TemporaryDirectory() as folder:
            ours, theirs = f"{folder}/monitor.css", f"{folder}/numbers.npz"
            write = elapsed(partial(css.save, monitor, ours))
            write /= elapsed(partial(np.savez, theirs, numbers))
            read = elapsed(partial(css.load, ours)) / elapsed(lambda x=theirs: dict(np.load(x)))
        yield [f"{dim:,}", "3", cell(write, 3), cell(read, 3)]


def growth(work: Callable[[Any], object], short: object, long: object) -> str:
    """Return the time a row on ten times the rows over that on the `short` ones, and the memory."""
    ratio = seconds(partial(work, long), 2) / seconds(partial(work, short), 2) / 10
    tracemalloc.start()
    work(long)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return f"{cell(ratio)}; {megabytes:.0f} MB" + " (missed)" * (megabytes > 64)


def scaling() -> Iterator[Row]:
    """Time a row at ten times the rows, over that at the usual size; then peak extra memory."""
    shapes, columns = [*TARGET_SHAPES, (10**6, 1)], []
    yield ["Monitor", *(label((10 * n, dim)) for n, dim in shapes)]
    for n, dim in shapes:
        data = uniform((10 * n, dim))
        treated = np.random.default_rng(1).random(len(data)) < 0.5
        feeds: list[Callable[[Floats], object]] = [partial(ingest, name) for name in MONITORS]
        feeds.append(lambda x, arm=treated: two_arms(x, arm[: len(x)]).sphere())
        columns.append([growth(feed, data[:n], data) for feed in feeds])
    yield from map(list, zip([*MONITORS, "TwoArms of Bounded"], *columns, strict=True))


def interfaces() -> Iterator[Row]:
    """As `scaling`, for the further settings, containers, paths, summaries and experiments."""
    shapes, columns = [(500_000, 3), (15_000, 150)], []
    yield ["Work", *(label((10 * n, dim)) for n, dim in shapes)]
    for n, dim in shapes:
        data, cells = option_rows((10 * n, dim)), {}
        for name, rows in data.items():
            cells[name] = growth(partial(ingest_option, name), rows[:n], rows)
        rows = uniform((10 * n, dim))
        for kind, hold in CONTAINERS.items():
            feed = partial(ingest, "HeavyTailed")
            cells[f"HeavyTailed, from {kind}"] = growth(feed, hold(rows[:n]), hold(rows))
        for name in [*SPHERES, "PerColumn, ranges"]:
            cells[f"{name}, `path`"] = growth(MONITORS[name](dim).path, rows[:n], rows)
        cells["`Summary.of`"] = growth(css.Summary.of, rows[:n], rows)
        arm, names = np.random.default_rng(1).integers(3, size=len(rows)), [*map(str, range(dim))]
        table = dict(zip(names, rows.T.copy(), strict=True)) | {"arm": arm}
        for kind, hold in {"pandas": pd.DataFrame, "Polars": pl.DataFrame}.items():
            frame = hold(table)
            cells[f"`Experiment`, from {kind}"] = growth(partial(analyse, names), frame[:n], frame)
        columns.append(cells)
    yield from ([name, *(cells[name] for cells in columns)] for name in columns[0])


def analyse(metrics: list[str], frame: object) -> object:
    """Return the table of a new experiment of three even arms."""
    experiment = css.Experiment(dict.fromkeys(range(3), 1 / 3), {x: css.Mean() for x in metrics})
    return experiment.update(frame, arm="arm", unit=None).table()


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
    f.__name__: f
    for f in (
        *(batches, containers, objects, options, parts, wide, paths, rows, others),
        *(saving, scaling, interfaces, catalogue),
    )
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
