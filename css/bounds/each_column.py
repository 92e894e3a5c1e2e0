"""One one-column bound run on every column, each in its own units and at Bonferroni's level."""

import math
from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any, Self, cast

import numpy as np

from css.bounds.base import Bound
from css.bounds.bounded import BoundedBound
from css.bounds.rescaled import LARGEST, Units
from css.bounds.skipping import Skipping, advance_skipping
from css.data.support import Box
from css.numerics.arrays import Bools, Floats, Ints
from css.numerics.blocks import Block
from css.numerics.observed import Observed
from css.numerics.rounding import with_more_rounding
from css.numerics.states import at_look, mapped, replaced

# What rescaling a value, scaling it back and adding a radius can lose, as a share of its size.
_RESCALING_LOSS = 4 * 2.0**-53


class EachColumn:
    """The columns are the state's last replication axis, and share its count unless it `skips`.

    Each is divided by its `scale`, after a `box`'s lower end is taken off. `bound_for(d)` gives the
    bound that one of d such columns follows.
    """

    def __init__(
        self, bound_for: Callable[[int], Bound[Any]], scale: Floats, box: Box | None, skips: bool
    ) -> None:
        self.box, self.skips = box, skips
        self.units = Units(scale, None if box is None else box.lower)
        self._bound_for, self._bounds = bound_for, dict[int, Bound[Any]]()

    def bound(self, dim: int) -> Bound[Any]:
        """Return the bound that one of `dim` columns follows, once rescaled."""
        if (bound := self._bounds.get(dim)) is None:
            bound = self._bound_for(dim)
            self._bounds = self._bounds | {dim: bound}  # another thread may be pickling the old one
        return bound

    def planned(self, pilot: Observed, rows: int, alpha: float) -> Self:
        """Return the bounds that favour `rows` rows like those of `pilot`, column by column."""
        dim, tuned = len(pilot.origin), copy(self)
        bound, columns = cast(BoundedBound, self.bound(dim)), by_column(self.observed(pilot))
        tuned._bounds = {dim: bound.planned(columns, rows, -math.log(alpha / dim))}
        return tuned

    def start(self, dim: int) -> Any:
        """Return one column's empty state, which broadcasts over the columns."""
        empty = self.bound(dim).start(1)
        return Skipping(empty.t, empty.t, empty) if self.skips else empty

    def advance(self, state: Any, block: Block, looks: Ints) -> Any:
        """Return the states at each look."""
        bound = self.bound(block.shape[-1])
        if self.skips:
            return advance_skipping(bound, state, block, self.units, looks)
        states = bound.advance_block(by_column(state), self.units.columns(block), looks)
        return states._replace(t=states.t[..., 0])

    def observed(self, whole: Observed) -> Observed:
        """Return what `Bounded` keeps of each rescaled column, from what it keeps of whole rows."""
        origin, low, high = map(self.units.of, (whole.origin, whole.minimum, whole.maximum))
        scale, blocks = self.units.scale, np.empty((len(origin), 0, 0, 0))
        with np.errstate(over="ignore"):
            vectors = origin, whole.offset / scale, whole.diagonal / scale / scale, low, high
        by_row = (x[:, None] for x in vectors)
        return Observed._make((whole.t, *by_row, low, high, np.maximum(-low, high), blocks))

    def rung(self, state: Any) -> Bools:
        """Return where the bound's alarm has rung, in each column."""
        columns, bound, dim = self._opened(state)
        rung = bound.contradicted(columns)
        return rung if rung.shape[-1] == dim else np.repeat(rung, dim, axis=-1)

    def radii(self, state: Any, alpha: float) -> tuple[Floats, Floats]:
        """Return each column's estimate, and its radii below and above or one for both sides."""
        columns, bound, dim = self._opened(state)
        columns, blank = self._solvable(columns, bound)
        unit, radii = bound.sides(columns, -math.log(alpha / dim))
        center, radii = unit[..., 0] * self.units.scale, radii * self.units.scale
        if self.box is None:
            blank = blank | (np.abs(unit[..., 0]) >= LARGEST / 10)
        else:
            center += self.box.lower
        radii = np.where(blank, np.inf, radii)
        return center, with_more_rounding(radii, _RESCALING_LOSS * np.abs(center))

    def ends(self, center: Floats, radii: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the estimates, and the low and the high ends within any declared range."""
        low, high = center - radii[0], center + radii[-1]
        if (box := self.box) is not None:
            # Rounded rows can put the estimate just outside the range. It stays in its interval.
            low = np.maximum(low, np.minimum(box.lower, center))
            high = np.minimum(high, np.maximum(box.upper, center))
        return center, low, high

    def log_e_value(self, state: Any, mean: Floats) -> float:
        """Return the largest of the columns' log E, less Bonferroni's log d."""
        if self.box is not None and not self.box.holds(mean):
            return np.inf
        columns, bound, dim = self._opened(state)
        columns, blank = self._solvable(columns, bound)
        unit, lost = self.units.of(mean), _RESCALING_LOSS * np.abs(mean) / self.units.scale
        # A candidate gets the benefit of the rounding, wherever that could matter. A finite set's
        # radius falls to nothing, so there it always could.
        if lost.max() * state.t > 1e-6 or bound.assumptions.population:
            center = bound.sides(columns, 1.0)[0][:, 0]
            unit = np.clip(center, unit - lost, unit + lost)
            blank = blank | (unit == center)  # which is itself rounded
        found = np.where(blank, 0.0, bound.log_e_values(columns, unit[:, None]))
        return float(found.max()) - math.log(dim)

    def carried_over(self, state: Any, old: "EachColumn") -> Any:
        """Return a state of `old`, whose promise is stricter, in these columns' units."""
        columns, bound, dim = self._opened(state)
        unit = old.units.scale / self.units.scale * np.ones(dim)
        sums = bound.carried_over(columns, old.bound(dim), unit)
        sums = sums._replace(t=state.t)
        return state._replace(sums=sums) if self.skips else sums

    def _opened(self, state: Any) -> tuple[Any, Bound[Any], int]:
        columns = by_column(state)
        dim = columns.origin.shape[-2]
        return columns, self.bound(dim), dim

    def _solvable(self, columns: Any, bound: Bound[Any]) -> tuple[Any, Bools]:
        """Return the state with a stand-in where a column has no values or has rung, and where."""
        # A rung column's sums may have overflowed, but a whole finite set holds in any order.
        blank = bound.contradicted(columns) & (columns.t != (bound.assumptions.population or 0))
        if np.count_nonzero(blank := blank | (columns.t == 0) if self.skips else blank):
            stand_in = at_look(bound.advance(bound.start(1), np.zeros((1, 1)), np.array([1])), 0)
            columns = mapped(partial(replaced, blank), columns, stand_in)
        return columns, blank


def by_column(state: Any) -> Any:
    """Return the state as the one-column bound reads it: `t` gains an axis for the columns."""
    return state.by_column if type(state) is Skipping else state._replace(t=state.t[..., None])
