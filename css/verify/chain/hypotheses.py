"""What a fact may assume of the rows, beyond ranges. Each holds at every row, for every θ."""

from typing import ClassVar

from css.verify.chain.notation import Term


class AtMost(Term):
    template = r"# \le #"


class Equal(Term):
    template = "# = #"


class ForEveryReal(Term):
    template = r"\forall # \in \mathbb R:\; #"


class EveryEpoch(Term):
    """Not a hypothesis but a quantifier: one event serves every epoch, if each meets the rest."""

    template = r"\text{all epochs }#\text{ at once}"


class InDimension(Term):
    template = r"X_i \in \mathbb R^{#}"


class SubGaussian(Term):
    template = r"#\text{ is sub-Gaussian}(#)"


class SubGamma(Term):
    template = r"#\text{ is sub-gamma}(#, #)"


class Symmetric(Term):
    template = r"#\text{ is symmetric given the past}"


class Contaminated(Term):
    template = r"\operatorname{TV}(P, Q) \le #\text{ given the past}"


class Supermartingale(Term):
    template = r"#\text{ is a supermartingale},\ \mathbb E Q_1 \le 1"


class Posterior(Term):
    """A prior, and the law of θ for each unit vector ϑ."""

    on_sphere: ClassVar[bool]


class Gaussian(Posterior):
    template = r"\theta \sim N(\vartheta, \tfrac{I}{#}),\ \nu = N(0, \tfrac{I}{#})"
    on_sphere = False


class VonMisesFisher(Posterior):
    template = r"\theta \sim \gamma(\vartheta, #),\ \nu = \gamma(\vartheta_0, #)"
    on_sphere = True


class PointMass(Posterior):
    template = r"\theta = \vartheta,\ \nu\text{ uniform on the sphere of }\mathbb R^{#}"
    on_sphere = True
