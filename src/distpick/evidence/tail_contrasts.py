"""Tests of two tail means on paired values (docs/theory/pairing.md)."""

import math
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from distpick.base.arguments import Counts, Floats
from distpick.base.margin import Margin
from distpick.evidence.bets import Moments
from distpick.evidence.centres import centres_near
from distpick.evidence.contrasts import CentredContrasts, of_pairs, quantile_rank, unit_margin
from distpick.evidence.rows import Stakes

# A tail's payoff can fall only as far as the tail lies from its bound, which may be very near.
_STAKES = Stakes(doublings=16, per_doubling=3)
# The edge of a tail that holds few values is uncertain, and good centres may lie far above it.
_SPARE_VALUES = 100


class CVaRContrasts(CentredContrasts):
    """For the lower tail of mass α: f_c(X) = c - (c - X)₊/α."""

    def __init__(
        self,
        first: Floats,
        second: Floats,
        margin: Margin,
        rows: float,
        ends: tuple[float, float],
        mass: float,
    ) -> None:
        self._alpha = self._scale = mass
        self._n = first.shape[1]
        super().__init__(first, second, margin, rows, ends)
        self._set_margin(margin)

    def _set_margin(self, margin: Margin) -> None:
        shift, slope = self._margin = unit_margin(margin, self._ends)
        # The other stakes are too small to have won anything, or so large that they are ruined.
        least = 1 / (16 * math.sqrt(self._n) * max(slope, 1))
        depth = (1 - self._alpha) * slope * self._centres.min() - self._alpha * shift
        self._stakes = _STAKES.within(least, 1 / depth if depth > 0 else math.inf)

    def _good_centres(self) -> list[tuple[Floats, Floats]]:
        # The centres lie near the tail's edge, so twice the tail is enough to choose them by.
        lowest = np.sort(self._first)[:, : math.ceil(2 * self._alpha * self._n) + _SPARE_VALUES]
        return [self._centres_of(_Shortfalls(lowest)), self._centres_of(self._tail)]

    @cached_property
    def _tail(self) -> "_Shortfalls":
        return _Shortfalls(np.sort(self._second))

    def _centres_of(self, tail: "_Shortfalls") -> tuple[Floats, Floats]:
        n, alpha, edge = self._n, self._alpha, quantile_rank(self._alpha, self._n) + 1
        samples, best = np.arange(len(tail.values)), tail.values[:, edge, None]

        def mean_at(centres: Floats) -> Floats:
            centres = centres[:, None]
            shortfalls = tail.at(samples, tail.entries(samples, centres), centres)[1]
            return (centres - shortfalls / (alpha * n))[:, 0]

        variance = tail.squares[..., edge] / n - (tail.sums[..., edge] / n) ** 2
        error = (np.sqrt(np.maximum(variance, 0) / n) + best / n) / alpha
        return best, centres_near(best, mean_at, error)

    def _gains(self, values: Floats, centres: Floats) -> tuple[Floats, Floats]:
        shortfall = np.maximum(centres - values, 0)
        return centres - shortfall / self._alpha, centres - centres / self._alpha

    def _ceiling(
        self, values: Floats, starts: Floats, ends: Floats, centres: Floats
    ) -> tuple[Floats, Floats]:
        return centres - (values <= starts) * (centres - values) / self._alpha, centres


