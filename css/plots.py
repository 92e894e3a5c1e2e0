"""Pictures of results. Each draws on a matplotlib `ax`, the current one by default, and returns it.

A look whose region is still infinite is left blank. Without an `ax`, bands and intervals of very
different sizes get separate panels of a new figure, and the first panel is returned.
"""

from css.regions.drawing import plot_bands, plot_discs, plot_intervals, plot_radius

__all__ = ["plot_bands", "plot_discs", "plot_intervals", "plot_radius"]
