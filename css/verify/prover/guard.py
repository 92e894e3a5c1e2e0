"""Keeps sympy's floating-point guesses out of a check.

Sympy simplifies whenever it builds an expression, and Max, Abs, powers and relations ask for signs
as they go. It reads a constant's sign from two digits, which is wrong at a disguised zero or a near
tie. While a guarded function runs, enclosures answer instead, or nothing does.
"""

import dataclasses
import functools
import importlib
from collections.abc import Callable, Mapping
from typing import Any, ParamSpec, TypeVar

import sympy as sp
from sympy.core.cache import clear_cache
from sympy.core.evalf import PrecisionExhausted
from sympy.core.evalf import evalf as sympy_evalf

from css.verify.errors import Undecided
from css.verify.prover.intervals import FUNCTIONS, NoEnclosure, constant_sign, enclose, iv

P = ParamSpec("P")
T = TypeVar("T")


class NoDigits(Undecided, PrecisionExhausted, ValueError):  # type: ignore[misc]
    """Sympy asked for digits that no enclosure gives. Where it can do without, it catches this."""


def _has_sign(expr: Any, positive: bool) -> bool | None:
    sign = constant_sign(expr) if expr.is_number else None
    return None if sign is None else sign == (1 if positive else -1)


def _digits(expr: Any, bits: int, options: Any) -> Any:
    if expr.is_Number:
        return sympy_evalf(expr, bits, options)
    try:
        value = enclose(expr)
    except NoEnclosure:
        raise NoDigits("a number has no enclosure") from None
    if 0 in value or not value.delta < abs(value).a / 2**bits:
        raise NoDigits(f"a number is not known to {bits} bits from its enclosure at {iv.prec}")
    return value._mpi_[0], None, bits, None


def _unknown(*args: Any, **options: Any) -> None:
    return None


def _is_comparable(expr: Any) -> bool:
    return bool(expr.is_number) and expr.is_extended_real is not False


def _sign_rules(operation: Any) -> dict[str, Any]:
    """Sympy holds ((1 + √2)² − 3)² to be irrational, and so not 8. It is 8."""
    return {fact: rule for fact, rule in operation._prop_handler.items() if fact not in _ARITHMETIC}


_ARITHMETIC = {"algebraic", "transcendental", "rational", "irrational", "integer", "even", "odd"}
_ARITHMETIC |= {"noninteger", "prime", "composite"}
_STAND_INS: tuple[tuple[Any, str, Any], ...] = (
    *((operation, "_prop_handler", _sign_rules(operation)) for operation in FUNCTIONS),
    (sp.Expr, "_eval_is_extended_positive_negative", _has_sign),
    (sp.Expr, "_eval_is_comparable", _is_comparable),
    (sp.Expr, "equals", _unknown),  # it tries random points
    (importlib.import_module("sympy.core.evalf"), "evalf", _digits),
    (importlib.import_module("sympy.core.relational"), "_n2", _unknown),  # falls back on signs
    (importlib.import_module("sympy.core.exprtools"), "_monotonic_sign", _unknown),
)


def forget(value: Any) -> None:
    """Drop the facts that sympy has stored on each expression in `value`: some may be guesses."""
    if isinstance(value, sp.Basic):
        if value.args:
            value._assumptions = value.default_assumptions
            forget(value.args)
    elif isinstance(value, Mapping):
        forget(list(value.items()))
    elif isinstance(value, list | tuple | set | frozenset | sp.MatrixBase):
        for item in value:
            forget(item)
    elif dataclasses.is_dataclass(value):
        forget([getattr(value, field.name, None) for field in dataclasses.fields(value)])


def guarded(function: Callable[P, T]) -> Callable[P, T]:
    """Run `function` with the guard up, and leave sympy as it was. Not for use across threads."""

    @functools.wraps(function)
    def wrapper(*args: P.args, **options: P.kwargs) -> T:
        if sp.Expr.equals is _unknown:
            return function(*args, **options)
        originals = [(owner, name, getattr(owner, name)) for owner, name, _ in _STAND_INS]

        def install(table: Any) -> None:
            for owner, name, replacement in table:
                setattr(owner, name, replacement)
            clear_cache()
            forget((args, options))

        try:
            install(_STAND_INS)
            return function(*args, **options)
        finally:
            install(originals)

    return wrapper
