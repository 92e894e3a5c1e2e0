import numpy as np
import pytest

from css import AssumptionError, HeavyTailed, PerColumn, SubGaussian, coverage
from css.bounds.cusum import cusum
from css.coverage import streams
from css.verify.formulas import tails as f
from tests.bounds.tails_reference import Heavy, alarm_time, pair_alarm_times, value


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def first_of(times):
    """Return the name and the time of the alarm that rings first."""
    return min(((name, t) for name, t in times.items() if t), key=lambda item: item[1])


def time_row_by_row(monitor, rows, sigmas):
    for t, (row, sigma) in enumerate(zip(rows, sigmas, strict=True), 1):
        try:
            monitor.update(row[None], sigma=sigma).sphere()
        except ValueError:
            return t
    return None


def with_outlier(rows, t, size):
    return rows + size * (np.arange(1, len(rows) + 1) == t)[:, None]


@pytest.mark.parametrize(("drift", "alpha"), [(1.0, 0.05), (0.0, 0.5), (0.4, 1e-4)])
@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("length", 2.2 * normal(300, 4)),
        ("length", 1.7 * normal(300, 12, seed=1)),
        ("length", np.cumsum(np.tile([[0.1, 0], [9, 0], [0, 0.1], [0, 9]], (15, 1)), axis=0)),
        ("direction", normal(300, 1) * np.ones(16)),
        ("jump", with_outlier(normal(60, 2), 40, 50)),
        ("jump", with_outlier(normal(60, 2), 41, 50)),
    ],
)
def test_the_pair_alarms_ring_when_the_transcription_does(name, rows, drift, alpha):
    sigmas = 3 * np.random.default_rng(2).uniform(0.8, 1.1, len(rows))
    rows = 1000 + 3 * rows
    which, expected = first_of(pair_alarm_times(rows, sigmas, drift, alpha))
    assert which == name
    monitor = SubGaussian(1.0, drift=drift, alpha=alpha)
    assert alarm_time(monitor, rows, sigma=sigmas) == expected
    assert time_row_by_row(monitor, rows, sigmas) == expected


@pytest.mark.parametrize("t", [2, 3, 8, 9])
@pytest.mark.parametrize(("share", "rings"), [(1 - 1e-9, False), (1 + 1e-9, True)])
def test_a_jump_rings_from_exactly_the_limit_however_it_is_batched(t, share, rings):
    limit = float(value(f.JUMP_LIMIT, d=3, ell=np.log(6000 / 0.05), t=t, omega=1))
    rows = with_outlier(np.zeros((12, 3)), t, np.array([0.6, 0, 0.8]) * 2 * limit * share)
    assert alarm_time(SubGaussian(2.0), rows) == (t if rings else None)
    for cut in range(1, 12) if rings else ():
        with pytest.raises(ValueError, match="contradict"):
            SubGaussian(2.0).update(rows[:cut]).update(rows[cut:]).sphere()


@pytest.mark.parametrize(("length", "dim"), [(12, 3), (3000, 20)])
@pytest.mark.parametrize(("share", "rings"), [(1 - 1e-9, False), (1 + 1e-9, True)])
def test_a_jump_is_measured_in_the_proxys_own_norm(length, dim, share, rings):
    """Rows 8 and 9 are no watched pair, and the step is tiny in Euclid's norm."""
    limit = float(value(f.JUMP_LIMIT, d=dim, ell=np.log(6000 / 0.05), t=9, omega=1))
    rows = np.zeros((length, dim))
    rows[8:, 0] = 1e-3 * limit * share
    monitor = SubGaussian(proxy=np.diag([1e-6] + [1.0] * (dim - 1))).update(rows)
    assert [alarm.t for alarm in monitor.alarms] == [9] * rings


def test_a_far_row_with_its_own_large_sigma_is_no_jump():
    rows, sigmas = with_outlier(normal(20, 2), 9, 1e3), with_outlier(np.ones((20, 1)), 9, 1e3)[:, 0]
    assert alarm_time(SubGaussian(1.0), rows, sigma=sigmas) is None
    assert time_row_by_row(SubGaussian(1.0), rows, sigmas) is None


@pytest.mark.parametrize("dim", [1, 10, 100])
@pytest.mark.parametrize(("times", "within"), [(2, 2000), (10, 30), (100, 10)])
def test_an_understated_sigma_is_found(times, within, dim):
    assert alarm_time(SubGaussian(1.0), times * normal(within, dim))


