"""Weight schedules: for which sample size each row's weight λ_t is tuned."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from css.numerics.arrays import Floats, frozen
from css.numerics.checks import count, number


class Schedule(ABC):
    """Names a sample size for each row. The bound picks an admissible weight to suit it."""

    @abstractmethod
    def size(self, t: Floats) -> Floats:
        """Return the sample size for which row `t` is tuned."""


@dataclass(frozen=True)
class Sequential(Schedule):
    """The paper's advice for watching a stream: tune row t for t·log(t + 1) rows.

    Examples
    --------
    >>> Sequential().size(np.array([1.0, 100.0])).round(2)
    array([  0.69, 461.51])
    """

    def size(self, t: Floats) -> Floats:
        """Return t·log(t + 1)."""
        return t * np.log(t + 1)


@dataclass(frozen=True)
class FixedTime(Schedule):
    """Tune every row for `n` rows. The sequence stays valid at all times, and is best near n."""

    n: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "n", count("n", self.n))

    def size(self, t: Floats) -> Floats:
        """Return n."""
        return np.full(t.shape, float(self.n))


Lambdas: TypeAlias = ArrayLike | Schedule | Callable[[Floats], ArrayLike] | None


class PerRow:
    """Positive values fixed in advance: a number, an array with one a row, or a function of t."""

    def __init__(
        self,
        name: str,
        values: ArrayLike | Callable[[Floats], ArrayLike],
        limit: float = np.inf,
        limit_allowed: bool = False,
    ) -> None:
        self._name, self._limit, self._limit_allowed = name, limit, limit_allowed
        self.values = values if callable(values) else frozen(self._checked(values))
        if not callable(self.values) and self.values.ndim > 1:
            raise ValueError(f"{name} must be a number or 1-D, got shape {self.values.shape}")

    def __call__(self, t: Floats) -> Floats:
        """Return the values at the increasing times `t`, which count from 1."""
        if callable(self.values):
            return np.broadcast_to(self._checked(self.values(t.ravel())), t.size).reshape(t.shape)
        if self.values.ndim == 0:
            return np.full(t.shape, self.values)
        if t.flat[-1] > len(self.values):
            raise ValueError(f"{self._name} has {len(self.values)} values, too few for these rows")
        return self.values[t.astype(np.int64) - 1]

    def _checked(self, values: ArrayLike) -> Floats:
        array = np.asarray(values)
        if array.dtype.kind not in "iuf" or not array.size:
            raise ValueError(f"{self._name} must be positive numbers, got {values!r}")
        for extreme in (array.min().item(), array.max().item()):
            number(self._name, extreme, 0, self._limit, high_allowed=self._limit_allowed)
        return array.astype(float)
