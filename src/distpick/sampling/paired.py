"""All arms meet the same items, drawn independently from a population (docs/theory/pairing.md)."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from copy import copy
from typing import Self

import numpy as np

from distpick.base.arguments import Floats
from distpick.base.margin import Margin
from distpick.base.strategy import Goal, Standing
from distpick.distributions.tally import Recorded
from distpick.evidence.levels import GroupedTests, KnownEvidence, OnlyTest, PairTest, PairTests
from distpick.rewards.base import Reward
from distpick.sampling.base import Batch, Premise, Samples
from distpick.sampling.buffer import Buffer
from distpick.sampling.sequences import ConfidenceSequence, IntervalTest

# Averages over stakes and centres cost more than so many nats.
_PRIOR_COST = 3
# The most values of one matrix. A larger one is slower, since it leaves the processor's cache.
_VALUES_AT_ONCE = 2**17

# A leader and a rival.
Pair = tuple[int, int]


class Paired(Samples):
    """Samples in a table, with a column for each arm and a row for each item."""

    premise = Premise.POPULATION
    shares_items = True
    # How many rows there are to draw from.
    population = math.inf

    def __init__(self, reward: Reward, sign: int, goal: Goal) -> None:
        super().__init__(reward, sign, goal)
        self._columns = [Buffer() for _ in range(goal.arms)]
        # By arm: how many rows its confidence sequence has read, the sequence, and its tally.
        self._sequences: dict[int, tuple[int, ConfidenceSequence, Recorded]] = {}
        # By arm: the numbers of rows at which it chose new bets.
        self._adapted_at: list[list[int]] = [[] for _ in range(goal.arms)]
        # By arm: how many rows its last guess rests on, and that guess.
        self._guesses = [(0, math.nan)] * goal.arms
        self._last: dict[object, PairTests | None] = {}
        self._evidence = self.reward.evidence(Recorded(), goal.pair_nats)

    @property
    def at_once(self) -> int:
        return min(max(1, _VALUES_AT_ONCE // max(1, *self.sizes)), super().at_once)

    def first_rows(self, sizes: Sequence[int]) -> Self:
        """A view in which each arm has only its first rows. It shares its caches with this one."""
        view = copy(self)
        view.sizes = view.seen = list(sizes)
        return view

    def column(self, arm: int) -> Floats:
        return self._columns[arm].values[: self.sizes[arm]]

    def add(self, arm: int, batch: Batch) -> None:
        super().add(arm, batch)
        self._columns[arm].extend(batch.values)
        if batch.failed:
            self._columns[arm].extend([self.reward.worst(self.sign)] * batch.failed)

    def guess(self, arm: int) -> float:
        return self.guesses([arm])[0]

    def guesses(self, arms: Sequence[int]) -> list[float]:
        """Arms that have the same number of rows are scored as one matrix."""
        outdated = defaultdict(list)
        for arm in dict.fromkeys(arms):
            if self._guesses[arm][0] != (rows := self.sizes[arm]):
                outdated[rows].append(arm)
                if self._evidence.needs_batches:
                    self._sequence(arm).guess()
                    self._adapted_at[arm].append(rows)
        for rows, alike in outdated.items():
            step = max(1, _VALUES_AT_ONCE // rows)
            for some in (alike[at : at + step] for at in range(0, len(alike), step)):
                scores = self.reward.estimates(self._table(some, rows), self.goal.pair_nats + 1)
                for arm, score in zip(some, scores.tolist(), strict=True):
                    self._guesses[arm] = rows, self.sign * score
        return [self._guesses[arm][1] for arm in arms]

    def estimate(self, arm: int, nats: float) -> float:
        return self._score(self.column(arm), nats)

    def standing(self, arm: int) -> Standing:
        return self._sequence(arm).standing()

    def standings(self, arms: Sequence[int]) -> list[Standing]:
        return ConfidenceSequence.standings(list(map(self._sequence, arms)))

    def extremes(self, arm: int) -> tuple[float, float]:
        return float(self.column(arm).min()), float(self.column(arm).max())

    def checkpoint(self, arm: int, size: int) -> int:
        return self._evidence.checkpoint(size)

    def test(self, leader: int, rival: int, margin: Margin) -> PairTest:
        # A subclass may make its `tests` from this one.
        return OnlyTest(Paired.tests(self, [(leader, rival)], margin))

    def tests(self, pairs: Sequence[Pair], margin: Margin) -> PairTests:
        """Pairs that share the same rows are tested as one matrix."""
        foregone, alike = self._foregone(pairs, margin), defaultdict(list)
        for place, pair in enumerate(pairs):
            if place not in foregone:
                alike[self._which_rows(*pair)].append(place)
        groups = [(list(foregone), PairTests(list(map(KnownEvidence, foregone.values()))))]
        for places in alike.values():
            groups.append((places, self._on_same_rows([pairs[at] for at in places], margin)))
        return GroupedTests(groups)

    def _foregone(self, pairs: Sequence[Pair], margin: Margin) -> dict[int, float]:
        """By place, the evidence of the tests that need no bet."""
        return {}

    def _on_same_rows(self, pairs: list[Pair], margin: Margin) -> PairTests:
        if not self.reward.is_approximate and (contrasts := self._contrasts(pairs, margin)):
            return contrasts
        return PairTests([self._intervals_first(pair, margin) for pair in pairs])

    def _intervals_first(self, pair: Pair, margin: Margin) -> PairTest:
        """The test of the two intervals, or if that fails any contrast within guessed bounds.

        A contrast must guess bounds for both arms together, so each arm's own may say more.
        """
        intervals = IntervalTest(self._sequence(pair[0]), self._sequence(pair[1]), margin)
        if intervals.rejects(0) or not (contrast := self._contrasts([pair], margin)):
            return intervals
        return OnlyTest(contrast)

    def _contrasts(self, pairs: list[Pair], margin: Margin) -> PairTests | None:
        """A search for the lead tests one pair at many shifts, so the last tests are remembered."""
        key = margin.slope, *((a, b, self.sizes[a], self.sizes[b]) for a, b in pairs)
        if (
            margin.slope == 1
            and (last := self._last.get(key))
            and (same := last.shifted(margin.shift))
        ):
            return same
        front, back = self._shared_rows(pairs)
        if max(len(front), len(back)) < len(pairs):
            # The same pair was asked for several times.
            back = back.repeat(len(pairs), 0)
        if self.sign > 0:
            tests = self.reward.contrasts(front, back, margin, self.population)
        else:
            tests = self.reward.contrasts(back, front, margin.mirrored(), self.population)
        self._last = {key: tests}
        return tests

    def _which_rows(self, leader: int, rival: int) -> Hashable:
        return min(self.sizes[leader], self.sizes[rival])

    def _shared_rows(self, pairs: list[Pair]) -> tuple[Floats, Floats]:
        """The leaders' values and the rivals', for pairs that share the same rows."""
        (leaders, rivals), shared = zip(*pairs, strict=True), min(self.sizes[a] for a in pairs[0])
        return self._table(leaders, shared), self._table(rivals, shared)

    def _table(self, arms: Sequence[int], rows: int) -> Floats:
        """Their first values: shape (arms, rows). An arm that is all of them is given once."""
        if len(set(arms)) == 1:
            return self._columns[arms[0]].values[None, :rows]
        return np.array([self._columns[arm].values[:rows] for arm in arms])

    def _score(self, values: Floats, nats: float) -> float:
        return self.sign * self.reward.estimate(Recorded.of(values), nats)

    def _sequence(self, arm: int) -> ConfidenceSequence:
        """The arm's confidence sequence, on just the rows in view.

        Reading a result takes in rows that the next look must not see. Then it is made again.
        """
        if arm not in self._sequences or self._sequences[arm][0] > self.sizes[arm]:
            tally = Recorded()
            sequence = ConfidenceSequence(self.reward, self.sign, tally, self.goal)
            self._sequences[arm] = 0, sequence, tally
            for rows in self._adapted_at[arm]:
                self._read(arm, rows).guess()
        return self._read(arm, self.sizes[arm])

    def _read(self, arm: int, rows: int) -> ConfidenceSequence:
        _, sequence, tally = self._sequences[arm]
        if len(fresh := self._independent_draws(arm, tally.size, rows)):
            tally.add(fresh)
        self._sequences[arm] = rows, sequence, tally
        return sequence

    def _independent_draws(self, arm: int, skipped: int, rows: int) -> Floats:
        """Independent draws made from the first `rows` rows, without the first `skipped`."""
        return np.array(self._columns[arm].values[skipped:rows])


class Joint(Paired):
    """One draw scores every arm, so the cost is the number of rows, and the budget limits those."""

    premise = Premise.DRAWS
    costs_by_arm = False
    lets_claims_rest = True

    def __init__(self, reward: Reward, sign: int, goal: Goal) -> None:
        super().__init__(reward, sign, goal)
        self.limit = goal.max_samples or math.inf

    def _foregone(self, pairs: Sequence[Pair], margin: Margin) -> dict[int, float]:
        """Among a thousand sets, most tests are hopeless, which the guesses show."""
        known = [(self.sizes[arm], *self._guesses[arm]) for pair in pairs for arm in pair]
        sizes, rows, guesses = np.reshape(known, (-1, 2, 3)).T
        ours, theirs = np.where(rows == sizes, guesses, math.nan)
        ours = margin.raised(ours)
        most = self.reward.most_per_row(*((ours, theirs) if self.sign > 0 else (-theirs, -ours)))
        is_hopeless = most < (self.goal.pair_nats + _PRIOR_COST) / sizes.min(0)
        return dict.fromkeys(np.flatnonzero(is_hopeless).tolist(), 0)
