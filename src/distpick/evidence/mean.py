"""Evidence on a bounded mean: a bet on the value, and one on its distance from the top."""

from distpick.arguments import Floats
from distpick.evidence.base import Evidence
from distpick.evidence.bets import bet
from distpick.tallies import Tally


class MeanEvidence(Evidence):
    def __init__(self, tally: Tally, low: float, high: float) -> None:
        self._tally = tally
        self._low, self._high, self._span = low, high, high - low

    def update(self) -> float:
        seen = self._tally.empirical()
        scaled = (seen.values - self._low) / self._span
        self._n = self._tally.size
        self._mean = float(seen.mass @ scaled)
        self._variance = float(seen.mass @ (scaled - self._mean) ** 2)
        return self._low + self._span * self._mean

    def above(self, levels: Floats) -> Floats:
        return bet(self._n, self._mean, self._variance, (levels - self._low) / self._span)

    def below(self, levels: Floats) -> Floats:
        return bet(self._n, 1 - self._mean, self._variance, (self._high - levels) / self._span)
