import dataclasses
import tracemalloc

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

from css import Assumptions, PerColumn, paper
from css.coverage import (
    AverageSequence,
    NormalRegion,
    PlugInNormalRegion,
    simulate,
    simulation,
    streams,
    workers,
)


class Recorded(streams.Stream):
    """Keeps the rows that it gave out."""

    def __init__(self, stream):
        super().__init__(stream.mean)
        self.stream, self.given = stream, []

    def blocks(self, rng, n, paths):
        for rows, target in self.stream.blocks(rng, n, paths):
            self.given.append(rows.copy())
            yield rows, target


class Scripted(NormalRegion):
    """The normal region with its radius, and its alarm, given as functions of t."""

    def __init__(self, radius, alarm=lambda t: t < 0):
        super().__init__(np.eye(2))
        self._radius, self._alarm = radius, alarm

    def region(self, state):
        return super().region(state)[0], self._radius(state.t)

    def contradicted(self, state):
        return self._alarm(state.t)


def run(sequence, stream=None, **options):
    options = {"horizon": 50, "paths": 20, "seed": 1} | options
    return simulate(sequence, stream or streams.Gaussian(2), **options)


def assert_same(first, second):
    np.testing.assert_equal(dataclasses.asdict(first), dataclasses.asdict(second))


@pytest.mark.parametrize("times", [None, [3, 4, 5, 21, 22, 64, 129]])
@pytest.mark.parametrize(("block", "states"), [(2**16, 2**20), (7 * 24, 2**20), (20 * 24, 200)])
@pytest.mark.parametrize("drifts", [False, True])
def test_report_agrees_with_each_path_run_alone(monkeypatch, times, block, states, drifts):
    monkeypatch.setattr(simulation, "_BLOCK_SIZE", block)
    monkeypatch.setattr(simulation, "_STATES_SIZE", states)
    source = streams.Gaussian(2, mean=[1, -2])
    source = streams.Drifting(source, period=40) if drifts else source
    stream, sequence = Recorded(source), paper.SemiEmpirical(0.02)
    report = run(sequence, stream, horizon=130, paths=12, times=times)

    t = report.times
    targets = source.targets(130)[t - 1] if drifts else source.mean
    paths = [sequence.path(rows, t) for rows in np.concatenate(stream.given).swapaxes(0, 1)]
    ratios = np.array([np.linalg.norm(p.centers - targets, axis=1) / p.radii for p in paths])
    factor = np.median(ratios.max(axis=1))
    places = np.searchsorted(t, report.checkpoints)
    running = np.maximum.accumulate(ratios, axis=1)
    np.testing.assert_array_equal(t, times or np.arange(1, 131))
    np.testing.assert_allclose(report.running_ratios, running.T[places])
    np.testing.assert_allclose(report.median_radius, np.median([p.radii for p in paths], 0)[places])
    np.testing.assert_allclose(report.scaled(2).final_ratios, ratios[:, -1] / 2)
    assert report.scaled(factor).misses == 6


def test_first_misses_are_dated_exactly_between_checkpoints():
    stream, sequence = Recorded(streams.Gaussian(2)), NormalRegion(np.eye(2))
    report = run(sequence, stream, horizon=2000, paths=60)
    rows = np.concatenate(stream.given)[:2000].swapaxes(0, 1)
    first = [sequence.path(x, report.times).first_exclusion(0) or np.inf for x in rows]
    np.testing.assert_array_equal(report.first_miss, first)
    assert set(first) - {np.inf, *report.checkpoints}
    np.testing.assert_allclose(report.miss_curve, (np.c_[first] <= report.times).mean(axis=0))


@pytest.mark.parametrize("bad", [np.nan, -1.0, 0.0])
def test_a_radius_that_is_no_radius_is_a_miss(bad):
    report = run(Scripted(lambda t: np.where(t == 7, bad, np.inf)))
    assert (report.misses, report.slack, set(report.first_miss)) == (20, np.inf, {7})
    assert report.scaled(1e9).misses == 20


