"""Matches the columns that arrive with those already known."""

from collections import Counter
from collections.abc import Hashable, Sequence
from numbers import Integral
from typing import NamedTuple, TypeAlias

Names: TypeAlias = tuple[Hashable, ...]


class Reordered(tuple[Hashable, ...]):
    """Column names that have also been seen in another order, so that a place is ambiguous.

    The mark is on the names, so it reaches every table, summary, region and path that has them.
    """


class Layout(NamedTuple):
    """What is known of the columns: how many there are, and their names."""

    dim: int | None = None
    columns: Names | None = None

    def label(self, column: int) -> str:
        """Return a column as an error message should name it."""
        return repr(column if self.columns is None else self.columns[column])

    def match(self, found: Names) -> tuple[list[int], Names]:
        """Return where each known column stands among those `found`, and the columns' names.

        Known columns without names are called 0, 1, 2, and so on. They adopt any other names in
        the order given. Names found in another order than the known one come back `Reordered`.
        """
        position = positions(found)
        if self.columns is None:
            if self.dim == len(found) and are_places(found):
                order = [position[place] for place in range(len(found))]
                return order, tuple(found[at] for at in order)
            return list(range(len(found))), found
        missing = [name for name in self.columns if name not in position]
        if missing or len(found) != len(self.columns):
            expected = set(self.columns)
            extra = [name for name in found if name not in expected]
            faults = [
                f"{fault} {some(names)}"
                for fault, names in (("missing", missing), ("unexpected", extra))
                if names
            ]
            raise ValueError(f"the columns do not match the known ones: {', '.join(faults)}")
        order = [position[name] for name in self.columns]
        two_orders = found != self.columns or isinstance(found, Reordered)
        if two_orders and not are_counted(self.columns):  # such names are their own places
            return order, Reordered(self.columns)
        return order, self.columns

    def check_unnamed(self) -> None:
        """Raise if rows without names could be lined up with these columns in two ways."""
        names = self.columns
        check_one_order(names, "rows without names", "a frame or a mapping with the column names")
        if names and not isinstance(names[0], str) and not are_counted(names) and are_places(names):
            raise ValueError(
                f"the known columns are numbered {some(names)}, so rows without names could be in "
                "that order or in increasing order. Give these rows as a frame with those column "
                "names, or sort the first rows' columns."
            )


def check_one_order(names: Names | None, unnamed: str, named: str) -> None:
    """Raise if `names` have come in two orders, so that the `unnamed` thing must be `named`."""
    if isinstance(names, Reordered):
        raise ValueError(
            f"the columns have come in the order {some(names)} and in another, so {unnamed} could "
            f"follow either. Pass {named}, or keep one order in the settings and in every batch."
        )


def positions(names: Names) -> dict[Hashable, int]:
    """Return the place of each of `names`, which must all differ."""
    position = {name: index for index, name in enumerate(names)}
    if len(position) < len(names):
        repeated = [name for name, times in Counter(names).items() if times > 1]
        raise ValueError(
            f"column names must be unique, but {some(repeated)} repeat. If they are the index of "
            "a series, pass x.to_numpy() to go by position, or x.to_frame() for one column of rows."
        )
    return position


def are_counted(names: Names) -> bool:
    """Return whether `names` are 0, 1, 2, and so on, in order."""
    return names == tuple(range(len(names)))


def are_places(names: Names) -> bool:
    """Return whether `names` are 0, 1, 2, and so on, in any order."""
    return set(names) == set(range(len(names)))


def some(names: Sequence[Hashable]) -> str:
    """Return a list of names short enough for an error message."""
    return f"{list(names[:10])}" + (f" and {len(names) - 10} more" if len(names) > 10 else "")


def column_names(columns: Names | None, dim: int) -> Names:
    """Return the column names, or their places if they have none."""
    return columns or tuple(range(dim))


def column_index(column: object, names: Names) -> int:
    """Return the place of a column given by name or, if no column has that name, by place."""
    if isinstance(column, Hashable) and column in names:
        return names.index(column)
    if isinstance(column, Integral) and -len(names) <= int(column) < len(names):
        check_one_order(names, f"the place {column}", "the column's name")
        return int(column) % len(names)
    raise ValueError(f"the column must be one of {names} or its place, got {column!r}")
