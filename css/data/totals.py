"""Reads sums and sums of products with every digit that they came with."""

import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import product
from numbers import Rational
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from css.data.cells import is_number
from css.data.columns import Layout, Names, are_counted, are_places, some
from css.data.containers import entries, index_of, is_frame

Cells: TypeAlias = NDArray[Any]


class Totals(NamedTuple):
    """Each column's sum, and the (d, d) sums of products or only the d sums of squares."""

    sums: Cells
    products: Cells
    columns: Names | None


def as_totals(sums: object, products: object) -> Totals:
    """Return the entries as they were given, with the products in the order of the sums."""
    if is_frame(sums):
        labels, cells = _frame_cells("sums", sums)
        if len(cells) != 1:
            raise ValueError(f"sums must be one row, got a frame of {len(cells)} rows")
        sums = dict(zip(labels, cells[0], strict=True))
    totals, columns = _vector("sums", sums, Layout())
    dim = len(totals)
    if totals.ndim != 1 or dim == 0:
        raise ValueError(f"sums must be one number a column, got shape {totals.shape}")
    matrix, names = _products(products, Layout(dim, columns))
    if matrix.shape not in ((dim, dim), (dim,)):
        raise ValueError(
            f"products must have shape ({dim}, {dim}), or ({dim},) for the sums of squares alone, "
            f"got shape {matrix.shape}"
        )
    if names and not columns and dim > 1 and not are_places(names):
        raise ValueError(f"products names the columns {some(names)}, so sums must name them too")
    return Totals(totals, matrix, names or columns)


def as_numbers(name: str, cells: Cells) -> Cells:
    """Return fractions if every entry is exact, as integers and decimals are, and else floats."""
    if cells.dtype != np.float64:
        for cell in cells.flat:
            _check_precision(name, getattr(cell, "dtype", None))
            if not is_number(cell) or cell != cell or abs(cell) == math.inf:
                raise ValueError(f"{name} must hold finite numbers, got {cell!r}")
    if cells.dtype == object and all(isinstance(x, Rational | Decimal) for x in cells.flat):
        exact = [Fraction(x if isinstance(x, Decimal | Fraction) else int(x)) for x in cells.flat]
        return np.array(exact, dtype=object).reshape(cells.shape)
    if not np.isfinite(floats := cells.astype(float)).all():
        raise ValueError(f"{name} must hold finite numbers, got {floats[~np.isfinite(floats)][0]}")
    return floats


def _products(value: Any, known: Layout) -> tuple[Cells, Names | None]:
    if is_frame(value):
        labels, cells = _frame_cells("products", value)
        index = () if index_of(value) is None else tuple(index_of(value))
        if len(cells) == 1:
            return _products(dict(zip(labels, cells[0], strict=True)), known)
        if len(cells) != len(labels):
            return cells, None
        counted = are_counted(index) and {*index} != {*labels}
        order, names = known.match(labels)
        rows = order if counted else Layout(known.dim, names).match(index)[0]
        return cells[np.ix_(rows, order)], names
    found = entries(value, known)
    if found is None:
        if isinstance(value, list | tuple) and any(entries(row, known) for row in value):
            raise ValueError("the rows of products have no names. Give a mapping of mappings.")
        return _vector("products", value, known)
    labels, values = found
    _check_precision("products", getattr(value, "dtype", None))
    columns = known.columns or tuple(range(known.dim or 0))
    if labels and all(isinstance(x, tuple) and len(x) == 2 and x not in columns for x in labels):
        return _of_pairs(dict(zip(labels, values, strict=True)), columns), None
    if not any(map(np.ndim, values)) and not any(isinstance(x, Mapping) for x in values):
        return _vector("products", value, known)
    order, names = known.match(labels)
    inner = Layout(known.dim, names)
    # A plain list follows the labels beside it, as a frame's column does.
    lines = [x if entries(x, inner) else _labelled(labels, x) for x in values]
    return np.stack([_vector("products", lines[at], inner)[0] for at in order]), names


def _labelled(labels: Names, line: Any) -> dict[Any, Any]:
    cells = _cells("products", line)
    if cells.shape != (len(labels),):
        raise ValueError(f"each entry of products must hold {len(labels)} numbers, got {line!r}")
    return dict(zip(labels, cells, strict=True))


def _of_pairs(given: dict[Any, Any], columns: Names) -> Cells:
    """Return the products keyed by pairs of names, each pair in either order."""
    if unknown := [name for name in dict.fromkeys(sum(given, ())) if name not in columns]:
        raise ValueError(f"products names {some(unknown)}, but the columns are {some(columns)}")
    squares_only = all(a == b for a, b in given)
    pairs = [(a, a) for a in columns] if squares_only else list(product(columns, repeat=2))
    either = {pair[::-1]: x for pair, x in given.items()} | given
    if missing := [pair for pair in pairs if pair not in either]:
        raise ValueError(f"products lacks the pairs {some(missing)}")
    cells = _cells("products", [either[pair] for pair in pairs])
    return cells if squares_only else cells.reshape(len(columns), -1)


def _vector(name: str, value: Any, known: Layout) -> tuple[Cells, Names | None]:
    _check_precision(name, getattr(value, "dtype", None))
    if (found := entries(value, known)) is None:
        return _cells(name, value), None
    order, names = Layout(known.dim or len(found[0]), known.columns).match(found[0])
    return _cells(name, [found[1][at] for at in order]), names


def _cells(name: str, value: Any) -> Cells:
    _check_precision(name, getattr(value, "dtype", None))
    if isinstance(value, np.ndarray) and value.dtype == np.float64:
        return np.atleast_1d(np.ma.filled(value, np.nan))
    if hasattr(value, "to_list"):  # NumPy would read a Polars series of decimals as floats
        value = value.to_list()
    for line in value if isinstance(value, list | tuple) else ():
        _check_precision(name, getattr(line, "dtype", None))
    return np.atleast_1d(np.array(value, dtype=object))


def _frame_cells(name: str, native: Any) -> tuple[Names, Cells]:
    import narwhals as nw  # slow to import

    frame = nw.from_native(native)
    frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    for dtype in frame.schema.values():
        _check_precision(name, dtype)
    return tuple(frame.columns), np.array(frame.rows(), dtype=object)


def _check_precision(name: str, dtype: object) -> None:
    if str(dtype).lower().startswith(("float32", "float16", "float[")):
        raise ValueError(
            f"{name} came as {dtype}, which loses too many digits for a variance to be read from "
            "it. Cast the columns to float64 (DOUBLE in SQL) before multiplying and summing."
        )
