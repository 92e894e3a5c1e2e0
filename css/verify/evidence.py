"""Numerical checks: evidence, not proof."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

import mpmath
import numpy as np
import sympy as sp

from css.coverage.report import most_misses
from css.numerics.checks import count, number
from css.verify.errors import CheckFailed, Disproved
from css.verify.prover.domain import Expr, exact

DIGITS = 50
RTOL = 1e-12

Points: TypeAlias = Mapping[Expr, Any] | Sequence[Mapping[Expr, Any]]


class Report(Protocol):
    """What a coverage verdict needs from a simulation."""

    @property
    def misses(self) -> int: ...
    @property
    def paths(self) -> int: ...
    @property
    def alpha(self) -> float: ...


def grid(points: Points) -> list[Mapping[Expr, Any]]:
    """A list of points as it is, or every combination of a mapping's values."""
    if isinstance(points, Mapping):
        axes = [list(v) if np.ndim(v) else [v] for v in points.values()]
        points = [dict(zip(points, row, strict=True)) for row in itertools.product(*axes)]
    if not points:
        raise ValueError("points must hold at least one point; received none")
    return list(points)


def assert_agrees(
    function: Callable[..., Any], formula: Any, points: Points, *, rtol: float = RTOL
) -> float:
    """Hold a floating-point function to a sympy formula evaluated at 50 digits.

    Parameters
    ----------
    function : callable
        Called at each point with its values as positional arguments, in the point's order.
    formula : sympy expression
        Evaluated at exactly the numbers that `function` receives.
    points : dict or list of dict
        ``{symbol: values}`` for every combination, or a list of ``{symbol: value}``.
    rtol : float
        The largest relative error allowed.

    Returns
    -------
    float
        The largest relative error found. Above `rtol`, `Disproved` is raised instead.

    Examples
    --------
    >>> import math, sympy as sp
    >>> x = sp.Symbol("x")
    >>> assert_agrees(math.log1p, sp.log(1 + x), {x: [1e-9, 0.5]}) < 1e-15
    True
    """
    rows = grid(points)
    return compare(evaluate(function, rows), formula, rows, rtol)


def evaluate(function: Callable[..., Any], rows: list[Mapping[Expr, Any]]) -> list[float]:
    """The function's value at each point."""
    return [float(_real(function(*map(_native, row.values())))) for row in rows]


def _native(value: Any) -> int | float:
    return int(value) if isinstance(value, int | np.integer | sp.Integer) else float(value)


def compare(
    values: list[float], formula: Any, rows: list[Mapping[Expr, Any]], rtol: float
) -> float:
    """The largest relative error of `values`, which must be within `rtol`."""
    formula, symbols = exact(formula), list(rows[0])
    require_tolerances(rtol)
    if missing := formula.free_symbols - set(symbols):
        raise ValueError(f"points gives no value for {sorted(map(str, missing))}")
    reference = sp.lambdify(symbols, formula, "mpmath", dummify=True)
    worst = 0.0
    with mpmath.workdps(DIGITS):
        for value, row in zip(values, rows, strict=True):
            numbers = [_native(row[x]) for x in symbols]
            expected = mpmath.mpmathify(reference(*map(mpmath.mpf, numbers)))
            if mpmath.isnan(expected) or expected.imag:
                raise ValueError(f"the formula {formula} is not real at {dict(row)}")
            if value != expected:
                error = float(abs(value / expected - 1)) if expected else np.inf
                if not error <= rtol:
                    raise Disproved(
                        f"at {dict(row)} the function gives {value!r} and the formula "
                        f"{mpmath.nstr(expected, 17)}: a relative error of {error:.2g}"
                    )
                worst = max(worst, error)
    return worst


def require_tolerances(rtol: float, atol: float = 0.0) -> None:
    """Raise if a tolerance would let any value pass."""
    number("rtol", rtol, 0, 1, low_allowed=True)
    number("atol", atol, low_allowed=True)


