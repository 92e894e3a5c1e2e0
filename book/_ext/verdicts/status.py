"""The directives that fill the status page, which is read after every chapter."""

from functools import cached_property
from html import escape
from pathlib import Path

import networkx as nx
from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from .claims import (
    KINDS,
    PAPER_STATEMENTS,
    Claim,
    Verdict,
    dependency_graph,
    paint,
    tally,
)
from .graph import draw_graph
from .kernel import kernel_checked

KERNEL_MARK = '<span class="verdict-kernel">Coq</span>'


def chip(kind: str, text: str) -> str:
    return f'<span class="verdict-chip kind-{escape(kind)}" {paint(kind)}>{escape(text)}</span>'


def count_chips(verdicts: list[Verdict]) -> str:
    return " ".join(chip(kind, f"{n} {kind}") for kind, n in tally(verdicts).items())


def claim_link(claim: Claim) -> str:
    return f'<a href="#claim-{escape(claim.id)}">{escape(claim.label)}</a>'


def html_node(html: str) -> nodes.raw:
    html = f'<div class="verdict-status mathjax_process">{html}</div>'
    return nodes.raw("", html, format="html")


class StatusDirective(SphinxDirective):
    """Look-ups for the directives. They allow for gaps, which the rules report."""

    @cached_property
    def claims(self) -> dict[str, Claim]:
        return {claim.id: claim for claim in self.env.claims}

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        return {verdict.key: verdict for verdict in self.env.verdicts}

    @cached_property
    def uses(self) -> nx.DiGraph:
        graph = dependency_graph(self.env.verdicts)
        graph.add_nodes_from(self.claims)
        return graph.subgraph(self.claims)

    @cached_property
    def in_coq(self) -> set[str]:
        return kernel_checked(Path(self.env.srcdir), self.env.verdicts)

    def verdicts_on(self, claim: Claim) -> list[Verdict]:
        return [self.verdicts[key] for key in claim.keys if key in self.verdicts]


class VerdictTotals(StatusDirective):
    """Steps by verdict, with those that no program checks counted apart."""

    def run(self) -> list[nodes.Node]:
        counts = tally(self.env.verdicts)
        groups = {"Checked by a cell": True, "Not checked by a cell": False}
        rows = []
        for heading, checked in groups.items():
            meanings = {k: v.meaning for k, v in KINDS.items() if v.checked == checked}
            total = sum(counts.get(kind, 0) for kind in meanings)
            rows.append(f"<tr><th>{total}</th><th colspan=2>{heading}</th></tr>")
            rows += [
                f"<tr><td>{counts.get(kind, 0)}</td><td>{chip(kind, kind)}</td>"
                f"<td>{meaning}</td></tr>"
                for kind, meaning in meanings.items()
            ]
        table = f'<table class="table totals">{"".join(rows)}</table>'
        return [html_node(f'{table}<p class="kernel">{self.kernel(counts)}</p>')]

    def kernel(self, counts: dict[str, int]) -> str:
        if not self.in_coq:
            return "Coq was not run for this commit, so no step is marked as kernel-checked."
        total = counts.get("proved", 0) + counts.get("certified", 0)
        return (
            f"For this commit, Coq's kernel checked {len(self.in_coq)} of the {total} "
            f"proved and certified steps. They are marked {KERNEL_MARK} below."
        )


class PaperIndex(StatusDirective):
    """The paper's numbered statements, each with the verdicts on its steps."""

    def run(self) -> list[nodes.Node]:
        listed = [self.claims[name] for name in PAPER_STATEMENTS if name in self.claims]
        rows = "".join(
            f"<tr><td>{claim_link(claim)}</td><td>{escape(claim.title)}</td>"
            f"<td>{count_chips(self.verdicts_on(claim))}</td></tr>"
            for claim in listed
        )
        head = (
            "<thead><tr><th>Statement</th><th>Subject</th><th>Steps</th></tr></thead>"
        )
        return [html_node(f'<table class="table index">{head}{rows}</table>')]


class ClaimsByPart(StatusDirective):
    """A section for each part of the book, with each claim under its main chapter."""

    def run(self) -> list[nodes.Node]:
        site_map = self.config.external_site_map
        parts = {"Front page": [site_map.root.docname]}
        parts |= {part.caption: part.files() for part in site_map.root.subtrees}
        by_page = {page: [] for pages in parts.values() for page in pages}
        for claim in self.claims.values():
            if pages := [verdict.page for verdict in self.verdicts_on(claim)]:
                by_page[max(pages, key=pages.count)].append(claim)

        sections = []
        for caption, pages in parts.items():
            chapters = [
                self.chapter(page, by_page[page]) for page in pages if by_page[page]
            ]
            if chapters:
                section = nodes.section(names=[nodes.fully_normalize_name(caption)])
                section += [nodes.title(text=caption), html_node("".join(chapters))]
                self.state.document.note_implicit_target(section)
                sections.append(section)
        return sections

    def url(self, page: str) -> str:
        return self.env.app.builder.get_relative_uri(self.env.docname, page)

    def chapter(self, page: str, claims: list[Claim]) -> str:
        title = self.env.app.builder.render_partial(self.env.titles[page].deepcopy())[
            "title"
        ]
        heading = f'<p class="chapter"><a href="{self.url(page)}">{title}</a></p>'
        return heading + "".join(map(self.card, claims))

    def card(self, claim: Claim) -> str:
        number = f"<b>{claim.label}.</b> " if claim.id in PAPER_STATEMENTS else ""
        steps = "".join(
            f"<li>{self.badge_link(key)}<span>{escape(sentence)}{self.repair(key)}"
            f"{f' {KERNEL_MARK}' if key in self.in_coq else ''}</span></li>"
            for key, sentence in zip(claim.keys, claim.steps.values(), strict=True)
        )
        uses = ", ".join(
            claim_link(other)
            for u, other in self.claims.items()
            if u in self.uses[claim.id]
        )
        # The anchor is inside the fold, so that a browser unfolds it to follow a link.
        return (
            f"<details><summary><span>{number}{escape(claim.title)}</span> "
            f"<span>{count_chips(self.verdicts_on(claim))}</span></summary>"
            f'<div class="claim" id="claim-{escape(claim.id)}">'
            f"<p>{escape(claim.place)}.{f' Uses: {uses}.' if uses else ''}</p>"
            f"<ul>{steps}</ul>{self.graph(claim)}</div></details>"
        )

    def badge_link(self, key: str) -> str:
        if key not in self.verdicts:
            return chip("missing", "no verdict")
        verdict = self.verdicts[key]
        target = escape(f"{self.url(verdict.page)}#{verdict.anchor}")
        return f'<a href="{target}">{chip(verdict.kind, verdict.kind)}</a>'

    def repair(self, key: str) -> str:
        repair = self.verdicts[key].repair if key in self.verdicts else None
        return f" (repair: {self.badge_link(repair)})" if repair else ""

    def graph(self, claim: Claim) -> str:
        graph = self.uses.subgraph({claim.id, *nx.descendants(self.uses, claim.id)})
        if len(graph) == 1 or not nx.is_directed_acyclic_graph(graph):
            return ""
        # Indirect uses need no edge of their own, but the claim's own are all drawn.
        drawn = nx.transitive_reduction(graph)
        drawn.add_edges_from(graph.out_edges(claim.id))
        svg = draw_graph(
            drawn,
            label=lambda name: self.claims[name].label,
            kinds=lambda name: [v.kind for v in self.verdicts_on(self.claims[name])],
        )
        return f'<div class="graph">{svg}</div>'
