"""A constructor's arguments as plain values, and the classes that a file may name."""

import math
from decimal import Decimal
from inspect import isabstract, isclass, isroutine
from numbers import Integral, Real
from typing import Any

import numpy as np

import css
from css import paper
from css.monitors.base import Monitor
from css.monitors.two_arms import TwoArms
from css.numerics.observed import Observed
from css.paper.peeking import NormalRegion, PlugInNormalRegion
from css.paper.psi import FunctionPsi
from css.paper.schedules import PerRow

_PUBLIC = [*vars(css).values(), *vars(paper).values(), NormalRegion, PlugInNormalRegion]


def _shipped(*bases: type) -> dict[str, Any]:
    kinds = (kind for kind in _PUBLIC if isclass(kind) and not isabstract(kind))
    return {kind.__name__: kind for kind in kinds if issubclass(kind, bases)}


#: A file names a class by its public name, which is looked up here and never imported.
MONITORS = _shipped(Monitor)
PARTS = _shipped(paper.Schedule, paper.PsiFamily, paper.Influence)


def name_of(kind: type, shipped: dict[str, type]) -> str:
    """Return the name of one of the `shipped` classes. A subclass is not one, whatever its name."""
    if shipped.get(kind.__name__) is not kind:
        raise ValueError(
            f"cannot save a {kind.__module__}.{kind.__qualname__}: a file holds no code, so only "
            "the library's own classes are saved. Call css.save(monitor, path) with those, or "
            "pickle this one."
        )
    return kind.__name__


def settings_of(monitor: Monitor[Any]) -> dict[str, Any]:
    """Return the constructor's arguments as plain values."""
    for name, value in vars(monitor).items():
        if callable(value) and isroutine(value):  # the first is far quicker
            _refuse_function(name, value)
    if isinstance(monitor, TwoArms):
        kind = name_of(type(monitor.arm), MONITORS)
        return {"kind": {"class": kind}, **settings_of(monitor.arm), "alpha": monitor.alpha}
    return {name: plain(name, value) for name, value in monitor.settings.items()}


def plain(name: str, value: Any) -> Any:
    """Return the setting called `name` as JSON values and arrays."""
    match value:
        case None | bool() | str() | np.ndarray():
            return value
        case Integral():
            return int(value)
        case Real() | Decimal():
            return float(value) if math.isfinite(value) else {"float": str(float(value))}
        case css.Plan(rows, css.Summary() as pilot):  # already in the monitor's order of columns
            fields = pilot.observed._asdict()
            return {"rows": rows, "pilot": {key: np.asarray(x) for key, x in fields.items()}}
        case PerRow():
            return plain(name, value.values)
        case FunctionPsi():
            _refuse_function(name, value.function)
    if callable(value) and not isinstance(value, paper.PsiFamily | paper.Influence):
        _refuse_function(name, value)
    kind = name_of(type(value), PARTS)
    return {"part": kind, "settings": {key: plain(key, x) for key, x in vars(value).items()}}


def rebuilt(value: Any) -> Any:
    """Return the setting that `plain` or `settings_of` described."""
    match value:
        case {"float": str(text)}:
            return float(text)
        case {"rows": rows, "pilot": dict(fields)}:
            return css.Plan(rows, css.Summary.from_observed(Observed(**fields), None))
        case {"class": str(kind)}:
            return MONITORS[kind]
        case {"part": str(kind), "settings": dict(settings)}:
            return PARTS[kind](**settings)
    return value


def _refuse_function(name: str, function: object) -> None:
    raise ValueError(
        f"cannot save {name}, which is the function {getattr(function, '__name__', function)}: a "
        "file holds no code. Give numbers, or one of the schedules or ψ families in css.paper."
    )
