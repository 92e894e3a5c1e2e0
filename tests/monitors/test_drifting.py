"""`Bounded(drifting=True)` follows the average of the conditional means."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import css
from css.bounds.components import drift_excess


@pytest.mark.parametrize("order", ["shuffled", "sorted", "alternating", "lone first"])
@pytest.mark.parametrize("t", [1, 2, 7, 400])
def test_the_excess_covers_squares_about_the_running_average_in_any_order(order, t):
    rows = {
        "shuffled": np.random.default_rng(0).random(t),
        "sorted": np.arange(t) >= t / 2,
        "alternating": np.arange(t) % 2,
        "lone first": np.arange(t) == 0,
    }[order].astype(float)
    before = np.append(0.5, np.cumsum(rows)[:-1] / np.arange(1, t))
    excess = ((rows - before) ** 2).sum() - t * rows.var()
    assert 0 <= excess <= drift_excess(t * rows.var())


@pytest.mark.parametrize("dim", [1, 3])
def test_a_step_in_the_mean_is_followed(dim):
    means = np.repeat([0.02, 0.9], 3000)[:, None] * np.ones(dim)
    rows = np.random.default_rng(0).random(means.shape) < means
    monitor = css.Bounded(0, 1, drifting=True)
    path = monitor.path(rows)
    targets = np.cumsum(means, axis=0)[path.t - 1] / path.t[:, None]
    assert (np.linalg.norm(path.centers - targets, axis=1) <= path.radii).all()
    assert "the average of the means so far" in monitor.guarantee
    low, high = monitor.update(rows).interval(np.eye(dim)[0])
    assert 0.42 < low < 0.46 < high < 0.5
    assert monitor.p_value(0.46) > 0.05 > monitor.p_value(0.5)


@pytest.mark.parametrize("dim", [1, 3, 20])
def test_a_long_stream_pays_little_and_its_summary_gives_the_same(dim):
    rows = np.random.default_rng(0).random((20_000, dim))
    plain, moving = (css.Bounded(0, 1, drifting=x).update(rows) for x in (False, True))
    sphere = moving.sphere()
    assert 1 <= round(sphere.radius / plain.sphere().radius, 12) < 1.15  # the price of ρ = 1
    merged = css.Bounded.from_summary(css.Summary.of(rows), lower=0, upper=1, drifting=True)
    assert_allclose(merged.sphere().radius, sphere.radius)
    edge = sphere.radius * np.linalg.eigh(np.atleast_2d(np.cov(rows.T)))[1][:, -1]
    assert moving.p_value(sphere.center + edge) <= 0.05 < moving.p_value(sphere.center + 0.9 * edge)


def test_more_scatter_never_pays_a_smaller_excess():
    assert (np.diff(drift_excess(np.linspace(0, 20, 2001))) > 0).all()


def test_the_p_value_rejects_just_outside_the_sphere_where_the_scatter_is_near_a_whole_number():
    signs = np.random.default_rng(0).permutation([[1, 1], [1, -1], [-1, 1], [-1, -1]] * 50)
    rows = signs * np.sqrt(np.array([2.001, 1.999]) / len(signs)) * 2.002
    monitor = css.Bounded(norm=1, drifting=True).update(rows)
    assert monitor.p_value([0, 1.0001 * monitor.sphere().radius]) <= 0.05