def test_correlated_columns_need_their_proxy():
    rows = normal(1000, 50) + normal(1000, 1, seed=1)
    assert alarm_time(SubGaussian(2**0.5), rows) < 300
    assert alarm_time(SubGaussian(proxy=2 * np.eye(50)), rows) < 300
    assert alarm_time(SubGaussian(proxy=np.eye(50) + 1), rows) is None
    assert alarm_time(SubGaussian(proxy=1e6 * (np.eye(50) + 1)), 1e3 * rows) is None


@pytest.mark.parametrize("dim", [1, 10])
@pytest.mark.parametrize(
    "mean",
    [
        lambda t: 0 * t + 1e9,
        lambda t: 0.3 * t,
        lambda t: 10 * np.sin(t / 50),
        lambda t: 5 * (t // 501),
    ],
    ids=["far", "trend", "sinusoid", "small steps"],
)
def test_ordinary_drift_rings_no_alarm(mean, dim):
    rows = normal(5000, dim) + mean(np.arange(5000.0))[:, None]
    assert alarm_time(SubGaussian(1.0), rows) is None


@pytest.mark.parametrize("bad", [[0], [0, 1], [499], [200, 201], [201, 202], range(100)])
@pytest.mark.parametrize("code", [-9999, 1e200])
@pytest.mark.parametrize("make", [lambda: SubGaussian(1.0), lambda: PerColumn(sigma=1.0)])
def test_a_missing_value_code_rings_wherever_it_stands(make, code, bad):
    rows = normal(500, 3)
    rows[list(bad), 1] = code
    for size in (500, 7, 1):
        monitor = make()
        for first in range(0, 500, size):
            monitor.update(rows[first : first + size])
        with pytest.raises(AssumptionError):
            monitor.p_value(0)


@pytest.mark.parametrize("rows_taken", [1, 2])
@pytest.mark.parametrize("first", [100, 101])
def test_a_step_rings_at_once_unless_drift_allows_it(first, rows_taken):
    means = 50 * np.clip((np.arange(1, 301) - first + 1) / rows_taken, 0, 1)
    rows = normal(300, 1) + means[:, None]
    assert alarm_time(SubGaussian(1.0), rows) == first
    assert means.mean() in SubGaussian(1.0, drift=50).update(rows).sphere()


def test_a_mean_that_swings_every_row_needs_a_larger_drift():
    rows = normal(500, 2) + [100, 0] * (np.arange(500) % 2)[:, None]
    assert alarm_time(SubGaussian(1.0), rows) == 2
    quiet = [SubGaussian(1.0, drift=drift).update(rows).sphere() for drift in (100, np.inf)]
    assert quiet[0].radius == quiet[1].radius
    assert [50, 0] in quiet[0]


def burst(rows, length, distance):
    return np.concatenate([np.tile([distance, 0.0], (length, 1)), rows[length:]])


UNIT = normal(20_000, 2) / 2**0.5
EVERY_TENTH = (np.arange(400) % 10 == 9)[:, None]


@pytest.mark.parametrize(
    ("name", "form", "eps", "alpha", "rows"),
    [
        ("spread", "total_variance", 0, 0.05, burst(UNIT[:60], 20, 1e9)),
        ("spread", "total_variance", 0, 0.5, 2 * UNIT[:300]),
        ("spread", "total_variance", 0.1, 0.05, burst(UNIT[:150], 30, 10)),
        ("spread", "second_moment", 0, 1e-3, 1.6 * UNIT[:200]),
        ("spread", "second_moment", 0.04, 0.05, 2.2 * UNIT[:200]),
        ("outliers", "second_moment", 0, 0.05, 0.3 * UNIT[:400] + 10 * EVERY_TENTH),
        ("outliers", "second_moment", 0.003, 0.2, 0.3 * UNIT[:400] + 50 * EVERY_TENTH),
        ("outliers", "total_variance", 0.001, 0.05, UNIT[:400] + 1e3 * EVERY_TENTH),
        ("witness", "total_variance", 0, 0.05, burst(UNIT[:600], 10, 6)),
        ("witness", "total_variance", 0.01, 0.05, burst(UNIT[:900], 100, 4.2)),
    ],
)
def test_the_heavy_alarms_ring_when_the_transcription_does(name, form, eps, alpha, rows):
    rows = 3 * rows
    reference = Heavy(rows, 9.0, eps, alpha, recenters=form == "total_variance")
    sequence = HeavyTailed(**{form: 9.0}, contamination=eps, clipped=True, alpha=alpha)
    expected = reference.alarms
    assert expected[name]
    assert alarm_time(sequence, rows) == first_of(expected)[1]
    states = sequence.advance(sequence.start(2), rows, np.arange(1, len(rows) + 1))
    for evidence, times in (
        (states.spread_evidence, [expected["spread"], expected["witness"]]),
        (states.outlier_evidence, [expected["outliers"]]),
    ):
        assert np.isfinite(evidence).sum() + 1 == min(t or len(rows) + 1 for t in times)


@pytest.mark.parametrize("eps", [0, 0.01, 0.1])
@pytest.mark.parametrize("length", [10, 30, 100, 300, 1000])
def test_after_a_burst_the_sphere_is_right_or_refused(length, eps):
    distances = [2, 3, 4.2, 6, 10, 1e3, 1e9]
    rows = np.stack([burst(UNIT, length, distance) for distance in distances], axis=1)
    sequence = HeavyTailed(1.0, contamination=eps, clipped=True)
    state = sequence.advance(sequence.start(2), rows, np.array([5000, 20_000]))
    assert np.all(sequence.contradicted(state) | (sequence.error_ratio(state, np.zeros(2)) <= 1))


def test_a_burst_that_the_variance_allows_is_found_by_the_moving_mean():
    assert alarm_time(HeavyTailed(1.0, clipped=True), burst(0.3 * UNIT[:5000], 1000, 1.0))


@pytest.mark.parametrize("form", ["total_variance", "second_moment"])
@pytest.mark.parametrize(("times", "eps", "within"), [(2, 0, 1000), (100, 0, 200), (10, 0.1, 1500)])
def test_an_understated_variance_is_found(form, times, eps, within):
    assert alarm_time(HeavyTailed(**{form: 1 / times}, contamination=eps), UNIT[:within])


def test_outliers_ring_unless_they_are_declared():
    rows = streams.Huber(streams.Gaussian(2), 0.01, outlier=1e6).sample(5000, seed=0)
    assert alarm_time(SubGaussian(1.0), rows) == np.argmax(rows[:, 0] == 1e6) + 1
    assert alarm_time(HeavyTailed(2.0), rows) < 2000
    assert alarm_time(HeavyTailed(2.0, contamination=0.01), rows) is None


@pytest.mark.parametrize(
    ("sequence", "stream"),
    [
        (SubGaussian(1.0, drift=0, alpha=0.9), streams.Gaussian(3)),
        (HeavyTailed(1.0, alpha=0.9), streams.Pareto(1)),
        (HeavyTailed(1.0, clipped=True, alpha=0.9), streams.Pareto(1)),
        (HeavyTailed(5.0, top_variance=1.0, alpha=0.9), streams.Pareto(5)),
        (HeavyTailed(second_moment=0.01, alpha=0.9), streams.RareEvent(1, chance=0.01)),
        (HeavyTailed(1.0, contamination=0.1, alpha=0.9), streams.Huber(streams.TwoPoint(1), 0.1)),
    ],
)
def test_honest_rows_ring_no_alarm(sequence, stream):
    report = coverage.simulate(sequence, stream, horizon=2000, paths=200, seed=0, times=[2000])
    assert report.alarms == 0


@pytest.mark.parametrize("monitor", [SubGaussian(1.0), HeavyTailed(second_moment=2.0)])
def test_every_question_is_refused_from_then_on(monitor):
    rows = np.concatenate([100 * normal(50, 2), normal(3000, 2)])
    monitor.update(rows[:50]).update(rows[50:])
    assert monitor.t == 3050
    for ask in (
        monitor.sphere,
        monitor.ellipsoid,
        lambda: monitor.interval([1, 0]),
        lambda: monitor.p_value(0),
        lambda: monitor.path(rows, [3050]),
    ):
        with pytest.raises(ValueError, match="no sphere can be trusted"):
            ask()


@pytest.mark.parametrize("height", [0.0, 20.0, 28.5, 29.5, 60.0])
@pytest.mark.parametrize("carried", [0.0, 3.0, np.inf])
def test_one_look_at_a_long_block_sees_what_every_look_sees(height, carried):
    gains = np.full(2000, -0.2)
    gains[1000:1010], gains[-3:] = height / 10, 1.0  # a run that is over before the end

    def watched(looks):
        return cusum(np.array(carried), gains.copy(), np.array(9000.0), 10.5, looks)[-1]

    rings = carried == np.inf or height > 10.5 + np.log(10_010 * 10_011)
    wanted = np.inf if rings else pytest.approx(3.0)
    assert watched(np.array([2000])) == wanted
    assert watched(np.arange(1, 2001)) == wanted


@pytest.mark.parametrize("earlier", [0, 5])
@pytest.mark.parametrize("steps", [1, 600])
@pytest.mark.parametrize(("excess", "rings"), [(-1e-9, False), (1e-9, True)])
def test_a_run_rings_from_exactly_its_threshold(earlier, steps, excess, rings):
    j, gains = earlier + 1, np.zeros(steps)
    gains[0], gains[1:2] = 3 + np.log(j * (j + 1)) + excess, -1
    evidence = cusum(np.zeros(()), gains, np.array(float(earlier)), 3.0, np.array([steps]))
    assert np.isinf(evidence).tolist() == [rings]


def test_the_small_bet_on_one_far_row():
    sequence = HeavyTailed(second_moment=1.0, contamination=0.001)
    state = sequence.advance(sequence.start(1), np.array([[1e6]]), np.array([1]))
    factor = value(f.ALARM_FACTOR, Y=1e12, C=1 + 0.03 / 0.0013, eta=0.042, epsilon=0.001)
    assert state.outlier_evidence[0] == pytest.approx(np.log(float(factor)), rel=1e-12)


@pytest.mark.parametrize("scale", [1e-4, 1.0])
def test_a_jump_is_found_at_any_scale_and_beside_a_large_sigma(scale):
    rows, sigmas = with_outlier(np.zeros((12, 2)), 4, 30), np.append(np.ones(11), 1e3)
    assert alarm_time(SubGaussian(1.0), scale * rows, sigma=scale * sigmas) == 4


def test_each_replication_has_the_alarms_that_it_would_have_alone():
    rows, sequence, looks = normal(20, 400, 2), SubGaussian(1.0), np.array([20])
    rows[8, 7] = 20
    together = sequence.advance(sequence.start(2), rows, looks)
    alone = sequence.advance(sequence.start(2), rows[:, 7], looks)
    assert np.flatnonzero(sequence.contradicted(together)).tolist() == [7]
    assert together.alarm.evidence[0, 7] == pytest.approx(alone.alarm.evidence[0], rel=1e-12)


def test_a_long_quiet_block_gives_its_evidence_at_every_look():
    evidence = cusum(np.zeros(()), np.full(1000, 1e-3), np.zeros(()), 10.0, np.array([400, 1000]))
    assert evidence.tolist() == pytest.approx([0.4, 1.0])


@pytest.mark.parametrize(("dim", "watched"), [(1, False), (2, True)])
def test_directions_are_watched_from_two_columns_on(dim, watched):
    rows = np.ones((4, 3, dim)) * np.array([0, 4, 0, 4])[:, None, None]
    sequence = SubGaussian(1.0)
    state = sequence.advance(sequence.start(dim), rows, np.array([4]))
    assert (state.alarm.evidence[..., 1:] > 0).any(axis=-1).tolist() == [[watched] * 3]


@pytest.mark.parametrize("drift", [-0.3, -0.01, 0.002])
@pytest.mark.parametrize("length", [512, 1013])
@pytest.mark.parametrize("seed", range(10))
def test_one_look_by_stretches_is_the_plain_recursion(seed, length, drift):
    rng = np.random.default_rng(seed)
    gains, evidence = rng.normal(drift, 0.2, (length, 3)), rng.random(3) * [0, 1, 6]
    gains[rng.integers(length - 30, length) :, 0] += 0.3
    wanted = evidence
    for step in gains:
        wanted = np.maximum(wanted + step, 0)
    found = cusum(evidence, gains.copy(), np.zeros(1), 60.0, np.array([length]))
    assert found[0] == pytest.approx(wanted, abs=1e-10)


@pytest.mark.parametrize("start", [0, 9, 15, 1000, 1006, 1018])
@pytest.mark.parametrize("steps", [1, 2, 10])
def test_a_run_that_stretches_would_hide_still_rings(start, steps):
    gains = np.full(1030, -5.0)
    gains[start : start + steps] = 51 / steps
    assert cusum(np.zeros(()), gains, np.array(1e9), 9.0, np.array([1030])).tolist() == [np.inf]


@pytest.mark.parametrize(("start", "steps"), [(1006, 4), (1024, 4)])
def test_a_run_rings_whether_or_not_a_stretch_holds_it_whole(start, steps):
    gains = np.zeros(1030)
    gains[start : start + steps], gains[start + steps] = 51 / steps, -60 * (start < 1024)
    gains[start - 3] = -60 * (start < 1024)
    assert cusum(np.zeros(()), gains, np.array(1e9), 9.0, np.array([1030])).tolist() == [np.inf]
