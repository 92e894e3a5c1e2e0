"""The prover asks sympy only for what book/validation/checker.md says that it trusts."""

import ast
import re
from pathlib import Path

import pytest
import sympy as sp

ROOT = Path(__file__).resolve().parents[3]
PAGE = (ROOT / "book/validation/checker.md").read_text(encoding="utf-8")
LISTED = set(re.findall(r"`(\w+)`", PAGE.split("## What the prover trusts")[1].split("\n#")[0]))
# The guard names what it switches off.
SOURCES = sorted(p for p in (ROOT / "css/verify/prover").glob("*.py") if p.name != "guard.py")

# These read an expression's form, or a symbol's declaration, and infer nothing about its value.
STRUCTURAL = {
    *("args", "func", "atoms", "has", "free_symbols", "assumptions0", "is_integer", "is_infinite"),
    *("is_Add", "is_Mul", "is_Pow", "is_Symbol", "is_Function", "is_Relational", "is_Number"),
    *("is_NumberSymbol", "is_Rational", "is_Integer", "is_ground", "as_expr", "degree", "LC", "TC"),
    *("coeffs", "all_coeffs", "expr", "terms", "default_sort_key", "sqrt"),
    *("preorder_traversal", "postorder_traversal"),
}
METHODS = {*dir(sp.Expr), *dir(sp.Poly)}


def unlisted(source):
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("sympy"):
            found |= {name.name for name in node.names} - {"LatexPrinter"}
        elif isinstance(node, ast.Attribute):
            owner = ast.unparse(node.value)
            if owner == "sp":
                value = getattr(sp, node.attr)
                solver = value in (sp.Limit, sp.Integral, sp.Order)
                if solver or (
                    callable(value) and not isinstance(value, type) and value is not sp.S
                ):
                    found.add(node.attr)
            elif node.attr in METHODS and not node.attr.startswith("_"):
                ours = re.fullmatch(r"self|expansion|statement|operator|re|np|iv", owner)
                if not ours:
                    found.add(node.attr)
    return found - LISTED - STRUCTURAL


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.name)
def test_the_source_uses_only_what_is_listed(path):
    assert unlisted(path.read_text(encoding="utf-8")) == set()


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("sp.limit(e, x, 0)", "limit"),
        ("e.limit(x, 0)", "limit"),
        ("e.series(x)", "series"),
        ("sp.simplify(e)", "simplify"),
        ("sp.N(e)", "N"),
        ("e.evalf()", "evalf"),
        ("e.doit()", "doit"),
        ("(a - b).is_positive", "is_positive"),
        ("from sympy import check_assumptions", "check_assumptions"),
    ],
)
def test_the_scan_finds_what_is_not_listed(source, name):
    assert unlisted(source) == {name}
