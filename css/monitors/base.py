"""What all monitors share: a level, the columns, a state, and the questions put to a region."""

from abc import ABC, abstractmethod
from threading import RLock
from typing import Any, Generic

from css.assumptions import Assumptions
from css.data.columns import Layout, Names
from css.numerics.checks import number
from css.numerics.states import S
from css.regions import Ellipsoid, Intervals, Sphere


class Monitor(ABC, Generic[S]):
    """Takes rows, holds a state, and answers from its `current` region. Threads may share one.

    A writer holds `lock`, sets `layout`, and then replaces `state`, which is never altered. So a
    reader needs no lock if it takes `state` once, and `layout` after it.
    """

    assumptions: Assumptions = Assumptions()

    def __init__(self, alpha: float, declared: Layout) -> None:
        self._alpha = number("alpha", alpha, 0, 1)
        #: What the settings say of the columns, and what is known of them now.
        self.declared = self.layout = declared
        #: None until the first row.
        self.state: S | None = None
        self.lock = RLock()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"lock": None}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes, lock=RLock())

    @abstractmethod
    def current(self, alpha: float | None = None) -> Ellipsoid | Intervals:
        """Return the region of the rows so far; at another `alpha`, if the bound allows one."""

    @property
    def alpha(self) -> float:
        """The chance that the sequence ever misses the mean."""
        return self._alpha

    @property
    def t(self) -> int:
        """The number of rows seen."""
        return 0 if self.state is None else int(self.state.t)

    @property
    def dim(self) -> int | None:
        """The number of columns, once it is known."""
        return self.layout.dim

    @property
    def columns(self) -> Names | None:
        """The column names, if the data or the bounds had any."""
        return self.layout.columns

    def sphere(self) -> Sphere:
        """Return the current sphere. For a sequence of ellipsoids, the smallest around it."""
        return self.ellipsoid().sphere()

    def ellipsoid(self) -> Ellipsoid:
        """Return the current region in the sequence's own norm; round, if that is Euclidean."""
        return self.current().ellipsoid()

    def interval(self, direction: object) -> tuple[float, float]:
        """Return (low, high) for ⟨direction, mean⟩, valid for all directions and times at once."""
        return self.current().interval(direction)

    def distance(self, point: object = 0) -> tuple[float, float]:
        """Return (low, high) for the Euclidean distance from the mean to `point`."""
        return self.sphere().distance(point)

    def reached(self, precision: float) -> bool:
        """Return whether the radius, or with intervals every column's, is at most `precision`."""
        return self.current().half_width <= number("precision", precision)
