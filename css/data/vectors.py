"""Reads arguments that have an entry for each column: bounds, points, directions and matrices."""

import sys
from collections.abc import Hashable
from typing import Any

import numpy as np

from css.data.cells import is_number
from css.data.columns import Layout, Names, are_places, check_one_order, positions, some
from css.data.containers import entries, is_frame, labelled_array
from css.data.rows import as_table
from css.numerics.arrays import Floats


def as_vector(name: str, value: object, known: Layout) -> tuple[Floats, Names | None]:
    """Return one finite number a column, or a single number, with the columns' names."""
    if isinstance(value, int | float) and abs(value) <= sys.float_info.max:
        return np.array(float(value)), known.columns
    if is_frame(value):
        table = as_table(value, known)
        if table.length != 1:
            raise ValueError(f"{name} must be one row, got a frame of {table.length} rows")
        array, columns = next(table.blocks(1))[1], table.columns
    else:
        array, columns = labelled_array(value, known, name)
    if array.ndim == 2 and len(array) == 1:
        array = array[0]
    if array.ndim > 1 or array.size == 0 or (array.ndim and known.dim not in (None, len(array))):
        wanted = "one number a column" if known.dim is None else f"{known.dim} numbers"
        raise ValueError(f"{name} must be a single number or {wanted}, got shape {array.shape}")
    numeric = array.dtype != object or all(map(is_number, array.flat))
    if not numeric or not np.isfinite(array.astype(float)).all():
        raise ValueError(f"{name} must hold finite numbers, got {value!r}")
    if columns is None and (array != array.flat[0]).any():  # equal entries have no order
        check_one_order(known.columns, f"{name}, which has no names,", "a mapping by column name")
    if columns and known == Layout():  # integer keys are places even before the width is known
        order, columns = Layout(len(columns)).match(columns)
        array = array[order]
    return np.array(array, dtype=np.float64), columns or known.columns


def as_square(name: str, value: Any) -> tuple[Floats, Names | None]:
    """Return a matrix with a row and a column for each column of the data, and their names."""
    try:
        table = as_table(value, Layout())
        matrix = np.concatenate([block for _, block in table.blocks(table.dim)])
    except ValueError as error:
        raise ValueError(f"{name} must be a square matrix of finite numbers: {error}") from error
    if len(matrix) != table.dim:
        raise ValueError(f"{name} must be a square matrix, got shape {matrix.shape}")
    if table.columns is None:
        return matrix, None
    order, columns = Layout(table.dim).match(table.columns)
    row_names = () if table.row_index is None else tuple(table.row_index)
    rows = Layout(table.dim, columns).match(row_names)[0] if {*row_names} == {*columns} else order
    return matrix[np.ix_(rows, order)], columns


def as_named_point(name: str, value: object, known: Layout) -> tuple[Floats, Layout]:
    """Return a vector, and the layout with its names. A single number stands for every column."""
    vector, columns = as_vector(name, value, known)
    return vector if vector.ndim else np.full(known.dim or 1, vector), Layout(known.dim, columns)


def as_point(name: str, value: object, known: Layout) -> Floats:
    """Return a vector in the `known` columns. A single number stands for every column."""
    vector, layout = as_named_point(name, value, known)
    if layout.columns and _is_unnamed(known) and not are_places(layout.columns):
        raise _no_names(name, layout.columns)
    return vector


def as_direction(value: object, known: Layout) -> Floats:
    """Return the coefficients of a contrast. Columns that its labels leave out get zero."""
    name, dim = "the direction", known.dim or 1
    if dim > 1 and (np.isscalar(value) or is_number(value) or getattr(value, "ndim", None) == 0):
        raise _not_a_direction(value, known.columns or tuple(range(dim)))
    found = None if is_frame(value) else entries(value, known)
    if found and known.dim and len(found[0]) < dim:
        zeros = dict.fromkeys(known.columns or range(dim), 0.0)
        given = {label: found[1][at] for label, at in positions(found[0]).items()}
        if _is_unnamed(known) and not given.keys() <= zeros.keys():
            raise _no_names(name, found[0])
        value = zeros | given
    return as_point(name, value, known)


def _is_unnamed(known: Layout) -> bool:
    """Return whether there are several columns, with no names to tell them apart."""
    return known.columns is None and (known.dim or 1) > 1


def _not_a_direction(value: object, names: Names) -> ValueError:
    meant = dict(enumerate(names)) | {name: name for name in names}
    column = meant.get(value, names[0]) if isinstance(value, Hashable) else names[0]
    return ValueError(
        f"the direction needs a coefficient for each of {len(names)} columns, got {value!r}. Pass "
        f"{{{column!r}: 1}} for that one column, or np.ones({len(names)}) for the sum of all."
    )


def _no_names(name: str, labels: Names) -> ValueError:
    return ValueError(
        f"{name} names the columns {some(labels)}, but the columns here have no names, only their "
        "places, counted from 0. Give a list in their order, use places as keys, or give the "
        "rows as a data frame."
    )
