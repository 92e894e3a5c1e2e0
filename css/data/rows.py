"""Opens a batch of rows, in whatever container it comes, as a `Table`."""

from collections import deque
from collections.abc import Mapping, Sized
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from css.data.columns import Layout, Names
from css.data.containers import entries, index_of, is_frame, labelled_array, numeric_array
from css.data.table import Table

_NAME = "the rows"


def as_table(data: object, known: Layout) -> Table:
    """Return `data` as rows with the `known` columns, matched by name where it has names."""
    table = _open(data, known)
    if table.dim == 0 or known.dim not in (None, table.dim):
        expected = known.dim or "at least 1"
        raise ValueError(f"each row has {table.dim} columns, but {expected} are expected")
    if table.columns is None and known.columns is not None:
        if table.length:
            known.check_unnamed()
        return Table(table.length, table.dim, known.columns, table.read, table.row_index)
    return table


def _open(data: Any, known: Layout) -> Table:
    """Return the rows, with names only if they came with some."""
    if isinstance(data, np.ndarray):
        return _of_array(numeric_array(data, _NAME), None, known)
    if is_frame(data):
        from css.data.frames import open_frame  # narwhals is slow to import

        return open_frame(data, known)
    if hasattr(type(data), "n_chunks"):  # Polars, which would make an array of each list
        from css.data.frames import open_lists

        if (table := open_lists(data)) is not None:
            return table
    if (index := index_of(data)) is not None:
        return _of_series(data, index, known)
    if found := entries(data, known):
        labels, values = found
        if values and _is_vector(values[0]):
            return _of_columns(labels, values, known)
        if values and isinstance(values[0], Mapping):
            raise ValueError(
                "a mapping of mappings could hold rows or columns. Pass a list of mappings for "
                "rows, or a mapping of lists for columns."
            )
        order, columns = known.match(labels)
        return _of_array(numeric_array([values[at] for at in order], _NAME)[None], columns, known)
    return _of_array(*labelled_array(data, known, _NAME), known)


def _of_array(array: NDArray[Any], columns: Names | None, known: Layout) -> Table:
    if array.ndim >= 2:
        return Table.of(_matrix(array), columns)
    if _holds_vectors(array):
        return _of_vectors(array, known)
    if array.size == known.dim or (array.size == 0 and known.dim):
        return Table.of(array.reshape(-1, known.dim), columns)
    raise _flat(array.size, known.dim, "x")


def _of_series(series: Any, index: Any, known: Layout) -> Table:
    """Return a pandas series as one row, or, if it holds vectors, as a row for each."""
    if series.dtype.kind == "O" and _holds_vectors(vectors := series.to_numpy()):
        if index.dtype.kind not in "iuM":
            raise ValueError(
                "the labelled vectors of a series could be rows or columns. "
                "Pass np.stack(x) for rows, or x.to_dict() for columns."
            )
        return _of_vectors(vectors, known)._replace(row_index=index)
    size = len(index)
    # One that starts with a known name is a row, and matching will say which names are wrong.
    if size and size != known.dim and index[0] not in (known.columns or ()):
        raise _flat(size, known.dim, "x.to_numpy()")
    return _of_array(*labelled_array(series, known, _NAME), known)


def _of_vectors(vectors: NDArray[Any], known: Layout) -> Table:
    """Return an array of objects, each of them a row, such as a column of embeddings."""
    dim = len(vectors[0])
    if not _are_plain_vectors(vectors, dim):
        for row, vector in enumerate(vectors):
            if not _is_vector(vector) or len(vector) != dim:
                found = f"has {len(vector)}" if _is_vector(vector) else f"is {vector!r}"
                raise ValueError(
                    f"every row must have {dim} numbers like row 0, but row {row} {found}"
                )
        if any(entries(vector, known) for vector in vectors):
            return _of_array(*labelled_array(list(vectors), known, _NAME), known)

    def read(start: int, stop: int) -> NDArray[Any]:
        return _matrix(numeric_array(vectors[start:stop].tolist(), _NAME))

    return Table(len(vectors), dim, None, read)


def _are_plain_vectors(vectors: NDArray[Any], dim: int) -> bool:
    """Return whether all are arrays, or all lists, of `dim` entries. No Python runs for a row."""
    if (kinds := set(map(type, vectors))) == {np.ndarray}:
        return set(map(attrgetter("shape"), vectors)) == {(dim,)}
    return kinds <= {list, tuple} and set(map(len, vectors)) == {dim}


def _of_columns(labels: Names, values: list[Any], known: Layout) -> Table:
    """Return named columns, each in a container of its own."""
    order, columns = known.match(labels)
    values = [list(values[at]) if isinstance(values[at], deque) else values[at] for at in order]
    names = [f"column {name!r}" for name in columns]
    for name, column in zip(names, values, strict=True):
        if not _is_vector(column) or isinstance(column, deque):
            raise ValueError(f"{name} must be a flat list or array, got {type(column).__name__}")
        if len(column) != len(values[0]):
            raise ValueError(
                f"the rows must be rectangular, but {names[0]} has {len(values[0])} values and "
                f"{name} has {len(column)}"
            )

    def read(start: int, stop: int) -> NDArray[Any]:
        parts = [
            numeric_array(getattr(column, "iloc", column)[start:stop], name)
            for name, column in zip(names, values, strict=True)
        ]
        return _matrix(numeric_array(parts, _NAME).T)

    indexes = (index for index in map(index_of, values) if index is not None)
    table = Table(len(values[0]), len(values), columns, read, next(indexes, None))
    for name, column in zip(names, values, strict=True):
        table.check_aligned(name, column)
    return table


def _matrix(array: NDArray[Any]) -> NDArray[Any]:
    if array.ndim != 2:
        raise ValueError(f"the rows must have shape (n, d), got shape {array.shape}")
    return array


def _is_vector(value: object) -> bool:
    return (
        isinstance(value, Sized)
        and hasattr(value, "__getitem__")
        and not isinstance(value, str | bytes | Mapping)
        and getattr(value, "ndim", 1) == 1
    )


def _holds_vectors(array: NDArray[Any]) -> bool:
    return array.dtype == object and array.size > 0 and _is_vector(array.flat[0])


def _flat(size: int, dim: int | None, spelling: str) -> ValueError:
    expected = "" if dim is None else f", and rows here have {dim} columns"
    return ValueError(
        f"a 1-D array of {size} numbers could be one row or one column{expected}. "
        f"Pass {spelling}.reshape(1, -1) for one row, or {spelling}.reshape(-1, 1) for one column."
    )
