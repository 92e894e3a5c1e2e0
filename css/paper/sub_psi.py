"""Section 2.2: the sphere for sub-ψ vectors."""

import math
from collections.abc import Callable

from css.assumptions import Assumptions, Psi
from css.numerics.arrays import Floats
from css.paper.psi import FunctionPsi, PsiFamily
from css.paper.schedules import Lambdas, Schedule
from css.paper.weighted import WeightedMean


class SubPsi(WeightedMean):
    """Theorem 2: a sphere for rows with log E exp(λ⟨u, X − μ⟩) ≤ ψ(λ) in every direction u.

    The radius is (3√d/2)(Σψ(λ_i) + 2 + L)/Σλ_i, where L = log(1/α).

    Parameters
    ----------
    psi : PsiFamily or callable
        `GaussianPsi`, `GammaPsi`, `ExponentialPsi` or `PoissonPsi`; or a function of one λ.
        A function does not say for which λ it holds, so it needs `lambdas` at which it does.
    lambdas : float, array_like, callable or Schedule, optional
        Weights in (0, `psi.lambda_max`): a constant, one a row, a function of t = 1, 2, …, or
        a schedule. The default is `Sequential()`.
    alpha : float
        The chance that the sequence ever misses the mean.
    dim : int, optional
        The number of columns, at least 2.

    Examples
    --------
    >>> import numpy as np
    >>> from css.paper import GammaPsi
    >>> rows = np.random.default_rng(0).exponential(size=(10_000, 2))
    >>> sphere = SubPsi(GammaPsi(c=1.0)).update(rows).sphere()
    >>> [1, 1] in sphere, round(sphere.radius, 2)
    (True, 0.14)
    """

    min_dim = 2

    def __init__(
        self,
        psi: Psi | Callable[[float], float],
        *,
        lambdas: Lambdas = None,
        alpha: float = 0.05,
        dim: int | None = None,
    ) -> None:
        if not callable(psi) or isinstance(psi, type):
            raise ValueError(
                f"psi must be a family such as GammaPsi(c=1), or a function, got {psi!r}"
            )
        if not isinstance(psi, PsiFamily) and (lambdas is None or isinstance(lambdas, Schedule)):
            raise ValueError(
                "psi is a plain function, which does not say for which λ it holds: give lambdas= "
                "as numbers at which it does, or use a family such as GammaPsi(c=1)"
            )
        self.psi: Psi = (
            psi
            if isinstance(psi, PsiFamily)
            else FunctionPsi(psi, getattr(psi, "lambda_max", math.inf))
        )
        self.lambda_max = self.psi.lambda_max
        super().__init__(lambdas=lambdas, alpha=alpha, dim=dim)
        self.assumptions = Assumptions(psi=self.psi)

    def tuned_weights(self, size: Floats, dim: int, variance: Floats | None) -> Floats:
        """Return the family's weight for the cost (2 + L)/size."""
        assert isinstance(self.psi, PsiFamily)
        return self.psi.weight((2 + self.log_level) / size)

    def penalty(self, lam: Floats, rows: Floats) -> Floats:
        """Return (3√d/2)·ψ(λ)."""
        return 1.5 * math.sqrt(rows.shape[-1]) * self.psi(lam)

    def constant(self, dim: int) -> float:
        """Return (3√d/2)(2 + L)."""
        return 1.5 * math.sqrt(dim) * (2 + self.log_level)
