"""What a bound assumes of its stream, held as data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from css.numerics.arrays import Floats


class AssumptionError(ValueError):
    """The rows seen so far contradict a monitor's assumptions, so it gives no more regions.

    Unlike a refused batch, this lasts. Start a new monitor with assumptions that hold.
    """


class Psi(Protocol):
    """A bound ψ(λ) on the log moment generating function, for λ in [0, `lambda_max`)."""

    @property
    def lambda_max(self) -> float:
        """The end of the range of λ, itself excluded."""

    def __call__(self, lam: Floats, /) -> Floats:
        """Return ψ(λ)."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Assumptions:
    """The conditions under which a sequence keeps its promise. `None` means "not assumed".

    Each condition is on a row's law given all earlier rows. With `contamination`, they are
    conditions on a clean law within that total variation distance of the row's own.

    Attributes
    ----------
    constant_mean : bool
        Every row has mean μ. If false, the target is the average of the means so far.
    iid : bool
        Rows are independent and share one law.
    symmetric : bool
        X − μ and μ − X have the same law.
    norm : float
        ‖X‖ ≤ `norm`.
    lower, upper : ndarray
        Bounds on the columns: one number for all, or one each.
    deviation : float
        ‖X − μ‖ ≤ `deviation`.
    sigma : float
        X is σ-sub-Gaussian in every direction.
    row_sigmas : callable
        Row t is σ-sub-Gaussian with σ = `row_sigmas(t)`.
    proxy : ndarray
        X is sub-Gaussian with this variance-proxy matrix.
    psi : Psi
        log E exp(λ⟨u, X − μ⟩) ≤ ψ(λ) for every unit u.
    moment, p : float
        E‖X‖^p ≤ `moment`.
    moment_matrix : ndarray
        E XXᵀ ⪯ `moment_matrix`.
    total_variance : float
        E‖X − μ‖² ≤ `total_variance`.
    column_sigma, column_variance : ndarray
        Each column's own sub-Gaussian σ, or a bound on its variance: one for all, or one each.
    contamination : float
        Each row's chance of being bad.
    fixed_time : int
        The one time at which the region holds. It is infinite at every other.
    """

    constant_mean: bool = True
    iid: bool = False
    symmetric: bool = False
    norm: float | None = None
    lower: Floats | None = None
    upper: Floats | None = None
    deviation: float | None = None
    sigma: float | None = None
    row_sigmas: Callable[[Floats], Floats] | None = None
    proxy: Floats | None = None
    psi: Psi | None = None
    moment: float | None = None
    p: float = 2.0
    moment_matrix: Floats | None = None
    total_variance: float | None = None
    column_sigma: Floats | None = None
    column_variance: Floats | None = None
    contamination: float = 0.0
    fixed_time: int | None = None

    def __str__(self) -> str:
        return "; ".join(self._conditions())

    def _conditions(self) -> Iterator[str]:
        yield "a constant conditional mean" if self.constant_mean else "a mean that may drift"
        if self.iid:
            yield "independent rows from one law"
        if self.symmetric:
            yield "rows symmetric about the mean"
        if self.lower is not None and self.upper is not None:
            yield f"{_brief(self.lower)} ≤ X ≤ {_brief(self.upper)}"
        for value, wording in (
            (self.norm, "‖X‖ ≤ {}"),
            (self.deviation, "‖X − μ‖ ≤ {}"),
            (self.sigma, "sub-Gaussian rows with σ = {}"),
            (self.proxy, "sub-Gaussian rows with variance proxy {}"),
            (self.moment, "E‖X‖² ≤ {}" if self.p == 2 else f"E‖X‖^{self.p:g} ≤ {{}}"),
            (self.moment_matrix, "E XXᵀ ⪯ {}"),
            (self.total_variance, "E‖X − μ‖² ≤ {}"),
            (self.column_sigma, "sub-Gaussian columns with σ = {}"),
            (self.column_variance, "column variances at most {}"),
            (self.contamination or None, "each row bad with chance at most {}"),
        ):
            if value is not None:
                yield wording.format(_brief(value))
        if self.row_sigmas is not None:
            yield "sub-Gaussian rows, each with its own given σ"
        if self.psi is not None:
            yield f"sub-ψ rows with ψ = {self.psi!r}"


def _brief(value: float | Floats) -> str:
    text = np.array2string(
        np.asarray(value), threshold=6, edgeitems=2, formatter={"all": "{:g}".format}
    )
    return text.replace("\n", "")
