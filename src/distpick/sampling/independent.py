"""Each arm has its own independent draws, so two arms' evidence may be multiplied."""

import math
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from distpick.base.arguments import Floats
from distpick.base.margin import Margin
from distpick.base.strategy import Goal, Standing
from distpick.distributions.laws import Law
from distpick.distributions.tally import Recorded
from distpick.evidence.levels import Levels, OnlyTest, PairTest, PairTests
from distpick.evidence.priors import Prior
from distpick.evidence.products import ProductTests, RankedTests, least_products
from distpick.rewards.base import Reward
from distpick.sampling.arms import can_draw_counts
from distpick.sampling.base import Batch, Premise, Samples
from distpick.sampling.sequences import ConfidenceSequence
from distpick.sampling.simulated import SimulatedValues, simulated

# A ranked test reads every arm. With more arms than this, that costs more than it saves.
_MOST_RANKED = 8


class Independent(Samples):
    """Samples of independent arms. The arms in `laws` are simulated here."""

    lets_claims_rest = True

    def __init__(
        self, reward: Reward, sign: int, goal: Goal, laws: Mapping[int, Law] | None = None
    ) -> None:
        super().__init__(reward, sign, goal)
        self._simulated = {
            arm: simulated(law, goal.stream(arm))
            if can_draw_counts(law, reward)
            else SimulatedValues(law, reward, goal.stream(arm))
            for arm, law in (laws or {}).items()
        }
        self._recorded = {a: Recorded() for a in range(goal.arms) if a not in self._simulated}
        self.tallies = [self._simulated.get(a) or self._recorded[a] for a in range(goal.arms)]
        self._sequences: dict[int, ConfidenceSequence] = {}

    def add(self, arm: int, batch: Batch) -> None:
        super().add(arm, batch)
        if batch.simulated:
            self._simulated[arm].draw(batch.simulated)
        if len(batch.values):
            self._recorded[arm].add(batch.values, batch.counts)
        if batch.failed:
            worst = self.reward.worst(self.sign)
            self._recorded[arm].add(np.array([worst]), np.array([batch.failed]))
        self.tallies[arm].lost += batch.lost

    def guess(self, arm: int) -> float:
        return self._sequence(arm).guess()

    def estimate(self, arm: int, nats: float) -> float:
        return self.sign * self.reward.estimate(self.tallies[arm], nats)

    def standing(self, arm: int) -> Standing:
        return self._sequence(arm).standing()

    def standings(self, arms: Sequence[int]) -> list[Standing]:
        return ConfidenceSequence.standings(list(map(self._sequence, arms)))

    def extremes(self, arm: int) -> tuple[float, float]:
        least, most = self.tallies[arm].empirical().ppf([0, 1])
        return float(least), float(most)

    def test(self, leader: int, rival: int, margin: Margin) -> PairTest:
        return OnlyTest(Independent.tests(self, [(leader, rival)], margin))

    def tests(self, pairs: Sequence[tuple[int, int]], margin: Margin) -> PairTests:
        fronts, backs = ([self._sequence(pair[side]) for pair in pairs] for side in (0, 1))
        prior = self._prior.at(max(self.sizes[arm] for pair in pairs for arm in pair))
        leaders, rivals = ([arm.evidence for arm in arms] for arms in (fronts, backs))
        guesses = [(front.peek(), back.peek()) for front, back in zip(fronts, backs, strict=True)]
        limits = fronts[0].range
        # With ε, several arms are often nearly tied, and then ranks would cost samples.
        if self.goal.margin or self.goal.winners > 1 or not 1 < prior.crowd < _MOST_RANKED:
            return ProductTests(leaders, rivals, guesses, margin, limits, prior)
        ranked = sorted(range(self.goal.arms), key=lambda arm: -self._sequence(arm).peek())
        others = [[self._sequence(a).evidence for a in ranked if a not in pair] for pair in pairs]
        return RankedTests(leaders, rivals, guesses, margin, limits, prior, others)

    def screen(self, leaders: Sequence[int], rivals: Sequence[int], margin: Margin) -> Floats:
        front, back = ([self.guess(arm) for arm in arms] for arms in (leaders, rivals))
        levels = Levels.between((min(front), max(back)), margin, self._sequence(0).range)
        reach = max((abs(x - levels.centre) for x in front + back if math.isfinite(x)), default=0)
        if levels.most < levels.least:
            return super().screen(leaders, rivals, margin)
        # Two estimates that happen to be equal must not shrink the finest cells to nothing.
        levels = levels._replace(scale=min(max(levels.scale, reach / 1e4), 1e300))
        above, below = ([self._sequence(a).evidence for a in arms] for arms in (leaders, rivals))
        return least_products(above, below, levels, 2 * reach, margin, self._prior)

    def checkpoint(self, arm: int, size: int) -> int:
        return self._sequence(arm).evidence.checkpoint(size)

    def allows_retrials(self) -> bool:
        """Not if the evidence is capped, as it could never meet a retrial's higher threshold."""
        return not self._sequence(0).evidence.is_capped

    def unordered(self) -> Self:
        view = copy(self)
        view._sequences, view._prior = {}, self._sequence(0).evidence.prior
        return view

    @property
    def crowd(self) -> int:
        return self._prior.crowd

    @cached_property
    def _prior(self) -> Prior:
        """Capped evidence can win alone under the plain prior, and might not under another."""
        evidence, goal = self._sequence(0).evidence, self.goal
        if evidence.is_capped or self.premise is not Premise.DRAWS:
            return evidence.prior
        crowd = goal.arms - goal.winners if goal.asks_for_the_best else 1
        return replace(evidence.racing_prior, crowd=crowd)

    def _sequence(self, arm: int) -> ConfidenceSequence:
        if not (sequence := self._sequences.get(arm)):
            sequence = self._sequences[arm] = self._new_sequence(arm)
        return sequence

    def _new_sequence(self, arm: int) -> ConfidenceSequence:
        return ConfidenceSequence(self.reward, self.sign, self.tallies[arm], self.goal)
