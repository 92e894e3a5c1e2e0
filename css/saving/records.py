"""A monitor or a summary as a record of plain values and named arrays, and back."""

from copy import copy
from typing import Any

import numpy as np

from css.data.columns import Layout, Reordered, positions
from css.data.summary import Summary
from css.monitors.arms import ArmStates
from css.monitors.base import Monitor
from css.monitors.per_column import PerColumn
from css.monitors.two_arms import TwoArms
from css.numerics.checks import count
from css.numerics.observed import nothing_observed
from css.paper.wang_ramdas import History
from css.saving.settings import MONITORS, name_of, plain, rebuilt, settings_of
from css.saving.watches import restored_watch, watch_record


def record_of(monitor: Monitor[Any] | Summary) -> dict[str, Any]:
    """Return all that is needed to make `monitor` again."""
    kind = name_of(type(monitor), MONITORS | {"Summary": Summary})
    if isinstance(monitor, Summary):
        layout = Layout(len(monitor.mean), monitor.columns)
        state = _named_arrays(monitor.observed)
        return {"kind": kind, "layout": _layout_record(layout), "state": state}
    still = copy(monitor)  # other threads may add rows meanwhile
    return {
        "kind": kind,
        "settings": settings_of(still),
        "declared": _layout_record(still.declared),
        "layout": _layout_record(still.layout),
        **_rows_record(still.state, still.watch),
        "earlier": still.earlier and _rows_record(*still.earlier),
    }


def restored(record: dict[str, Any]) -> Monitor[Any] | Summary:
    """Return the monitor or the summary of a record, whose every part is checked."""
    layout, fields = _layout(record["layout"]), record["state"]
    # A state has a number for each column, so this holds what `start` allocates to the file's size.
    dim = 0 if fields is None else count("dim", layout.dim)
    if dim > _size(fields):
        raise ValueError(f"the state is too small for {dim} columns")
    if record["kind"] == "Summary":
        return Summary.from_observed(_state(fields, nothing_observed(dim)), layout.columns)

    settings = {name: rebuilt(value) for name, value in record["settings"].items()}
    monitor: Monitor[Any] = MONITORS[record["kind"]](**settings)
    declared = _layout(record["declared"])
    if declared.dim != monitor.dim or declared.dim not in (None, layout.dim):
        raise ValueError("the settings and the rows differ in their number of columns")
    monitor.declared, monitor.layout = declared, layout
    if fields is not None:
        monitor.state, monitor.watch = _rows(monitor, record, dim)
        monitor.earlier = record["earlier"] and _rows(monitor, record["earlier"], dim)
    return monitor


def _rows_record(state: Any, watch: Any) -> dict[str, Any]:
    """Return the record of all that a monitor keeps of its rows."""
    if state is None or not state.t:
        return {"state": None, "watch": None}
    watches = [*map(watch_record, watch)] if isinstance(watch, ArmStates) else None
    return {"state": _named_arrays(state), "watch": watches or (watch and watch_record(watch))}


def _rows(monitor: Any, record: dict[str, Any], dim: int) -> tuple[Any, Any]:
    """Return the state and the watch that `_rows_record` described."""
    state = record["state"] and _monitor_state(monitor, record["state"], dim)
    if not isinstance(monitor, TwoArms):
        return state, restored_watch(record["watch"], monitor.channels(dim), dim)
    channels, watches = monitor.arm.channels(dim), record["watch"] or (None, None)
    return state, ArmStates(*(restored_watch(x, channels, dim) for x in watches))


def _layout_record(layout: Layout) -> dict[str, Any]:
    return {
        "dim": layout.dim,
        "columns": layout.columns and _plain_name(layout.columns),
        "reordered": isinstance(layout.columns, Reordered),
    }


def _plain_name(name: object) -> Any:
    if isinstance(name, tuple):
        return [_plain_name(part) for part in name]
    if name is None or isinstance(name, str | int | float | np.integer | np.floating):
        return plain("a column's name", name)
    raise ValueError(
        f"cannot save the column name {name!r}. Name the columns with text, numbers or tuples of "
        "them, as in frame.rename(columns=str)."
    )


def _name(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_name, value))
    return float(value["float"]) if isinstance(value, dict) else value


def _layout(record: dict[str, Any]) -> Layout:
    dim = None if record["dim"] is None else count("dim", record["dim"])
    columns = _name(record["columns"])
    if columns is not None and (type(columns) is not tuple or len(positions(columns)) != dim):
        raise ValueError(f"there must be a name for each of {dim} columns")
    return Layout(dim, Reordered(columns) if record["reordered"] and columns else columns)


def _named_arrays(state: Any) -> Any:
    if hasattr(state, "_asdict"):
        return {name: _named_arrays(field) for name, field in state._asdict().items()}
    if isinstance(state, History):
        return np.concatenate(state.chunks)
    return None if state is None else np.asarray(state)


def _size(fields: Any) -> int:
    if isinstance(fields, dict):
        return sum(map(_size, fields.values()))
    return fields.size if isinstance(fields, np.ndarray) else 0


def _monitor_state(monitor: Any, fields: dict[str, Any], dim: int) -> Any:
    if isinstance(monitor, TwoArms):
        arms = {name: x and _monitor_state(monitor.arm, x, dim) for name, x in fields.items()}
        return ArmStates(**arms)
    monitor.check_dim(dim)
    count("t", fields["t"][()])
    return _state(fields, monitor.start(dim), dim if isinstance(monitor, PerColumn) else None)


def _state(fields: dict[str, Any], empty: Any, replications: int | None = None) -> Any:
    """Return the state that has the names and the shapes of the `empty` one."""
    if fields.keys() != set(empty._fields):
        raise ValueError(f"the state must have the fields {empty._fields}, got {tuple(fields)}")
    state = {}
    for name, blank in empty._asdict().items():
        if isinstance(blank, tuple):
            state[name] = _state(fields[name], blank, replications)
        elif blank.dtype == object:
            state[name] = History((_array(name, fields[name], (int(fields["t"]),)),))
        else:
            state[name] = _array(
                name, fields[name], blank.shape, None if name == "t" else replications
            )
    return type(empty)(**state)


def _array(name: str, array: Any, shape: tuple[int, ...], replications: int | None = None) -> Any:
    """Return `array` if it has this `shape`, perhaps once for each replication."""
    # A field that holds the first rows has none once they are used.
    shapes = [shape, (0, *shape[1:])] if name == "early_rows" else [shape]
    if replications is not None:
        shapes = [(copies, *one) for one in shapes for copies in (1, replications)]
    if not isinstance(array, np.ndarray) or array.shape not in shapes:
        raise ValueError(f"{name} must be an array of shape {shapes[-1]}")
    return array[()]
