"""Reads named columns out of a frame or a mapping, whatever else it holds."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from css.data.cells import as_floats, fault, is_missing
from css.data.columns import some
from css.data.containers import index_of, is_frame
from css.monitors.experiment.groups import UNUSED

# NumPy lacks these types.
_TOO_LONG = "Int128", "UInt128"


class Batch:
    """The `wanted` columns of a frame, a mapping of columns, one record, or a list of records."""

    def __init__(self, data: Any, wanted: Sequence[str]) -> None:
        names = list(dict.fromkeys(wanted))
        if isinstance(data, list | tuple) and all(isinstance(x, Mapping) for x in data):
            shared = [name for name in names if all(name in record for record in data)]
            data = {name: [record[name] for record in data] for name in shared}
        elif index_of(data) is not None and not is_frame(data):  # one row of a pandas frame
            data = dict(data.items())
        if isinstance(data, Mapping):
            _check_present(names, list(data))
            self._columns = _of_mapping({name: data[name] for name in names})
        else:
            self._columns = _of_frame(data, names)
        lengths = {name: len(column) for name, column in self._columns.items()}
        if len(set(lengths.values())) > 1:
            raise ValueError(f"the columns must have one length, got {lengths}")
        self.length, self._first = lengths[names[0]], 0
        self._whole: Batch | None = None

    def spans(self, size: int) -> Iterator[Self]:
        """Yield the batch `size` rows at a time, so that no column is converted whole."""
        for first in range(0, self.length, size):
            span = copy(self)
            if self.length > size:
                span._columns = {k: x[first : first + size] for k, x in self._columns.items()}
                span.length, span._first, span._whole = min(size, self.length - first), first, self
            yield span

    def numbers(self, name: str) -> NDArray[Any]:
        """Return a column of real numbers or booleans, with NaN for a missing value."""
        is_decimal = str((column := self._columns[name]).dtype).startswith("Decimal")
        values = _cast(column) if is_decimal else self.values(name)
        if values.dtype.kind in "biuf" and values.ndim == 1:
            return values
        if values.dtype != object or values.ndim > 1:
            values = np.fromiter(values.tolist() if values.dtype.kind in "US" else values, object)
        if (found := as_floats(values, gaps=True)) is not None:
            return found
        row = next(at for at, cell in enumerate(values) if fault(cell, gaps=True))
        raise ValueError(
            f"row {self._first + row}, column {name!r} {fault(values[row], gaps=True)}. Convert "
            f"the column to float64. {UNUSED}"
        )

    def values(self, name: str, rows: slice | None = None) -> NDArray[Any]:
        """Return a column, or some of its `rows`, as an array of any type."""
        column = self._columns[name] if rows is None else self._columns[name][rows]
        if isinstance(column, np.ndarray):
            return column
        if str(column.dtype) in _TOO_LONG:
            return np.array(column.to_list(), dtype=object)
        array: NDArray[Any] = column.to_numpy()
        return array

    def cells(self, name: str) -> list[Any]:
        """Return a column as Python objects."""
        column = self._columns[name]
        return list(column.tolist() if isinstance(column, np.ndarray) else column.to_list())

    def totals(self, name: str) -> list[Any]:
        """Return a column of sums, each with the precision of its type."""
        values = self.values(name)
        return list(values) if values.dtype in (np.float32, np.float16) else self.cells(name)

    def places(self, name: str, arms: Sequence[Hashable]) -> NDArray[np.int16]:
        """Return each row's place among the `arms`."""
        try:
            codes, found = self._factorised(name)
        except TypeError as error:  # a cell has no hash
            raise ValueError(
                f"column {name!r} must name one arm in each row, but holds lists or the like. "
                + UNUSED
            ) from error
        if unknown := [x for x in found if is_missing(x) or x not in arms]:
            if self._whole is not None:  # raises, and names those of the later spans too
                self._whole.places(name, arms)
            raise ValueError(
                f"column {name!r} holds {some(unknown)}, but the arms are {some(arms)}. Rename "
                f"those, or leave out units that were never randomised. {UNUSED}"
            )
        return np.array([arms.index(x) for x in found], dtype=np.int16).take(codes)

    def _factorised(self, name: str) -> tuple[NDArray[Any], list[Any]]:
        """Return each row's place among a column's distinct values, and those values."""
        column = self._columns[name]
        if not isinstance(column, np.ndarray):
            if hasattr(native := column.to_native(), "factorize"):  # pandas
                codes, distinct = native.factorize()
                return codes, distinct.tolist() + [None] * bool((codes < 0).any())
            if str(column.dtype) not in ("Object", *_TOO_LONG):
                # Arrow cannot search its string views, or for integers from 2⁶³.
                with suppress(NotImplementedError, OverflowError):
                    found = column.unique(maintain_order=True).to_list()
                    if all(isinstance(x, str | int | float) and x == x for x in found):
                        return _looked_up(column, found), found
        cells = self.cells(name)
        place = {x: at for at, x in enumerate(dict.fromkeys(cells))}
        return np.fromiter(map(place.__getitem__, cells), np.intp, self.length), list(place)


