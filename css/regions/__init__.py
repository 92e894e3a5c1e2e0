"""The results: a region at one time, and a path of regions over many."""

from css.regions.balls import Ellipsoid, Sphere
from css.regions.intervals import Intervals
from css.regions.paths import ColumnPath, Path

__all__ = ["ColumnPath", "Ellipsoid", "Intervals", "Path", "Sphere"]
