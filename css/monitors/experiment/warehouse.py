"""The query that reduces rows to each arm's sums in a warehouse, and the reader of its result."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from css.bounds.experiment.sums import COVARIATES, Sums
from css.data.cells import is_missing
from css.data.columns import Layout, some
from css.data.sums import check_in_box, moments_from_sums
from css.data.totals import as_numbers
from css.monitors.experiment.batch import Batch
from css.monitors.experiment.groups import UNUSED, Group, columns_read, missing_remedy
from css.monitors.experiment.metrics import Mean, Metric
from css.monitors.experiment.seen import Keys, keys_of
from css.numerics.checks import count

UNITS, COMPLETE, DISTINCT = "units", "complete_units", "distinct_units"


def query(groups: Sequence[Group], table: str, keys: list[str], unit: str | None) -> str:
    """Return the SQL that gives a row of sums for each value of the `keys`."""
    terms = _unique(x for pair in _metrics(groups) for x in _terms(*pair).items())
    required = " + ".join(map(_quoted, _required(groups))) or "1"
    totals = {UNITS: "COUNT(*)", COMPLETE: f"COUNT({required})"}
    totals[DISTINCT] = "COUNT(*)" if unit is None else f"COUNT(DISTINCT {_quoted(unit)})"
    passed = {name: _quoted(name) for name in [*keys, *([] if unit is None else [unit])]}

    def selected(expressions: dict[str, str], indent: str) -> str:
        named = (x if x == _quoted(y) else f"{x} AS {_quoted(y)}" for y, x in expressions.items())
        return f"SELECT\n{indent}  " + f",\n{indent}  ".join(named)

    outer = _unique([*((x, _quoted(x)) for x in keys), *(totals | _aggregates(groups)).items()])
    inner = _unique([*passed.items(), *terms.items()])
    return (
        f"WITH css_terms AS (\n  {selected(inner, '  ')}\n  FROM {table}\n)\n"
        f"{selected(outer, '')}\nFROM css_terms\nGROUP BY {', '.join(map(_quoted, keys))}"
    )


def sums_needed(groups: Sequence[Group]) -> list[str]:
    """Return the columns of the query's result, but for its keys."""
    return [UNITS, COMPLETE, DISTINCT, *_aggregates(groups)]


def read(
    table: Batch, arm: str, batch: str | None, arms: Sequence[Hashable], groups: Sequence[Group]
) -> list[tuple[Any, Keys | None, list[Sums]]]:
    """Return each batch's label, its key and its groups' sums, in the order of the labels."""
    labels = [None] * table.length if batch is None else table.cells(batch)
    keys = None if batch is None else keys_of(table, batch)
    columns = {name: table.totals(name) for name in sums_needed(groups)}
    rows: dict[Any, dict[int, int]] = {}
    for row, (label, place) in enumerate(
        zip(labels, table.places(arm, arms).tolist(), strict=True)
    ):
        if rows.setdefault(label, {}).setdefault(place, row) != row:
            raise ValueError(
                f"arm {arms[place]!r} has two rows of sums in one batch. Name the column that "
                f"tells batches apart, as in batch='day'. {UNUSED}"
            )
    found = []
    for label in sorted(rows):
        records = {x: {name: y[at] for name, y in columns.items()} for x, at in rows[label].items()}
        key = None if keys is None else keys[[min(rows[label].values())]]
        with naming(label):
            found.append((label, key, _sums_of_records(records, len(arms), groups)))
    return found


@contextmanager
def naming(label: Any) -> Iterator[None]:
    """Say which of several batches was refused, and that the others were not used either."""
    try:
        yield
    except ValueError as error:
        if label is None:
            raise
        message = str(error).removesuffix(UNUSED).rstrip(". ")
        raise ValueError(f"in batch {label}, {message}. None of these sums was used.") from None


def _sums_of_records(
    records: dict[int, dict[str, Any]], arms: int, groups: Sequence[Group]
) -> list[Sums]:
    """Return each group's sums, from the query's row for each arm that has units."""
    for record in records.values():
        _check_counts(record, groups)
    found = []
    for group in groups:
        sums = Sums.empty((len(group.names), arms), len(columns_read(group.metrics[0])))
        for at, (name, metric) in enumerate(_metrics([group])):
            for arm, record in records.items():
                for field, value in zip(sums, _read(name, metric, record), strict=True):
                    field[at, arm] = value
        group.check(sums.low, sums.high)
        found.append(group.completed(sums))
    return found


