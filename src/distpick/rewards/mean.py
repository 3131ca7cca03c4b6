"""The mean."""

import numpy as np

from distpick.base.arguments import Floats
from distpick.base.margin import Margin
from distpick.distributions.empirical import Empirical
from distpick.distributions.tally import Tally
from distpick.evidence.approximate import Bounds, positive_mean
from distpick.evidence.base import Evidence
from distpick.evidence.contrasts import mean_contrasts
from distpick.evidence.final import OneLook
from distpick.evidence.hindsight import MeanInHindsight, PairedMeanInHindsight
from distpick.evidence.levels import PairTests
from distpick.evidence.mean import MeanEvidence
from distpick.rewards.bounded import BoundedReward


class Mean(BoundedReward):
    """The mean of an arm's values.

    Parameters
    ----------
    bounds : (float, float)
        The least and the greatest value that could ever occur, and not those of a sample. Wider
        bounds cost more samples.
    approximate : bool, default False
        Allow `bounds` to be missing, or to have None at an end. The answer is then "likely", and
        is no certificate.

    Raises
    ------
    ValueError
        If the bounds are not in order, or if one is missing without `approximate`.

    Notes
    -----
    No method can certify a mean without bounds, because one rare, huge value could overturn it.

    Examples
    --------
    >>> import distpick as dp
    >>> from scipy import stats
    >>> coins = {"fair": stats.bernoulli(0.5), "bent": stats.bernoulli(0.7)}
    >>> dp.identify(coins, maximize=dp.Mean(bounds=(0, 1))).best
    'bent'
    >>> times = {"old": stats.lognorm(0.1, scale=2), "new": stats.lognorm(0.1)}
    >>> result = dp.identify(times, minimize=dp.Mean(approximate=True))
    >>> result.status, result.best
    ('likely', 'new')
    """

    is_monotone = True

    def __init__(
        self, bounds: tuple[float | None, float | None] | None = None, *, approximate: bool = False
    ) -> None:
        super().__init__("Mean", bounds, approximate)
        self.lipschitz = self.bounds[1] - self.bounds[0]
        # The bets on a blend of arms need true bounds.
        self.is_linear = not self.is_approximate
        self.has_paired_look = True

    def along_axes(self, distributions: Empirical) -> Floats:
        return distributions.averages(distributions.values)

    def estimate(self, tally: Tally, nats: float) -> float:
        return tally.mean()

    def estimates(self, samples: Floats, nats: float) -> Floats:
        return np.asarray(samples.mean(1))

    def _evidence(self, tally: Tally, bounds: Bounds) -> Evidence:
        return MeanEvidence(tally, *bounds)

    def one_look(self, tally: Tally, sign: int) -> OneLook | None:
        if self.is_approximate:
            return super().one_look(tally, sign)
        return MeanInHindsight(tally, self.bounds, sign)

    def paired_look(self, values: Floats, sign: int) -> OneLook | None:
        if self.is_approximate:
            return super().paired_look(values, sign)
        return PairedMeanInHindsight(values, self.bounds, sign)

    def _pseudo_values(self, values: Floats, sample: Empirical) -> Floats:
        return values

    def _contrasts(
        self, first: Floats, second: Floats, margin: Margin, rows: float, bounds: Bounds
    ) -> PairTests:
        return mean_contrasts(first, second, margin, rows, bounds)

    def _guessed_contrast(
        self, first: Floats, second: Floats, margin: Margin, rows: float
    ) -> PairTests:
        """A bet on the differences, whose range is far narrower, unless they are all equal."""
        differences = margin.slope * first - second
        if not np.ptp(differences):
            return super()._guessed_contrast(first, second, margin, rows)
        return PairTests([positive_mean(differences + margin.shift, rows)])

    def __repr__(self) -> str:
        return f"Mean({self._stated_bounds()})"
