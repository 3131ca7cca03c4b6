"""Evidence on a quantile: bets on how many values lie strictly to each side of a level."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Self

import numpy as np

from distpick.base.arguments import Floats
from distpick.base.margin import Margin
from distpick.distributions.tally import Recorded, Tally
from distpick.evidence.base import Stack, StackedEvidence, by_row
from distpick.evidence.bets import ALL, MOST_RISKED, SLACK, Chosen, Moments, risked, wealth
from distpick.evidence.priors import BROAD, RACING, Prior
from distpick.evidence.products import product_test

# The whole numbers with at most two significant digits, below 10^15.
_ROUND_SIZES = sorted({digits * 10**power for digits in range(1, 100) for power in range(14)})

# The first stake risks all that it may, and the last one risks nothing.
_ALL_IN, _PASS = 0, -1
# The prior weight on one arm's risking all, and the other nothing (docs/theory/few-values.md).
SOLO = 0.082
# The stakes for effects from 1 to 1/16 of a standard deviation, which an arm also plays alone.
_BOLD = slice(2, 7)


def _solo_prior(base: Prior, all_in: float, bold: float) -> Prior:
    """A prior on stakes under which one arm of a pair can win the test alone.

    At a level beyond all its values an arm can only lose, so the other must win alone. With two
    arms, an interval needs four times the wealth that a verdict does. So a quarter of the
    intervals' weight on a stake lets one arm win a verdict wherever it separates the intervals.
    """
    alone = (1 - 2 * all_in) * base.alone
    alone[_ALL_IN] += 2 * all_in
    solo = np.zeros_like(alone)
    solo[_ALL_IN], solo[_BOLD] = all_in, bold * alone[_BOLD]
    # Every pair keeps some weight, or huge wealths at different stakes would underflow to none.
    together = 0.99 * np.diag(base.alone) + 0.01 * np.outer(base.alone, base.alone)
    pair = (1 - 2 * solo.sum()) * together
    pair[:, _PASS] += solo
    pair[_PASS, :] += solo
    return Prior(alone, pair, needed=[_PASS])


@lru_cache
def _shares(chance: float) -> Floats:
    """The share that each stake risks. `chance` is the same at all levels, so any are valid."""
    shares = risked(chance)
    shares[[_ALL_IN, _PASS]] = MOST_RISKED, 0
    return shares


class QuantileEvidence(StackedEvidence):
    prior, racing_prior = _solo_prior(BROAD, SOLO, 1 / 4), _solo_prior(RACING, SOLO / 4, 1 / 8)

    def __init__(self, tally: Tally, p: float) -> None:
        self._tally = tally
        self._p = p

    def update(self) -> float:
        self._seen, self._n, self._lost = (
            self._tally.empirical(),
            self._tally.size,
            self._tally.lost,
        )
        return float(self._seen.ppf(self._p))

    @classmethod
    def stack(cls, arms: Sequence[Self], stakes: Chosen = ALL) -> Stack:
        n, lost = np.array([(arm._n, arm._lost) for arm in arms]).T[..., None]
        over = by_row(arms, lambda arm, levels: 1 - arm._seen.cdf(levels))
        under = by_row(arms, lambda arm, levels: arm._seen.below(levels))

        def bet(frequency: Floats, chance: float) -> Floats:
            sample = Moments(n, frequency, frequency * (1 - frequency), lost=lost)
            return wealth(sample, chance + SLACK, _shares(chance)[stakes])

        p = arms[0]._p
        return Stack(lambda levels: bet(over(levels), 1 - p), lambda levels: bet(under(levels), p))


@lru_cache
def samples_to_separate(p: float, nats: float) -> int:
    """The least round sample size at which the evidence separates two arms that do not overlap."""

    def constant(value: float, size: int) -> QuantileEvidence:
        evidence = QuantileEvidence(Recorded.of(np.array([value], float), np.array([size])), p)
        evidence.update()
        return evidence

    def separates(size: int) -> bool:
        arms = constant(1, size), constant(0, size)
        prior = QuantileEvidence.prior.at(size)
        return product_test(*arms, (1, 0), Margin(), (-math.inf, math.inf), prior).rejects(nats)

    return _first_round_size(separates)


def samples_to_separate_once(p: float, nats: float) -> int:
    """The same for one look. No valid test does with fewer (docs/theory/few-values.md)."""

    def separates(size: int) -> bool:
        below, above = p**size, (1 - p) ** size
        return below + above - below * above <= math.exp(-nats)

    return _first_round_size(separates)


def _first_round_size(suffices: Callable[[int], bool]) -> int:
    return _ROUND_SIZES[bisect_left(_ROUND_SIZES, True, hi=len(_ROUND_SIZES) - 1, key=suffices)]
