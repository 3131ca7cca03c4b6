"""Evidence on a quantile: bets on how many values lie strictly to each side of a level."""

from distpick.arguments import Floats
from distpick.evidence.base import Evidence
from distpick.evidence.bets import Moments, bet
from distpick.tallies import Tally


class QuantileEvidence(Evidence):
    def __init__(self, tally: Tally, p: float) -> None:
        self._tally = tally
        self._p = p

    def update(self) -> float:
        self._seen, self._n = self._tally.empirical(), self._tally.size
        return float(self._seen.ppf(self._p))

    def above(self, levels: Floats) -> Floats:
        return self._bet(1 - self._seen.cdf(levels), 1 - self._p)

    def below(self, levels: Floats) -> Floats:
        return self._bet(self._seen.below(levels), self._p)

    def _bet(self, frequency: Floats, chance: float) -> Floats:
        return bet(Moments(self._n, frequency, frequency * (1 - frequency)), chance)
