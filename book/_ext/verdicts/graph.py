"""A claim's dependency graph as inline SVG. The style sheet gives it its colours."""

import textwrap
from collections.abc import Callable, Hashable
from html import escape
from itertools import pairwise
from statistics import fmean

import networkx as nx

from .claims import paint

BOX_WIDTH, BOX_HEIGHT, STRIP_HEIGHT = 112, 54, 6
COLUMN_GAP, ROW_GAP, LINE_HEIGHT = 10, 34, 13

Point = tuple[float, float]


def layout(graph: nx.DiGraph) -> tuple[dict[Hashable, Point], list[list[Hashable]]]:
    """Place the top centre of each box, and list the stops along each edge.

    An edge that skips a row stops in a narrow slot there, so it passes behind no box.
    """
    generations = list(nx.topological_generations(graph))
    depth = {node: row for row, nodes in enumerate(generations) for node in nodes}
    rows = [sorted(nodes) for nodes in generations]
    routes, routed = [], nx.DiGraph()
    for user, used in sorted(graph.edges):
        slots = [(used, row) for row in range(depth[user] + 1, depth[used])]
        routes.append([user, *slots, used])
        nx.add_path(routed, routes[-1])
        for slot in slots:
            if slot not in rows[slot[1]]:
                rows[slot[1]].append(slot)

    places: dict[Hashable, Point] = {}
    for level, row in enumerate(rows):
        if level:  # under the claims that use them, so that few edges cross
            row.sort(key=lambda n: fmean(places[up][0] for up in routed.pred[n]))
        widths = [COLUMN_GAP + (BOX_WIDTH if node in graph else 0) for node in row]
        left = -sum(widths) / 2
        for node, width in zip(row, widths, strict=True):
            places[node] = (left + width / 2, level * (BOX_HEIGHT + ROW_GAP))
            left += width
    return places, routes


def draw_graph(
    graph: nx.DiGraph, label: Callable[[str], str], kinds: Callable[[str], list[str]]
) -> str:
    """Draw an acyclic graph of claims; `kinds` gives the verdicts on a claim's steps."""
    places, routes = layout(graph)
    half = max(abs(x) for x, _ in places.values()) + BOX_WIDTH / 2 + 1
    height = max(y for _, y in places.values()) + BOX_HEIGHT + 2
    edges = [_edge([places[stop] for stop in route]) for route in routes]
    boxes = [
        _box(node, places[node], label(node), kinds(node)) for node in sorted(graph)
    ]
    return (
        f'<svg role="group" aria-label="Dependency graph" width="{2 * half:g}" '
        f'height="{height:g}" viewBox="{-half:g} -1 {2 * half:g} {height:g}">'
        f"{''.join(edges + boxes)}</svg>"
    )


def _edge(stops: list[Point]) -> str:
    path = f"M{stops[0][0]:g} {stops[0][1]:g}"
    for (x0, y0), (x1, y1) in pairwise(stops):
        bend = y1 - ROW_GAP / 2
        path += f"V{y0 + BOX_HEIGHT:g}C{x0:g} {bend:g} {x1:g} {bend:g} {x1:g} {y1:g}"
    return f'<path d="{path}"/>'


def _box(claim_id: str, place: Point, label: str, kinds: list[str]) -> str:
    lines = textwrap.wrap(label, width=16, max_lines=3, placeholder="…")
    strip_top = BOX_HEIGHT - STRIP_HEIGHT
    first_line = (strip_top - (len(lines) - 1) * LINE_HEIGHT) / 2
    text = "".join(
        f'<text x="{BOX_WIDTH / 2:g}" y="{first_line + i * LINE_HEIGHT:g}">'
        f"{escape(line)}</text>"
        for i, line in enumerate(lines)
    )
    cell = BOX_WIDTH / max(len(kinds), 1)
    strip = "".join(
        f'<rect class="kind-{escape(kind)}" x="{i * cell:g}" y="{strip_top}" '
        f'{paint(kind)} width="{cell:g}" height="{STRIP_HEIGHT}"/>'
        for i, kind in enumerate(kinds)
    )
    return (
        f'<a href="#claim-{escape(claim_id)}" '
        f'transform="translate({place[0] - BOX_WIDTH / 2:g} {place[1]:g})">'
        f"<title>{escape(label)}: {escape(', '.join(kinds))}</title>"
        f'<rect class="box" width="{BOX_WIDTH}" height="{BOX_HEIGHT}"/>{text}{strip}</a>'
    )
