"""States, which sum up the rows so far, and the looks at which they are taken."""

from collections.abc import Callable, Iterator
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from css.numerics.arrays import Bools, Floats, Ints

_DEFAULT_LOOKS = 300
# Joining copies what looks share, such as a warm-up's rows, so groups stop at this size.
_GROUP_NUMBERS = 2**19


class State(Protocol):
    """A named tuple of arrays, or of further named tuples, that sums up the rows so far."""

    @property
    def t(self) -> Floats:
        """The number of rows, which all replications share."""

    def __iter__(self) -> Iterator[Any]: ...


S = TypeVar("S", bound=State)


def mapped(change: Callable[..., Any], *states: S) -> S:
    """Return the state whose every array is `change` of those in the same field of `states`."""
    fields = zip(*states, strict=True)
    return type(states[0])(
        *[mapped(change, *x) if isinstance(x[0], tuple) else change(*x) for x in fields]
    )


def arrays(state: Any) -> list[Any]:
    """Return every array of a state."""
    return [x for field in state for x in arrays(field)] if isinstance(state, tuple) else [state]


def at_look(states: S, look: int | slice | Ints) -> S:
    """Return the state at one look, or at some of the looks, of what `advance` returned."""
    fields = [at_look(cast(S, x), look) if isinstance(x, tuple) else x[look] for x in states]
    return type(states)(*fields)  # not through `mapped`, which would slow a row's update


def replicated(state: S, *shape: int) -> S:
    """Return a view of one `state` for each of the replications of this `shape`."""
    return mapped(lambda x: np.broadcast_to(x, shape + x.shape), state) if shape else state


def replaced(where: Bools, field: Floats, stand_in: Floats) -> Floats:
    """Return a state's `field` with `stand_in` in some of its replications."""
    where = where.reshape(*where.shape, *(1,) * (field.ndim - where.ndim))
    return np.where(where, stand_in, field) if field.size else field


def joined(group: list[S]) -> S:
    """Return several results of `advance` as one, with their looks in order."""
    return group[0] if len(group) == 1 else mapped(lambda *x: np.concatenate(x), *group)


def grouped(parts: Iterator[S], size: int) -> Iterator[S]:
    """Join successive results of `advance` that have one shape, until they hold `size` looks."""
    group: list[S] = []
    gathered, numbers, shapes = 0, 0, None
    for states in parts:
        earlier, shapes = shapes, [x.shape[1:] for x in arrays(states)]
        numbers += (more := sum(map(np.size, arrays(states))))
        if group and (gathered >= size or numbers > _GROUP_NUMBERS or shapes != earlier):
            yield joined(group)
            group, gathered, numbers = [], 0, more
        group.append(states)
        gathered += len(states.t)
    if group:
        yield joined(group)


def look_schedule(times: ArrayLike | None, length: int) -> Ints:
    """Return checked times at which to look at a stream of `length` rows."""
    if times is None:
        spaced = np.geomspace(1, length, _DEFAULT_LOOKS) if length else np.empty(0)
        return np.unique(np.rint(spaced).astype(np.int64))
    given = np.atleast_1d(times)
    if given.ndim == 1 and given.dtype.kind in "iuf" and np.all((given >= 1) & (given <= length)):
        t = given.astype(np.int64)
        if np.all(t == given) and np.all(t[1:] > t[:-1]):
            return t
    raise ValueError(
        f"times must be increasing whole numbers from 1 to {length}, without repeats (np.unique "
        f"sorts them and removes those), got {np.array2string(given, threshold=12)}"
    )


def pieces(times: Ints, first: int, length: int, most: int) -> Iterator[tuple[slice, Ints, int]]:
    """Cut `length` rows, which follow `first` earlier ones, into runs of at most `most` `times`.

    Each run comes with its looks for `advance`, and with how many of those are among the `times`.
    """
    low, high = np.searchsorted(times, [first, first + length], side="right")
    wanted, begin = times[low:high] - first, 0
    while len(wanted) > most:
        yield slice(begin, wanted[most - 1]), wanted[:most] - begin, most
        begin, wanted = wanted[most - 1], wanted[most:]
    looks = wanted if len(wanted) and wanted[-1] == length else np.append(wanted, length)
    yield slice(begin, length), looks - begin, len(wanted)
