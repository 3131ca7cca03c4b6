"""All arms meet the same items, drawn independently from a population (docs/pairing.md)."""

import math
from collections.abc import Iterable

import numpy as np

from distpick.base.arguments import Floats
from distpick.base.margin import Margin
from distpick.base.strategy import SHARED_ROWS, Goal, Standing
from distpick.distributions.tally import Recorded
from distpick.evidence.levels import PairTest
from distpick.rewards.base import Reward
from distpick.sampling.base import Batch, Draw, Sampling
from distpick.sampling.buffer import Buffer
from distpick.sampling.sequences import ConfidenceSequence, IntervalTest


class Paired(Sampling):
    """An arm's values are a column, and an item is a row."""

    shares_items = True
    premise = "If the items are independent draws"
    scope = "It is about the population that they were drawn from."
    # How many rows there are to draw from.
    population = math.inf

    def __init__(self, reward: Reward, sign: int, goal: Goal) -> None:
        super().__init__(reward, sign, goal)
        # A look reads no further, so what it decides cannot depend on later rows.
        self.horizon: int | None = None
        self._columns = [Buffer() for _ in range(goal.arms)]
        self._blocks: dict[int, int] = {}
        self._sequences: dict[int, tuple[ConfidenceSequence, Recorded]] = {}
        self._guesses: dict[int, tuple[int, float]] = {}

    def column(self, arm: int) -> Floats:
        return self._columns[arm].values[: self.horizon]

    def add(self, arm: int, batch: Batch) -> None:
        self.reserve(self.sizes[arm], batch.seen)
        super().add(arm, batch)
        self._columns[arm].extend(batch.values)
        if batch.failed:
            self._columns[arm].extend([self.reward.worst(self.sign)] * batch.failed)

    def draw(self, arm: int, start: int, size: int, room: float) -> Draw:
        """The first arm to be given a block of rows sets its size. All share its seed."""
        size = self._blocks.get(start) or max(1, int(min(size, room / self.goal.arms)))
        return Draw(size, (self.goal.arms + SHARED_ROWS, start))

    def reserve(self, start: int, size: int) -> None:
        self._blocks[start] = size

    def guess(self, arm: int) -> float:
        column = self.column(arm)
        if self._sequence(arm, 0).evidence.needs_batches:
            self._sequence(arm, len(column)).guess()
        if self._guesses.get(arm, (None,))[0] != len(column):
            self._guesses[arm] = len(column), self._score(column, self.goal.threshold + 1)
        return self._guesses[arm][1]

    def estimate(self, arm: int, nats: float) -> float:
        return self._score(self._columns[arm].values, nats)

    def standing(self, arm: int) -> Standing:
        return self._sequence(arm, self.sizes[arm]).standing()

    def extremes(self, arm: int) -> tuple[float, float]:
        values = self._columns[arm].values
        return float(values.min()), float(values.max())

    def test(self, leader: int, rival: int, margin: Margin) -> PairTest:
        front, back = self.column(leader), self.column(rival)
        shared = min(len(front), len(back))
        if self.sign > 0:
            test = self.reward.contrast(front[:shared], back[:shared], margin, self.population)
        else:
            mirrored = back[:shared], front[:shared], margin.mirrored()
            test = self.reward.contrast(*mirrored, self.population)
        return test or IntervalTest(
            self._sequence(leader, len(front)), self._sequence(rival, len(back)), margin
        )

    def checkpoint(self, arm: int, size: int) -> int:
        return self._sequence(arm, 0).evidence.checkpoint(size)

    def _score(self, values: Floats, nats: float) -> float:
        tally = Recorded()
        tally.add(values)
        return self.sign * self.reward.estimate(tally, nats)

    def _sequence(self, arm: int, rows: int) -> ConfidenceSequence:
        """The arm's own, having met at least so many rows."""
        if arm not in self._sequences:
            tally = Recorded()
            sequence = ConfidenceSequence(self.reward, self.sign, tally, self.goal)
            self._sequences[arm] = sequence, tally
        sequence, tally = self._sequences[arm]
        if len(fresh := self._independent_draws(arm, tally.size, rows)):
            tally.add(fresh)
        return sequence

    def _independent_draws(self, arm: int, skipped: int, rows: int) -> Floats:
        """Those that the arm's first rows amount to, but for the first few."""
        return np.array(self._columns[arm].values[skipped:rows])


class Joint(Paired):
    """One draw scores every arm, so the cost is the number of rows, and `limit` is the budget."""

    costs_by_arm = False
    premise = Sampling.premise
    scope = ""
    unit = "stored scores"

    def __init__(self, reward: Reward, sign: int, goal: Goal, limit: float) -> None:
        super().__init__(reward, sign, goal)
        self.limit = limit

    def total(self, samples: Iterable[int]) -> int:
        return max(samples)