def test_a_nan_centre_is_a_miss_even_under_an_infinite_radius():
    class Lost(Scripted):
        def region(self, state):
            return state.total * np.nan, state.t * np.inf

    assert run(Lost(None)).misses == 20


@pytest.mark.parametrize(("fixed_time", "misses"), [(None, 20), (50, 0)])
def test_a_slip_in_a_readers_own_radius_is_not_mended_in_silence(fixed_time, misses):
    class Slip(AverageSequence):
        assumptions = Assumptions(fixed_time=fixed_time)

        def radius(self, t, dim):
            return 99 * np.log(np.log(t + 1))  # negative at t = 1

    assert run(Slip(), times=[1, 50]).misses == misses


@pytest.mark.parametrize("block", [2**16, 120])
@pytest.mark.parametrize(("wrong_from", "misses"), [(9, 20), (10, 0), (30, 0)])
def test_looks_from_an_alarm_onwards_cannot_miss(monkeypatch, block, wrong_from, misses):
    monkeypatch.setattr(simulation, "_BLOCK_SIZE", block)
    report = run(Scripted(lambda t: np.where(t < wrong_from, 99, 1e-9), lambda t: t == 10))
    assert (report.misses, report.alarms, report.alarm_rate, report.caught) == (misses, 20, 1, 20)
    np.testing.assert_array_equal(np.isnan(report.median_radius), report.checkpoints >= 10)
    assert "alarms  20 of 20" in repr(report)


def test_a_fixed_time_bound_is_looked_at_at_its_time():
    sequence = paper.FixedTimeSubGaussian(1.0, 37)
    assert list(run(sequence).times) == [37]
    assert list(run(sequence, times=[10, 50]).times) == [10, 37, 50]
    assert run(sequence, times=[10, 50]).slack == pytest.approx(run(sequence).slack)


def test_the_sequence_is_neither_read_nor_changed():
    used = NormalRegion(np.eye(2)).update(np.full((5, 2), 100.0))
    assert_same(run(used), run(NormalRegion(np.eye(2))))
    assert used.t == 5


def test_a_seed_gives_every_sequence_the_same_rows_and_every_path_its_own():
    first, second = Recorded(streams.Student(2)), Recorded(streams.Student(2))
    report = run(NormalRegion(np.eye(2)), first, paths=600)
    run(PlugInNormalRegion(), second, paths=600, times=[50])
    np.testing.assert_equal(first.given, second.given)
    assert len(set(report.ratios)) == 600
    assert run(NormalRegion(np.eye(2)), seed=2).slack != run(NormalRegion(np.eye(2))).slack


def testworkers_do_not_change_the_result():
    arguments = paper.EmpiricalBernstein(1.0), streams.Steered(2)
    assert_same(run(*arguments, paths=800, n_jobs=2), run(*arguments, paths=800))


def test_a_dask_cluster_needs_only_another_backend():
    arguments = paper.EmpiricalBernstein(1.0), streams.Steered(2)
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        with joblib.parallel_config(backend="dask"):
            remote = run(*arguments, paths=800)
        executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(executed.values()) > 0
    assert_same(remote, run(*arguments, paths=800))


