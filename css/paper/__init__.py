"""The bounds of Chugg, Wang and Ramdas, as printed or repaired, and their baselines."""

from css.paper.bernstein_interval import FixedTimeEmpiricalBernstein as FixedTimeEmpiricalBernstein
from css.paper.bernstein_interval import asymptotic_width as asymptotic_width
from css.paper.bernstein_interval import zeta as zeta
from css.paper.catoni_giulini import CatoniGiulini as CatoniGiulini
from css.paper.catoni_giulini import CatoniGiuliniEllipsoid as CatoniGiuliniEllipsoid
from css.paper.catoni_giulini import FixedTimeCatoniGiulini as FixedTimeCatoniGiulini
from css.paper.empirical_bernstein import EmpiricalBernstein as EmpiricalBernstein
from css.paper.empirical_bernstein import SimpleEmpiricalBernstein as SimpleEmpiricalBernstein
from css.paper.influence import CubicInfluence as CubicInfluence
from css.paper.influence import Influence as Influence
from css.paper.influence import LogInfluence as LogInfluence
from css.paper.martinez_taboada_ramdas import MartinezTaboadaRamdas as MartinezTaboadaRamdas
from css.paper.median_of_means import MedianOfMeans as MedianOfMeans
from css.paper.oracle_bernstein import OracleBernstein as OracleBernstein
from css.paper.psi import ExponentialPsi as ExponentialPsi
from css.paper.psi import GammaPsi as GammaPsi
from css.paper.psi import GaussianPsi as GaussianPsi
from css.paper.psi import PoissonPsi as PoissonPsi
from css.paper.psi import PsiFamily as PsiFamily
from css.paper.robust_bernstein import RobustEmpiricalBernstein as RobustEmpiricalBernstein
from css.paper.robust_catoni import RobustCatoni as RobustCatoni
from css.paper.schedules import FixedTime as FixedTime
from css.paper.schedules import Schedule as Schedule
from css.paper.schedules import Sequential as Sequential
from css.paper.semi_empirical import FixedTimeScalarSemiEmpirical as FixedTimeScalarSemiEmpirical
from css.paper.semi_empirical import ScalarSemiEmpirical as ScalarSemiEmpirical
from css.paper.semi_empirical import SemiEmpirical as SemiEmpirical
from css.paper.semi_empirical import SymmetricSemiEmpirical as SymmetricSemiEmpirical
from css.paper.stitched import ManoleRamdas as ManoleRamdas
from css.paper.stitched import StitchedEmpiricalBernstein as StitchedEmpiricalBernstein
from css.paper.stitched import StitchedSubGamma as StitchedSubGamma
from css.paper.stitched import StitchedSubGaussian as StitchedSubGaussian
from css.paper.stitched import TunedStitchedSubGaussian as TunedStitchedSubGaussian
from css.paper.sub_gaussian import FixedTimeSubGaussian as FixedTimeSubGaussian
from css.paper.sub_gaussian import RigolletHutter as RigolletHutter
from css.paper.sub_gaussian import SubGaussianEllipsoid as SubGaussianEllipsoid
from css.paper.sub_gaussian import WeightedSubGaussian as WeightedSubGaussian
from css.paper.sub_psi import SubPsi as SubPsi
from css.paper.time_varying import TimeVaryingMean as TimeVaryingMean
from css.paper.wang_ramdas import WangRamdas as WangRamdas

# A line above is all that registers a bound: saving and the coverage matrix read this list.
__all__ = sorted(name for name, value in globals().items() if callable(value))