def _metrics(groups: Sequence[Group]) -> Iterator[tuple[str, Metric]]:
    return (pair for group in groups for pair in zip(group.names, group.metrics, strict=True))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _unique(named: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return the expressions by name. SQL may ignore the case of a name."""
    found: dict[str, tuple[str, str]] = {}
    for name, expression in named:
        if found.setdefault(name.lower(), (name, expression)) != (name, expression):
            raise ValueError(f"two parts of the query would be called {name!r}. Rename a column.")
    return dict(found.values())


def _terms(name: str, metric: Metric) -> dict[str, str]:
    """Return the name and the SQL of each number that a metric reads. A skipped one is NULL."""
    cast = {x: f"CAST({_quoted(x)} AS DOUBLE PRECISION)" for x in columns_read(metric)}
    terms = {column: cast[column] for column in metric.outcomes}
    if metric.cap is not None:
        # LEAST would turn NULL into the cap, and so would a bare THEN turn NaN.
        value, cap = cast[metric.outcomes[0]], f"{metric.cap!r}"
        terms = {
            f"{name}_capped": f"CASE WHEN {value} > {cap} THEN {cap} + 0 * {value} ELSE {value} END"
        }
    if metric.missing == "skip":
        present = " AND ".join(f"{_quoted(x)} IS NOT NULL" for x in metric.outcomes)
        if isinstance(metric, Mean):
            terms[f"{name}_present"] = f"CASE WHEN {present} THEN 1 END"
        else:
            terms = {f"{name}_{x}": f"CASE WHEN {present} THEN {y} END" for x, y in terms.items()}
    return terms | {column: cast[column] for column in metric.covariates}


def _required(groups: Sequence[Group]) -> list[str]:
    """Return the terms that may not be NULL."""
    terms = (
        list(_terms(name, metric))[COVARIATES if metric.missing == "skip" else slice(None)]
        for name, metric in _metrics(groups)
    )
    return list(dict.fromkeys(term for own in terms for term in own))


def _aggregates(groups: Sequence[Group]) -> dict[str, str]:
    named = []
    for name, metric in _metrics(groups):
        terms = list(_terms(name, metric))
        if metric.missing == "skip":
            named.append((f"count_{terms[1]}", f"COUNT({_quoted(terms[1])})"))
        kinds = ("sum", "min", "max")
        named += [(f"{how}_{x}", f"{how.upper()}({_quoted(x)})") for x in terms for how in kinds]
        for a, b in combinations_with_replacement(terms, 2):
            named.append((f"sum_{a}_x_{b}", f"SUM({_quoted(a)} * {_quoted(b)})"))
    return _unique(named)


def _check_counts(record: dict[str, Any], groups: Sequence[Group]) -> None:
    units = count(UNITS, _whole(record[UNITS]))
    if count(DISTINCT, _whole(record[DISTINCT]), 0) != units:
        raise ValueError(
            f"{units:,} rows hold {record[DISTINCT]} distinct units. Give every row an id, and "
            f"reduce the table to one row a unit before summing it. {UNUSED}"
        )
    if count(COMPLETE, _whole(record[COMPLETE]), 0) != units:
        raise ValueError(
            f"some rows have NULL in one of {some(_required(groups))}. "
            f"{missing_remedy(False)} {missing_remedy(True)} {UNUSED}"
        )


def _whole(cell: Any) -> Any:
    return float(cell) if hasattr(cell, "as_tuple") else cell  # a decimal


def _read(name: str, metric: Metric, record: dict[str, Any]) -> tuple[Any, ...]:
    """Return the fields of `Sums` for one metric in one arm."""
    terms, units = list(_terms(name, metric)), int(record[UNITS])
    skipped = terms[: COVARIATES.start] if metric.missing == "skip" else []
    # With no value present, SQL gives NULL for each total that involves one. Only the count tells
    # that from a total over a NaN, since a frame may show both alike.
    absent = skipped if skipped and record[f"count_{terms[1]}"] == 0 else []

    def cell(how: str, *of: str) -> Any:
        if of[0] in absent:
            return {"sum": 0, "min": np.inf, "max": -np.inf}[how]
        column = f"{how}_{'_x_'.join(of)}"
        if is_missing(record[column]):
            raise ValueError(
                f"column {column!r} is not a number. SQL sums NaN as a value, so store a missing "
                f"one as NULL. {UNUSED}"
            )
        return as_numbers(f"column {column!r}", np.array([record[column]], dtype=object))[0]

    sums = as_numbers("the sums", np.array([cell("sum", x) for x in terms], dtype=object))
    pairs = [[cell("sum", *sorted((a, b), key=terms.index)) for a in terms] for b in terms]
    products = as_numbers("the sums", np.array(pairs, dtype=object))
    low, high = (np.array([cell(how, x) for x in terms], dtype=float) for how in ("min", "max"))
    layout, zero = Layout(len(terms), tuple(terms)), [x in skipped for x in terms]
    moments = moments_from_sums(units, sums, products, layout)
    box = np.where(zero, np.minimum(low, 0), low), np.where(zero, np.maximum(high, 0), high)
    check_in_box(moments, *box, "its minimum and maximum", layout)
    return units, moments.mean, moments.scatter.reshape(len(terms), -1), low, high
