import numpy as np

import css


def test_a_path_looks_less_often_wherever_each_look_needs_a_large_spectrum():
    rng = np.random.default_rng(0)
    rows, treated = rng.random((300, 200)), rng.random(300) < 0.5
    few = css.Bounded(0, 1).path(rows).t.tolist()
    assert len(few) < len(css.HeavyTailed(20).path(rows).t) / 2
    assert css.Asymptotic().path(rows).t.tolist() == few
    assert css.HeavyTailed(20, top_variance=0.1).path(rows).t.tolist() == few
    assert css.TwoArms(css.Bounded, lower=0, upper=1).path(rows, treated).t.tolist() == few


def test_a_wide_path_holds_the_matrices_of_a_few_looks_however_many_it_has(peak_memory):
    rows, matrix = np.random.default_rng(0).random((9, 800)), 8 * 800**2
    assert peak_memory(lambda: css.Bounded(0, 1).path(rows, range(1, 10))) < 10 * matrix
