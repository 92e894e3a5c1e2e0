"""Pictures of results. Each draws on a matplotlib `ax`, the current one by default, and returns it.

A look whose region is still infinite is left blank.
"""

from css.regions.drawing import plot_bands, plot_discs, plot_intervals, plot_radius

__all__ = ["plot_bands", "plot_discs", "plot_intervals", "plot_radius"]
