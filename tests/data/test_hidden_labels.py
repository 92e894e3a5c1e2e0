"""Labels that NumPy would drop are refused, with a remedy that matches them by name."""

from types import SimpleNamespace

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

import css

FRAME = pd.DataFrame({"a": [0.1, 0.1], "b": [0.9, 0.9]})
BACKWARD = FRAME[["b", "a"]]


class DataArray:
    """The parts of xarray's class that are read, since xarray is not a dependency."""

    dims, coords = ("time", "metric"), None

    def __init__(self, frame, labelled):
        self.frame, self.coords = frame, {labelled: SimpleNamespace(dims=(labelled,))}

    def __array__(self, dtype=None, copy=None):
        return self.frame.to_numpy()

    def to_pandas(self):
        return self.frame


STRUCTS = pa.table(BACKWARD).to_struct_array()
HIDDEN = [
    (pl.from_pandas(BACKWARD).to_struct(), r"x.struct.unnest\(\)", lambda x: x.struct.unnest()),
    (STRUCTS, "from_struct_array", pa.Table.from_struct_array),
    (STRUCTS.chunk(0), "from_struct_array", pa.Table.from_struct_array),
    (DataArray(BACKWARD, "metric"), r"x.to_pandas\(\)", DataArray.to_pandas),
]
CENTERS = [
    lambda x: css.Bounded(0, 1).update(FRAME).update(x).sphere().center,
    lambda x: css.SubGaussian(1).update(FRAME).update(x).sphere().center,
    lambda x: css.PerColumn(0, {"a": 1, "b": 1}).path(x).centers[-1],
    lambda x: (css.Summary.of(FRAME) + css.Summary.of(x)).mean,
    lambda x: (
        css.TwoArms(css.Bounded, norm=1).update(control=0 * FRAME, treatment=x).sphere().center
    ),
]


@pytest.mark.parametrize("center", CENTERS)
@pytest.mark.parametrize(("data", "remedy", "mend"), HIDDEN)
def test_rows_are_refused_and_the_remedy_matches_them_by_name(center, data, remedy, mend):
    with pytest.raises(ValueError, match=remedy):
        center(data)
    assert_allclose(center(mend(data)), [0.1, 0.9])


@pytest.mark.parametrize(
    "use",
    [
        lambda x: css.HeavyTailed(1).update(x),
        lambda x: css.Bounded(0, 1).update([x]),
        lambda x: css.Bounded(0, x),
        lambda x: css.SubGaussian(proxy=x),
        lambda x: css.Bounded(0, 1).update(FRAME).p_value(x),
        lambda x: css.Bounded(0, 1).update(FRAME).interval(x),
    ],
)
@pytest.mark.parametrize(("data", "remedy"), [case[:2] for case in HIDDEN])
def test_settings_points_and_listed_rows_are_refused_too(use, data, remedy):
    with pytest.raises(ValueError, match=remedy):
        use(data)


@pytest.mark.parametrize(
    "data",
    [
        DataArray(FRAME, "time"),
        [pl.Series([0.1, 0.9])] * 2,
        [pa.array([0.1, 0.9])] * 2,
        pa.table(BACKWARD),
        pa.record_batch(BACKWARD),
    ],
)
def test_containers_that_hide_no_column_labels_are_read(data):
    assert_allclose(CENTERS[0](data), [0.1, 0.9])
