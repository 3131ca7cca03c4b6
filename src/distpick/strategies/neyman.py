"""Rounds for independent arms: Neyman allocation, with the variances inferred from the evidence."""

import math

import numpy as np

from distpick.base.arguments import MOST_SAMPLES, Counts, Floats
from distpick.base.strategy import Certificate, Goal, News
from distpick.questions.base import LEAST_STEP, OpenClaim, Question
from distpick.sampling.base import Samples
from distpick.strategies.rounds import Rounds

_MOST_STEP = 0.35


class NeymanRounds(Rounds):
    def __init__(self, samples: Samples, goal: Goal, question: Question) -> None:
        super().__init__(samples, goal, question)
        self._unseen = set(range(goal.arms))
        # True if a caller has gone past the plan, and so may never complete the round.
        self._is_overrun = False

    def look(self, news: News) -> Certificate | None:
        for arm in news.arms:
            self._note_progress(arm, news.as_asked)
        if self._unseen or (self._behind and not self._is_overrun and not news.spent):
            return None
        self._is_overrun = False
        if news.spent:
            self._question.wake_claims()
        else:
            self._question.grant_retrials(self._samples)
        return self._end_round(self._samples)

    def _note_progress(self, arm: int, as_asked: bool) -> None:
        size = self._samples.sizes[arm]
        if self._samples.seen[arm]:
            self._unseen.discard(arm)
        elif size >= self._targets[arm]:
            # All its draws were lost, and a look needs a value of each arm.
            self._targets[arm] = size + 1
            self._queue = []
        if size >= self._targets[arm]:
            self._behind.discard(arm)
        if not as_asked and size / self._targets[arm] > 1 + LEAST_STEP:
            self._is_overrun = True

    def _plan(self, claims: list[OpenClaim], step: float) -> dict[int, int]:
        """Each claim takes a step of its own, since the race needs all of them refuted."""
        sizes = self._samples.sizes
        table = np.array([(*claim[:3], *claim.preview) for claim in claims]).T
        pairs = table[:2].astype(int)
        by_claim = np.array(sizes, float)[pairs]
        least = min(self._goal.growth or 0, MOST_SAMPLES)
        steps = np.maximum(_steps(table[2], table[3], by_claim.min(0)), least)
        growth = _growth(pairs, by_claim, table[4:], steps).tolist()
        return {
            arm: self._samples.checkpoint(arm, math.ceil(sizes[arm] * growth[arm]))
            if growth[arm] > 1
            else sizes[arm]
            for arm in dict.fromkeys(pairs.T.ravel().tolist())
        }


def _steps(lacking: Floats, evidence: Floats, sizes: Floats) -> Floats:
    """The share by which each claim's samples should grow before it is tested again."""
    lacking = np.minimum(np.maximum(lacking, 0), 1e6)
    # Luck takes a time that goes as the square of the distance. Much evidence grows steadily.
    steps = np.minimum(lacking**2 / 40, lacking / (lacking + np.maximum(evidence, 0) + 4))
    # A claim that has fallen behind the others can overshoot at little cost.
    behind = np.maximum(sizes.sum() / len(sizes) / sizes, 1)
    return np.minimum(np.maximum(steps, LEAST_STEP * behind**2), _MOST_STEP)


def _growth(pairs: Counts, sizes: Floats, alone: Floats, steps: Floats) -> Floats:
    """The factor by which each arm should grow.

    Each claim is a column. The first three arrays have a row for its leader and one for its rival,
    with the arm, its size, and its evidence against the other's estimate.
    """

    def by_arm(terms: Floats) -> Floats:
        return np.bincount(pairs.ravel(), terms.ravel()).astype(float)

    deviations = np.sqrt(sizes / (1 + alone))
    # An arm's values serve all of its claims. At the best allocation, its squared size is the sum
    # of the squares that they would want one by one (Garivier and Kaufmann, 2016).
    wanted = (sizes / deviations)[::-1] * deviations
    weights = wanted**2 / by_arm(wanted**2)[pairs]
    levels = np.sqrt(weights) * sizes / deviations
    # The arm that is behind takes more of the step, and at most all of it. An arm waits less
    # for one that has many other claims, or every change of leader would hold up the whole race.
    growth = (1 + steps) * (levels[::-1] / levels) ** (weights[::-1] ** 0.4 / 2)
    most = 1 + steps * (weights * sizes).sum(0) / (weights * sizes)
    return np.sqrt(1 + by_arm(weights * (growth.clip(1, most) ** 2 - 1)))
