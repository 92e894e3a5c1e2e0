"""Quicker forms of NumPy's calls for a few numbers, where the call costs more than its work."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from css.numerics.arrays import Floats

# Up to this size it is quicker to find where the largest value is than to reduce to it.
_SEARCHED = 4096


def largest(values: NDArray[Any] | float) -> float:
    """Return `values.max()`, in a quarter of the time for a few. There must be some."""
    if not isinstance(values, np.ndarray):
        return float(values)
    if values.size == 1:
        return float(values.item())
    if values.size > _SEARCHED:
        return float(values.max())
    flat = values.ravel("K")
    return float(flat[flat.argmax()])


def least(values: NDArray[Any] | float) -> float:
    """Return `values.min()` of a few, as quickly."""
    return largest(values) if getattr(values, "size", 1) == 1 else -largest(-values)


def beside(values: NDArray[Any]) -> NDArray[Any]:
    """Return `values` to broadcast against a new last axis. One number stays a faster scalar."""
    return values[..., None] if values.ndim else values[()]


def filled(shape: tuple[int, ...], value: Floats | float) -> Floats:
    """Return `np.full` of floats, in a third of the time for a few."""
    found = np.empty(shape)
    found[...] = value
    return found
