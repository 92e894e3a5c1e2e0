"""Tells numbers and missing values from other Python objects. Each type is judged only once."""

from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from css.numerics.arrays import Floats


def is_number(cell: object) -> bool:
    """Return whether `cell` is a real number."""
    kind: type = type(cell)
    return _is_number_type(kind)


def is_missing(cell: object) -> bool:
    """Return whether `cell` is None, NaN, or one of pandas' marks for a missing value."""
    return _marks_missing(type(cell)) or (is_number(cell) and bool(cell != cell))


def as_floats(cells: NDArray[Any], gaps: bool) -> Floats | None:
    """Return an array of objects as floats, or None if one of them has a `fault`."""
    others = {x for x in set(map(type, cells.ravel("K").tolist())) if not _is_number_type(x)}
    if not all(gaps and _marks_missing(x) for x in others):
        return None
    if others:
        cells = np.where(np.frompyfunc(lambda x: type(x) in others, 1, 1)(cells), np.nan, cells)
    try:
        return cells.astype(float)
    except (OverflowError, ValueError):
        return None


def fault(cell: Any, gaps: bool) -> str:
    """Return why `cell` cannot be read as a float, or nothing. With `gaps` it may be missing."""
    if isinstance(cell, list | np.ndarray):
        return "is a vector, not a number"
    if not is_number(cell):
        return "" if gaps and is_missing(cell) else f"is {cell!r:.80}, not a number"
    try:
        float(cell)
    except OverflowError:
        return "is too large for a float"
    except ValueError:
        return "is a signalling NaN, not a number"
    return ""


@lru_cache(maxsize=64)
def _is_number_type(kind: type) -> bool:
    # NumPy counts durations among the integers.
    return issubclass(kind, Real | Decimal | np.bool_) and not issubclass(kind, np.timedelta64)


def _marks_missing(kind: type) -> bool:
    return kind.__name__ in ("NoneType", "NAType", "NaTType")  # by name, not to import pandas
