"""When the alarm for a constant mean looks, and what share of its level each look has."""

import math
from functools import lru_cache

import numpy as np

from css.bounds import two_groups
from css.numerics.arrays import Ints
from css.numerics.blocks import STEP

#: Each length is 8 times the last, and is watched for its first `BLOCKS` blocks.
LEVELS, BLOCKS = 10, 2048
#: The levels whose blocks are shorter than a step. They look every 64 blocks, and others every 8.
SHORT_LEVELS = 2
#: The steps at which drift is looked for: eight between each power of 2 and the next.
MARKS = np.concatenate([np.arange(8), (np.arange(8, 16) << np.arange(32)[:, None]).ravel()])
# Short blocks cost as much as the rows themselves, so at most this many channels have them.
_SHORT_CHANNELS = 33


def _drift_pairs() -> Ints:
    """Return the places in `MARKS` of a look, its first rows' end and its latest rows' start."""
    spacing = np.diff(MARKS, append=2 * MARKS[-8])
    pairs = [
        (t, w, t - w)
        for t, gap in zip(MARKS, spacing, strict=True)
        for w in (gap, 2 * gap, 4 * gap)
    ]
    return np.searchsorted(MARKS, np.array([pair for pair in pairs if pair[1] <= pair[2]]).T)


DRIFT_PAIRS = _drift_pairs()


def blocks_per_look(level: int) -> int:
    """Return how many blocks of this level pass between two looks."""
    return STEP if level < SHORT_LEVELS else 8


def among(level: int, channels: int) -> slice:
    """Return the channels that this level watches."""
    return slice(0, channels, -(-channels // _SHORT_CHANNELS) if level < SHORT_LEVELS else 1)


@lru_cache(maxsize=64)
def boundaries(log_rare: float, channels: int) -> tuple[float, float]:
    """Return the log boundaries of a level's two groups, and of one look for drift."""
    share = two_groups.log_boundary(log_share(log_rare, channels))
    return share + math.log(LEVELS), share + math.log(2 * DRIFT_PAIRS.shape[1])


def log_share(log_rare: float, channels: int) -> float:
    """Return the log level of a channel's levels, of its looks for drift, and of its first rows."""
    return log_rare + math.log(3 * channels)
