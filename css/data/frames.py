"""Reads pandas, Polars and Arrow frames through narwhals."""

from collections.abc import Callable
from functools import partial
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from narwhals import Series
from numpy.typing import NDArray

from css.data.columns import Layout
from css.data.containers import index_of
from css.data.table import CHUNK_SIZE, Table
from css.numerics.arrays import Floats

# A pandas frame from a file holds each column apart, and slices each one in Python.
_PANDAS_ROWS, _LARGEST_CHUNK = 4096, 13 * 2**18
# The columns of a large one are taken out once, and then sliced by NumPy.
_GATHERED_ROWS = 1024


def open_frame(native: Any, known: Layout) -> Table:
    """Return a frame's rows, with its columns in the `known` order."""
    try:
        if hasattr(type(native), "__arrow_c_array__"):  # a record batch
            frame = nw.from_arrow(native, backend="pyarrow")
        else:
            frame = nw.from_native(native, eager_only=True)
    except (TypeError, nw.exceptions.DuplicateError) as error:
        raise ValueError(f"need a frame in memory with unique column names: {error}") from error
    names = tuple(frame.columns)
    kinds = _checked_types(frame, native)
    order, columns = known.match(names)
    # Outside pandas, Booleans beside numbers could turn the whole frame into Python objects.
    is_alike = kinds == {nw.Boolean()} or all(x.is_numeric() for x in kinds)
    is_direct = all(_is_plain(x) and x != nw.Decimal for x in kinds)  # decimals always would
    is_pandas, whole = frame.implementation.is_pandas_like(), frame.to_native()

    def table(read: Callable[[int, int], NDArray[Any]], rows: int) -> Table:
        size = min(max(CHUNK_SIZE, rows * len(names)), _LARGEST_CHUNK)
        return Table(len(frame), len(names), columns, read, index_of(native), chunk_size=size)

    is_large = len(frame) > max(_PANDAS_ROWS, _LARGEST_CHUNK // max(len(names), 1))
    if is_large and frame.implementation.is_pandas() and _lies_apart(whole):
        arrays = [column.to_numpy() for _, column in whole.items()]
        return table(partial(_gathered, [arrays[at] for at in order]), _GATHERED_ROWS)

    def read(start: int, stop: int) -> NDArray[Any]:
        # Through narwhals, each slice's names would cost a wide frame as much as its numbers.
        array = None
        if is_direct and is_pandas:
            array = whole.iloc[start:stop].to_numpy(float, na_value=np.nan)
        elif is_direct and is_alike:
            array = np.asarray(whole[start:stop])
        if array is None or array.dtype == object:
            array = np.stack([_values(column) for column in frame[start:stop].iter_columns()]).T
        return array if columns == names else array[:, order]

    return table(read, is_pandas * _PANDAS_ROWS)


def open_lists(native: Any) -> Table | None:
    """Return the rows of a Polars series, if it holds lists of numbers that have one length."""
    series = nw.from_native(native, series_only=True)
    if not (isinstance(kind := series.dtype, nw.List) and kind.inner.is_numeric()):
        return None
    if series.null_count() or len(lengths := series.list.len().unique()) != 1 or not lengths[0]:
        return None
    rows = nw.Array(nw.Float64, dim := lengths[0])
    return Table(
        len(series), dim, None, lambda start, stop: series[start:stop].cast(rows).to_numpy()
    )


def _lies_apart(frame: Any) -> bool:
    """Return whether a pandas frame has NumPy's numbers, with its first two columns apart."""
    if not all(isinstance(x, np.dtype) and x.kind in "biuf" for x in set(frame.dtypes)):
        return False
    return not np.may_share_memory(frame.iloc[:1, :2].to_numpy(), frame.iloc[:1, :1].to_numpy())


def _gathered(columns: list[NDArray[Any]], start: int, stop: int) -> Floats:
    flat = np.concatenate([x[start:stop] for x in columns], dtype=float)
    return flat.reshape(len(columns), -1).T


def _checked_types(frame: nw.DataFrame[Any], native: Any) -> set[nw.dtypes.DType]:
    """Return the columns' types. Among plain numbers, one column speaks for all of its type."""
    places = {own: at for at, own in enumerate(getattr(native, "dtypes", ()))}
    kinds = {frame.get_column(frame.columns[at]).dtype for at in places.values()}
    if kinds and all(map(_is_plain, kinds)):
        return kinds
    schema = frame.schema
    if len(frame):  # without rows, a reader has nothing to tell the types from
        for name, dtype in schema.items():
            _check_type(name, dtype, frame)
    return set(schema.dtypes())


def _is_plain(dtype: nw.dtypes.DType) -> bool:
    return dtype == nw.Boolean or (dtype.is_numeric() and dtype not in (nw.Int128, nw.UInt128))


def _check_type(name: str, dtype: nw.dtypes.DType, frame: nw.DataFrame[Any]) -> None:
    if not (_is_plain(dtype) or dtype == nw.Object):
        if frame[name].null_count() == len(frame):  # a reader had nothing to tell the type from
            return
        cure = (
            f"If it holds the rows as vectors, pass frame[{name!r}] alone."
            if dtype in (nw.List, nw.Array)
            else "Convert it to float64, or leave it out."
        )
        raise ValueError(
            f"column {name!r} has type {dtype}, but must hold plain numbers or booleans. {cure}"
        )


def _values(column: Series[Any]) -> NDArray[Any]:
    """Return a column as numbers. True objects stay as they are, to be checked one by one."""
    if column.dtype == nw.Decimal:
        column = column.cast(nw.Float64)
    values = column.to_numpy()
    as_they_are = column.dtype in (nw.Object, nw.String) or values.dtype != object
    return values if as_they_are else column.cast(nw.Float64).to_numpy()
