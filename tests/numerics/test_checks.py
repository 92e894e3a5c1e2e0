import numpy as np
import pytest

from css.numerics.checks import count, number, scale


@pytest.mark.parametrize(("inside", "outside"), [(1.05e-150, 1e-150), (0.95e150, 1e150)])
def test_a_scale_must_have_a_square_that_floats_can_hold(inside, outside):
    assert scale("sigma", inside) == inside
    with pytest.raises(ValueError, match=r"sigma must be a number in \(1e-150, 1e\+150\)"):
        scale("sigma", outside)


def test_a_number_is_positive_and_finite_by_default():
    assert number("x", np.array(0.5)) == 0.5
    for value in (0, np.inf, np.nan, True, "1"):
        with pytest.raises(ValueError, match=r"x must be a number in \(0, inf\)"):
            number("x", value)


def test_a_count_is_whole_and_positive():
    assert count("dim", 1.0) == 1
    for value in (0, 1.5, True):
        with pytest.raises(ValueError, match="dim must be a whole number, at least 1"):
            count("dim", value)
