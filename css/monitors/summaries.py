"""Starts the parts of a combined monitor, its columns or its arms, from summaries."""

from typing import Any

import numpy as np

from css.assumptions import AssumptionError
from css.bounds.each_column import EachColumn
from css.bounds.skipping import Skipping
from css.data.columns import Layout
from css.data.summary import Summary
from css.data.support import ROUNDING
from css.monitors.sequence import ConfidenceSequence
from css.numerics.moments import Moments
from css.numerics.states import mapped


def started(like: ConfidenceSequence[Any], summary: Summary) -> ConfidenceSequence[Any]:
    """Return a monitor with the settings of `like` that has seen the summarised rows."""
    if (start := getattr(like, "from_summary", None)) is None:
        raise ValueError(
            f"{type(like).__name__} needs the rows in their order, which a summary does not keep. "
            "Pass the rows to update, or give a range or a variance bound"
        )
    monitor: ConfidenceSequence[Any] = start(summary, **like.settings)
    return monitor


def columns_state(like: ConfidenceSequence[Any], each: EachColumn, summary: Summary) -> Any:
    """Return the state of `each`, from that of a one-column monitor `like` this on every column."""
    layout = Layout(dim := len(summary.mean), summary.columns)
    whole = (summary if each.box is None else summary.within(each.box)).observed
    points = each.units.of(np.stack([whole.origin, whole.minimum, whole.maximum]))
    if each.box is not None:  # these were inside before rescaling rounded them
        points[1:] = np.clip(points[1:], -ROUNDING, 1 + ROUNDING)
    with np.errstate(over="ignore"):
        scale = each.units.scale
        offset, squares = whole.offset / scale, whole.diagonal / scale / scale
    states: list[Any] = []
    for at in range(dim):
        origin, low, high = points[:, at, None]
        column = Moments(whole.t, origin, offset[at, None], squares[at, None])
        one = Summary(column, low, high, float(np.maximum(-low, high)[0]), None)
        try:
            states.append(started(like, one).state)
        except AssumptionError:
            raise AssumptionError(
                f"the summarised rows have a variance of {squares[at] / summary.count:.3g} times "
                f"the stated bound in column {layout.label(at)}. Give a larger one."
            ) from None
    sums = mapped(lambda *fields: np.stack(fields), *states)._replace(t=whole.t)
    return Skipping(sums.t, np.full(dim, sums.t), sums) if each.skips else sums
