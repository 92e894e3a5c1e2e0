"""What a monitor's alarms keep, as a record and back."""

from typing import Any

import numpy as np

from css.assumptions import Alarm
from css.bounds.alarm_looks import LEVELS, among, blocks_per_look
from css.bounds.channels import Channels
from css.bounds.constant_mean import Groups, Level, no_groups
from css.monitors.watch import Batch, Watch
from css.numerics.arrays import Floats
from css.numerics.blocks import STEP
from css.numerics.checks import count


def watch_record(watch: Watch) -> dict[str, Any]:
    """Return `watch` as plain values and arrays."""
    groups = watch.groups
    return {
        "groups": groups and groups._asdict() | {"levels": [x._asdict() for x in groups.levels]},
        "batch": watch.batch and watch.batch._asdict(),
        "alarms": [[alarm.t, alarm.column, alarm.cause] for alarm in watch.alarms],
    }


def restored_watch(record: dict[str, Any] | None, channels: Channels | None, dim: int) -> Watch:
    """Return the watch of a record, whose every part is checked. Without one, it starts afresh."""
    if record is None:
        return Watch()
    groups, batch = record["groups"], record["batch"]
    if groups is not None:
        if channels is None:
            raise ValueError("this monitor keeps no groups of rows")
        groups = _groups(groups, no_groups(channels, dim))
    if batch is not None:
        batch = Batch(
            count("length", batch["length"]), batch["digest"], count("n", batch["number"])
        )
    for _, column, cause in record["alarms"]:
        if cause not in ("mean", "bound") or not (column is None or column in range(dim)):
            raise ValueError(f"no alarm has the cause {cause!r} and the column {column!r}")
    return Watch(groups, batch, tuple(Alarm(count("t", t), *rest) for t, *rest in record["alarms"]))


def _groups(fields: dict[str, Any], empty: Groups) -> Groups:
    t, width = count("t", fields["t"]), len(empty.reach)
    if len(fields["levels"]) > LEVELS:
        raise ValueError(f"there are at most {LEVELS} levels")
    levels = []
    for j, level in enumerate(fields["levels"]):
        own, waiting = len(range(width)[among(j, width)]), level["waiting"].shape[1]
        shapes = (3, waiting % blocks_per_look(j), own), (3, 2, own), (3, 1, own)
        levels.append(Level(*map(_shaped, map(level.get, Level._fields), shapes)))
    arrays = {
        name: _shaped(fields[name], getattr(empty, name).shape)
        for name in ("origin", "reach", "total", "rang_at")
    }
    held = _shaped(fields["held"], (t % STEP, empty.held.shape[1]))
    marks = _shaped(fields["marks"], (3, fields["marks"].shape[1] or 1, width))
    return Groups(t=t, held=held, levels=(*levels,), marks=marks, **arrays)


def _shaped(array: Any, shape: tuple[int, ...]) -> Floats:
    if not isinstance(array, np.ndarray) or array.shape != shape:
        raise ValueError(f"the alarm's state needs an array of shape {shape}")
    return array
