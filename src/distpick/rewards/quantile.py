"""A quantile."""

import math

import numpy as np

from distpick.base.arguments import Floats, number
from distpick.base.margin import Margin
from distpick.distributions.empirical import Empirical
from distpick.distributions.laws import Law
from distpick.distributions.tally import Tally
from distpick.evidence.base import Evidence
from distpick.evidence.binomial import QuantileCounts
from distpick.evidence.contrasts import QuantileContrasts
from distpick.evidence.final import OneLook
from distpick.evidence.levels import PairTests
from distpick.evidence.quantile import (
    QuantileEvidence,
    samples_to_separate,
    samples_to_separate_once,
)
from distpick.paper.estimators import ROUNDING, Within
from distpick.rewards.lipschitz import LipschitzReward


class Quantile(LipschitzReward):
    """The p-quantile: the least x at which the CDF reaches p.

    It needs no bounds on the values, and allows ties.

    Parameters
    ----------
    p : float
        A level between 0 and 1, such as 0.5 for the median or 0.95 for p95.
    min_density : float, optional
        Only the paper's methods need it. It is a floor under every arm's density between the
        quantiles p - w and p + w, where w = min(p, 1 - p)/2. An error e ≤ w in the CDF then moves
        the quantile by at most e/min_density.

    Raises
    ------
    ValueError
        If `p` is not strictly between 0 and 1, or if `min_density` is not positive.

    Examples
    --------
    One arm has the lower median, and the other has the lower p95.

    >>> import distpick as dp
    >>> from scipy import stats
    >>> latencies = {"erratic": stats.lognorm(1, scale=10), "steady": stats.lognorm(0.1, scale=20)}
    >>> [dp.identify(latencies, minimize=dp.Quantile(p)).best for p in (0.5, 0.95)]
    ['erratic', 'steady']
    """

    is_monotone = True

    def __init__(self, p: float, min_density: float | None = None) -> None:
        self.p = number("p", p, above=0, below=1)
        self.min_density = min_density
        self.estimator = Within()
        self.window = min(self.p, 1 - self.p) / 2
        self.lipschitz = (
            math.inf if min_density is None else 1 / number("min_density", min_density, above=0)
        )

    def value(self, distribution: Empirical) -> float:
        return float(distribution.ppf(self.p))

    def estimates(self, samples: Floats, nats: float) -> Floats:
        return np.asarray(Empirical.of_rows(samples).ppf(self.p))

    def modulus(self, error: float) -> float:
        return self.lipschitz * error if error <= self.window else math.inf

    def sample_size(self, nats: float, error: float) -> float:
        return self.estimator.sample_size(nats, min(error / self.lipschitz, self.window))

    def evidence(self, tally: Tally, nats: float) -> Evidence:
        return QuantileEvidence(tally, self.p)

    def one_look(self, tally: Tally, sign: int) -> OneLook:
        return QuantileCounts(tally, self.p, sign)

    def contrasts(self, first: Floats, second: Floats, margin: Margin, rows: float) -> PairTests:
        return QuantileContrasts(first, second, margin, rows, self.p)

    def fewest_samples(self, nats: float, at_one_look: bool = False) -> int:
        return (samples_to_separate_once if at_one_look else samples_to_separate)(self.p, nats)

    def check_law(self, owner: str, law: Law) -> None:
        if self.min_density is None:
            return
        # The floor matters only through how far it lets nearby quantiles lie from this one.
        offsets = np.linspace(-self.window, self.window, 256)
        quantile = law.ppf(self.p)
        distance = np.abs(law.ppf(self.p + offsets) - quantile) - 4 * np.spacing(abs(quantile))
        if (distance > np.abs(offsets) * self.lipschitz * (1 + ROUNDING)).any():
            raise ValueError(
                f"{owner} has a density below min_density={self.min_density!r} between its "
                f"quantiles {self.p - self.window:g} and {self.p + self.window:g}: lower it"
            )

    def require_constant(self) -> None:
        if self.min_density is None:
            raise ValueError(
                "this method needs Quantile(p, min_density=...): where the density is near zero, "
                "a small error in the CDF moves a quantile far"
            )

    def __repr__(self) -> str:
        floor = "" if self.min_density is None else f", min_density={self.min_density!r}"
        return f"Quantile({self.p!r}{floor})"
