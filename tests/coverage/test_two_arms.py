"""The simulator judges the regions that the users of `TwoArms` get."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import css
from css.coverage import simulate, streams

CONTROL, TREATMENT = streams.Bernoulli(2, 0.3), streams.Bernoulli(2, 0.5)
KINDS = {
    "bounded": (css.Bounded, {"lower": 0, "upper": 1}),
    "rescaled": (css.Bounded, {"lower": 0, "upper": [1, 3], "rescale": True}),
    "sub-Gaussian": (css.SubGaussian, {"sigma": 0.5}),
    "heavy-tailed": (css.HeavyTailed, {"total_variance": 0.5}),
    "per column": (css.PerColumn, {"lower": 0, "upper": 1}),
    "per column, heavy": (css.PerColumn, {"variance": 0.25}),
    "paper": (css.paper.EmpiricalBernstein, {"bound": 2}),
}


class Recorded(streams.Arms):
    def blocks(self, rng, n, paths):
        self.given = []
        for rows, target in super().blocks(rng, n, paths):
            self.given.append(rows)
            yield rows, target


@pytest.mark.parametrize(("kind", "settings"), KINDS.values(), ids=KINDS)
@pytest.mark.parametrize("share", [0.5, 0.004])
def test_each_simulated_path_is_the_path_of_its_rows(kind, settings, share):
    arms, stream = css.TwoArms(kind, **settings), Recorded(CONTROL, TREATMENT, share)
    times = [1, 2, 3, 130, 132, 250, 251, 500, 900]
    report = simulate(arms, stream, horizon=900, paths=250, seed=0, times=times)
    assert len(stream.given) > 3
    rows, treated = np.concatenate(stream.given)[:900], stream.treated(0, 900)
    for run in (0, 249):
        path = arms.path(rows[:, run], treated, times)
        ratios = path.error_ratios(stream.mean)
        assert_allclose(report.running_ratios[:, run], np.maximum.accumulate(ratios), rtol=1e-9)
        assert (path.contains(stream.mean) == (ratios <= 1)).all()
    assert (report.sequence, report.alpha, report.misses) == ("TwoArms", 0.05, 0)


def test_one_stream_feeds_both_arms_and_a_quarter_of_the_radius_would_not_do():
    arms = css.TwoArms(css.SubGaussian, sigma=1, alpha=0.5)
    report = simulate(arms, streams.Gaussian(2, mean=7), horizon=400, paths=300, seed=0)
    assert report.interval[1] < 0.5 < report.scaled(0.25).interval[0]
    rows = np.zeros((200, 2))
    radius = arms.update(control=rows, treatment=rows).sphere().radius
    assert report.median_radius[-1] == pytest.approx(radius)


@pytest.mark.parametrize("sigmas", [(1, 30), (30, 1)])
def test_an_alarm_in_either_arm_counts(sigmas):
    stream = streams.Arms(*[streams.Gaussian(2, sigma) for sigma in sigmas])
    report = simulate(css.TwoArms(css.SubGaussian, sigma=1), stream, horizon=99, paths=9, seed=0)
    assert report.alarms == 9


def test_misuse_is_explained():
    with pytest.raises(ValueError, match="needs css.TwoArms"):
        simulate(css.Bounded(0, 1), streams.Arms(CONTROL, CONTROL), horizon=9, paths=9, seed=0)
    with pytest.raises(ValueError, match="same columns"):
        streams.Arms(CONTROL, streams.Bernoulli(3))
    with pytest.raises(ValueError, match="must be constant"):
        streams.Arms(CONTROL, streams.Drifting(CONTROL))
