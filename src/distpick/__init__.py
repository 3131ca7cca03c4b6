"""Find the best of several unknown distributions, by any reward, with a proven error rate.

The names below are the whole public interface. Submodules are private.
"""

from distpick.comparison import compare
from distpick.families.family import Family
from distpick.laws import Resample
from distpick.race import Race, identify
from distpick.rewards.custom import Custom
from distpick.rewards.cvar import CVaR
from distpick.rewards.distance import KS, TV
from distpick.rewards.moments import Mean, MeanVariance
from distpick.rewards.quantile import Quantile
from distpick.subsets import best_subset
from distpick.supports import Bounded, Countable, Finite, Unbounded

__all__ = [
    "KS",
    "TV",
    "Bounded",
    "CVaR",
    "Countable",
    "Custom",
    "Family",
    "Finite",
    "Mean",
    "MeanVariance",
    "Quantile",
    "Race",
    "Resample",
    "Unbounded",
    "best_subset",
    "compare",
    "identify",
]
