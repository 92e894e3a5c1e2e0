"""Draws regions from what they say of themselves. The functions serve as their methods too."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from css.data.columns import Names, column_index
from css.numerics.arrays import Ints

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DISCS = 4
# Past the colour cycle's length, lines are told apart by their dashes and the legend moves out.
_COLORS = 10
_DASHES = ("-", "--", ":", "-.")
_LEGEND_ROWS = 20


def plot_radius(path: Any, ax: Axes | None = None, label: str | None = None) -> Axes:
    """Draw the radius against time, on logarithmic axes.

    Examples
    --------
    >>> import css
    >>> from matplotlib.figure import Figure
    >>> path = css.Bounded(0, 1).path(np.random.default_rng(0).random((1000, 3)))
    >>> plot_radius(path, ax=Figure().subplots()).get_ylabel()
    'radius'
    """
    ax = _axes(ax)
    finite = np.isfinite(path.radii)
    marker = "o" if finite.sum() == 1 else None
    ax.loglog(path.t[finite], path.radii[finite], label=label, marker=marker)
    ax.set(xlabel="rows seen", ylabel="radius")
    return ax if finite.any() else _note_infinite(ax)


def plot_discs(
    path: Any,
    x: Hashable | None = None,
    y: Hashable | None = None,
    *,
    times: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the regions' shadows on two columns, at a few times.

    A sphere's shadow is a disc, an ellipsoid's an ellipse, and that of intervals a rectangle.

    Parameters
    ----------
    path : Path
    x, y : name or int
        The columns, by name or by place. The defaults are taken from the first two.
    times : array_like, optional
        Some of `path.t`. By default four, each about a quarter of the next, ending at the last.
    ax : matplotlib axes, optional

    Examples
    --------
    >>> import css
    >>> from matplotlib.figure import Figure
    >>> path = css.Bounded(0, 1).path(np.random.default_rng(0).random((1000, 3)))
    >>> len(plot_discs(path, 0, 2, ax=Figure().subplots()).patches)
    4
    """
    names = path.names
    pair = [at if name is None else column_index(name, names) for at, name in enumerate((x, y))]
    if pair[0] == pair[1] and (x is None or y is None):
        pair[0 if x is None else 1] = 1 - pair[0]
    if len(names) < 2 or pair[0] == pair[1]:
        raise ValueError(f"x and y must be two different columns of {names}, got {x!r} and {y!r}")
    looks = _looks(path.t, times)
    ax = _axes(ax)
    outlines = {int(look): path.outline(int(look), pair) for look in looks}
    drawn = {look: outline for look, outline in outlines.items() if np.isfinite(outline).all()}
    for look, outline in drawn.items():
        (dot,) = ax.plot(*path.centers[look, pair], marker=".")
        edge, label = dot.get_color(), f"t = {path.t[look]:,}"
        ax.fill(*outline.T, facecolor=(edge, 0.12), edgecolor=edge, label=label)
    ax.set(xlabel=_label(path.columns, pair[0]), ylabel=_label(path.columns, pair[1]))
    if not drawn:
        return _note_infinite(ax)
    if path.is_round:
        ax.set_aspect("equal", adjustable="datalim")
    ax.legend()
    return ax


