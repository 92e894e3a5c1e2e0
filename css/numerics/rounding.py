"""Allowances that keep floating-point rounding from making a region too small."""

import numpy as np

from css.numerics.arrays import Floats

#: A radius times this is not made too small by rounding.
ROUND_UP = 1 + 1e-13
#: The share of a radius set aside for rounding its centre.
CENTER_ALLOWANCE = 1e-5


def with_rounding(bound: Floats | float, lost: Floats) -> Floats:
    """Return `bound` plus at least `lost`, which is what rounding took from the centre.

    A fixed allowance is paid in any case, so that shifting the data does not change the width.
    """
    return bound + np.maximum(lost, CENTER_ALLOWANCE * bound)


def with_more_rounding(radius: Floats | float, lost: Floats | float) -> Floats:
    """Return a radius from `with_rounding`, widened only if `lost` exceeds its allowance."""
    return np.maximum(radius, radius / (1 + CENTER_ALLOWANCE) + lost)


def contrast_rounding(direction: Floats, center: Floats) -> float:
    """Return what rounding can move an end of an interval about ⟨direction, center⟩."""
    return (len(center) + 3) * 2.0**-53 * float(np.abs(direction) @ np.abs(center))
