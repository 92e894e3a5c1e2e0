"""Read the verdicts out of a page's executed cells."""

import json

from bs4 import BeautifulSoup
from docutils import nodes

from .claims import Verdict

HIDING_CLASSES = {
    "tag_hide-cell",
    "tag_hide-input",
    "tag_hide-output",
    "tag_remove-input",
}


def collect_badges(doctree: nodes.document, page: str) -> list[Verdict]:
    """Return the page's verdicts, and give each badge an anchor and typeset mathematics."""
    verdicts = []
    for output in list(doctree.findall(nodes.raw)):
        # Only cell outputs have this class, so a badge typed into Markdown counts for nothing.
        if "text_html" not in output["classes"] or "css-verdict" not in output.astext():
            continue
        soup = BeautifulSoup(output.astext(), "html.parser")
        for badge in soup.select(".css-verdict"):
            verdict = Verdict(
                claim=badge.get("data-claim", ""),
                step=badge.get("data-step", ""),
                kind=badge.get("data-verdict", ""),
                page=page,
                repair=badge.get("data-repair") or None,
                code_is_visible=not _is_in_hidden_cell(output),
                uses=tuple(badge.get("data-uses", "").split()),
                gives_lemma=badge.has_attr("data-lemma"),
                # The reader has no use for these, and they are large.
                records=tuple(json.loads(badge.attrs.pop("data-records", "[]"))),
            )
            badge["id"] = verdict.anchor
            badge["class"].append("mathjax_process")
            verdicts.append(verdict)
        output[:] = [nodes.Text(str(soup))]
    return verdicts


def _is_in_hidden_cell(node: nodes.Element | None) -> bool:
    while node is not None:
        if HIDING_CLASSES.intersection(node["classes"]):
            return True
        node = node.parent
    return False
