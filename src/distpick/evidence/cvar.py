"""Evidence on the mean of a lower tail of mass α: the greatest c - E(c - X)₊/α over centres c."""

import math
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from distpick.base.arguments import Counts, Floats
from distpick.distributions.empirical import Empirical
from distpick.distributions.tally import Tally
from distpick.evidence.base import Evidence, over_terms, table_of, unit_sample
from distpick.evidence.bets import SLACK, STAKES, Chosen, Moments, log_sum, risked, wealth
from distpick.evidence.centres import averaged, centres_near
from distpick.evidence.witnesses import Centred, WitnessedEvidence

# A cell of centres is split while its bound gives away more than this share of the signal.
_TOLERANCE = 0.02

# A witness bets as if its spread were so many times the sample's. Its losses are rare and large.
_CAUTION = 1.6

# Where a preview looks for the best centre, in half standard errors of a rank from the edge.
_NEAR_THE_EDGE = np.array([-2, 0, 1, 2, 3, 5, 8, 12, 20, 40])

# A tail that is narrow beside its distance from the bound calls for a greater share than its stake
# suggests. So a quarter of its wealth goes to a stake 4 times larger, and a quarter to 16 times.
_BOLDER = np.maximum(np.arange(len(STAKES)) - np.array([[0], [2], [4]]), 0)
_BOLDER_WEIGHTS = np.log([[0.5], [0.25], [0.25]])


class CVaREvidence(WitnessedEvidence):
    """For the lower tail of sign·X, which lies in [low, high]."""

    _is_sketch = False

    def __init__(self, tally: Tally, sign: int, low: float, high: float, mass: float) -> None:
        super().__init__(tally)
        self._sign = sign
        self._low, self._span, self._alpha = low, high - low, mass
        # A shortfall varies about as much as an indicator with half the tail's mass.
        self._above_share, self._below_share = risked(1 - mass / 2), risked(mass / 2)

    def update(self) -> float:
        seen = unit_sample(self._tally.empirical(), self._sign, self._low, self._span)
        self._tail = _SampleTail(seen, self._tally.size, self._tally.lost, self._alpha)
        self._sketch: CVaREvidence | None = None
        self._settle()
        return self._low + self._span * self._tail.mean

    def _summary(self) -> Floats:
        return self._tail.capped()

    def _mixture(self, summaries: Floats, levels: Floats, stakes: Chosen) -> Floats:
        """Bets on min(X, c), whose mean is at most (1 - α)·c + α·h."""
        centres, *capped = summaries.transpose(2, 0, 1)[..., None]
        level = (1 - self._alpha) * centres + self._bound(levels)[:, None] + SLACK
        won = wealth(Moments(*capped), level, self._above_share[stakes])
        evidence = averaged(won, centres[..., 0])
        return log_sum(evidence[..., _BOLDER[:, : evidence.shape[-1]]] + _BOLDER_WEIGHTS, -2)

    def _choose_witness(self) -> Centred:
        centre, n = self._tail.centre, self._n
        offset = (1 - self._alpha) * centre

        def capped(values: Floats) -> Floats:
            return np.minimum((self._sign * values - self._low) / self._span, centre) - offset

        # Until the tail holds a few values, its spread may be far more than they show.
        unseen = centre**2 / (n * (1 + self._alpha * n))
        spread = _CAUTION * math.sqrt(self._tail.variance + unseen)
        return Centred(capped, -offset, spread + SLACK)

    def _bound(self, levels: Floats) -> Floats:
        return self._alpha * self._scaled(levels)

    def _below(self, arms: Sequence[Self], levels: Floats, stakes: Chosen) -> Floats:
        """Bets on (c - X)₊, whose mean is at most α·(c - h) for some c ≥ h."""

        def at_centre(columns: Floats, levels: Floats) -> Floats:
            room = columns[0] - levels + SLACK
            level = self._alpha * np.maximum(room, 0) + SLACK
            evidence: Floats = wealth(Moments(*columns[1:]), level, self._below_share[stakes])
            evidence[room < 0] = np.inf
            return evidence

        tables = [a._tail.some_shortfalls if a._is_sketch else a._tail.shortfalls for a in arms]
        return over_terms(np.minimum, at_centre, tables, self._scaled(levels))

    def sketch(self) -> Evidence:
        if self._sketch is None:
            self._sketch = copy(self)
            self._sketch._is_sketch = True
        return self._sketch

    def _scaled(self, levels: Floats) -> Floats:
        return ((levels - self._low) / self._span).clip(0, 1)