def column_name(role: str, name: object) -> str:
    """Return the name of the column that plays a `role`."""
    if not isinstance(name, str):
        raise ValueError(f"{role} must be the name of a column, got a {type(name).__name__}")
    return name


def _looked_up(column: Any, found: list[Any]) -> NDArray[Any]:
    import narwhals.stable.v2 as nw  # slow to import

    places = column.replace_strict(found, list(range(len(found))), return_dtype=nw.Int32)
    return np.asarray(places.to_numpy())


def _cast(column: Any) -> NDArray[Any]:
    """Return a series as floats, without making a Python object of each value."""
    import narwhals.stable.v2 as nw  # slow to import

    return np.asarray(column.cast(nw.Float64).to_numpy())


def _check_present(names: list[str], present: list[Any]) -> None:
    if absent := [name for name in names if name not in present]:
        raise ValueError(f"the columns {some(absent)} are needed, but there are {some(present)}")


def _of_frame(native: Any, names: list[str]) -> dict[str, Any]:
    import narwhals.stable.v2 as nw  # slow to import

    try:
        if levels := _in_index(native, names):  # as after a groupby
            native = native.reset_index(levels)
        if hasattr(type(native), "__arrow_c_array__"):  # a record batch
            frame = nw.from_arrow(native, backend="pyarrow")
        else:
            frame = nw.from_native(native)
    except (TypeError, nw.exceptions.DuplicateError) as error:
        raise ValueError(
            "need a frame with unique column names, or a mapping from names to "
            f"columns, got a {type(native).__name__}: {error}"
        ) from error
    if isinstance(frame, nw.LazyFrame):
        _check_present(names, frame.collect_schema().names())
        frame = frame.select(*map(nw.col, names)).collect()
    _check_present(names, frame.columns)
    return {name: frame.get_column(name) for name in names}


def _in_index(native: Any, names: list[str]) -> list[str]:
    """Return those of the `names` that a pandas frame has only as levels of its index."""
    levels = getattr(index_of(native), "names", ())
    return [name for name in names if name in levels and name not in native.columns]


def _of_mapping(columns: dict[str, Any]) -> dict[str, Any]:
    indexes = [x for x in map(index_of, columns.values()) if x is not None]
    if not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise ValueError("the series have different indexes. Pass pandas.DataFrame(columns).")
    return {name: _as_column(name, column) for name, column in columns.items()}


def _as_column(name: str, column: Any) -> Any:
    """Return a series of numbers or labels as a frame gives it, and all else as an array."""
    if hasattr(type(column), "to_numpy"):
        import narwhals.stable.v2 as nw  # slow to import

        # Not times: a frame drops their zones, which are part of the keys in saved files.
        series = nw.from_native(column, series_only=True, pass_through=True)
        labels = nw.Boolean, nw.String, nw.Categorical, nw.Enum
        if isinstance(series, nw.Series) and (series.dtype.is_numeric() or series.dtype in labels):
            return series
    if np.ma.isMaskedArray(column):
        column = column.tolist()
    array = np.atleast_1d(np.asarray(column))
    if array.ndim != 1:
        raise ValueError(f"column {name!r} must hold one value a row, got shape {array.shape}")
    # NumPy turns numbers beside text into text, and large integers beside others into floats.
    if isinstance(column, list | tuple) and array.dtype.kind in "USf":
        return array if {*map(type, column)} <= {float} else np.array(column, dtype=object)
    return array
