"""The mean, with a price on the variance."""

import math
from copy import copy
from typing import Self

from distpick.base.arguments import Floats, number
from distpick.base.margin import Margin
from distpick.distributions.empirical import Empirical
from distpick.distributions.tally import Tally
from distpick.evidence.approximate import Bounds
from distpick.evidence.base import Evidence, signed
from distpick.evidence.levels import PairTests
from distpick.evidence.mean_variance import MeanVarianceEvidence
from distpick.evidence.variance_contrasts import (
    MeanVarianceContrasts,
    PopulationMeanVarianceContrasts,
)
from distpick.rewards.bounded import BoundedReward

_WIDEST = 1e140


class MeanVariance(BoundedReward):
    """The mean, with a penalty on the variance.

    It is mean - rho·variance when it is maximised, and mean + rho·variance when it is minimised.

    Parameters
    ----------
    rho : float
        The price of a unit of variance.
    bounds : (float, float)
        The least and the greatest value that could ever occur, and not those of a sample. Wider
        bounds cost more samples.
    approximate : bool, default False
        Allow `bounds` to be missing, or to have None at an end. The answer is then "likely", and
        is no certificate.

    Raises
    ------
    ValueError
        If `rho` is negative, if the bounds are more than 10¹⁴⁰ apart, or if one is missing without
        `approximate`.

    Examples
    --------
    >>> import distpick as dp
    >>> from scipy import stats
    >>> funds = {"steady": stats.beta(20, 20), "all or nothing": stats.bernoulli(0.6)}
    >>> dp.identify(funds, maximize=dp.MeanVariance(2, bounds=(0, 1))).best
    'steady'
    """

    def __init__(
        self,
        rho: float,
        bounds: tuple[float | None, float | None] | None = None,
        *,
        approximate: bool = False,
    ) -> None:
        self.rho = number("rho", rho, at_least=0)
        self.sign = 1
        super().__init__("MeanVariance", bounds, approximate)
        if self.is_approximate:
            self.lipschitz, self.range = math.inf, (-math.inf, math.inf)
            return
        low, high = self.bounds
        span = high - low
        if span > _WIDEST or self.rho * span**2 > _WIDEST**2:
            raise ValueError(
                f"bounds may span {_WIDEST:g}, and rho times their squared span may reach "
                f"{_WIDEST**2:g}, or a variance could overflow: use a larger unit"
            )
        self.lipschitz = span + self.rho * span**2
        worst_penalty = self.rho * span**2 / 4
        self.range = low - worst_penalty, high + worst_penalty

    def toward(self, sign: int) -> Self:
        turned = copy(self)
        turned.sign = sign
        return turned

    def along_axes(self, distributions: Empirical) -> Floats:
        mean = distributions.averages(distributions.values)
        variance = distributions.averages((distributions.values - mean[..., None]) ** 2)
        return mean - self.sign * self.rho * variance

    def _evidence(self, tally: Tally, bounds: Bounds) -> Evidence:
        # Mean + rho·variance is minus the mean - rho·variance of -X.
        low, high = sorted(self.sign * end for end in bounds)
        return signed(MeanVarianceEvidence(tally, self.sign, low, high, self.rho), self.sign)

    def _contrasts(
        self, first: Floats, second: Floats, margin: Margin, rows: float, bounds: Bounds
    ) -> PairTests:
        if self.sign < 0:
            first, second, margin = -second, -first, margin.mirrored()
            bounds = -bounds[1], -bounds[0]
        if math.isinf(rows):
            return PopulationMeanVarianceContrasts(first, second, margin, bounds, self.rho)
        return MeanVarianceContrasts(first, second, margin, rows, bounds, self.rho)

    def _pseudo_values(self, values: Floats, sample: Empirical) -> Floats:
        """The jackknife pseudo-values, whose mean uses the unbiased estimate of the variance."""
        price = self.rho * sample.total / (sample.total - 1)
        return values - self.sign * price * (values - sample.mean()) ** 2

    def __repr__(self) -> str:
        return f"MeanVariance({self.rho!r}, {self._stated_bounds()})"