class _SampleTail:
    """The sample moments of the shortfall below any centre, from running sums.

    Its tables have a row for each centre, with that centre and then the fields of `Moments`.
    """

    def __init__(self, seen: Empirical, n: int, lost: int, alpha: float) -> None:
        self._n, self._lost, self._alpha = n, lost, alpha
        # The bounds join as atoms of no mass, so that every centre lies between two atoms.
        self._values = np.concatenate([[0], seen.values, [1]])
        self._filled = np.append(seen.steps, 1)
        # Sums of positive terms only: the mean and mean square of (c - X)₊ with c at each atom.
        steps, filled = np.diff(self._values), self._filled[:-1]
        self._first = np.concatenate([[0], (filled * steps).cumsum()])
        rise = steps * (self._first[:-1] + self._first[1:])
        self._second = np.concatenate([[0], rise.cumsum()])
        self._edge = min(int(self._filled.searchsorted(alpha)), len(seen.values))
        self.centre = float(self._values[self._edge])
        self.mean = self.centre - float(self._first[self._edge]) / alpha
        self.variance = max(self._second[self._edge] - self._first[self._edge] ** 2, 0)
        self._deviation = math.sqrt(self._second[self._edge] / n) / alpha

    def capped(self) -> Floats:
        """Centres c around the sample's α-quantile, and the moments of min(X, c) for each."""

        def mean_at(centres: Floats) -> Floats:
            return centres - self._shortfall(centres, self._atom_below(centres))[0] / self._alpha

        error = self._deviation + self.centre / (self._alpha * self._n)
        centres = centres_near(self.centre, mean_at, error)
        shortfall, variance = self._shortfall(centres, self._atom_below(centres))
        least = np.minimum(centres, self._values[1])
        return table_of(centres, self._n, centres - shortfall, variance, least, self._lost)

    @cached_property
    def shortfalls(self) -> Floats:
        """The ends c of cells that cover [0, 1], and the moments of (c - X)₊ for each.

        The values inside a cell are left out, which makes the bound hold throughout the cell.
        """
        last = len(self._values) - 1
        offsets = 4 ** np.arange(last.bit_length() // 2 + 2)
        knots = np.concatenate([self._edge - offsets, [self._edge], self._edge + offsets])
        knots = np.unique(knots.clip(0, last))
        while True:
            starts, ends = knots[:-1], knots[1:]
            gaps = ends - starts > 1
            enough = self._signal(knots, knots).min() * (1 - _TOLERANCE)
            if not (loose := gaps & (self._signal(ends, starts) < enough)).any():
                break
            knots = np.union1d(knots, (starts + ends)[loose] // 2)
        return self._table(np.append(knots, ends[gaps]), np.append(knots, starts[gaps]))

    @cached_property
    def some_shortfalls(self) -> Floats:
        """The same at a few centres, for a preview. They do not cover [0, 1], and prove nothing."""
        knots = (self._edge + _NEAR_THE_EDGE * (math.isqrt(self._edge) + 1) // 2).clip(
            0, len(self._values) - 2
        )
        knots = np.append(knots, len(self._values) - 1)
        return self._table(knots, knots)

    def _table(self, centre: Counts, counted: Counts) -> Floats:
        mean, variance = self._shortfall(centres := self._values[centre], counted)
        return table_of(centres, *Moments(self._n, mean, variance, lost=self._lost))

    def _signal(self, centre: Counts, counted: Counts) -> Floats:
        """The effect size that a bet sees against a level a little above the sample's own."""
        room = self._values[centre] - self.mean - 2 * self._deviation
        shortfall, variance = self._shortfall(self._values[centre], counted)
        effect = (shortfall - self._alpha * room) / (np.sqrt(variance) + SLACK)
        return np.where(self._values[centre] >= self.mean, effect, np.inf)

    def _atom_below(self, centres: Floats) -> Counts:
        return self._values.searchsorted(centres, side="right") - 1

    def _shortfall(self, centres: Floats, atom: Counts) -> tuple[Floats, Floats]:
        """The mean and variance of (c - X)·1{X ≤ that atom}, for c at or above the atom."""
        step = centres - self._values[atom]
        mean = self._first[atom] + step * self._filled[atom]
        square = self._second[atom] + step * (self._first[atom] + mean)
        return mean, np.maximum(square * (1 + SLACK) - mean**2, 0)
