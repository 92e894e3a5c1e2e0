"""Refuses a batch that holds the last one again, as a growing table does."""

import hashlib

import numpy as np

from css.bounds.channels import Channels
from css.bounds.repeats import log_repeat_chance, repeat_boundary
from css.data.table import Table
from css.monitors.watch import Batch, log_rare
from css.numerics.arrays import Floats

# A shorter batch could hardly prove a repeat, and is not worth the time.
_SHORTEST_BATCH = 16
# A batch is remembered by its first rows: these many, or more if they are narrow.
_REMEMBERED_ROWS, _REMEMBERED_SIZE = 256, 2**15


def checked_batch(
    channels: Channels | None, latest: Batch | None, table: Table, alpha: float
) -> Batch | None:
    """Return what to remember of a checked `table`. Raise if it holds the `latest` batch again."""
    if channels is None or table.length < _SHORTEST_BATCH:
        return latest
    most = max(_REMEMBERED_ROWS, _REMEMBERED_SIZE // table.dim)

    openings: dict[tuple[int, int], tuple[Floats, str]] = {}

    def opening(first: int, length: int) -> tuple[Floats, str]:
        """Return the first rows of a part, and their hash. Like batches ask for the same twice."""
        if (key := (first, first + min(length, most))) not in openings:
            rows = table.floats(*key)
            rows = np.where(np.isnan(rows), np.nan, rows) if channels.gaps else rows
            openings[key] = rows, hashlib.sha256(np.ascontiguousarray(rows.T).data).hexdigest()
        return openings[key]

    number = latest.number + 1 if latest else 1
    if latest and latest.length <= table.length:
        for first in sorted({0, table.length - latest.length}):
            rows, digest = opening(first, latest.length)
            boundary = repeat_boundary(log_rare(alpha), number, first)
            if digest == latest.digest and log_repeat_chance(channels, rows) < -boundary:
                raise ValueError(
                    f"this batch {'ends' if first else 'begins'} with the {latest.length:,} rows "
                    "of the last one, and rows that count twice make the region too small. No row "
                    "of this batch was used. Pass only the new rows, as in table[monitor.t:], or "
                    "give the whole table to a new monitor, which also mends earlier repeats."
                )
    return Batch(table.length, opening(0, table.length)[1], number)
