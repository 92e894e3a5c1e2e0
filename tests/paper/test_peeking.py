import numpy as np
import pandas as pd
import pytest
from scipy import stats

import css
from css.coverage import NormalRegion, PlugInNormalRegion, simulate, streams
from css.coverage.report import FALSE_ALARM

COVARIANCE = np.array([[4.0, 1.5, 0.0], [1.5, 1.0, 0.0], [0.0, 0.0, 1e-6]])


@pytest.mark.parametrize("alpha", [0.05, 0.5])
@pytest.mark.parametrize("known", [True, False])
def test_one_look_misses_at_exactly_the_stated_rate(alpha, known):
    region = (
        NormalRegion(COVARIANCE, alpha=alpha)
        if known
        else PlugInNormalRegion(warm_up=1, alpha=alpha)
    )
    stream = streams.Gaussian(covariance=COVARIANCE, mean=1e3)
    report = simulate(region, stream, horizon=6, paths=10_000, seed=1, times=[6])
    assert stats.binomtest(report.misses, report.paths, alpha).pvalue > FALSE_ALARM


@pytest.mark.parametrize("order", ["abc", "cab"])
def test_a_named_covariance_is_matched_to_the_rows_by_name(order):
    rows = pd.DataFrame(
        streams.Gaussian(covariance=COVARIANCE).sample(40, seed=1), columns=[*"abc"]
    )
    region = NormalRegion(pd.DataFrame(COVARIANCE, [*"abc"], [*"abc"]).loc[[*"bca"], [*order]])
    assert region.columns == tuple(order)
    region.update(rows)
    for name, variance in zip("abc", np.diag(COVARIANCE), strict=True):
        half = (stats.chi2.ppf(0.95, 3) * variance / 40) ** 0.5
        expected = rows[name].mean() + np.array([-half, half])
        np.testing.assert_allclose(region.interval({name: 1}), expected, rtol=1e-12)
    with pytest.raises(ValueError, match="'z'"):
        region.update(rows.rename(columns={"c": "z"}))


def test_the_covariance_sets_the_dimension():
    assert NormalRegion(COVARIANCE).dim == NormalRegion(COVARIANCE, dim=3).dim == 3
    with pytest.raises(ValueError, match="dim must be 3, the size of covariance"):
        NormalRegion(COVARIANCE, dim=2)


def test_plug_in_sphere_encloses_hotellings_ellipsoid():
    rows = streams.Gaussian(covariance=COVARIANCE).sample(40, seed=1)
    path = PlugInNormalRegion().path(rows, [29, 30, 40])
    limit = 3 * 39 / 37 * stats.f.ppf(0.95, 3, 37) / 40
    assert path.radii[0] == np.inf > path.radii[1]
    assert path.radii[2] == pytest.approx((limit * np.linalg.eigvalsh(np.cov(rows.T))[-1]) ** 0.5)
    np.testing.assert_allclose(path.centers[2], rows.mean(axis=0))


def test_a_column_that_has_not_moved_yet_gives_a_flat_ellipsoid_that_misses():
    stream = streams.RareEvent(2, 1e-9)
    assert simulate(PlugInNormalRegion(), stream, horizon=30, paths=10, seed=1).misses == 10


@pytest.mark.parametrize("region", [NormalRegion(np.eye(2)), PlugInNormalRegion()])
def test_they_are_not_offered_as_valid(region):
    assert "No guarantee" in repr(region)
    assert not hasattr(css, type(region).__name__)
