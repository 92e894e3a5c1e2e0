"""Simulated coverage: how often a sequence misses a known mean, and how much room it had."""

from css.coverage import streams as streams
from css.coverage.report import Report as Report
from css.coverage.simulation import simulate as simulate
from css.coverage.streams import Stream as Stream
from css.paper.peeking import NormalRegion as NormalRegion
from css.paper.peeking import PlugInNormalRegion as PlugInNormalRegion
from css.paper.sequence import AverageSequence as AverageSequence

__all__ = [*sorted(name for name, value in globals().items() if callable(value)), "streams"]