def plot_bands(
    path: Any,
    columns: Iterable[Hashable] | Hashable | None = None,
    *,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Draw each column's estimate against time, inside its band.

    Parameters
    ----------
    path : Path
        For spheres and ellipsoids, a band is the region's shadow on the column.
    columns : name, int or list of them, optional
        By default all. Columns in different units are best drawn on separate axes.
    ax : matplotlib axes, optional
    title : str, optional
        The legend's heading.

    Examples
    --------
    >>> import css
    >>> from matplotlib.figure import Figure
    >>> path = css.PerColumn(0, 1).path(np.random.default_rng(0).random((1000, 3)))
    >>> plot_bands(path, [0, 2], ax=Figure().subplots()).get_legend_handles_labels()[1]
    ['column 0', 'column 2']
    """
    chosen = _chosen(columns, path.names)
    ax = _axes(ax)
    low, high = path.bands()
    finite = np.isfinite(low) & np.isfinite(high)
    opacity = min(0.18, 0.7 / max(len(chosen), 1))
    for place, at in enumerate(chosen):
        shown = finite[:, at]
        t, label = path.t[shown], _label(path.columns, at)
        dashes = _DASHES[place // _COLORS % len(_DASHES)]
        (line,) = ax.plot(t, path.centers[shown, at], linestyle=dashes, label=label)
        band = t, low[shown, at], high[shown, at]
        if len(t) == 1:
            ax.vlines(*band, color=line.get_color())
        else:
            ax.fill_between(*band, color=line.get_color(), alpha=opacity, linewidth=0)
    ax.set(xlabel="rows seen", ylabel="estimate and band")
    if not finite[:, chosen].any():
        return _note_infinite(ax)
    ax.set_xscale("log")
    if len(chosen) <= _COLORS:
        ax.legend(title=title, loc="upper right")
    else:
        ncols = 1 + (len(chosen) - 1) // _LEGEND_ROWS
        ax.legend(
            title=title, ncols=ncols, loc="center left", bbox_to_anchor=(1, 0.5), fontsize="x-small"
        )
    return ax


def plot_intervals(intervals: Any, ax: Axes | None = None) -> Axes:
    """Draw each column's interval on a line of its own. An infinite one is dotted, edge to edge.

    Examples
    --------
    >>> import css
    >>> from matplotlib.figure import Figure
    >>> found = css.Intervals([0.3, 0.0], [0.1, -0.2], [0.5, 0.2], t=100, columns=("a", "b"))
    >>> [tick.get_text() for tick in plot_intervals(found, Figure().subplots()).get_yticklabels()]
    ['a', 'b']
    """
    ax = _axes(ax)
    places = np.arange(intervals.center.size)
    finite = np.isfinite(intervals.low) & np.isfinite(intervals.high)
    (dots,) = ax.plot(intervals.center[finite], places[finite], "o", markersize=4)
    ax.hlines(places[finite], intervals.low[finite], intervals.high[finite], dots.get_color())
    for place in places[~finite]:
        ax.axhline(place, color=dots.get_color(), linestyle=":")
    ax.set_yticks(places, [_label(intervals.columns, int(at)) for at in places])
    ax.set(
        ylim=(max(len(places), 1) - 0.5, -0.5),
        xlabel=f"estimate and interval at t = {intervals.t:,}",
    )
    return ax


def _chosen(columns: Iterable[Hashable] | Hashable | None, names: Names) -> list[int]:
    if columns is None:
        return list(range(len(names)))
    is_one = isinstance(columns, str) or (isinstance(columns, tuple) and columns in names)
    if isinstance(columns, Iterable) and not is_one:
        return [column_index(column, names) for column in columns]
    return [column_index(columns, names)]


def _label(columns: Names | None, at: int) -> str:
    """Return a column's name so that matplotlib shows it as it is."""
    if columns is None:
        return f"column {at}"
    text = str(columns[at]).replace("$", r"\$")
    # A legend skips a label that starts with an underscore, so a zero-width space goes first.
    return "\u200b" + text if text.startswith("_") else text


def _looks(t: Ints, times: ArrayLike | None) -> Ints:
    """Return the places in `t` of the wanted times."""
    if times is None:
        return np.unique(np.searchsorted(t, np.outer(t[-1:], 0.25 ** np.arange(_DISCS))))
    if not np.isin(times, t).all():
        raise ValueError(f"times must be among the path's own, path.t, got {times}")
    return np.flatnonzero(np.isin(t, times))


def _axes(ax: Axes | None) -> Axes:
    import matplotlib.pyplot as plt  # optional, and slow to import

    return ax or plt.gca()


def _note_infinite(ax: Axes) -> Axes:
    ax.text(0.5, 0.5, "no finite region yet", transform=ax.transAxes, ha="center", va="center")
    return ax
