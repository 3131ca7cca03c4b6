"""What a sampling gives the race. Scores are rewards, turned so that higher is better."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from distpick.base.arguments import Counts, Floats
from distpick.base.margin import Margin
from distpick.base.strategy import Goal, Standing
from distpick.distributions.tally import Tally
from distpick.evidence.levels import PairTest
from distpick.rewards.base import Reward

NO_VALUES: Floats = np.empty(0)


class Batch(NamedTuple):
    """Draws of one arm. `values[i]` came `counts[i]` times, which is at least once."""

    values: Floats = NO_VALUES
    counts: Counts | None = None
    # Further draws that count as the worst value possible.
    failed: int = 0
    # Further draws that were begun, and whose values were never seen.
    lost: int = 0
    # Further draws that the sampling is to make itself, from the arm's known distribution.
    simulated: int = 0

    @property
    def seen(self) -> int:
        given = len(self.values) if self.counts is None else int(self.counts.sum())
        return given + self.failed + self.simulated


class Draw(NamedTuple):
    """What a job is to draw: how many values, from the stream of which key, and on what item."""

    size: int
    key: tuple[int, ...]
    item: Any = None


def unscreened(leaders: Sequence[int], rivals: Sequence[int]) -> Floats:
    """The bounds that leave every pair to its own test."""
    return np.full((len(leaders), len(rivals)), -np.inf)


class Sampling(ABC):
    # True if all arms meet the same items, so that their values depend on each other.
    shares_items = False
    # The most values that an arm can have.
    limit = math.inf
    # False if scoring one more arm is free, so that none need pause and catch up later.
    costs_by_arm = True
    # For a result: what a certificate assumes and is about, and what is counted toward the cap.
    premise = "If the draws are independent"
    scope = ""
    unit = "samples"

    tallies: Sequence[Tally] = ()

    def __init__(self, reward: Reward, sign: int, goal: Goal) -> None:
        self.reward, self.sign, self.goal = reward.toward(sign), sign, goal
        # Each arm's draws, with and without the lost ones.
        self.sizes, self.seen = [0] * goal.arms, [0] * goal.arms

    def add(self, arm: int, batch: Batch) -> None:
        self.seen[arm] += (seen := batch.seen)
        self.sizes[arm] += seen + batch.lost

    @abstractmethod
    def draw(self, arm: int, start: int, size: int, room: float) -> Draw:
        """The job after an arm's first `start` values: of `size`, or less to fit `room`."""

    def reserve(self, start: int, size: int) -> None:  # noqa: B027 (most jobs bind no other)
        """Hear that such a job was issued."""

    @abstractmethod
    def guess(self, arm: int) -> float:
        """A guess at the score, for a look: evidence may choose its next bets here."""

    @abstractmethod
    def estimate(self, arm: int, nats: float) -> float: ...

    @abstractmethod
    def standing(self, arm: int) -> Standing: ...

    @abstractmethod
    def extremes(self, arm: int) -> tuple[float, float]:
        """The least and the greatest value seen."""

    @abstractmethod
    def test(self, leader: int, rival: int, margin: Margin) -> PairTest: ...

    def screen(self, leaders: Sequence[int], rivals: Sequence[int], margin: Margin) -> Floats:
        """Lower bounds on the evidence of many tests, where those are cheap in bulk."""
        return unscreened(leaders, rivals)

    def checkpoint(self, arm: int, size: int) -> int:
        """The first size from `size` on at which a look is cheap in evidence."""
        return size

    def is_exact(self, arm: int) -> bool:
        """Whether the arm's score is known for certain."""
        return False

    def allows_retrials(self) -> bool:
        return False

    def forget(self) -> None:  # noqa: B027 (most samplings learn nothing from order)
        """Drop whatever was learnt from the order of the values."""

    def total(self, samples: Iterable[int]) -> int:
        """What the arms' samples cost together."""
        return sum(samples)
