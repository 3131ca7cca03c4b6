"""The mean of a tail."""

import math
import warnings

import numpy as np

from distpick.base.arguments import Floats, number, one_of
from distpick.base.margin import Margin
from distpick.distributions.empirical import Empirical
from distpick.distributions.tally import Tally
from distpick.evidence.approximate import Bounds
from distpick.evidence.base import Evidence, signed
from distpick.evidence.cvar import CVaREvidence
from distpick.evidence.levels import PairTests
from distpick.evidence.tail_contrasts import CVaRContrasts, PopulationCVaRContrasts
from distpick.rewards.bounded import BoundedReward

# People in risk name a CVaR by its confidence level, such as 0.95 for a tail of 5%.
LOOKS_LIKE_A_LEVEL = 0.75


class CVaR(BoundedReward):
    """The conditional value at risk, or expected shortfall: the mean of one tail.

    Parameters
    ----------
    mass : float
        The tail's share of the distribution. The CVaR "at 95%" has a mass of 0.05, so a mass of
        0.75 or more draws a warning.
    tail : {"lower", "upper"}
        The bad cases are in the lower tail of a gain, and in the upper tail of a cost.
    bounds : (float, float)
        The least and the greatest value that could ever occur, and not those of a sample. Wider
        bounds cost more samples.
    approximate : bool, default False
        Allow `bounds` to be missing, or to have None at an end. The answer is then "likely", and
        is no certificate.

    Raises
    ------
    ValueError
        If `mass` is not in (0, 1], if `tail` is missing, or if a bound is missing without
        `approximate`.

    Examples
    --------
    The bold policy has the higher mean, but the steady one does better in its worst tenth.

    >>> import distpick as dp
    >>> from scipy import stats
    >>> policies = {"steady": stats.beta(20, 20), "bold": stats.beta(5, 4)}
    >>> dp.identify(policies, maximize=dp.CVaR(0.1, tail="lower", bounds=(0, 1))).best
    'steady'
    """

    is_monotone = True

    def __init__(
        self,
        mass: float,
        tail: str | None = None,
        bounds: tuple[float | None, float | None] | None = None,
        *,
        approximate: bool = False,
    ) -> None:
        self.mass = number("mass", mass, above=0, at_most=1)
        self.tail = one_of("tail", tail, ("lower", "upper"))
        super().__init__("CVaR", bounds, approximate)
        self.lipschitz = (self.bounds[1] - self.bounds[0]) / self.mass
        if LOOKS_LIKE_A_LEVEL <= self.mass < 1:
            warnings.warn(
                f"CVaR({self.mass:g}) is the mean of the {self.tail} {self.mass:.1%} of all "
                f"values. For the CVaR at the level {self.mass:g}, write CVaR({1 - self.mass:.6g})",
                stacklevel=2,
            )

    def along_axes(self, distributions: Empirical) -> Floats:
        inward = slice(None, None, 1 if self.tail == "lower" else -1)
        values, weights = distributions.values[..., inward], distributions.weights[..., inward]
        # The atom on the tail's edge counts only for the part that the tail still lacks.
        wanted = self.mass * np.asarray(distributions.total)
        inside = weights[..., :-1].cumsum(-1) < wanted[..., None]
        edge = values[..., count := inside.sum(-1)]
        tail, centre = slice(count.max()), np.where(np.isinf(edge), 0, edge)[..., None]
        beyond = np.where(inside[..., tail], values[..., tail] - centre, 0)
        return edge + (weights[..., tail] * beyond).sum(-1) / wanted

    def _evidence(self, tally: Tally, bounds: Bounds) -> Evidence:
        # The upper tail of X is minus the lower tail of -X.
        sign = 1 if self.tail == "lower" else -1
        low, high = sorted(sign * end for end in bounds)
        return signed(CVaREvidence(tally, sign, low, high, self.mass), sign)

    def _contrasts(
        self, first: Floats, second: Floats, margin: Margin, rows: float, bounds: Bounds
    ) -> PairTests:
        if self.tail == "upper":
            first, second, margin = -second, -first, margin.mirrored()
            bounds = -bounds[1], -bounds[0]
        if math.isinf(rows):
            return PopulationCVaRContrasts(first, second, margin, bounds, self.mass)
        return CVaRContrasts(first, second, margin, rows, bounds, self.mass)

    @np.errstate(over="ignore")
    def most_per_row(self, first: Floats, second: Floats) -> Floats:
        """A stake can be no more than 1/depth, and the payoff's depth is that of the tail."""
        depth = second - self.bounds[0] if self.tail == "lower" else self.bounds[1] - first
        most, is_known = np.full(len(depth), np.inf), (depth > 0) & (depth < np.inf)
        return np.divide(self.mass * (first - second), depth, out=most, where=is_known)

    def _pseudo_values(self, values: Floats, sample: Empirical) -> Floats:
        """Rockafellar and Uryasev's function, at the first value that is not wholly in the tail."""
        inward = slice(None, None, 1 if self.tail == "lower" else -1)
        # A tail of 29% of 100 values holds 29, though the product rounds to a little less.
        wanted = self.mass * sample.total * (1 + 1e-14)
        inside = int(sample.weights[inward].cumsum().searchsorted(wanted, side="right"))
        edge = sample.values[inward][min(inside, len(sample.values) - 1)]
        beyond = np.minimum if self.tail == "lower" else np.maximum
        return np.asarray(edge + beyond(values - edge, 0) / self.mass)

    def __repr__(self) -> str:
        return f"CVaR({self.mass!r}, tail={self.tail!r}, {self._stated_bounds()})"