def entrywise(
    text: str, values: Any, targets: Any, wrong: Any, rule: str, holds: Callable[[Any, Any], Any]
) -> tuple[str, str]:
    """Require `holds` of every entry, and not of `wrong`. Returns both findings, in words."""
    left, right = _arrays(values, targets)
    if not (passed := holds(left, right)).all():
        first = np.argmin(passed)
        raise Disproved(
            f"{text}: entry {first} is {left.flat[first]} against {right.flat[first]} ({rule})"
        )
    finite = np.isfinite(left), np.isfinite(right)
    if (left == right)[~finite[0]].any() or not (finite[0] & finite[1]).any():
        raise ValueError(f"{text}: infinity may be an overflow, so compare finite values")
    failures = ~holds(*_arrays(*_variant(values, targets, wrong)))
    if not failures.any():
        raise CheckFailed(f"{text}: the wrong variant passes too")
    return (
        f"{left.size} floating-point value{'s' * (left.size > 1)}, {rule}",
        f"a wrong variant, which fails at {failures.sum()} of {failures.size}",
    )


def _variant(values: Any, targets: Any, wrong: Any) -> tuple[Any, Any]:
    """The wrong variant's two sides. A pair keeps one side, or exchanges the two."""
    if not isinstance(wrong, tuple):
        return values, wrong
    kept = [np.array_equal(*pair) for pair in zip(wrong, (values, targets), strict=True)]
    exchanged = [np.array_equal(*pair) for pair in zip(wrong, (targets, values), strict=True)]
    typed_in = all(isinstance(side, int) for side in wrong)
    if typed_in or not (any(kept) or all(exchanged)):
        raise ValueError("a wrong variant changes the values or the targets, and keeps the other")
    return wrong[0], wrong[1]


def _real(values: Any) -> Any:
    """`values` as floats, with NaN where they are masked."""
    if np.iscomplexobj(values):
        raise ValueError(f"the values compared must be real; received {values!r}")
    return np.ma.asarray(values, dtype=float).filled(np.nan)


def _arrays(lhs: Any, rhs: Any) -> tuple[Any, Any]:
    """Both sides as float arrays of one shape. NaN and emptiness would make a check vacuous."""
    lhs, rhs = _real(lhs), _real(rhs)
    left, right = np.broadcast_arrays(lhs, rhs)
    if lhs.ndim != rhs.ndim and left.shape not in (lhs.shape, rhs.shape):
        raise ValueError(f"shapes {lhs.shape} and {rhs.shape} would pair every entry with all")
    if left.size == 0 or np.isnan(left).any() or np.isnan(right).any():
        raise ValueError("the values compared must be nonempty and free of NaN")
    return left, right


def coverage(report: Report, wrong: Report) -> str:
    """Require that chance explains `report`'s misses and not `wrong`'s. Returns the count."""
    found = f"{report.misses} of {report.paths} paths ever missed, at $\\alpha = {report.alpha:g}$"
    if _beyond_chance(report.misses, report):
        raise Disproved(f"too many misses: {found}")
    if not _beyond_chance(report.paths, report):
        raise CheckFailed(f"too few paths: even {report.paths} misses in {report.paths} would pass")
    # A path with an alarm gives no region, and so can no longer miss.
    if _beyond_chance(alarms := getattr(report, "alarms", 0), report):
        raise Disproved(f"too many alarms: {alarms} of {report.paths} paths stopped giving regions")
    if not _beyond_chance(wrong.misses, wrong):
        raise CheckFailed(
            f"the wrong variant's {wrong.misses} misses in {wrong.paths} paths are not "
            f"significantly above alpha = {wrong.alpha:g}"
        )
    return found


def _beyond_chance(events: int, report: Report) -> bool:
    """Whether so many events are too many, if each path has one with probability alpha."""
    if not (report.paths > 0 and 0 <= events <= report.paths and 0 < report.alpha < 1):
        raise ValueError(
            "a report needs paths > 0, 0 ≤ misses ≤ paths and 0 < alpha < 1; received "
            f"{report.paths}, {events} and {report.alpha}"
        )
    return count("misses", events, 0) > most_misses(count("paths", report.paths), report.alpha)
