"""The recorded range of each cell's slack, and the checks that a cell's report must pass.

Coverage alone would not notice a loose sphere's radius being halved. Its slack would double.
"""

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import stats

from css.coverage.matrix import Cell
from css.coverage.report import FALSE_ALARM, Report, most_misses, quantile, quantile_rank
from css.numerics.arrays import Floats

#: A band is made for runs of this many paths, or more.
TEST_PATHS = 1000
RECORD_PATHS = 3000
#: No run that is held to the bands may use this seed.
RECORD_SEED = 0
BANDS_FILE = Path(__file__).with_name("bands.csv")

# Where the ratio takes few values a band can be a single point, which rounding would leave.
_MARGIN = 1.001
_QUARTILE = 0.75


class Band(NamedTuple):
    """The ranges for a sound cell's slack, and for the upper quartile of its final ratios.

    The slack alone may be set by the first few rows, or vary by more than a factor of two.
    """

    slack_low: float
    slack_high: float
    final_low: float
    final_high: float

    @property
    def width(self) -> float:
        """The least factor on the radius that is sure to push a passing report out of the band."""
        ranges = (self.slack_low, self.slack_high), (self.final_low, self.final_high)
        return min(high / low if low else np.inf for low, high in ranges)


def band(report: Report) -> Band:
    """Return the band for fresh runs like `report`."""
    return Band(
        *quantile_range(report.ratios, 1 - report.alpha),
        *quantile_range(report.final_ratios, _QUARTILE),
    )


def quantile_range(
    ratios: Floats, share: float, paths: int = TEST_PATHS, false_alarm: float = FALSE_ALARM
) -> tuple[float, float]:
    """Return the range for a quantile of `paths` fresh draws from the law of `ratios`.

    The fresh quantile is an order statistic, so whatever the law of the ratios, the number of
    earlier ones below it is beta-binomial. It leaves the range with chance at most `false_alarm`.
    """
    rank = quantile_rank(share, paths)
    chances = stats.betabinom.pmf(np.arange(len(ratios) + 1), len(ratios), rank, paths - rank + 1)
    below = np.searchsorted(np.cumsum(chances), false_alarm / 2, side="right")
    above = np.searchsorted(np.cumsum(chances[::-1]), false_alarm / 2, side="right")
    ends = np.concatenate([[0], np.sort(ratios), [np.inf]])
    return float(ends[below]) / _MARGIN, float(ends[-1 - above]) * _MARGIN


def faults(report: Report, expected: Band | None) -> list[str]:
    """Return what is wrong with a cell's `report`: nothing, for a sound and unchanged method."""
    limit = most_misses(report.paths, report.alpha)
    found = [
        f"{number} {events} in {report.paths} paths, where {limit} is the most that chance explains"
        for number, events in ((report.misses, "misses"), (report.alarms, "alarms"))
        if number > limit
    ]
    if expected is None:
        return [*found, "no band is recorded"]
    final = quantile(report.final_ratios, _QUARTILE)
    for name, value, low, high in (
        ("slack", report.slack, expected.slack_low, expected.slack_high),
        ("final ratio", final, expected.final_low, expected.final_high),
    ):
        if not low <= value <= high:
            found.append(f"{name} {value:.4g} is outside [{low:g}, {high:g}]")
    return found


def load(file: Path = BANDS_FILE) -> dict[Cell, Band]:
    """Return the recorded bands."""
    with file.open(encoding="utf-8", newline="") as lines:
        _, *rows = csv.reader(lines)
    return {
        Cell(method, case, float(alpha)): Band(*map(float, ends))
        for method, case, alpha, *ends in rows
    }


def save(bands: Mapping[Cell, Band], file: Path = BANDS_FILE) -> None:
    """Replace the recorded bands."""
    with file.open("w", encoding="utf-8", newline="") as lines:
        writer = csv.writer(lines, lineterminator="\n")
        writer.writerow(Cell._fields + Band._fields)
        writer.writerows([*cell, *(f"{end:.5g}" for end in bands[cell])] for cell in sorted(bands))
