"""One arm's confidence sequence: its evidence, kept up to date with its tally."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from distpick.base.margin import Margin
from distpick.base.strategy import SPARE, Goal, Standing
from distpick.distributions.tally import Tally
from distpick.evidence.base import signed
from distpick.evidence.intervals import intervals, lower_limits
from distpick.evidence.levels import PairTest, Preview
from distpick.evidence.priors import KEPT
from distpick.rewards.base import Reward
from distpick.sampling.base import AT_ONCE


class ConfidenceSequence:
    def __init__(self, reward: Reward, sign: int, tally: Tally, goal: Goal) -> None:
        self._reward, self._sign, self.tally = reward, sign, tally
        least, most = reward.range
        self.range = (least, most) if sign > 0 else (-most, -least)
        self.nats = goal.interval_nats
        # Capped evidence must be able to win any test alone, even that of the lead. The other arm's
        # may be as low as -ln 2, and each arm keeps a share of its wealth out of play.
        needed = goal.nats(SPARE * (goal.pairs + 1)) + math.log(2 / (1 - KEPT) ** 2)
        self.evidence = signed(reward.evidence(tally, max(self.nats, needed)), sign)
        self._guess, self._updated_at, self._adapted_at = math.nan, 0, 0
        self._low: float | None = None
        self._standing: Standing | None = None

    def guess(self) -> float:
        """A quick estimate of the score. It also adapts the bets, so only a look may call it."""
        if self._adapted_at != self.tally.size + self.tally.lost:
            self._update()
            self.evidence.adapt()
            self._adapted_at = self._updated_at
        return self._guess

    def peek(self) -> float:
        """The same estimate without adapting the bets, so that it may be read at any time."""
        self._update()
        return self._guess

    def estimate(self, nats: float) -> float:
        return self._sign * self._reward.estimate(self.tally, nats)

    def standing(self) -> Standing:
        return self.standings([self])[0]

    @staticmethod
    def standings(arms: Sequence["ConfidenceSequence"]) -> list[Standing]:
        """Those of one race's arms, which are found together and remembered."""
        # An interval must not depend on which others are found with it, so its stakes follow from
        # its own size. That is rounded far up, for most arms to have the same.
        lacking = defaultdict(list)
        for arm in (arm for arm in arms if arm.tally.size):
            arm._update()
            if arm._standing is None:
                size = 4096 ** math.ceil(arm.tally.size.bit_length() / 12) - 1
                lacking[arm.evidence.prior.at(size)].append(arm)
        for prior, alike in lacking.items():
            for new in (alike[at : at + AT_ONCE] for at in range(0, len(alike), AT_ONCE)):
                estimates, evidence = [a.estimate(a.nats) for a in new], [a.evidence for a in new]
                ends = intervals(evidence, estimates, new[0].range, new[0].nats, prior)
                for arm, estimate, interval in zip(new, estimates, ends, strict=True):
                    arm._standing = Standing(estimate, *interval)
        return [arm._standing or Standing() for arm in arms]

    def low(self) -> float:
        guess = self.peek()
        if self._low is None:
            prior = self.evidence.prior
            self._low = lower_limits(
                [self.evidence], [guess], self.range[0], self.nats, prior
            ).item()
        return self._low

    def excess_below(self, level: float) -> float:
        """The evidence that the score is below `level`, minus the threshold `nats`."""
        if level > self.range[1] or level == -math.inf:
            return math.inf if level > self.range[1] else -math.inf
        self._update()
        below = self.evidence.below(np.array([level]))
        return float(self.evidence.prior.mixed(below)[0]) - self.nats

    def _update(self) -> None:
        if (drawn := self.tally.size + self.tally.lost) != self._updated_at:
            self._guess, self._updated_at = self.evidence.update(), drawn
            self._low = self._standing = None


class IntervalTest(PairTest):
    """A test that rejects once the rival's confidence sequence is below the leader's.

    It is valid under any dependence between the arms. It ignores the threshold that it is given,
    because all such tests are right as long as all intervals hold.
    """

    def __init__(
        self, leader: ConfidenceSequence, rival: ConfidenceSequence, margin: Margin
    ) -> None:
        self._is_separated = rival.excess_below(float(margin.raised(leader.low()))) >= 0

    def preview(self) -> Preview:
        return Preview(math.inf if self._is_separated else 0)

    def rejects(self, threshold: float) -> bool:
        return self._is_separated
