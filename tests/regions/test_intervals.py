import dataclasses

import numpy as np
import pytest

from css import ColumnPath, Intervals

FOUND = Intervals([1.0, 0.0, 5.0], [0.5, -1.0, -np.inf], [2.0, 1.0, np.inf], 9, ("a", "b", "c"))


def test_columns_are_found_by_name_or_place():
    assert FOUND["b"] == FOUND[1] == FOUND[-2] == (-1, 1)
    assert Intervals([0, 5], [-1, 4], [1, 6], 1, (1, 0))[0] == (4, 6)
    for column in ("d", 3, [0]):
        with pytest.raises(ValueError, match=r"one of \('a', 'b', 'c'\)"):
            FOUND[column]


def test_exclusion():
    assert FOUND.excluding(0) == ["a"]
    assert FOUND.excluding({"c": 1e9, "b": 1.5, "a": 2}) == ["b"]
    assert [0.5, 1, 0] in FOUND
    assert 0 not in FOUND


def test_a_contrast_ignores_infinite_columns_that_it_does_not_use():
    assert FOUND.interval({"a": 2, "b": -1}) == (0, 5)
    assert FOUND.interval({"c": -1}) == (-np.inf, np.inf)


def test_results_are_frozen_and_do_not_unpack():
    with pytest.raises(ValueError, match="read-only"):
        FOUND.low[0] = 0
    with pytest.raises(dataclasses.FrozenInstanceError):
        FOUND.t = 1
    with pytest.raises(TypeError):
        _, _, _ = FOUND


def test_the_table_tells_the_ends_of_a_narrow_interval_apart():
    text = repr(Intervals([1e8], [1e8 - 0.25], [1e8 + 0.25], 9, ("x",)))
    assert "99999999.75" in text
    assert "100000000.25" in text


def test_a_path_puts_its_questions_to_the_intervals():
    centers, half = np.ones((3, 2)), np.array([[np.inf, 3.0], [4.0, 0.9], [0.8, 0.6]])
    ends = centers, centers - half, centers + half
    path = ColumnPath.of(np.array([1, 5, 9]), ends, ("a", "b"), "")
    assert path.contains(0).tolist() == [True, False, False]
    assert path.first_exclusion(0) == 5
    assert path.first_exclusions(0) == {"a": 9, "b": 5}
    assert path.first_exclusions({"b": 1, "a": 0}) == {"a": 9, "b": None}
    assert (path.first_within(0.85), path.first_within(0.7)) == (9, None)
    assert (path[2].reached(0.85), path[2].reached(0.7)) == (True, False)
    assert path.radii[[0, 2]] == pytest.approx([np.inf, 1.0])


def test_the_table_lines_up_thirty_columns_and_counts_the_rest():
    names = ("a", "longer", *range(30))
    lines = repr(Intervals(np.ones(32), np.zeros(32), np.full(32, 2), 9, names)).splitlines()
    assert lines[1:4] == [
        "            center         low        high",
        "a                1           0           2",
        "longer           1           0           2",
    ]
    assert lines[32:] == ["and 2 more columns"]


@pytest.mark.parametrize(
    ("center", "half", "shown"),
    [
        (1 / 3, 1, "0.3333"),
        (1000 / 3, 0.01, "333.33333"),
        (1 / 3, 1e-16, "0.33333333333333331"),
    ],
)
def test_the_table_shows_four_digits_beyond_those_that_the_ends_share(center, half, shown):
    assert repr(Intervals([center], [center - half], [center + half], 9)).split()[-3] == shown


def test_before_any_row_only_the_zero_contrast_is_known():
    blank = Intervals([], [], [], 0)
    assert blank.interval([0, 0]) == (0, 0)
    assert blank.interval([0, 1]) == (-np.inf, np.inf)
    assert repr(blank) == "Intervals(t=0)\n      center         low        high"


def test_a_contrast_is_widened_by_the_rounding_that_its_allowance_does_not_cover():
    center, half = 2.0**40, 32.0
    lost, allowance = 4 * center / 2**53, half * 1e-5
    low, high = Intervals([center], [center - half], [center + half], 9).interval([1])
    assert (low, high) == (center - half - (lost - allowance), center + half + (lost - allowance))
