"""Columns in their own units, each as a replication of a one-column stream."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from css.numerics.arrays import Bools, Floats, Ints
from css.numerics.blocks import Block
from css.numerics.gaps import GappedBlock

#: Rescaled rows are held below this size, so that a wild one cannot overflow.
LARGEST = 1e300
# Beyond this scale or its inverse, squares could leave the floats before they are rescaled.
_MODERATE = 1e100


class Units(NamedTuple):
    """Each column is divided by its `scale`, after any `lower` end of its range is taken off."""

    scale: Floats
    lower: Floats | None = None

    def of(self, rows: Floats) -> Floats:
        """Return `rows` in these units."""
        if self.lower is not None:
            unit = rows - self.lower
            unit /= self.scale
            return unit
        with np.errstate(over="ignore"):
            unit = rows / self.scale
        return unit.clip(-LARGEST, LARGEST, out=unit)

    def columns(self, block: Block) -> Block:
        """Return a block of shape (n, ..., d) in these units, with shape (n, ..., d, 1)."""
        if block.is_long and 1 / _MODERATE < self.scale.min() <= self.scale.max() < _MODERATE:
            return (_RescaledGaps if block.gaps else _Rescaled)(block, self)
        return type(block)(self.of(block.rows)[..., None])


class _Rescaled(Block):
    """Rescales what is asked of a long block, which is seldom all of its rows."""

    def __init__(self, block: Block, units: Units) -> None:
        self._block, self._units = block, units
        self.shape, self.lead, self.is_long = (*block.shape, 1), block.lead, True

    @cached_property
    def rows(self) -> Floats:  # type: ignore[override]
        return self[:]

    def __getitem__(self, at: int | slice | Ints) -> Floats:
        return self._units.of(self._block[at])[..., None]

    def moves(self, later: slice | Ints) -> Floats:
        found = self._block.moves(later)
        found *= 1 / self._units.scale
        return found[..., None]

    @cached_property
    def extremes(self) -> tuple[Floats, Floats]:
        low, high = self._units.of(np.array(self._block.extremes))[..., None]
        return low, high

    @cached_property
    def origin(self) -> Floats:
        return self._units.of(self._block.origin)[..., None]

    @cached_property
    def step_sums(self) -> Floats:
        return (self._block.step_sums / self._units.scale)[..., None]

    @cached_property
    def step_squares(self) -> Floats:
        return (self._block.step_squares / self._units.scale**2)[..., None]


class _RescaledGaps(_Rescaled, GappedBlock):
    _block: GappedBlock

    @cached_property
    def present(self) -> Bools:
        return self._block.present[..., None]

    @cached_property
    def count(self) -> Floats:  # type: ignore[override]
        return self._block.count[..., None]
