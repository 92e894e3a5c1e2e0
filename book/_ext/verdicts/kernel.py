"""Which steps Coq proved, by the receipt that `make formal` leaves."""

import json
from pathlib import Path

from provenance import describe_commit

from .claims import Verdict

RECEIPT = "_formal/receipt.json"


def kernel_checked(root: Path, verdicts: list[Verdict]) -> set[str]:
    """The steps that Coq proved for this commit, with the statement that is now on the badge."""
    if not (root / RECEIPT).exists():
        return set()
    receipt = json.loads((root / RECEIPT).read_text(encoding="utf-8"))
    if receipt["commit"] != describe_commit(root):
        return set()
    return {v.key for v in verdicts if receipt["steps"].get(v.key) == list(v.records)}
