"""The arms go through a shuffled list of items, and the answer is about that list."""

import math
from collections.abc import Hashable, Sequence

import numpy as np

from distpick.base.arguments import Counts, Floats
from distpick.base.margin import Margin
from distpick.base.strategy import REPEATS, Goal, Order, Standing
from distpick.paper.assumption1 import Lipschitz
from distpick.paper.supports import Density
from distpick.rewards.base import Reward
from distpick.sampling.base import Premise
from distpick.sampling.orders import Orders
from distpick.sampling.paired import Pair, Paired

# Scores that differ by this share of their size are tied: sums of decimals round so.
_ROUNDING = 1e-14
# So many draws with replacement for each item reach 95% of the list.
_DRAWS_AN_ITEM = 3


class FiniteList(Paired):
    premise = Premise.LIST

    def __init__(self, reward: Reward, sign: int, goal: Goal, orders: Orders) -> None:
        if isinstance(reward.domain, Density):
            raise ValueError(
                f"a list of items has no density, so {reward.domain!r} cannot hold for it: use KS, "
                "or paired=True for the population behind the items"
            )
        super().__init__(reward, sign, goal)
        self.orders = orders
        self.limit = self.population = orders.items
        self._with_replacement = _WithReplacement(goal, orders.items)
        self._certain: dict[int, tuple[int, tuple[float, float]]] = {}

    def standing(self, arm: int) -> Standing:
        if not self.sizes[arm]:
            return Standing()
        estimate = self.estimate(arm, 1)
        if self.is_exact(arm):
            return Standing(estimate, estimate, estimate)
        likely, (low, high) = super().standing(arm), self._certain_interval(arm)
        return Standing(estimate, max(likely.low, low), min(likely.high, high))

    def standings(self, arms: Sequence[int]) -> list[Standing]:
        # The confidence sequences find their intervals together, and remember them.
        super().standings([arm for arm in arms if 0 < self.sizes[arm] < self.limit])
        return list(map(self.standing, arms))

    def limits(self, arm: int) -> tuple[float, float]:
        """Even an exact score is known only up to rounding."""
        return self._certain_interval(arm) if self.is_exact(arm) else super().limits(arm)

    def item_rows(self, arm: int, size: int) -> Counts:
        return self.orders.rows(arm, 0, size)

    def checkpoint(self, arm: int, size: int) -> int:
        return size

    def is_exact(self, arm: int) -> bool:
        return self.sizes[arm] == self.limit

    def _foregone(self, pairs: Sequence[Pair], margin: Margin) -> dict[int, float]:
        known = {}
        for place, (leader, rival) in enumerate(pairs):
            (low, _), (_, high) = self._certain_interval(leader), self._certain_interval(rival)
            if margin.raised(low) > high:
                known[place] = math.inf
            elif self.is_exact(leader) and self.is_exact(rival):
                known[place] = 0
        return known

    def _which_rows(self, leader: int, rival: int) -> Hashable:
        is_own = self.orders.kind is Order.OWN
        return (leader, rival) if is_own else super()._which_rows(leader, rival)

    def _shared_rows(self, pairs: list[Pair]) -> tuple[Floats, Floats]:
        """With own orders, the rows in one arm's order up to the first that the other one lacks.

        That arm is the rival, unless it is the baseline, so a pair's test never depends on chance.
        """
        if self.orders.kind is not Order.OWN:
            return super()._shared_rows(pairs)
        leader, rival = pairs[0]
        guide, other = (leader, rival) if rival == self.goal.baseline else (rival, leader)
        by_row = np.full(self.orders.items, math.nan)
        by_row[self.orders.rows(other, 0, self.sizes[other])] = self.column(other)
        matched = by_row[self.orders.rows(guide, 0, self.sizes[guide])]
        shared = int(np.append(np.isnan(matched), True).argmax())
        columns = {guide: self.column(guide)[:shared], other: matched[:shared]}
        return columns[leader][None], columns[rival][None]

    def _certain_interval(self, arm: int) -> tuple[float, float]:
        if self._certain.get(arm, (None,))[0] != self.sizes[arm]:
            self._certain[arm] = self.sizes[arm], self._possible_range(self.column(arm))
        return self._certain[arm][1]

    def _possible_range(self, column: Floats) -> tuple[float, float]:
        """The least and greatest score that the remaining items could give."""
        reward, left = self.reward, int(self.limit) - len(column)
        can_be_bounded = reward.is_monotone or isinstance(reward, Lipschitz)
        if left > len(column) or (left and not can_be_bounded):
            return -math.inf, math.inf
        if reward.is_monotone:
            filled = (np.append(column, np.full(left, end)) for end in reward.range)
            low, high = sorted(self._score(values, 1) for values in filled)
        else:
            reach = reward.modulus(left / self.limit) if isinstance(reward, Lipschitz) else 0
            score = self._score(column, 1)
            least, most = sorted(self.sign * end for end in reward.range)
            low, high = max(score - reach, least), min(score + reach, most)
        # A bounded mean may be a small difference of large values.
        summed = reward.is_monotone and (math.isfinite(reward.range[0]) or reward.is_approximate)
        size = float(np.abs(column).mean()) if summed else 0
        return _widened(low, -1, size), _widened(high, 1, size)

    def _independent_draws(self, arm: int, skipped: int, rows: int) -> Floats:
        return self._columns[arm].values[self._with_replacement.rows_drawn(rows)[skipped:]]


class _WithReplacement:
    """Repeating earlier rows at the right rate turns a shuffled list into independent draws.

    Positions are drawn with replacement, and the i-th distinct one stands for the list's i-th row.
    """

    def __init__(self, goal: Goal, items: int) -> None:
        self._goal, self._items = goal, items
        # Each draw's row, and for each t the number of draws up to the first of the t-th row.
        self._rows: Counts = np.zeros(0, np.int64)
        self._draws: Counts = np.zeros(1, np.int64)

    def rows_drawn(self, rows: int) -> Counts:
        """The row of each draw that the first `rows` rows can supply."""
        most = _DRAWS_AN_ITEM * self._items
        while len(self._draws) <= rows and len(self._rows) < most:
            # A longer run of the stream begins with the shorter one, so earlier draws stay.
            self._draw(min(4 * max(rows, len(self._rows)), most))
        return self._rows[: self._draws[min(rows, len(self._draws) - 1)]]

    def _draw(self, count: int) -> None:
        rng = self._goal.stream(self._goal.arms + REPEATS)
        positions = rng.integers(self._items, size=count)
        _, first, which = np.unique(positions, return_index=True, return_inverse=True)
        self._rows = first.argsort().argsort()[which]
        self._draws = np.concatenate([[0], np.sort(first) + 1])


def _widened(score: float, side: int, size: float) -> float:
    return score + side * _ROUNDING * max(abs(score), size) if math.isfinite(score) else score