@pytest.mark.parametrize(
    ("sequence", "dim", "horizon", "paths"),
    [(paper.WeightedSubGaussian(1.0), 10, 5000, 250), (PlugInNormalRegion(), 30, 30, 250)],
)
def test_memory_is_far_below_that_of_all_the_states(sequence, dim, horizon, paths):
    tracemalloc.start()
    run(sequence, streams.Gaussian(dim), horizon=horizon, paths=paths, radii=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6 < 8 * horizon * paths * sum(np.size(x) for x in sequence.start(dim))


def test_the_bar_shows_only_on_a_long_run_that_wants_it(monkeypatch, capsys):
    run(NormalRegion(np.eye(2)))
    monkeypatch.setattr(workers, "_PROGRESS_AFTER_SECONDS", 0)
    run(NormalRegion(np.eye(2)), progress=False)
    assert capsys.readouterr().err == ""
    run(NormalRegion(np.eye(2)), paths=600)
    assert "0/3" in capsys.readouterr().err


class Gaps(streams.Stream):
    def draw(self, rng, shape):
        return np.where(rng.random(shape) < 0.01, np.nan, 0.0)


class WrongShape(streams.Stream):
    def draw(self, rng, shape):
        return rng.random(shape[1:])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"horizon": 0}, "horizon must be"),
        ({"paths": 2.5}, "paths must be"),
        ({"seed": None}, "seed must be"),
        ({"times": [5, 51]}, "from 1 to 50"),
        ({"times": []}, "at least one time"),
        ({"sequence": paper.EmpiricalBernstein}, "ConfidenceSequence object"),
        ({"sequence": paper.FixedTimeSubGaussian(1.0, 51)}, "reach the fixed time 51"),
        ({"sequence": paper.ScalarSemiEmpirical(1.0)}, "at most 1"),
        ({"sequence": paper.EmpiricalBernstein(1.0, dim=3)}, "3 columns, but the stream 2"),
        ({"stream": streams.TwoPoint(1)}, "at least 2"),
        ({"stream": [[0.0, 1.0]]}, "Resampled wraps data"),
        ({"stream": Gaps([0, 0])}, "a row with a NaN"),
        ({"stream": WrongShape([0, 0])}, r"shape \(50, 20, 2\), got \(20, 2\)"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        run(**{"sequence": paper.EmpiricalBernstein(1.0)} | arguments)


def test_a_stream_that_breaks_the_assumptions_is_still_simulated():
    stream = streams.Gaussian(2, 5.0)
    assert not stream.meets(Assumptions(sigma=0.1))
    assert run(paper.WeightedSubGaussian(0.1), stream).misses == 20


def test_a_radius_of_minus_infinity_is_a_miss():
    class Slip(AverageSequence):
        def radius(self, t, dim):
            return -np.inf * t

    assert simulate(Slip(), streams.Gaussian(2), horizon=5, paths=9, seed=0).misses == 9


def test_a_centre_that_pools_the_paths_is_refused():
    class Pooled(AverageSequence):
        def advance(self, state, rows, looks):
            return super().advance(state, rows.mean(axis=1, keepdims=True), looks)

        def radius(self, t, dim):
            return 1 / np.sqrt(t)

    with pytest.raises(ValueError, match="each look and path"):
        simulate(Pooled(), streams.Gaussian(2), horizon=50, paths=200, seed=0)


def test_a_target_without_the_axis_of_paths_is_refused():
    class Flat(streams.Stream):
        def blocks(self, rng, n, paths):
            yield np.zeros((n, paths, 2)), np.zeros((n, 2))

    with pytest.raises(ValueError, match="target of shape"):
        simulate(NormalRegion(np.eye(2)), Flat([0, 0]), horizon=7, paths=7, seed=0)


@pytest.mark.parametrize("names", [["a", "b", "c"], [0, 1, 2]])
@pytest.mark.parametrize(
    "make",
    [
        streams.Resampled,
        lambda frame: streams.Drifting(streams.Resampled(frame), lambda t: np.zeros((len(t), 3))),
        lambda frame: streams.Huber(streams.Resampled(frame), 1e-9, frame.max().sort_index()),
    ],
)
def test_a_streams_columns_are_matched_with_named_bounds(make, names):
    upper = pd.Series([1, 100, 10], names)
    frame = pd.DataFrame(np.random.default_rng(0).random((500, 3)), columns=names) * upper
    run = {"horizon": 300, "paths": 20, "seed": 0, "times": [100, 300]}
    wanted, found = (
        simulate(PerColumn(0, upper), make(data), **run)
        for data in (frame, frame.iloc[:, [2, 0, 1]])
    )
    np.testing.assert_allclose(found.final_ratios, wanted.final_ratios)
    with pytest.raises(ValueError, match="do not match"):
        simulate(PerColumn(0, dict.fromkeys("xyz", 100)), make(frame), **run)
