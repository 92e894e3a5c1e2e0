"""Data as users hold it gives the result of a clean array, or an error that names the cause."""

import io
from collections import deque, namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import css

NAMES = ["clicks", "$spend$", "_seconds"]
ROWS = np.random.default_rng(0).integers(0, 2, size=(300, 3)).astype(float)
FRAME = pd.DataFrame(ROWS, columns=NAMES)


def monitor():
    return css.Bounded(lower=0, upper=1)


def assert_same_sphere(got, rows=ROWS):
    wanted = monitor().update(rows).sphere()
    assert got.t == wanted.t
    assert_allclose(got.center, wanted.center, rtol=1e-12)
    assert got.radius == pytest.approx(wanted.radius, rel=1e-12)


CONTAINERS = {
    "list": ROWS.tolist(),
    "tuples": tuple(map(tuple, ROWS)),
    "list of arrays": list(ROWS),
    **{kind: ROWS.astype(kind) for kind in ["bool", "uint8", "int64", "float16", ">f4", "object"]},
    "Fortran order": np.asfortranarray(ROWS),
    "strided": np.repeat(ROWS, 2, axis=1)[:, ::2],
    "decimals": [[Decimal(x) for x in row] for row in ROWS],
    "pandas": FRAME,
    "pandas, odd index": FRAME.set_index(np.arange(300)[::-1]),
    "pandas, mixed": FRAME.astype(dict(zip(NAMES, ["bool", "int8", "float32"], strict=True))),
    "pandas, mixed numbers": FRAME.astype({"clicks": "uint64", "_seconds": "float32"}),
    "pandas, nullable": FRAME.astype("Int64"),
    "pandas, nullable booleans": FRAME.astype("boolean"),
    "pandas, nullable floats": FRAME.astype("Float64"),
    "pandas, Arrow floats": FRAME.astype("float64[pyarrow]"),
    "pandas, objects": FRAME.astype(object),
    "pandas, numbered": pd.DataFrame(ROWS),
    "polars": pl.from_numpy(ROWS, NAMES),
    "polars, mixed": pl.from_numpy(ROWS, NAMES).cast({"clicks": pl.Boolean, "_seconds": pl.UInt8}),
    "polars, decimal": pl.from_numpy(ROWS, NAMES).cast(pl.Decimal(5, 2)),
    "Arrow, decimal": pl.from_numpy(ROWS, NAMES).cast(pl.Decimal(38, 18)).to_arrow(),
    "pandas, Arrow decimals": FRAME.astype(pd.ArrowDtype(pa.decimal128(5, 2))),
    "Arrow table": pa.table(FRAME),
    "Arrow batch": pa.record_batch(FRAME.to_dict("list")),
    "series of vectors": pd.Series(list(ROWS), index=np.arange(300)[::-1] // 2),
    "series of lists and tuples": pd.Series([tuple(ROWS[0]), *ROWS[1:].tolist()]),
    "array of vectors": pd.Series(list(ROWS)).to_numpy(),
    "polars series of lists": pl.Series(ROWS.tolist()),
    "polars series of integer lists": pl.Series(ROWS.astype(int).tolist(), dtype=pl.List(pl.Int8)),
    "polars series of Boolean lists": pl.Series((ROWS > 0).tolist()),
    "polars lists in two chunks": pl.Series(ROWS[:9].tolist()).append(pl.Series(ROWS[9:].tolist())),
    "named tuples": list(FRAME.itertuples(index=False)),
    "series by name": FRAME.set_index(np.arange(300.0)[::-1]).to_dict("series"),
    "assorted columns": {"a": deque(ROWS[:, 0]), "b": pl.Series(ROWS[:, 1]), "c": ROWS[:, 2] > 0},
    "columns by name": FRAME.to_dict("list"),
    "records": FRAME.to_dict("records"),
}


@pytest.mark.parametrize("data", CONTAINERS.values(), ids=CONTAINERS)
def test_every_container_gives_the_clean_result(data):
    assert_same_sphere(monitor().update(data).sphere())
    assert_same_sphere(monitor().path(data)[-1])


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        lambda frame: pl.DataFrame(frame.to_dict("list")),
        lambda frame: frame.to_dict("list"),
        lambda frame: frame.to_dict("records"),
        lambda frame: [row for _, row in frame.iterrows()],
    ],
)
def test_reordered_columns_are_matched_by_name(convert):
    sphere = monitor().update(FRAME[:100]).update(convert(FRAME[100:][NAMES[::-1]])).sphere()
    assert_same_sphere(sphere)
    assert sphere.columns == tuple(NAMES)


