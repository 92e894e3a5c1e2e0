"""Remembers ids in 8 bytes each, to refuse one that comes again.

A whole number is its own key, whether it came as an integer, a float or its decimal digits. Any
other id's key is a fixed 64-bit hash of its text. Among n such ids, two share a key with chance
about n²/2⁶⁵, which is 3 in a million at 10⁷ units.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from css.data.cells import is_missing, is_number
from css.monitors.experiment.batch import Batch
from css.monitors.experiment.groups import UNUSED

Keys: TypeAlias = NDArray[np.uint64]

_BLOCK_ROWS = 2**15
_WORD, _MOST_DIGITS = 8, 20
_MASKS = np.array([2 ** (8 * size) - 1 for size in range(_WORD + 1)], dtype=np.uint64)


class Seen(NamedTuple):
    """Sorted runs of keys, each over twice the next, so that n keys cost n·log n in all."""

    runs: tuple[Keys, ...] = ()

    def first_repeat(self, keys: Keys, ordered: Keys) -> int | None:
        """Return the place of one of `keys` that was seen before or comes twice, if any."""
        repeats = [ordered[1:][ordered[1:] == ordered[:-1]]]
        repeats += [
            ordered[x.take(x.searchsorted(ordered), mode="clip") == ordered] for x in self.runs
        ]
        found = np.concatenate(repeats)
        return int(np.flatnonzero(keys == found[0])[-1]) if found.size else None

    def adding(self, ordered: Keys) -> "Seen":
        """Return the memory with these sorted keys in it too."""
        runs, merged = list(self.runs), [ordered]
        while runs and len(runs[-1]) <= 2 * sum(map(len, merged)):
            merged.append(runs.pop())
        if len(merged) > 1:
            (ordered := np.concatenate(merged)).sort()
        return Seen((*runs, ordered))


def keys_of(batch: Batch, column: str) -> Keys:
    """Return the key of each id in a `column`."""
    keys = np.empty(batch.length, dtype=np.uint64)
    for first in range(0, batch.length, _BLOCK_ROWS):
        rows = slice(first, first + _BLOCK_ROWS)
        try:
            keys[rows] = keys_of_ids(batch.values(column, rows))
        except ValueError as error:
            raise ValueError(f"column {column!r} {error} {UNUSED}") from None
    return keys


def keys_of_ids(ids: NDArray[Any]) -> Keys:
    """Return the key of each of at least one id."""
    if ids.dtype.kind in "iub":
        return ids.astype(np.uint64)
    if ids.dtype.kind == "f" and (np.abs(ids) < _exact_below(ids)).all() and not (ids % 1).any():
        return ids.astype(np.int64).astype(np.uint64)
    cells = list(ids) if ids.dtype.kind in "fMm" else ids.tolist()
    try:
        joined = "\0".join(cells)
    except TypeError:
        is_plain = all(kind is int or kind.__name__ == "UUID" for kind in set(map(type, cells)))
        joined = "\0".join(cells := list(map(str if is_plain else _text, cells)))
    if joined.count("\0") >= len(cells):  # the separator is in some id
        joined = "\0".join(cell.replace("\0", "\ud800") for cell in cells)
    return _keys_of_text(joined.encode(errors="surrogatepass"))


def _exact_below(value: Any) -> float:
    return float(2 ** (np.finfo(np.asarray(value).dtype).nmant + 1))


def _text(cell: Any) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="surrogateescape")
    if isinstance(cell, np.datetime64):  # one moment has one key, whatever its unit
        cell = cell.astype("datetime64[us]").item()
    if is_missing(cell):
        raise ValueError("has a missing id. Give every row one.")
    if isinstance(cell, float | np.floating) and not abs(float(cell)) < _exact_below(cell):
        raise ValueError(
            f"holds the float {cell}, which is too large to keep an id's last digits. Read the "
            "column as integers or text."
        )
    if is_number(cell):
        return str(int(cell)) if cell == int(cell) else repr(float(cell))
    return str(cell).removesuffix(" 00:00:00") if hasattr(cell, "isoformat") else str(cell)


def _keys_of_text(text: bytes) -> Keys:
    """Return the keys of ids that are separated by zero bytes."""
    padded = text + bytes(_MOST_DIGITS + 1)
    letters = np.frombuffer(padded, dtype=np.uint8)
    stops = np.flatnonzero(letters[: len(text) + 1] == 0)
    starts = np.append(0, stops[:-1] + 1)
    lengths = stops - starts
    # The eight bytes from each place, as one number.
    words: Keys = np.ndarray(len(padded) - _WORD + 1, "<u8", padded, strides=(1,))
    keys = _mixed(lengths.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15))
    shortest = int(lengths.min())
    for done in range(0, int(lengths.max()), _WORD):
        at = slice(None) if done < shortest else np.flatnonzero(lengths > done)
        word = words[starts[at] + done] & _MASKS[np.minimum(lengths[at] - done, _WORD)]
        keys[at] = _mixed(keys[at] ^ word)
    places, numbers = _whole_numbers(letters, starts, lengths)
    keys[places] = numbers
    return keys


def _whole_numbers(letters: NDArray[np.uint8], starts: Any, lengths: Any) -> tuple[Any, Keys]:
    """Return the places and values of the ids that are 64-bit integers as Python prints them."""
    negative = letters[starts] == ord("-")
    starts, lengths = starts + negative, lengths - negative
    first = letters[starts] - np.uint8(ord("0"))
    plain = (first < 10) & ((first > 0) | ((lengths == 1) & ~negative))
    places = np.flatnonzero(plain & (lengths <= _MOST_DIGITS))
    starts, lengths, negative = starts[places], lengths[places], negative[places]
    numbers, valid = np.zeros(len(places), dtype=np.uint64), np.ones(len(places), dtype=bool)
    for done in range(lengths.max(initial=0)):
        digit, goes_on = letters[starts + done] - np.uint8(ord("0")), lengths > done
        valid &= (digit < 10) | ~goes_on
        if done == _MOST_DIGITS - 1:
            valid &= (numbers <= (np.uint64(2**64 - 1) - digit) // np.uint64(10)) | ~goes_on
        numbers = np.where(goes_on, numbers * np.uint64(10) + digit, numbers)
    valid &= ~negative | (numbers <= np.uint64(2**63))
    return places[valid], np.where(negative, -numbers, numbers)[valid]


def _mixed(keys: Keys) -> Keys:
    """Return SplitMix64's finaliser, a bijection. Saved files hold its results: never change it."""
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))
