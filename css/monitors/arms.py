"""The two arms of `TwoArms`, each a monitor of its own, by name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from css.assumptions import Alarm, AssumptionError
from css.data.table import Table
from css.monitors.sequence import ConfidenceSequence
from css.numerics.arrays import Floats

Arm: TypeAlias = ConfidenceSequence[Any]
R = TypeVar("R")


class ArmStates(NamedTuple):
    """The state of each arm's sequence, or its watch; None while it has no rows."""

    control: Any = None
    treatment: Any = None

    @property
    def t(self) -> Floats:
        """The number of rows in both arms together."""
        return np.asarray(sum(state.t for state in self if state is not None))


def split(table: Table, indicator: NDArray[Any]) -> dict[str, Table]:
    """Return each arm's rows."""
    return dict(zip(ArmStates._fields, table.split(indicator), strict=True))


def alarms_of(arms: dict[str, Arm]) -> tuple[Alarm, ...]:
    """Return both arms' alarms, each with the name of its arm."""
    return tuple(x._replace(arm=name) for name, arm in arms.items() for x in arm.alarms)


def held(arms: dict[str, Arm]) -> tuple[ArmStates, ArmStates]:
    """Return the arms' states and their watches."""
    control, treatment = arms.values()
    return ArmStates(control.state, treatment.state), ArmStates(control.watch, treatment.watch)


@contextmanager
def naming(arm: str) -> Iterator[None]:
    """Say in any `ValueError` which arm it concerns."""
    try:
        yield
    except ValueError as error:
        raise type(error)(f"in the {arm} arm, {error}") from None


def answers(arms: dict[str, Arm], question: Callable[[Arm], Any]) -> Iterator[Any]:
    """Yield the control's answer, and then the treatment's."""
    for name, arm in arms.items():
        try:
            answer = question(arm)
        except AssumptionError as error:
            raise arm.alarm_error(tuple(x._replace(arm=name) for x in error.alarms)) from None
        yield answer


def difference_of(arms: dict[str, Arm], region: Callable[[Arm], R], promise: str) -> R:
    """Return the treatment's `region` minus the control's."""
    control, treatment = answers(arms, region)
    return cast(R, treatment.minus(control, promise))
