"""Bets on values with no bounds, made within bounds that are guessed from the values.

These are not true e-processes. No valid test exists for a mean with no bounds (Bahadur and Savage,
1956), so the error rates are measured: see docs/theory/approximate.md.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Self

import numpy as np

from distpick.base.arguments import Floats
from distpick.distributions.empirical import Empirical
from distpick.distributions.tally import Tally
from distpick.evidence.base import Evidence, Stack, StackedEvidence, by_row, stacked
from distpick.evidence.bets import ALL, Chosen
from distpick.evidence.levels import KnownEvidence, PairTest
from distpick.evidence.rows import Stakes

Bounds = tuple[float, float]

# Fewer values than this say too little about their range, and are no evidence.
FEWEST_VALUES = 10
# No value wins more nats than this, or an arm that seems constant would never be drawn again.
_MOST_GAIN = math.log(2)
# An end is guessed to lie at least so many ranges beyond the values, or below paired payoffs.
_FEWEST_RANGES, _FEWEST_RANGES_OF_PAYOFFS = 1.0, 1.2
# A long tail moves its end out by at most this many ranges, divided by √n.
_MOST_RANGES = 80

_STAKES = Stakes()


def guessed_bounds(samples: Sequence[Empirical], declared: Bounds) -> Bounds:
    """The range of all samples, widened on each side by its length, or more for a long tail."""
    values = np.concatenate([sample.values[sample.weights > 0] for sample in samples])
    least, most = float(values.min()), float(values.max())
    span = (most - least) or max(math.ulp(most), 1e-100)
    below, above = (max(_FEWEST_RANGES, *end) for end in zip(*map(_tails, samples), strict=True))
    return max(least - below * span, declared[0]), min(most + above * span, declared[1])


def _tails(sample: Empirical) -> tuple[float, float]:
    """How many of its ranges a lopsided sample suggests for the tails below it and above it.

    A tail's length is measured from the middle of the distinct values, so that ties do not count.
    One tail of an exponential sample is about log₂ n times as long as the other.
    """
    values, n = sample.values[sample.weights > 0], float(sample.total)
    if len(values) < 3:
        return 0, 0
    middle = float(values[(len(values) - 1) // 2] + values[len(values) // 2]) / 2
    lower, upper = middle - float(values[0]), float(values[-1]) - middle

    def ranges(length: float, other_length: float) -> float:
        heaviness = 2 * length / other_length / math.log2(n) if other_length else math.inf
        return min(heaviness * heaviness, _MOST_RANGES / math.sqrt(n))

    return ranges(lower, upper), ranges(upper, lower)


class WithinGuessedBounds(StackedEvidence):
    """The evidence that `within` gives for bounds, which are guessed anew at each update."""

    takes_turns = True

    def __init__(
        self, tally: Tally, declared: Bounds, within: Callable[[Bounds], Evidence]
    ) -> None:
        self._tally, self._declared, self._within = tally, declared, within

    def update(self) -> float:
        seen, n = self._tally.empirical(), self._tally.size
        self._evidence = self._within(guessed_bounds([seen], self._declared))
        self._most = n * _MOST_GAIN if n >= FEWEST_VALUES else 0
        return self._evidence.update()

    @classmethod
    def stack(cls, arms: Sequence[Self], stakes: Chosen = ALL) -> Stack:
        """Each arm has bounds of its own, so they take turns."""

        # On the scale of narrow bounds, a far level is infinite.
        @np.errstate(over="ignore")
        def capped(side: int, arm: Self, levels: Floats) -> Floats:
            return np.minimum(stacked([arm._evidence], stakes)[side](levels[None])[0], arm._most)

        return Stack(by_row(arms, partial(capped, 0)), by_row(arms, partial(capped, 1)))


def positive_mean(payoffs: Floats, rows: float) -> PairTest:
    """A test of "all `rows` payoffs average at most 0" from the first, with a guessed floor."""
    ranges = max(_FEWEST_RANGES_OF_PAYOFFS, _tails(Empirical.of(payoffs))[0])
    depth = float(max(ranges * np.ptp(payoffs) - payoffs.min(), payoffs.mean()))
    return KnownEvidence(float(_STAKES.mixed(_STAKES.wealth(payoffs / depth, -1.0, rows))))
