"""Coq's names for the book's steps and symbols."""

import re

from scripts.formal.errors import Untranslatable

# Coq's keywords, and every name that a statement uses, which a variable would hide.
_RESERVED = re.compile(
    "as|at|by|cofix|else|end|exists|exists2|fix|for|forall|fun|if|in|let|match|mod|return|then|"
    "using|where|with|Prop|SProp|Set|Type|True|R|nat|INR|PI|exp|ln|sqrt|sin|cos|sinh|cosh|tanh|"
    "erf|Gamma|besseli|Rabs|Rmax|Rmin|Rpower|Rlt_dec|Rle_dec|integer|tends|is_[A-Za-z_0-9]*|"
    "at_(left|right|point)|Rbar_locally|[pm]_infty|Finite|value[0-9]+|index"
)


def theorem_name(step: str) -> str:
    """``de-la-pena/bound`` is proved by ``de_la_pena__bound``."""
    return re.sub(r"[^A-Za-z0-9]", "_", step.replace("/", "__"))


def step_name(theorem: str) -> str:
    """The inverse of `theorem_name`, for messages."""
    return theorem.replace("__", "/").replace("_", "-")


def variable_name(symbol: str) -> str:
    """A symbol's name, which may be LaTeX, as an identifier that hides nothing."""
    name = re.sub(r"[^A-Za-z0-9_']", "", symbol.replace("+", "plus").replace("-", "minus"))
    if not name[:1].isalpha():
        raise Untranslatable(f"the symbol {symbol!r} has no name in Coq")
    return f"{name}'" if _RESERVED.fullmatch(name) else name
