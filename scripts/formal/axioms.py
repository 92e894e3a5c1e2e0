"""The axioms that a proof may use, all from Coq's standard library."""

from scripts.formal.errors import Refused

_BY_MODULE = {
    # The classical real numbers.
    "ClassicalDedekindReals": "sig_forall_dec sig_not_dec",
    "Classical_Prop": "classic",
    "FunctionalExtensionality": "functional_extensionality_dep",
    # The kernel's machine integers and floats, with which the `interval` tactic computes.
    "PrimInt63": "int add sub eqb leb ltb land lor lsl lsr",
    "Uint63": """add_spec sub_spec eqb_correct eqb_refl leb_spec ltb_spec land_spec lor_spec
        lsl_spec lsr_spec of_to_Z""",
    "PrimFloat": """float abs add sub mul div opp sqrt classify compare eqb ltb frshiftexp
        ldshiftexp next_down next_up normfr_mantissa of_uint63""",
    "FloatAxioms": """Prim2SF_SF2Prim Prim2SF_valid SF2Prim_Prim2SF abs_spec add_spec sub_spec
        mul_spec div_spec opp_spec sqrt_spec classify_spec compare_spec eqb_spec ltb_spec
        frshiftexp_spec ldshiftexp_spec next_down_spec next_up_spec normfr_mantissa_spec
        of_uint63_spec""",
}
ALLOWED = {f"{module}.{name}" for module, names in _BY_MODULE.items() for name in names.split()}


def read_axioms(printed: str) -> list[str]:
    """The names that ``Print Assumptions`` printed, refused unless all are allowed.

    An admitted theorem is listed as an axiom, and so is whatever was defined with one of the
    kernel's checks turned off.
    """
    heading, *lines = printed.strip().splitlines() or [""]
    if heading not in ("Axioms:", "Closed under the global context"):
        raise Refused(f"Coq did not list the axioms:\n{printed}")
    axioms = sorted({line.split()[0] for line in lines if line[:1].strip()})
    if foreign := [name for name in axioms if name not in ALLOWED]:
        raise Refused(f"admitted, or not among the allowed axioms: {', '.join(foreign)}")
    return axioms
