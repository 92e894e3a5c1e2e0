"""What a bound assumes of its stream, held as data."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from css.numerics.arrays import Floats


class Alarm(NamedTuple):
    """When and where the rows were found to contradict a monitor's assumptions.

    Attributes
    ----------
    t : int
        The number of rows by which it rang. In `TwoArms` these are the arm's own.
    column : hashable or None
        The column's name or place; None if it rang for the rows as a whole.
    cause : str
        "mean" if the rows do not share one mean, "bound" if they break the stated bound.
    arm : str or None
        In `TwoArms`, "control" or "treatment".
    """

    t: int
    column: Hashable | None
    cause: Literal["mean", "bound"]
    arm: str | None = None

    def __str__(self) -> str:
        column = "" if self.column is None else f" in column {self.column!r}"
        return f"by row {self.t:,}{f' of the {self.arm} arm' if self.arm else ''}{column}"


class AssumptionError(ValueError):
    """The rows seen so far contradict a monitor's assumptions, so it withholds an answer.

    Unlike a refused batch, this lasts. The monitor keeps its rows: see its `before_alarm` and
    `weakened`.

    Attributes
    ----------
    alarms : tuple of Alarm
    path : Path or None
        If `path` raised this, the looks before the alarm. A `ColumnPath` has every look, and a
        column's band is its whole range once that column has rung.
    """

    def __init__(self, message: str, alarms: tuple[Alarm, ...] = (), path: Any = None) -> None:
        super().__init__(message)
        self.alarms, self.path = alarms, path


def listed(alarms: tuple[Alarm, ...]) -> str:
    """Return when and where `alarms` rang, briefly enough for a message."""
    more = f", and {len(alarms) - 5} more" if len(alarms) > 5 else ""
    head = "an alarm rang" if len(alarms) == 1 else "alarms rang"
    return f"{head} {', '.join(map(str, alarms[:5]))}{more}"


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
    top_variance : float
        E⟨u, X − μ⟩² ≤ `top_variance` for every unit u.
    column_sigma, column_variance : ndarray
        Each column's own sub-Gaussian σ, or a bound on its variance: one for all, or one each.
    contamination : float
        Each row's chance of being bad.
    population : int
        The rows are those of a set of this size, in random order, and μ is that set's average.
    fixed_time : int
        The one time at which the region holds. It is infinite at every other.
    approximate : bool
        The promise rests on the central limit theorem, and is proved at no finite time.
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
    top_variance: float | None = None
    column_sigma: Floats | None = None
    column_variance: Floats | None = None
    contamination: float = 0.0
    population: int | None = None
    fixed_time: int | None = None
    approximate: bool = False

    def __str__(self) -> str:
        return "; ".join(self._conditions())

    def _conditions(self) -> Iterator[str]:
        if self.population is not None:
            yield f"a set of {self.population} rows in random order"
        else:
            yield "a constant conditional mean" if self.constant_mean else "a mean that may drift"
        if self.iid:
            yield "independent rows from one law"
        if self.approximate:
            yield "averages close to normal, so that the guarantee is only approximate"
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
            (self.top_variance, "a variance of at most {} in any one direction"),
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
    """Return a number or an array as NumPy would print it, which takes as long as a small batch."""
    if (array := np.asarray(value)).ndim == 0:
        return f"{float(array):g}"
    if array.ndim > 1:
        text = np.array2string(array, threshold=6, edgeitems=2, formatter={"all": "{:g}".format})
        return text.replace("\n", "")
    if len(array) > 6:
        return f"{_brief(array[:2])[:-1]} ... {_brief(array[-2:])[1:]}"
    return f"[{' '.join(map('{:g}'.format, array.tolist()))}]"
