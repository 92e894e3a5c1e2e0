"""Starts the parts of a combined monitor, its columns or its arms, from summaries."""

from typing import Any

import numpy as np

from css.assumptions import AssumptionError
from css.bounds.each_column import EachColumn
from css.bounds.heavy_tailed import HeavyTailedBound
from css.bounds.skipping import Skipping
from css.data.columns import Layout
from css.data.summary import Summary
from css.monitors.sequence import ConfidenceSequence


def started(like: ConfidenceSequence[Any], summary: Summary) -> ConfidenceSequence[Any]:
    """Return a monitor with the settings of `like` that has seen the summarised rows."""
    if (start := getattr(like, "from_summary", None)) is None:
        raise ValueError(
            f"{type(like).__name__} needs the rows in their order, which a summary does not keep. "
            "Pass the rows to update, or give a range or a variance bound"
        )
    monitor: ConfidenceSequence[Any] = start(summary, **like.settings)
    return monitor


def columns_state(each: EachColumn, summary: Summary) -> Any:
    """Return the state of `each` after the summarised rows. Its bound must need no order."""
    layout = Layout(dim := len(summary.mean), summary.columns)
    sums: Any = each.observed((summary if each.box is None else summary.within(each.box)).observed)
    if isinstance(bound := each.bound(dim), HeavyTailedBound):
        if (refuted := bound.refuted(sums)).any():
            at = int(refuted.argmax())
            raise AssumptionError(
                f"the summarised rows have a variance of {sums.scatter[at, 0] / sums.t:.3g} times "
                f"the stated bound in column {layout.label(at)}. Give a larger one."
            )
        sums = bound.summarised(sums)
    return Skipping(sums.t, np.full(dim, sums.t), sums) if each.skips else sums
