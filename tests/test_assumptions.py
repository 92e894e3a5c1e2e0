import numpy as np
import pytest

from css import Assumptions

MEAN = "a constant conditional mean"


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ({}, MEAN),
        ({"moment": 4}, f"{MEAN}; E‖X‖² ≤ 4"),
        ({"moment": 4, "p": 3}, f"{MEAN}; E‖X‖^3 ≤ 4"),
        ({"contamination": 0.1}, f"{MEAN}; each row bad with chance at most 0.1"),
        ({"lower": 0, "upper": np.arange(1, 7)}, f"{MEAN}; 0 ≤ X ≤ [1 2 3 4 5 6]"),
        ({"lower": 0, "upper": np.arange(1, 8)}, f"{MEAN}; 0 ≤ X ≤ [1 2 ... 6 7]"),
    ],
)
def test_assumptions_are_put_into_words(given, text):
    assert str(Assumptions(**given)) == text


def test_bounds_in_lists_are_described_as_arrays_are():
    assert str(Assumptions(lower=[0, 0], upper=(1, 2))).endswith("[0 0] ≤ X ≤ [1 2]")
