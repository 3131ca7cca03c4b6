"""Evidence on a distance to a target G: the greatest E f(X) - E_G f over a class of functions f.

The evidence that the distance is small comes from an upper bound on the sample's distance, called
a ceiling. The witnesses that it is large are step functions (docs/theory/distances.md).
"""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from distpick.base.arguments import Counts, Floats
from distpick.distributions.empirical import Empirical
from distpick.distributions.tally import Tally
from distpick.evidence.bets import STAKES, Chosen, hoeffding_bet
from distpick.evidence.witnesses import WitnessedEvidence

# Peaks of |F - G| within this many times 1/√n of the highest may be as high in truth.
_PEAK_NOISE = 1.5


class Steps(NamedTuple):
    """A function with one of `heights` for each cell between `cuts`."""

    cuts: Floats
    heights: Floats

    @classmethod
    def of_half_lines(cls, cuts: Floats, weights: Floats) -> "Steps":
        """Σ weight·1{x ≤ cut}."""
        return cls(cuts, np.append(weights[::-1].cumsum()[::-1], 0))

    @property
    def least(self) -> float:
        return float(self.heights.min())

    @property
    def spread(self) -> float:
        return float(np.ptp(self.heights)) or 1

    def on(self, tally: Tally) -> tuple[Floats, Counts]:
        return self.heights, tally.counts(self.cuts)


class DistanceEvidence(WitnessedEvidence):
    """Its witnesses are centred under the target: f - E_G f."""

    needs_batches = True

    @abstractmethod
    def _measure(self) -> tuple[float, Floats | float]:
        """A guess at the distance, and its ceiling for each stake (Lemma D1)."""

    @abstractmethod
    def _soft_distance(self) -> Floats:
        """A soft maximum of mean f - E_G f over all f, for each stake θ.

        It is at most ln(the average over f of exp(nθ(mean f - E_G f)))/(nθ).
        """

    def update(self) -> float:
        self._n = self._tally.size
        guess, ceiling = self._measure()
        self._settle()
        self._ceiling = self._with_sizes(ceiling)
        if (terms := self._witness_bets.terms) is None:
            return guess
        # The sample's distance errs high, and what the witnesses won errs low.
        exposures = terms.exposures
        won = np.vdot(terms.moments.mean + terms.least, exposures) / exposures.sum()
        return (guess + max(float(won), 0)) / 2

    def _summary(self) -> Floats:
        return self._with_sizes(self._soft_distance())

    def _mixture(self, summaries: Floats, levels: Floats, stakes: Chosen) -> Floats:
        n, lost, soft = summaries.swapaxes(0, 1)[:, :, None, stakes]
        return hoeffding_bet(n, soft - levels[..., None], lost, stakes)

    def _below(self, arms: Sequence[Self], levels: Floats, stakes: Chosen) -> Floats:
        ceilings = np.array([arm._ceiling for arm in arms])
        n, lost, ceiling = ceilings.swapaxes(0, 1)[:, :, None, stakes]
        return hoeffding_bet(n, levels[..., None] - ceiling, lost, stakes)

    def _with_sizes(self, distance: Floats | float) -> Floats:
        """Rows of n, the lost values, and a distance, with a column for each stake."""
        table = np.empty((3, len(STAKES)))
        table[0], table[1], table[2] = self._n, self._lost, distance
        return table


class Peaks(NamedTuple):
    """The high peaks of |F - G|, whose signs alternate. Each is a half-line {x ≤ cut}."""

    cuts: Floats
    signs: Floats
    sizes: Floats
    # G of each.
    expected: Floats

    @classmethod
    def of(cls, seen: Empirical, below: Floats, at: Floats) -> "Peaks":
        """`below` and `at` are G just below each atom, and at it."""
        # Entry 2i is the half-line that stops short of atom i, and 2i + 1 the one that holds it.
        expected = np.column_stack([below, at]).ravel()
        gaps = seen.steps.repeat(2)[1:-1] - expected
        sizes = np.abs(gaps)
        top = sizes.max()
        (high,) = (sizes >= max(top - _PEAK_NOISE / math.sqrt(seen.total), top / 3)).nonzero()
        heights, is_up = sizes[high], gaps[high] > 0
        (starts,) = (is_first := np.concatenate([[True], is_up[1:] != is_up[:-1]])).nonzero()
        tops = np.maximum.reduceat(heights, starts)
        (on_top,) = (heights == tops[is_first.cumsum() - 1]).nonzero()
        peaks = high[on_top[on_top.searchsorted(starts)]]
        cuts = seen.values[peaks // 2]
        cuts = np.where(peaks % 2, cuts, np.nextafter(cuts, -np.inf))
        return cls(cuts, np.sign(gaps[peaks]), sizes[peaks], expected[peaks])