def test_named_single_rows_are_matched_by_name():
    watched = monitor().update(FRAME.iloc[0].to_dict())
    for _, row in FRAME[1:20][NAMES[::-1]].iterrows():
        watched.update(row)
    assert_same_sphere(watched.sphere(), ROWS[:20])


LETTERED = FRAME.set_axis(list("abc"), axis=1)
Backward = namedtuple("Backward", "c b a")


@pytest.mark.parametrize(
    "records",
    [
        list(LETTERED[list("cba")].itertuples(index=False)),
        deque(LETTERED[list("cba")].to_dict("records")),
        [*LETTERED[:9].to_dict("records"), *LETTERED[list("bca")][9:].to_dict("records")],
        LETTERED[list("bca")].to_dict("records"),
        [tuple(ROWS[0]), *(Backward(*row[::-1]) for row in ROWS[1:])],
    ],
)
def test_records_are_matched_by_their_fields(records):
    together, singly = monitor().update(LETTERED[:0]), monitor().update(LETTERED[:0])
    for record in records:
        singly.update(record)
    assert_same_sphere(together.update(records).sphere())
    assert_same_sphere(singly.sphere())
    assert together.sphere().distance(records[5]) == together.sphere().distance(
        dict(LETTERED.iloc[5])
    )


NUMBERED = pd.DataFrame(ROWS)[[2, 0, 1]]


@pytest.mark.parametrize(
    "later", [NUMBERED[9:], NUMBERED[9:].to_dict("list"), NUMBERED[9:].to_dict("records")]
)
def test_integer_names_are_the_places_of_unnamed_columns(later):
    assert_same_sphere(monitor().update(ROWS[:9]).update(later).sphere())
    total = css.Summary.of(ROWS[:9]) + css.Summary.of(later)
    assert_same_sphere(css.Bounded.from_summary(total, lower=0, upper=1).sphere())


def test_unnamed_rows_after_columns_numbered_out_of_order_are_ambiguous():
    watched = monitor().update(NUMBERED)
    assert_same_sphere(watched.sphere(), NUMBERED.to_numpy())
    with pytest.raises(ValueError, match=r"numbered \[2, 0, 1\]"):
        watched.update(ROWS)
    with pytest.raises(ValueError, match=r"numbered \[2, 0, 1\]"):
        css.Summary.of(NUMBERED) + css.Summary.of(ROWS)


@pytest.mark.parametrize("rows", [ROWS, NUMBERED])
@pytest.mark.parametrize(
    "sigma", [pd.Series([1, 2, 3]), pd.Series({2: 3, 0: 1, 1: 2}), {2: 3, 0: 1, 1: 2}]
)
def test_numbered_bounds_stay_with_their_columns(sigma, rows):
    wanted = css.PerColumn(sigma=[1, 2, 3]).update(ROWS).intervals()
    assert_allclose(css.PerColumn(sigma=sigma).update(rows).intervals().low, wanted.low)


@pytest.mark.parametrize("rows", [[0, 1], [1, 0]])
def test_a_numbered_matrix_stays_with_its_columns(rows):
    proxy = pd.DataFrame([[1, 0.5], [0.5, 9]])
    found = css.SubGaussian(proxy=proxy.loc[rows, [1, 0]]).update(ROWS[:, :2]).ellipsoid()
    assert_allclose(found.shape, proxy)


def test_the_row_number_of_a_single_value_is_not_a_column_name():
    watched, column = css.Bounded(0, 1, dim=1), FRAME["clicks"]
    assert watched.update(column[5:6]).update(column[6:7]).t == 2


@pytest.mark.parametrize(
    "empty",
    [
        pd.DataFrame(columns=NAMES),
        pl.DataFrame(schema=NAMES),
        *(library.read_csv(io.StringIO(",".join(NAMES) + "\n")) for library in (pd, pl)),
        {name: [] for name in NAMES},
    ],
)
def test_an_empty_batch_needs_no_types(empty):
    assert_same_sphere(monitor().update(empty).update(FRAME).update(empty).sphere())
    assert css.Summary.of(empty).count == len(monitor().path(empty)) == 0
    assert css.TwoArms(css.Bounded, norm=2).update(empty, pd.Series([])).t == 0


def test_a_long_frame_is_read_in_chunks_without_losing_its_place():
    rows = np.random.default_rng(1).random((12_000, 200))
    frame = pd.DataFrame(rows).add_prefix("x")
    assert_same_sphere(monitor().update(frame).sphere(), rows)
    frame.iloc[11_000, 7] = np.nan
    with pytest.raises(ValueError, match="row 11000, column 'x7' is NaN"):
        monitor().update(frame)


