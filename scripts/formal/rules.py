"""Which steps must have a Coq proof."""

from collections.abc import Collection, Mapping
from fractions import Fraction

from scripts.formal.chapters import Steps

REQUIRED = (
    "fan/bound",
    "delyon/bound",
    "de-la-pena/bound",
    "lemma-8/recurrence",
    "lemma-8/lower",
    "lemma-8/upper",
    "lemma-8/two-thirds",
)
#: No referee has read this part's bounds, so each of its inequalities needs a proof.
UNREFEREED = "sharper/"
LEAST_SHARE = Fraction(2, 3)


def shortfalls(chapters: Mapping[str, Steps], proved: Collection[str]) -> list[str]:
    """What the whole book still lacks, in words."""
    inequalities = [
        step
        for chapter, steps in chapters.items()
        for step, records in steps.items()
        if chapter.startswith(UNREFEREED) and any(each["relation"] != "==" for each in records)
    ]
    found = [
        f"{step} needs a Coq proof" for step in (*REQUIRED, *inequalities) if step not in proved
    ]
    total = sum(map(len, chapters.values()))
    if len(proved) < LEAST_SHARE * total:
        found.append(f"{len(proved)} of {total} steps have a Coq proof, fewer than {LEAST_SHARE}")
    return found
