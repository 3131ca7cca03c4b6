"""Tests of two mean-variance rewards on paired values (docs/theory/pairing.md)."""

import math
from copy import copy
from typing import Self

import numpy as np

from distpick.base.arguments import Counts, Floats
from distpick.base.margin import Margin
from distpick.evidence.bets import Moments
from distpick.evidence.centres import centres_near
from distpick.evidence.contrasts import CentredContrasts, of_pairs, unit_margin


class MeanVarianceContrasts(CentredContrasts):
    """f_c(X) = X - rho·(X - c)²."""

    def __init__(
        self,
        first: Floats,
        second: Floats,
        margin: Margin,
        rows: float,
        ends: tuple[float, float],
        rho: float,
    ) -> None:
        self._rho = rho * (ends[1] - ends[0])
        self._scale = 1 / (1 + self._rho / 2)
        super().__init__(first, second, margin, rows, ends)

    def _good_centres(self) -> list[tuple[Floats, Floats]]:
        return [self._centres_of(self._first), self._centres_of(self._second)]

    def _centres_of(self, values: Floats) -> tuple[Floats, Floats]:
        best, n = values.mean(1, keepdims=True), values.shape[1]
        error = self._gains(values, best)[0].std(1, keepdims=True) / math.sqrt(n) + 1 / n
        return best, centres_near(best, lambda centres: -self._rho * (centres - best) ** 2, error)

    def _gains(self, values: Floats, centres: Floats) -> tuple[Floats, Floats]:
        floor = np.minimum(-self._rho * centres**2, 1 - self._rho * (1 - centres) ** 2)
        return values - self._rho * (values - centres) ** 2, floor

    def _ceiling(
        self, values: Floats, starts: Floats, ends: Floats, centres: Floats
    ) -> tuple[Floats, Floats]:
        """The tangent in c′ at the middle of the cell."""
        gap = (centres - (starts + ends) / 2) ** 2
        return values - self._rho * ((values - centres) ** 2 - gap), np.ones_like(centres)


class PopulationMeanVarianceContrasts(MeanVarianceContrasts):
    """The same tests on independent rows, whose order does not matter.

    A payoff is a constant, plus a part that depends on c, less 2·rho·c′ times the second value. So
    the joint moments of those two give its moments at any c′ with no further pass.
    """

    def __init__(
        self, first: Floats, second: Floats, margin: Margin, ends: tuple[float, float], rho: float
    ) -> None:
        super().__init__(first, second, margin, math.inf, ends, rho)
        self._size = self._centres.shape[1] * len(self._stakes.sizes)
        gains, self._floor = self._gains(self._first[:, None], self._centres[..., None])
        y = self._second[:, None]
        parts, pull = self._margin.slope * gains - (y - self._rho * y**2), 2 * self._rho * y
        self._middle = y.mean(-1, keepdims=True)
        self._lowest = [(parts - at * pull).min(-1, keepdims=True) for at in (0, self._middle, 1)]
        self._means = parts.mean(-1, keepdims=True), pull.mean(-1, keepdims=True)
        parts, pull = parts - self._means[0], pull - self._means[1]
        factors = (parts, parts), (parts, pull), (pull, pull)
        self._products = [np.vecdot(*both)[..., None] for both in factors]

    def shifted(self, shift: float) -> Self:
        twin = copy(self)
        twin._margin = unit_margin(Margin(shift, self._margin.slope), self._ends)
        return twin

    def _wealth(self, pairs: Counts, starts: Floats, ends: Floats, centres: Floats) -> Floats:
        n, scale, (shift, slope) = self._first.shape[1], self._scale, self._margin
        constant = shift + self._rho * (centres**2 - (centres - (starts + ends) / 2) ** 2)
        part, pull = (of_pairs(means, pairs) for means in self._means)
        mean, least = constant + part - centres * pull, constant + self._on_chords(pairs, centres)
        own, joint, pulls = (of_pairs(sums, pairs) for sums in self._products)
        # Rounding changes each sum by less than this share of the two that are positive.
        rounding = 2.0**-50 * (n + 8)
        variance = ((own + centres**2 * pulls) * (1 + rounding) - 2 * centres * joint) / n
        payoffs = Moments(n, scale * mean, scale**2 * np.maximum(variance, 0), scale * least)
        floor = slope * of_pairs(self._floor, pairs) + shift - 1
        return self._stakes.wealth_of_moments(payoffs, scale * floor)

    def _on_chords(self, pairs: Counts, centres: Floats) -> Floats:
        """The least payoff is concave in c′, so it lies above its chords from the middle."""
        at_0, at_middle, at_1 = (lowest[pairs] for lowest in self._lowest)
        middle = of_pairs(self._middle, pairs)
        is_left = centres < middle
        way = np.abs(centres - middle) / np.maximum(np.where(is_left, middle, 1 - middle), 1e-300)
        return at_middle + way * (np.where(is_left, at_0, at_1) - at_middle)
