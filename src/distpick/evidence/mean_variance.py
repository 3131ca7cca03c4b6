"""Evidence on mean - rho·variance, which is the greatest E[X - rho·(X - c)²] over centres c."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from distpick.base.arguments import Floats
from distpick.distributions.empirical import Empirical
from distpick.distributions.tally import Tally
from distpick.evidence.base import over_terms, table_of, unit_sample
from distpick.evidence.bets import SLACK, Chosen, Moments, bet
from distpick.evidence.centres import averaged, centres_near
from distpick.evidence.witnesses import Centred, WitnessedEvidence


class MeanVarianceEvidence(WitnessedEvidence):
    """For sign·X, which lies in [low, high].

    With X scaled to [0, 1], φ_c = (X - rho·(X - c)² + rho)/(1 + rho) lies in [0, 1] too.
    """

    def __init__(self, tally: Tally, sign: int, low: float, high: float, rho: float) -> None:
        super().__init__(tally)
        self._sign, self._low, self._span = sign, low, high - low
        self._rho = rho * self._span

    def update(self) -> float:
        seen = unit_sample(self._tally.empirical(), self._sign, self._low, self._span)
        self._sample = _SampleMoments(seen, self._tally.size, self._tally.lost, self._rho)
        self._settle()
        return self._low + self._span * self._sample.best

    def _below(self, arms: Sequence[Self], levels: Floats, stakes: Chosen) -> Floats:
        def on_cell(columns: Floats, levels: Floats) -> Floats:
            return bet(Moments(*columns), 1 - self._bound(levels), stakes)

        return over_terms(np.minimum, on_cell, [arm._sample.cells for arm in arms], levels)

    def _summary(self) -> Floats:
        sample = self._sample
        centres = centres_near(sample.centre, sample.mean, sample.error)
        moments = Moments(self._n, sample.mean(centres), sample.variance(centres), lost=self._lost)
        return table_of(centres, *moments)

    def _mixture(self, summaries: Floats, levels: Floats, stakes: Chosen) -> Floats:
        centres, *moments = summaries.transpose(2, 0, 1)[..., None]
        evidence = bet(Moments(*moments), self._bound(levels)[:, None], stakes)
        return averaged(evidence, centres[..., 0])

    def _choose_witness(self) -> Centred:
        centre, rho = self._sample.centre, self._rho

        def payoff(values: Floats) -> Floats:
            unit = (self._sign * values - self._low) / self._span
            return (unit - rho * (unit - centre) ** 2 + rho) / (1 + rho)

        # The bets of `below` are scaled to this spread, and two arms do best with equal stakes.
        mean = (self._sample.best + rho) / (1 + rho)
        return Centred(payoff, 0, math.sqrt(max(mean * (1 - mean), 0) + 1 / self._n**2))

    def _bound(self, levels: Floats) -> Floats:
        return (((levels - self._low) / self._span + self._rho) / (1 + self._rho)).clip(0, 1)


class _SampleMoments:
    """The sample mean and variance of φ_c at any centre."""

    def __init__(self, seen: Empirical, n: int, lost: int, rho: float) -> None:
        self._n, self._lost, self._rho, self.centre = n, lost, rho, seen.mean()
        offsets = seen.values - self.centre
        squares = offsets * offsets
        self._moments = [seen.average(squares * factor) for factor in (1, offsets, squares)]
        self.best = self.centre - rho * self._moments[0]
        self.error = math.sqrt(self.variance(np.array(self.centre)) / n) + 1 / n

    @cached_property
    def cells(self) -> Floats:
        """The moments of 1 - φ_c on cells of centres, each at its highest mean and variance."""
        steps = 2.0 ** np.arange(math.floor(math.log2(self.error)), 1)
        ends = np.concatenate([[-1], -steps[::-1], [0], steps, [1]]) + self.centre
        ends = np.unique(ends.clip(0, 1))
        mean, variance = (np.maximum(x[:-1], x[1:]) for x in (self.mean(ends), self.variance(ends)))
        return table_of(*Moments(self._n, 1 - mean, variance, lost=self._lost))

    def mean(self, centres: Floats) -> Floats:
        penalty = self._rho * (centres - self.centre) ** 2
        return (self.best - penalty + self._rho) / (1 + self._rho)

    def variance(self, centres: Floats) -> Floats:
        second, third, fourth = self._moments
        rho, slope = self._rho, 1 + 2 * self._rho * (centres - self.centre)
        # SLACK covers the cancellation between these terms.
        spread = (slope**2 * second + rho**2 * fourth) * (1 + SLACK)
        return (spread - 2 * slope * rho * third - (rho * second) ** 2) / (1 + rho) ** 2
