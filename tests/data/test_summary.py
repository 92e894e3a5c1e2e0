import pickle

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import css

ROWS = np.random.default_rng(0).beta([1, 2, 5], 2, size=(900, 3))
FRAME = pd.DataFrame(ROWS, columns=["a", "b", "c"])


def assert_describes(summary, rows):
    centred = rows - rows.mean(axis=0)
    scatter = centred.T @ centred if 1 < rows.shape[1] <= 1024 else (centred**2).sum(axis=0)
    assert summary.count == len(rows)
    assert_allclose(summary.mean, rows.mean(axis=0), rtol=1e-12)
    assert_allclose(summary.scatter, scatter, rtol=1e-10)
    assert_array_equal(summary.minimum, rows.min(axis=0))
    assert_array_equal(summary.maximum, rows.max(axis=0))
    assert summary.largest_norm == pytest.approx(np.linalg.norm(rows, axis=1).max())


@pytest.mark.parametrize("dim", [1, 3, 1025])
def test_merged_shards_describe_the_whole(dim):
    rows = np.random.default_rng(dim).random((600, dim))
    shards = [css.Summary.of(shard) for shard in np.split(rows, [0, 1, 200, 200])]
    assert_describes(sum(shards), rows)
    assert_describes(sum(shards[::-1]), rows)
    assert_describes(pickle.loads(pickle.dumps(css.Summary.of(rows))), rows)


def test_a_huge_offset_does_not_cancel_the_scatter():
    rows = np.round(ROWS * 1024) / 1024
    merged = sum(css.Summary.of(shard + 1e12) for shard in np.split(rows, 30))
    assert_allclose(merged.scatter, css.Summary.of(rows).scatter, rtol=1e-9)


def test_shards_are_matched_by_name():
    merged = css.Summary.of(FRAME[:100]) + css.Summary.of(FRAME[100:][["c", "a", "b"]])
    assert merged.columns == ("a", "b", "c")
    assert_describes(merged, ROWS)
    with pytest.raises(ValueError, match=r"missing \['c'\]"):
        merged + css.Summary.of(FRAME[["a", "b"]])
    with pytest.raises(ValueError, match="2 columns, but 3"):
        merged + css.Summary.of(ROWS[:, :2])
    with pytest.raises(TypeError):
        merged + 1


def test_a_monitor_from_dask_partitions_equals_one_that_saw_the_rows():
    parts = dd.from_pandas(FRAME[:800], npartitions=5).to_delayed()
    total = sum(dask.delayed(css.Summary.of)(part) for part in parts).compute()
    settings = {"lower": 0, "upper": {"c": 2, "a": 1, "b": 1}}
    got = css.Bounded.from_summary(total, **settings).update(FRAME[800:]).sphere()
    wanted = css.Bounded(**settings).update(FRAME).sphere()
    assert (got.t, got.columns) == (900, ("c", "a", "b"))
    assert_allclose(got.center, wanted.center, rtol=1e-12)
    assert got.radius == pytest.approx(wanted.radius, rel=1e-12)
    assert total.count == 800


def test_the_support_is_checked_from_a_summary():
    summary = css.Summary.of(FRAME)
    with pytest.raises(ValueError, match="summarised row, column 'c'.*outside"):
        css.Bounded.from_summary(summary, lower=0, upper=[1, 1, 0.9])
    with pytest.raises(ValueError, match="summarised row, column 'a'.*outside"):
        css.Bounded.from_summary(summary, lower=0.1, upper=1)
    with pytest.raises(ValueError, match="summarised row has norm"):
        css.Bounded.from_summary(summary, norm=1)
    assert css.Bounded.from_summary(summary, norm=summary.largest_norm).t == 900


def test_an_empty_summary_gives_an_empty_monitor():
    monitor = css.Bounded.from_summary(css.Summary.of(FRAME[:0]), lower=0, upper=1)
    assert (monitor.t, monitor.columns, monitor.sphere().radius) == (0, ("a", "b", "c"), np.inf)


def test_a_summary_cannot_be_added_to_a_monitor():
    with pytest.raises(ValueError, match="Summary"):
        css.Bounded(0, 1).update(css.Summary.of(ROWS))


def test_a_row_whose_square_might_overflow_is_refused():
    assert css.Summary.of([[1e150]]).largest_norm == 1e150
    with pytest.raises(ValueError, match=r"norm 1.05e\+150"):
        css.Summary.of([[1.05e150]])
