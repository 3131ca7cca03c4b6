"""Race the arms in rounds, and look at the evidence once a round.

All of the planning changes the cost of an answer, and never its validity.
"""

import heapq
from abc import abstractmethod
from collections.abc import Sequence

from distpick.base.strategy import Goal, News, Pull, Standing, Strategy, Winners
from distpick.questions.base import OpenClaim, Question
from distpick.sampling.base import Sampling

DEFAULT_GROWTH = 0.05

# A round adds this share of the samples for each nat that the closest claim lacks, within limits.
_STEP_PER_NAT = 0.04
_LEAST_STEP, _MOST_STEP = 0.02, 0.3


class Rounds(Strategy):
    """Between looks, no step takes time for each arm."""

    tests_pairs = True

    def __init__(self, sampling: Sampling, goal: Goal, question: Question) -> None:
        self._sampling, self._goal, self._question = sampling, goal, question
        self.growth = DEFAULT_GROWTH if goal.growth is None else goal.growth
        self._unseen = set(range(goal.arms))
        self._begin(dict.fromkeys(self._unseen, 1))

    @abstractmethod
    def _plan(self, claims: list[OpenClaim], step: float) -> dict[int, int]:
        """The size that each arm of the next round is to reach. It adds about the share `step`."""

    def look(self, news: News) -> Winners | None:
        sizes = self._sampling.sizes
        for arm in news.arms:
            if self._sampling.seen[arm]:
                self._unseen.discard(arm)
            elif sizes[arm] >= self._targets[arm]:
                self._targets[arm] = sizes[arm] + 1
                heapq.heappush(self._queue, (0, arm))
            if (progress := sizes[arm] / self._targets[arm]) >= 1:
                self._behind.discard(arm)
            self._overrun |= progress > 1 + _LEAST_STEP and not news.as_asked
        if self._unseen or (self._behind and not self._overrun and not news.spent):
            return None
        if not news.spent:
            self._question.grant_retrials(sum(sizes))
        if isinstance(found := self._judge(), Winners):
            return found
        step = _STEP_PER_NAT * min(claim.lacking for claim in found)
        step = max(min(max(step, _LEAST_STEP), _MOST_STEP), self._goal.growth or 0)
        self._begin(self._plan(found, step))
        return None

    def pull(self, issued: Sequence[int]) -> Pull | None:
        """The arm that is least far on its way. Past the plan, arms go on in its proportions."""
        while True:
            queued, arm = self._queue[0]
            if (progress := issued[arm] / self._targets[arm]) == queued:
                break
            heapq.heapreplace(self._queue, (progress, arm))
        lacking = (self._targets[arm] if progress < 1 else self._sampling.limit) - issued[arm]
        return Pull(arm, lacking, ahead=progress >= 1) if lacking > 0 else None

    def standings(self) -> list[Standing]:
        return self._question.standings()

    def advice(self) -> str:
        return self._question.advice()

    def _judge(self) -> Winners | list[OpenClaim]:
        return self._question.look()

    def _begin(self, plan: dict[int, int]) -> None:
        sizes = self._sampling.sizes
        self._round = list(plan)
        self._targets = [plan.get(arm, size) for arm, size in enumerate(sizes)]
        self._behind = {arm for arm in plan if sizes[arm] < plan[arm]}
        self._queue = sorted((sizes[arm] / plan[arm], arm) for arm in plan)
        self._overrun = False
