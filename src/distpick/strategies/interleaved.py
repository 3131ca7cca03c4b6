"""For values that are kept in a file: a look depends on all the values, and on nothing else."""

from collections import deque
from collections.abc import Sequence

from distpick.base.strategy import ORDER, Goal, News, Pull, Standing, Strategy, Winners
from distpick.questions import question_of
from distpick.sampling.base import Sampling

# The values grow by this share between two looks.
_GROWTH = 0.05


class Interleaved(Strategy):
    """Each round draws every contender once, in random order, so that all share any drift.

    No defeat is remembered, so a look says just what a first look at the same values would.
    """

    tests_pairs = True

    def __init__(self, sampling: Sampling, goal: Goal) -> None:
        self._sampling, self._goal = sampling, goal
        self._rng = goal.stream(goal.arms + ORDER)
        self._question = question_of(self._sampling, self._goal)
        self._order: deque[int] = deque()

    def look(self, news: News) -> Winners | None:
        if news.as_asked and self._order:
            self._order.popleft()
        else:
            self._order.clear()
        if self._order and not news.spent:
            return None
        arms = [arm for arm, seen in enumerate(self._sampling.seen) if not seen]
        rounds = 1
        if not arms:
            self._sampling.forget()
            self._question = question_of(self._sampling, self._goal)
            if isinstance(found := self._question.look(), Winners):
                return found
            # An arm may rest only once it is beaten outright, or the race could stall on it.
            arms = [arm for arm in range(self._goal.arms) if not self._question.is_out(arm)]
            rounds = max(1, int(_GROWTH * max(self._sampling.seen)))
        self._order.clear()
        for _ in range(0 if news.spent else rounds):
            self._order.extend(self._rng.permutation(arms).tolist())
        return None

    def pull(self, issued: Sequence[int]) -> Pull | None:
        idle = issued == self._sampling.sizes
        return Pull(self._order[0], 1) if self._order and idle else None

    def standings(self) -> list[Standing]:
        return self._question.standings()

    def advice(self) -> str:
        return self._question.advice()
