"""The shape that most of the paper's bounds share: a weighted mean, a penalty sum, a constant."""

from abc import abstractmethod
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from css.assumptions import Assumptions
from css.numerics.arrays import Floats, Ints, at_looks, row_times, sums_at
from css.numerics.checks import number, scale
from css.numerics.states import S
from css.paper.schedules import Lambdas, PerRow, Schedule, Sequential
from css.paper.sequence import PaperSequence, may_overflow


class WeightedState(NamedTuple):
    """The sums Σλ, Σλ·X and Σpenalty after `t` rows."""

    t: Floats
    weight: Floats
    weighted_sum: Floats
    penalty: Floats


class WeightedSequence(PaperSequence[S]):
    """A sequence with predictable weights λ_t, which `lambdas` gives or a schedule tunes."""

    #: The end of the range of λ, and whether λ may reach it.
    lambda_max: float = np.inf
    lambda_max_allowed = False
    radius_may_overflow = True

    def __init__(self, *, lambdas: Lambdas, alpha: float, dim: int | None) -> None:
        super().__init__(alpha=alpha, dim=dim)
        lambdas = Sequential() if lambdas is None else lambdas
        self.lambdas = self._lambdas = (
            lambdas
            if isinstance(lambdas, Schedule)
            else PerRow("lambdas", lambdas, self.lambda_max, self.lambda_max_allowed)
        )

    @abstractmethod
    def tuned_weights(self, size: Floats, dim: int, variance: Floats | None) -> Floats:
        """Return the admissible weight that suits a sample of `size` rows.

        `variance` is the predictable estimate of E‖X − μ‖², for bounds that keep one.
        """

    def weights(self, t: Floats, dim: int, variance: Floats | None = None) -> Floats:
        """Return λ at the times `t`."""
        if isinstance(self._lambdas, Schedule):
            return self.tuned_weights(self._lambdas.size(t), dim, variance)
        return self._lambdas(t)


class WeightedMean(WeightedSequence[WeightedState]):
    """The sphere about Σλ·X/Σλ with radius (Σpenalty + constant)/Σλ."""

    @abstractmethod
    def penalty(self, lam: Floats, rows: Floats) -> Floats:
        """Return each row's term in the radius's numerator."""

    @abstractmethod
    def constant(self, dim: int) -> float:
        """Return the part of the radius's numerator that does not grow."""

    def weighted_rows(self, lam: Floats, rows: Floats) -> Floats:
        """Return each row's term in the centre's numerator."""
        return lam[..., None] * rows

    def start(self, dim: int) -> WeightedState:
        """Return the empty sums."""
        return WeightedState(np.zeros(()), np.zeros(()), np.zeros(dim), np.zeros(()))

    @may_overflow
    def advance(self, state: WeightedState, rows: Floats, looks: Ints) -> WeightedState:
        """Return the sums at each look."""
        t = row_times(state.t, rows)
        lam = self.weights(t, rows.shape[-1])
        return WeightedState(
            at_looks(t, looks),
            sums_at(state.weight, lam, looks),
            sums_at(state.weighted_sum, self.weighted_rows(lam, rows), looks),
            sums_at(state.penalty, self.penalty(lam, rows), looks),
        )

    def formula(self, state: WeightedState) -> tuple[Floats, Floats]:
        """Return the weighted mean and its radius."""
        center = state.weighted_sum / state.weight[..., None]
        return center, (state.penalty + self.constant(center.shape[-1])) / state.weight


def moment_assumptions(moment: float, p: float) -> tuple[Assumptions, float]:
    """Return the checked condition E‖X‖^p ≤ v, and its bound w = v^(2/p) on E‖X‖²."""
    v = scale("moment", moment)
    order = number("p", p, 2, low_allowed=True)
    return Assumptions(moment=v, p=order), v ** (2 / order)


class HeavyTailedMean(WeightedMean):
    """A weighted mean whose penalty is, in expectation, at most `cost`·λ² a row."""

    symmetric = False

    def __init__(
        self,
        moment: float,
        *,
        p: float = 2.0,
        lambdas: Lambdas = None,
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        super().__init__(lambdas=lambdas, alpha=alpha, dim=dim)
        assumptions, self.second_moment = moment_assumptions(moment, p)
        self.assumptions = replace(assumptions, symmetric=self.symmetric)

    @abstractmethod
    def cost(self, dim: int) -> float:
        """Return the bound on a row's expected penalty at λ = 1."""

    def tuned_weights(self, size: Floats, dim: int, variance: Floats | None) -> Floats:
        """Return the constant weight that minimises cost·λ + constant/(size·λ)."""
        return np.sqrt(self.constant(dim) / self.cost(dim) / size)