class PopulationCVaRContrasts(CVaRContrasts):
    """The same tests on independent rows, whose order does not matter.

    A payoff is a constant, less the first value's shortfall u, plus the second's v. With the rows
    in the order of the second values, running sums give its moments at any c′ with no further pass.
    """

    def __init__(
        self,
        first: Floats,
        second: Floats,
        margin: Margin,
        ends: tuple[float, float],
        mass: float,
    ) -> None:
        super().__init__(first, second, margin, math.inf, ends, mass)
        self._size = self._centres.shape[1] * len(self._stakes.sizes)
        # In all other rows, u is 0 at every centre.
        count = max((self._first < self._centres[:, -1:]).sum(1).max(), 1)
        rows = self._first.argpartition(count - 1)[:, :count]
        order = np.take_along_axis(self._second, rows, 1).argsort()
        rows = np.take_along_axis(rows, order, 1)
        firsts, seconds = (np.take_along_axis(x, rows, 1) for x in (self._first, self._second))
        u = self._margin.slope * np.maximum(self._centres[..., None] - firsts[:, None], 0)
        self._products = _Shortfalls(seconds, u)
        self._u, self._uu = u.sum(-1, keepdims=True), np.vecdot(u, u)[..., None]
        # The greatest u + y in the rows before each, and the greatest u from it on.
        self._before = _running(u + seconds[:, None], np.maximum)
        self._after = _running(u[..., ::-1], np.maximum)[..., ::-1]

    def shifted(self, shift: float) -> Self:
        """The running sums serve for any shift."""
        twin = copy(self)
        twin._set_margin(Margin(shift, self._margin.slope))
        return twin

    def _wealth(self, pairs: Counts, starts: Floats, ends: Floats, centres: Floats) -> Floats:
        n, alpha, (shift, slope), tail = self._n, self._alpha, self._margin, self._tail
        seconds = pairs if len(self._second) > 1 else np.zeros_like(pairs)
        counted, place = tail.entries(seconds, starts), self._products.entries(pairs, starts)
        step, v = tail.at(seconds, counted, centres)
        vv = _read(tail.squares, seconds, counted) + step * (_read(tail.sums, seconds, counted) + v)
        u, uu, uv = self._u[pairs], self._uu[pairs], self._products.at(pairs, place, centres)[1]
        # Each running sum has positive terms, so rounding changes it by less than this share.
        rounding = 2.0**-50 * (n + 8)
        mean = (v - u) / n
        variance = ((uu + vv) * (1 + 8 * rounding) - 2 * uv) / n - mean**2
        mean -= rounding * (v + u) / n
        before, after = (_read(most, pairs, place) for most in (self._before, self._after))
        least = np.minimum(centres - before, -after)
        raised = slope * of_pairs(self._centres, pairs)[..., None]
        constant = alpha * (raised + shift - centres)
        payoffs = Moments(n, constant + mean, np.maximum(variance, 0), constant + least)
        return self._stakes.wealth_of_moments(payoffs, constant - raised)


class _Shortfalls:
    """Σ weight·(c - y) over a sample's values y up to any level.

    `ascending` has the shape (samples, values), and `weights` (samples, kinds, values).
    """

    def __init__(self, ascending: Floats, weights: Floats | None = None) -> None:
        # Entry k is for the first k values, with c at the last of them.
        self.values = np.hstack([ascending[:, :1], ascending])
        self._steps = (ascending - self.values[:, :-1])[:, None]
        if weights is None:
            counts = np.arange(self.values.shape[1], dtype=float)
            self._weights = np.broadcast_to(counts, self.values[:, None].shape)
        else:
            self._weights = _running(weights)
        self.sums = _running(self._weights[..., :-1] * self._steps)

    @cached_property
    def squares(self) -> Floats:
        """The same entries for Σ weight·(c - y)²."""
        return _running((self.sums[..., :-1] + self.sums[..., 1:]) * self._steps)

    def entries(self, samples: Counts, levels: Floats) -> Counts:
        """The entry for each level. Both have the shape (samples, 1, levels)."""
        values = self.values[:, 1:]
        asked = zip(samples.tolist(), levels, strict=True)
        return np.array([values[sample].searchsorted(own, "right") for sample, own in asked])

    def at(self, samples: Counts, entries: Counts, centres: Floats) -> tuple[Floats, Floats]:
        """How far each centre lies above its entry's c, and the sum with c at that centre."""
        steps = centres - self.values[samples[:, None, None], entries]
        sums, weights = (_read(table, samples, entries) for table in (self.sums, self._weights))
        return steps, sums + steps * weights


def _read(table: Floats, samples: Counts, entries: Counts) -> Floats:
    """Each sample's entries, of all kinds."""
    return table[samples[:, None], :, entries[:, 0]].swapaxes(1, 2)


def _running(terms: Floats, combine: np.ufunc = np.add) -> Floats:
    """The sum, or the greatest, of the terms before each place. None of them is negative."""
    sums = np.zeros((*terms.shape[:-1], terms.shape[-1] + 1))
    combine.accumulate(terms, axis=-1, out=sums[..., 1:])
    return sums
