"""Reads the numbers and the labels out of lists, mappings, named tuples and series."""

from collections import deque
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from css.data.cells import is_number
from css.data.columns import Layout, Names, are_counted, are_places

_LISTS = (list, tuple, deque)


def is_frame(data: object) -> bool:
    """Return whether `data` is a data frame of any library."""
    return hasattr(type(data), "columns")


def index_of(data: Any) -> Any:
    """Return the index of a pandas series or frame, or None."""
    return data.index if hasattr(type(data), "iloc") else None


def entries(data: Any, known: Layout) -> tuple[Names, list[Any]] | None:
    """Return the labels and the values of a container whose labels name columns, or None."""
    kind: type = type(data)
    if not _has_labels(kind):
        return None
    if isinstance(data, Mapping):
        return tuple(data), list(data.values())
    if _may_hide_labels(kind):
        _check_no_hidden_labels(data)
        return None
    labels = _labels(data, known)
    return None if labels is None else (labels, list(data))


def labelled_array(data: Any, known: Layout, name: str) -> tuple[NDArray[Any], Names | None]:
    """Return an array whose last axis follows the known columns, and any names that it had."""
    if found := entries(data, known):
        order, columns = known.match(found[0])
        return numeric_array([found[1][at] for at in order], name).T, columns
    kinds = set(map(type, data)) if isinstance(data, _LISTS) else set()
    if not any(map(_has_labels, kinds)):
        return numeric_array(data, name), None
    if len(kinds) == 1 and hasattr(data[0], "_fields"):  # named tuples, which NumPy reads at once
        order, columns = known.match(data[0]._fields)
        return numeric_array(data, name)[:, order], columns
    if kinds == {dict} and len(orders := set(map(tuple, data))) == 1:  # records of one source
        order, columns = known.match(orders.pop())
        return numeric_array([[*record.values()] for record in data], name)[:, order], columns
    rows, names = [], None
    for row in data:
        if is_frame(row):
            raise ValueError(f"{name} came as a list of frames. Concatenate them first.")
        array, own = labelled_array(row, known, name)
        if own is None:
            known.check_unnamed()
        rows.append(array)
        names = own or names
        known = Layout(known.dim or array.size, names or known.columns)
    return numeric_array(rows, name), names


def numeric_array(data: Any, name: str) -> NDArray[Any]:
    """Return `data` as an array of real numbers, or of objects to be checked one by one."""
    if type(data) is np.ndarray and data.dtype.kind in "biuf":
        return data
    kinds = {type(data), *(map(type, data) if isinstance(data, _LISTS) else ())}
    if any(issubclass(kind, np.ndarray) and hasattr(kind, "mask") for kind in kinds):
        raise ValueError(f"{name} came as a masked array. Pass x.filled(np.nan).")
    try:
        array = np.asarray(data)
    except ValueError as error:
        raise ValueError(f"{name} must be rectangular, but their lengths differ") from error
    if array.dtype.kind in "US":
        return np.asarray(data, dtype=object)  # so that the error can point at the text
    is_opaque = array.ndim == 0 and array.dtype == object and not is_number(data)
    if array.dtype.kind not in "biufO" or is_opaque:
        found = type(data).__name__ if array.dtype == object else f"dtype {array.dtype}"
        cure = ". Pass x.toarray(), in parts if it is large." if hasattr(data, "toarray") else ""
        cure = ". Pass pandas.DataFrame(x)." if array.dtype.names else cure
        raise ValueError(
            f"{name} must be real numbers in an array, list or frame, got {found}{cure}"
        )
    return array


@lru_cache(maxsize=64)  # asked for every row of a stream
def _has_labels(kind: type) -> bool:
    if hasattr(kind, "toarray"):  # one of SciPy's sparse formats is a dict
        return False
    is_record = hasattr(kind, "_fields") or callable(getattr(kind, "keys", None))
    return is_record or _may_hide_labels(kind)


@lru_cache(maxsize=64)
def _may_hide_labels(kind: type) -> bool:
    """Return whether this is like a Polars series, an Arrow array or an xarray `DataArray`."""
    marks = ("struct", "to_numpy"), ("type", "to_pylist"), ("coords", "dims")
    return not hasattr(kind, "keys") and any(all(hasattr(kind, x) for x in pair) for pair in marks)


def _check_no_hidden_labels(data: Any) -> None:
    """Raise if `data` names its columns in a way that NumPy would drop."""
    if hasattr(data, "coords"):
        labelled = data.dims and any(data.dims[-1] in x.dims for x in data.coords.values())
        cure = "x.to_pandas() to match them by name, or x.to_numpy() to go by position"
    elif hasattr(data, "struct"):
        labelled, cure = hasattr(data.dtype, "fields"), "x.struct.unnest()"
    else:
        labelled, cure = str(data.type).startswith("struct"), "pyarrow.Table.from_struct_array(x)"
    if labelled:
        raise ValueError(
            f"this {type(data).__name__} labels its columns, but an array of its numbers would "
            f"lose the labels. Pass {cure}."
        )


def _labels(data: Any, known: Layout) -> Names | None:
    """Return the fields of a record, or the index of a series, unless they merely count."""
    if hasattr(type(data), "_fields"):
        return tuple(data._fields)
    labels = tuple(data.keys())
    if len(labels) == 1 and isinstance(labels[0], int | np.integer) and known.dim == 1:
        return None  # a row number: with one column there is nothing to match
    if are_counted(labels) and not (known.columns and are_places(known.columns)):
        return None
    return labels
