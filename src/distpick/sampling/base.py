"""The values counted so far, and the tests that are valid on them.

A score is a reward, negated if it is to be minimised, so that higher is always better.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple, Self

import numpy as np

from distpick.base.arguments import Counts, Floats
from distpick.base.margin import Margin
from distpick.base.strategy import Goal, Standing
from distpick.distributions.tally import Tally
from distpick.evidence.levels import PairTest, PairTests
from distpick.rewards.base import Reward

NO_VALUES: Floats = np.empty(0)
# The most arms in one array operation.
AT_ONCE = 256


class Batch(NamedTuple):
    """Draws of one arm. `values[i]` came `counts[i]` times, which is at least once."""

    values: Floats = NO_VALUES
    counts: Counts | None = None
    # Further draws that count as the worst value possible.
    failed: int = 0
    # Further draws that were begun, and whose values were never seen.
    lost: int = 0
    # Further draws that are to be made from the arm's known distribution when they are counted.
    simulated: int = 0

    @property
    def seen(self) -> int:
        given = len(self.values) if self.counts is None else int(self.counts.sum())
        return given + self.failed + self.simulated


class Premise(Enum):
    """What the tests assume of the values, and so what a certificate is about."""

    DRAWS = auto()
    RECORD = auto()
    FINAL_RECORD = auto()
    POPULATION = auto()
    FINAL_POPULATION = auto()
    LIST = auto()


class Samples(ABC):
    """All arms' values. Each subclass has the tests that are valid for one way of sampling."""

    premise = Premise.DRAWS
    # True if all arms meet the same items, so that their values depend on each other.
    shares_items = False
    # False if scoring one more arm on an item is free, so that none need pause and catch up.
    costs_by_arm = True
    # True once a test has read the values in a random order, which is valid for one look only.
    is_shuffled = False
    # The most values that an arm can have.
    limit = math.inf
    # True if a claim that is far from refuted may rest until an arm has grown by its step.
    lets_claims_rest = False

    tallies: Sequence[Tally] = ()

    def __init__(self, reward: Reward, sign: int, goal: Goal) -> None:
        self.reward, self.sign, self.goal = reward.toward(sign), sign, goal
        # Each arm's draws: all that were begun, those with a value, and the failures among those.
        self.sizes, self.seen, self.failed = [0] * goal.arms, [0] * goal.arms, [0] * goal.arms

    @property
    def at_once(self) -> int:
        """How many tests or intervals are computed at once."""
        return AT_ONCE

    def add(self, arm: int, batch: Batch) -> None:
        self.seen[arm] += (seen := batch.seen)
        self.sizes[arm] += seen + batch.lost
        self.failed[arm] += batch.failed

    def cost(self, sizes: Iterable[int]) -> int:
        """What so many values of each arm cost together."""
        return sum(sizes) if self.costs_by_arm else max(sizes)

    def unordered(self) -> Self:
        """The same values, without the bets that were learnt from their order."""
        return self

    # One arm.

    @abstractmethod
    def guess(self, arm: int) -> float:
        """A quick estimate of the score, on which no proof rests.

        It is meant for a look, since the arm's evidence may choose its next bets here.
        """

    def guesses(self, arms: Sequence[int]) -> list[float]:
        return list(map(self.guess, arms))

    @abstractmethod
    def estimate(self, arm: int, nats: float) -> float: ...

    @abstractmethod
    def standing(self, arm: int) -> Standing:
        """The estimate, and the present interval of a confidence sequence."""

    def standings(self, arms: Sequence[int]) -> list[Standing]:
        return list(map(self.standing, arms))

    def limits(self, arm: int) -> tuple[float, float]:
        """The ends of the arm's interval, as a verdict may rely on them."""
        return self.standing(arm)[1:3]

    def item_rows(self, arm: int, size: int) -> Counts:
        """On shared items: the row of each of an arm's first values."""
        return np.arange(size)

    @abstractmethod
    def extremes(self, arm: int) -> tuple[float, float]:
        """The least and the greatest value seen."""

    def checkpoint(self, arm: int, size: int) -> int:
        """The first sample size from `size` on at which a look loses little evidence."""
        return size

    def is_exact(self, arm: int) -> bool:
        """Whether the arm's score is known for certain."""
        return False

    # Two arms.

    @property
    def crowd(self) -> int:
        """Tests of so many leaders against one rival err with a chance of crowd·e^-T together.

        No better bound need hold for a single one of them.
        """
        return 1

    @abstractmethod
    def test(self, leader: int, rival: int, margin: Margin) -> PairTest:
        """A test of the claim "the leader's score, raised by the margin, ≤ the rival's"."""

    def tests(self, pairs: Sequence[tuple[int, int]], margin: Margin) -> PairTests:
        """The same for each (leader, rival)."""
        return PairTests([self.test(*pair, margin) for pair in pairs])

    def screen(self, leaders: Sequence[int], rivals: Sequence[int], margin: Margin) -> Floats:
        """Lower bounds on the evidence of many tests, where those are cheap in bulk."""
        return unscreened(leaders, rivals)

    def allows_retrials(self) -> bool:
        """Whether an arm that was dropped can come back, and be tested at a higher threshold."""
        return False


def unscreened(leaders: Sequence[int], rivals: Sequence[int]) -> Floats:
    """Lower bounds of -∞, which leave every pair to its own test."""
    return np.full((len(leaders), len(rivals)), -np.inf)
