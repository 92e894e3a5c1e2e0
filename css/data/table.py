"""Rows that are converted and checked a block at a time, so they are never copied whole."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from css.data.cells import as_floats, fault
from css.data.columns import Layout, Names
from css.data.containers import index_of
from css.numerics.arrays import Floats, Ints
from css.numerics.blocks import STEP, Block
from css.numerics.gaps import with_any_gaps
from css.numerics.layouts import taken

#: Rows are usually read this many numbers at a time.
CHUNK_SIZE = 2**20
# Below this width NumPy is faster when each column of a block is contiguous.
_NARROW = 32
# Numbers in a block of rows: small enough that a bound's temporaries stay in cache.
_BLOCK_SIZE = 3 * 2**16
# Wide rows come in larger blocks, so that the work done once a block stays small.
_WIDE_BLOCK_ROWS, _WIDE_BLOCK_SIZE = 2048, 2**18
# Without such temporaries a block may be this many times as tall, up to this many numbers.
_TALLER, _TALL_SIZE = 3, 10 * 2**16
# The most rows that are searched at a time for those of one group.
_SPAN_ROWS = 2**16


class Table(NamedTuple):
    """Rows that are not converted yet; `read(start, stop)` gives some of them as an array."""

    length: int
    dim: int
    columns: Names | None
    read: Callable[[int, int], NDArray[Any]]
    #: The rows' pandas index, if they have one.
    row_index: Any = None
    #: Whether missing values pass, as NaN.
    gaps: bool = False
    #: The numbers to `read` at a time, so that they outweigh its work on each column.
    chunk_size: int = CHUNK_SIZE

    @classmethod
    def of(cls, rows: NDArray[Any], columns: Names | None) -> Self:
        """Return the table of an (n, d) array whose columns are already in order."""
        return cls(
            len(rows), rows.shape[1], columns, lambda start, stop: rows[start:stop], chunk_size=0
        )

    @property
    def layout(self) -> Layout:
        """The width and the column names."""
        return Layout(self.dim, self.columns)

    def blocks(self, size: int) -> Iterator[tuple[int, Floats]]:
        """Yield each block of at most `size` finite rows, after the index of its first row."""
        for first, block in self.unchecked_blocks(size):
            self.check_finite(block, first)
            yield first, block.rows

    def unchecked_blocks(
        self, size: int, before: int | None = None, only_summed: bool = False
    ) -> Iterator[tuple[int, Block]]:
        """Yield `blocks` that may hold any floats. Any steps follow on from `before` rows.

        Rows that are `only_summed`, where they lie, need no temporaries and come in taller blocks.
        """
        chunk_rows, tall = self._chunk_and_block_rows(size, only_summed)
        for chunk_start in range(0, self.length, chunk_rows):
            chunk = self.read(chunk_start, min(chunk_start + chunk_rows, self.length))
            step = tall if self._can_stay(chunk) else size
            if not chunk_start and self.length > size:
                # Once it has freed a large array, glibc keeps smaller ones. Returning each block's
                # temporaries to the system would take two to four times as long.
                np.empty(CHUNK_SIZE * 3 if step > size else CHUNK_SIZE // 2)
            for start in range(0, len(chunk), step):
                first = chunk_start + start
                rows = self._floats(chunk[start : start + step], first)
                lead = None if before is None else -(before + first) % STEP
                yield first, (with_any_gaps if self.gaps else Block)(rows, lead)

    def floats(self, start: int, stop: int) -> Floats:
        """Return some rows that have already passed `check_finite`."""
        return self._floats(self.read(start, stop), start)

    def check_finite(self, block: Block, first: int) -> None:
        """Raise if the block that starts at row `first` has an infinity, or a NaN but no gaps."""
        if block.is_surely_finite():
            return
        if (faults := np.isinf(block.rows) if self.gaps else ~np.isfinite(block.rows)).any():
            row, column = np.argwhere(faults)[0]
            problem = f"is {block.rows[row, column]}, not a finite number".replace("nan", "NaN")
            raise bad_row(first + row, column, self.layout, problem)

    def check_aligned(self, name: str, values: object) -> None:
        """Raise if `values`, one a row, carry a pandas index that is not the rows' own."""
        index = index_of(values)
        if index is not None and self.row_index is not None and not index.equals(self.row_index):
            raise ValueError(
                f"{name} has a different index from the rows, so it is unclear which value goes "
                "with which row. Pass x.loc[rows.index] to match them by label, or x.to_numpy() "
                "to match them by position."
            )

    def split(self, second: NDArray[Any]) -> tuple["Table", "Table"]:
        """Return the rows whose entry of `second` is 0, and those whose entry is not."""
        step = max(1, min(_SPAN_ROWS, CHUNK_SIZE // self.dim))
        if 0 < self.length <= step:  # read once, for both parts and for every pass over them
            rows = self.read(0, self.length)
            parts = (taken(rows, _places(second, side)) for side in (False, True))
            first, last = (Table.of(x, self.columns)._replace(gaps=self.gaps) for x in parts)
            return first, last
        starts = range(0, self.length, step)
        spans = [second[start : start + step] for start in starts]
        before = np.cumsum([0, *map(np.count_nonzero, spans)])
        others = np.array([*starts, self.length]) - before
        return self._side(False, spans, others), self._side(True, spans, before)

    def _side(self, side: bool, spans: list[NDArray[Any]], before: Ints) -> "Table":
        """Return the rows of one `side`, of which there are so many `before` each of the spans."""

        def read(start: int, stop: int) -> NDArray[Any]:
            parts, done = [], start
            while done < stop:
                at = int(before.searchsorted(done, side="right")) - 1
                places = _places(spans[at], side)[done - before[at] : stop - before[at]]
                skipped = int(places[0]) if done > before[at] else 0
                first = at * len(spans[0])
                source = self.read(first + skipped, first + int(places[-1]) + 1)
                parts.append(taken(source, places - skipped if skipped else places))
                done += len(places)
            return parts[0] if len(parts) == 1 else np.concatenate(parts)

        return Table(int(before[-1]), self.dim, self.columns, read, gaps=self.gaps, chunk_size=0)

    def _chunk_and_block_rows(self, size: int, only_summed: bool) -> tuple[int, int]:
        if self.length <= size:
            return size, size
        chunk = _in_steps(self.chunk_size // self.dim)
        chunk += STEP * (chunk % (8 * STEP) == 0 < chunk)  # or its columns would share cache sets
        if only_summed:
            size = max(size, _in_steps(min(size * _TALLER, _TALL_SIZE // self.dim)))
            if size < chunk < 2 * size:  # rows that were just gathered are read fastest whole
                size = chunk
        return size * max(1, chunk // size), size

    def _floats(self, raw: NDArray[Any], first: int) -> Floats:
        if raw.dtype == object:
            raw = self._of_objects(raw, first)
        if self._can_stay(raw):
            return np.asarray(raw)
        if self.dim < _NARROW and raw.dtype == bool:  # a strided cast would branch on every value
            raw = np.asfortranarray(raw)
        return np.array(raw, dtype=np.float64, order="F" if self.dim < _NARROW else "K")

    def _of_objects(self, cells: NDArray[Any], first: int) -> Floats:
        if (found := as_floats(cells, self.gaps)) is not None:
            return found
        (row, column), cell = next(x for x in np.ndenumerate(cells) if fault(x[1], self.gaps))
        cure = " (if it is the whole row, pass np.stack of that column)"
        problem = fault(cell, self.gaps) + cure * isinstance(cell, list | np.ndarray)
        raise bad_row(first + row, column, self.layout, problem)

    def _can_stay(self, raw: NDArray[Any]) -> bool:
        """Return whether `raw` holds floats in a layout that NumPy reads quickly."""
        down, across = raw.strides
        by_row = across == raw.itemsize and down > 0 and self.dim >= _NARROW
        return raw.dtype == float and (
            by_row or (down == raw.itemsize and across >= 0) or len(raw) == 1
        )


def cached_rows(dim: int) -> int:
    """Return how many rows of `dim` columns make a block that stays in cache."""
    return _in_steps(max(1, _BLOCK_SIZE // dim, min(_WIDE_BLOCK_ROWS, _WIDE_BLOCK_SIZE // dim)))


def _places(flags: NDArray[Any], side: bool) -> Ints:
    return (flags.astype(bool, copy=False) if side else np.logical_not(flags)).nonzero()[0]


def _in_steps(rows: int) -> int:
    """Return `rows`, rounded down to whole steps of the alarm if there is one."""
    return rows - rows % STEP or rows


def bad_row(row: int | None, column: int | None, layout: Layout, problem: str) -> ValueError:
    """Return the error for one unusable row, counted from 0 within its batch."""
    place = "a summarised row" if row is None else f"row {row}"
    if column is not None:
        place += f", column {layout.label(int(column))}"
    skip = ' If values are missing at random, PerColumn(missing="skip") passes over them.'
    return ValueError(
        f"{place} {problem}. No row of this batch was used. Mend the data or the assumption: "
        "dropping rows by their value changes the mean being estimated."
        + skip
        * problem.startswith(("is NaN", "is None", "is <NA>"))
    )
