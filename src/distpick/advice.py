"""What an undecided result can say about the samples that it lacked."""

import math
from bisect import bisect_left
from dataclasses import replace
from functools import lru_cache

import numpy as np

from distpick.evidence.levels import Duel
from distpick.evidence.quantile import QuantileEvidence
from distpick.result import Result
from distpick.rewards.quantile import Quantile
from distpick.tallies import Recorded

# The whole numbers with at most two significant digits, below 10^15.
_ROUND_SIZES = sorted({digits * 10**power for digits in range(1, 100) for power in range(14)})


def advised(result: Result) -> Result:
    """Add how many samples a quantile needs, if a contender has fewer."""
    if result.status == "undecided" and isinstance(result.reward, Quantile):
        top = result._top or 1
        needed = _samples_needed(result.reward.p, result.delta / (top * (len(result._arms) - top)))
        if min(result._arms[name].samples for name in result.contenders) < needed:
            advice = (
                f"The {result.reward.p:g} quantile needs roughly {needed:,} samples of each arm, "
                "and more if the arms overlap"
            )
            return replace(result, reason=f"{result.reason}. {advice}")
    return result


@lru_cache
def _samples_needed(p: float, delta: float) -> int:
    """The first round size at which the evidence parts two arms that do not overlap."""

    def parted(size: int) -> bool:
        duel = Duel(_constant(1, size, p), _constant(0, size, p), (1, 0), 0, (-math.inf, math.inf))
        return duel.reaches(-math.log(delta))

    return _ROUND_SIZES[bisect_left(_ROUND_SIZES, True, hi=len(_ROUND_SIZES) - 1, key=parted)]


def _constant(value: float, size: int, p: float) -> QuantileEvidence:
    tally = Recorded()
    tally.add(np.array([value], float), np.array([size]))
    evidence = QuantileEvidence(tally, p)
    evidence.update()
    return evidence