def spoiled(value, dtype=float):
    rows = ROWS.astype(dtype)
    rows[7, 1] = value
    return rows


MASKED = np.ma.masked_greater(spoiled(9.0), 1)
SPOILED = {
    "row 7, column 1 is NaN": [spoiled(np.nan), spoiled(np.nan).tolist()],
    "row 7, column 1 is -inf": [spoiled(-np.inf)],
    "row 7, column 1 is None": [spoiled(None, object), spoiled(None, object).tolist()],
    "row 7, column 1 is '1'": [spoiled("1", object).tolist()],
    r"row 7, column 1 is 1.001, outside the declared range \[0, 1\]": [spoiled(1.001)],
    r"row 7, column '\$spend\$' is": [
        pd.DataFrame(spoiled(np.nan), columns=NAMES).astype("Int64"),
        pd.DataFrame(spoiled(np.nan), columns=NAMES).astype("boolean"),
        pl.from_numpy(spoiled(np.nan), NAMES).fill_nan(None).cast(pl.Int8),
        pl.from_numpy(spoiled(np.nan), NAMES).fill_nan(None).cast(pl.Boolean),
        pl.from_numpy(spoiled(np.nan), NAMES).fill_nan(None).cast(pl.Decimal(5, 2)),
        pd.DataFrame(spoiled(pd.NA, object), columns=NAMES),
        pd.DataFrame(spoiled(None, object), columns=NAMES).to_dict("records"),
        pd.DataFrame(spoiled(-0.5), columns=NAMES),
    ],
}


@pytest.mark.parametrize(
    ("message", "data"), [(text, data) for text, cases in SPOILED.items() for data in cases]
)
def test_a_bad_value_is_named_with_its_row_and_column(message, data):
    with pytest.raises(ValueError, match=f"{message}.*dropping rows by their value changes"):
        monitor().update(data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (FRAME.drop(columns="clicks"), r"missing \['clicks'\]"),
        (FRAME.assign(other=0), r"unexpected \['other'\]"),
        (FRAME.assign(clicks="1"), "column 'clicks'"),
        (FRAME.assign(clicks=pd.Timestamp(0)), "column 'clicks'"),
        (FRAME.astype({"clicks": "category"}), "column 'clicks'"),
        (FRAME.set_axis(["a", "a", "b"], axis=1), "unique"),
        (pl.from_numpy(ROWS, NAMES).lazy(), "in memory"),
        (ROWS[:, :2], "2 columns, but 3"),
        (ROWS.astype(complex), "complex"),
        (ROWS.astype("timedelta64[s]"), "timedelta"),
        (ROWS[None], r"shape \(n, d\)"),
        ([[0, 1, 0], [1]], "rectangular"),
        (iter(ROWS), "iterator"),
        (None, "NoneType"),
        (MASKED, r"masked array.*filled"),
        (list(MASKED), r"masked array.*filled"),
        (FRAME.to_dict("list") | {"clicks": MASKED[:, 1]}, "column 'clicks'.*masked array"),
        (FRAME.to_records(index=False), r"pandas.DataFrame\(x\)"),
        (FRAME.to_records(index=False)[0], r"pandas.DataFrame\(x\)"),
        (list(FRAME.to_records(index=False)), r"pandas.DataFrame\(x\)"),
        (FRAME.astype(pd.SparseDtype(float, 0)), "column 'clicks'.*Convert it to float64"),
        (FRAME.astype(np.longdouble), "column 'clicks'.*Convert it to float64"),
        (pl.from_numpy(ROWS, NAMES).cast(pl.Int128), "column 'clicks'.*Convert it to float64"),
        (list(FRAME.itertuples(index=False)), r"unexpected \['_1', '_2'\]"),
        (sparse.csr_array(ROWS), "csr_array.*toarray"),
        (sparse.dok_array(ROWS), "dok_array.*toarray"),
        (FRAME.astype({"clicks": complex}), "column 'clicks'.*Convert it to float64"),
        (FRAME.to_dict("list") | {"clicks": np.zeros(300, "M8[ns]")}, "column 'clicks'.*datetime"),
        (FRAME.to_dict("list") | {"clicks": [0]}, "rectangular.*'clicks' has 1"),
        (FRAME.to_dict("list") | {"_seconds": 0}, "'_seconds' must be a flat list"),
        (FRAME.to_dict(), "mapping of mappings"),
        ([FRAME, FRAME], "list of frames"),
        ([[np.timedelta64(1, "s"), 0.5, 0.5]], "timedelta64.*not a number"),
        ([[10**400, 0, 0]], "too large"),
        ([[0, Fraction(10**400), 0]], r"column '\$spend\$' is too large"),
        ([[0, 0, Decimal("sNaN")]], "column '_seconds' is a signalling NaN"),
        ([dict.fromkeys(NAMES, 0), dict.fromkeys("abc", 0)], "do not match"),
        ([dict.fromkeys("abc", 0)] * 2, "do not match"),
        (FRAME.set_index("_seconds")["clicks"], r"one row or one column.*to_numpy\(\).reshape"),
        (pd.Series(0, index=["a", "a", "b"]), r"unique.*to_numpy\(\)"),
        (FRAME.iloc[0][:2], r"missing \['_seconds'\]"),
        (pd.Series(dict.fromkeys(NAMES, ROWS[0])), r"np.stack\(x\) for rows"),
        (pd.Series([ROWS[0], None]), "row 1 is None"),
        (pd.Series([ROWS[0], ROWS[1, :2]]), "row 1 has 2"),
        (pd.Series([[0, 1, 0], [0, 1]]), "row 1 has 2"),
        (pl.Series([[0, 1, 0], [0, 1]]), "row 1 has 2"),
        (pl.Series([[0, 1, 0], None]), "row 1 is None"),
        (pl.Series([[0, 1, 0], [0, None, 1]]), r"row 1, column '\$spend\$' is NaN"),
        (pl.Series([["0", "1", "0"]]), "is '0', not a number"),
        (pl.Series([[0, 1]] * 3), "2 columns, but 3"),
        (pd.Series([ROWS[0], ROWS[:3]]), "row 1 is array"),
        (FRAME.assign(clicks=list(ROWS)), "column 'clicks' is a vector.*np.stack"),
        (pl.DataFrame({"vector": ROWS}), r"pass frame\['vector'\] alone"),
        (list(FRAME[NAMES[::-1]].itertuples(index=False)), "do not match"),
        (FRAME.to_dict("series") | {"_seconds": FRAME["_seconds"][::-1]}, "different index"),
    ],
)
def test_unusable_data_is_refused_with_its_cause(data, message):
    with pytest.raises(ValueError, match=message):
        monitor().update(FRAME).update(data)


