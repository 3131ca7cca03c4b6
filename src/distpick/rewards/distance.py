"""The distance to a target. By the triangle inequality its constant is 1 in its own metric."""

from typing import Any

from distpick.distances import DensityDistance, ks_distance, tv_distance
from distpick.empirical import Empirical
from distpick.estimators import Estimate, Within
from distpick.laws import Law, as_law, exact_values
from distpick.rewards.base import Reward
from distpick.supports import Density, Support, as_support


class KS(Reward):
    """The Kolmogorov-Smirnov distance to `target`: the largest gap between the two CDFs.

    `target` is a SciPy distribution, or an array of values that is taken as exact.
    """

    lipschitz = 1.0
    range = (0.0, 1.0)

    def __init__(self, target: Any) -> None:
        self.target = _as_target(target)
        self.estimator = Within()
        self._label = _describe(target)

    def value(self, distribution: Empirical) -> float:
        return ks_distance(distribution, self.target)

    def __repr__(self) -> str:
        return f"KS({self._label})"


class TV(Reward):
    """The total variation distance to `target`, for arms that all fit `support`."""

    lipschitz = 1.0
    range = (0.0, 1.0)

    def __init__(self, target: Any, support: Support | None = None) -> None:
        self.target = _as_target(target)
        self.estimator = as_support(support)
        if self.target.discrete == isinstance(support, Density):
            raise ValueError(
                f"target is {'discrete' if self.target.discrete else 'continuous'} and support "
                f"{support!r} is not, so every arm is at distance 1: change one, or use KS"
            )
        self._from_histogram = DensityDistance(self.target)
        self._label = _describe(target)

    def value(self, distribution: Estimate) -> float:
        if isinstance(distribution, Empirical):
            return tv_distance(distribution, self.target)
        return self._from_histogram(distribution)

    def __repr__(self) -> str:
        return f"TV({self._label}, support={self.estimator!r})"


def _as_target(target: Any) -> Law:
    return as_law("target", target) or exact_values("target", target)


def _describe(target: Any) -> str:
    if hasattr(target, "kwds"):
        arguments = [*map(str, target.args), *(f"{k}={v}" for k, v in target.kwds.items())]
        return f"{target.dist.name}({', '.join(arguments)})"
    if hasattr(target, "__len__"):
        return f"{len(target):,} values"
    return str(getattr(target, "name", target))
