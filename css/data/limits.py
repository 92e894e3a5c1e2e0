"""Where a mean can lie whatever the rows say, which is as far as an interval needs to reach."""

from typing import NamedTuple

import numpy as np

from css.numerics.arrays import Floats, norms
from css.numerics.rounding import contrast_rounding


class Limits(NamedTuple):
    """The points within `radius` of a box: a box, a ball, or the difference of two such sets."""

    #: One number for all columns, or one each.
    middle: Floats | float = 0.0
    half_sides: Floats | float = 0.0
    radius: float = 0.0

    def clip(self, direction: Floats, low: float, high: float) -> tuple[float, float]:
        """Return the part of an interval for ⟨direction, mean⟩ that the limits allow."""
        if not direction.any():  # an infinite radius times zero would be NaN
            return 0.0, 0.0
        middle = np.broadcast_to(self.middle, direction.shape)
        half = (np.abs(direction) * self.half_sides).sum() + self.radius * norms(direction)
        half += contrast_rounding(direction, middle)
        center = direction @ middle
        return max(low, float(center - half)), min(high, float(center + half))

    def clip_columns(self, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """Return the parts of the columns' intervals that the limits allow."""
        # The spacing covers the rounding of a middle that is far from zero.
        half = self.half_sides + self.radius + np.spacing(np.abs(self.middle))
        return np.maximum(low, self.middle - half), np.minimum(high, self.middle + half)

    def minus(self, other: "Limits") -> "Limits":
        """Return the limits of a mean within these, minus one within the `other`."""
        return Limits(
            self.middle - other.middle,
            self.half_sides + other.half_sides,
            self.radius + other.radius,
        )


UNLIMITED = Limits(radius=np.inf)
