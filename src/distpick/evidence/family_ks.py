"""Evidence on the least KS distance to a location-scale family (docs/theory/distances.md)."""

import math

import numpy as np
import scipy

from distpick.base.arguments import Floats
from distpick.distributions.families.ks import ACCURACY, Fit, Standard, closest_ks, greatest_sum
from distpick.distributions.tally import Tally
from distpick.evidence.base import Evidence
from distpick.evidence.bets import SLACK, STAKES, hoeffding_bet
from distpick.evidence.deviations import KSDeviation
from distpick.evidence.distance import Peaks, Steps
from distpick.evidence.witnesses import Terms, WitnessBets

# Witnesses are bet against the members that are within this many times √(nats/n) of the closest.
_REACH = 0.7
# A smaller sample has too wide a neighbourhood for a witness to be of use.
_FIRST_WITNESS = 64
# The weight of balancing a witness, against that of spreading it evenly over the peaks.
_BALANCE = 1e3
_MOST_PEAKS = 32
# A line that is steep enough to put a peak so many interquartile ranges out gives no witness.
_FARTHEST = 1e6


class FamilyKSEvidence(Evidence):
    """Evidence on the KS distance to a family. It is strong on one batch, so needs no shuffle."""

    def __init__(self, tally: Tally, standard: Standard, nats: float) -> None:
        self._tally, self._standard, self._nats = tally, standard, nats
        self._deviation, self._witness_bets = KSDeviation(tally, nats), WitnessBets(tally)
        self._witnesses: list[Steps] = []

    def update(self) -> float:
        self._n, self._lost = self._tally.size, self._tally.lost
        self._fit = closest_ks(self._tally.empirical(), self._standard)
        self._deviation_evidence = self._deviation()
        self._witness_bets.settle()
        self._reach = _REACH * math.sqrt((self._nats + 8) / self._n)
        self._nearby: float | None = None
        return self._fit.distance

    def adapt(self) -> None:
        due = self._n >= _FIRST_WITNESS and self._witness_bets.is_due
        if due and (witness := self._witness(self._fit)):
            self._witnesses.append(witness)
            self._witness_bets.choose(witness)

    def above(self, levels: Floats) -> Floats:
        """The lesser of two cases: the true closest member is near the sample's, or is not.

        In the first the witnesses were fair bets, and in the second the sample has strayed far.
        """
        far = self._fit.distance - ACCURACY - levels[:, None]
        evidence = self._deviation_evidence(far.clip(min=0))
        if (terms := self._witness_bets.terms) and (nearby := self._greatest_sum(terms)) < math.inf:
            outside = self._deviation_evidence((far + self._reach).clip(min=0))
            inside = _linear_wealth(terms, nearby + terms.exposures.sum() * (levels + SLACK))
            evidence = np.maximum(evidence, np.minimum(inside, outside))
        return evidence - math.log(2)

    def below(self, levels: Floats) -> Floats:
        """Evidence by Lemma D5: three half-lines suffice to keep the whole family at a distance."""
        excess = levels[:, None] - self._fit.distance - 2 * ACCURACY
        return hoeffding_bet(self._n, excess, self._lost) - math.log(3)

    def _greatest_sum(self, terms: Terms) -> float:
        """The greatest sum of the witnesses' means times exposure, for any member within reach."""
        if self._nearby is None:
            # The last witness may be too new to have a term.
            served = list(zip(self._witnesses, terms.exposures[:, 0], strict=False))
            weights = np.concatenate([-np.diff(steps.heights) * size for steps, size in served])
            cuts = np.concatenate([steps.cuts for steps, _ in served])
            cuts, group = np.unique(cuts, return_inverse=True)
            within = self._fit.distance + self._reach
            weights = np.bincount(group, weights).astype(float)
            self._nearby = greatest_sum(self._fit, self._standard, within, cuts, weights)
        return self._nearby

    def _witness(self, fit: Fit) -> Steps | None:
        """The peaks, weighted so that a small shift or stretch of the member changes nothing."""
        seen = self._tally.empirical()
        member = self._standard.cdf(fit.line(seen.values))
        peaks = Peaks.of(seen, member, member)
        highest = np.sort(peaks.sizes.argsort()[-_MOST_PEAKS:])
        peaks = Peaks(*(field[highest] for field in peaks))
        low, high = self._standard.ppf(np.array([0.25, 0.75]))
        z, step = fit.line(peaks.cuts), (high - low) / 1000
        if not (np.abs(z) < _FARTHEST * (high - low) + abs(low)).all():
            return None
        before, after = self._standard.cdf(z + np.array([[-step], [step]]))
        shift = peaks.signs * (after - before) * (high - low) / (2 * step)
        rows = np.array([shift, shift * (z - low) / (high - low), np.ones(len(z))])
        wanted = np.append([0, 0, _BALANCE], np.zeros(len(z)))
        system = np.vstack([_BALANCE * rows, np.eye(len(z))])
        shares, _ = scipy.optimize.nnls(system, wanted, maxiter=_MOST_PEAKS**2)
        return Steps.of_half_lines(peaks.cuts, peaks.signs * shares / shares.sum())


def _linear_wealth(terms: Terms, sums: Floats) -> Floats:
    """The evidence that the witnesses' true means times exposure exceed each sum (Lemma D3)."""
    at_forecast = terms.wealth(np.maximum(terms.forecast, SLACK)).sum(0)
    expected = np.vdot(terms.forecast + terms.least, terms.exposures)
    return np.asarray(at_forecast + STAKES / (1 + STAKES) * (expected - sums[:, None]))