@pytest.mark.parametrize("flat", [ROWS[0], ROWS[:, 0], [0.0, 1.0], FRAME["clicks"], pl.Series([1])])
def test_a_flat_array_is_refused_while_the_width_is_unknown(flat):
    with pytest.raises(ValueError, match=r"reshape\(1, -1\).*reshape\(-1, 1\)"):
        monitor().update(flat)


@pytest.mark.parametrize(
    "informed",
    [monitor().update(ROWS[:0]), css.Bounded(0, 1, dim=3), css.Bounded([0, 0, 0], 1)],
)
def test_a_flat_array_is_one_row_once_the_width_is_known(informed):
    assert informed.update(ROWS[0]).t == 1
    with pytest.raises(ValueError, match="one row or one column"):
        informed.update(np.zeros(6))


def test_a_memory_map_is_read_in_bounded_memory(tmp_path, peak_memory):
    rows = np.lib.format.open_memmap(tmp_path / "rows.npy", "w+", np.float32, (1_000_000, 10))
    rows[::2] = 1
    watched = monitor()
    assert peak_memory(lambda: watched.update(rows)) < rows.nbytes / 8
    assert_allclose(watched.sphere().center, 0.5)


@pytest.mark.parametrize("hold", [np.asarray, lambda x: pd.Series(x, dtype="Float64"), pl.Series])
def test_columns_by_name_are_read_in_bounded_memory(hold, peak_memory):
    column, watched = np.random.default_rng(0).permutation(np.linspace(0, 1, 1_000_000)), monitor()
    columns = dict.fromkeys("abcdefghijklmnopqrst", hold(column))
    assert peak_memory(lambda: watched.update(columns)) < 20 * column.nbytes / 4
    assert_allclose(watched.sphere().center, 0.5)


@pytest.mark.parametrize("method", ["update", "path"])
def test_a_sigma_with_another_index_is_refused(method):
    feed, sigma = getattr(css.SubGaussian(1), method), pd.Series(np.linspace(1, 2, len(FRAME)))
    with pytest.raises(ValueError, match="sigma has a different index"):
        feed(FRAME[::-1], sigma=sigma)
    feed(FRAME[::-1], sigma=sigma[::-1])
    feed(ROWS, sigma=sigma[::-1])
