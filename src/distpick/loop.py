"""The one loop behind `identify` and `Race`: a strategy, a budget and a result."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from distpick.arguments import number, one_of, whole_number
from distpick.result import ArmSummary, Result
from distpick.rewards.base import Reward
from distpick.scores import Score
from distpick.strategies import STRATEGIES
from distpick.strategies.base import Goal, Pull, Standing, Winner
from distpick.tallies import Tally


class Question(NamedTuple):
    """The caller's options, checked."""

    names: tuple[Hashable, ...]
    reward: Reward
    sign: int
    method: str
    goal: Goal
    max_samples: int | None
    seed: int


def pose(
    names: Sequence[Hashable],
    maximize: object,
    minimize: object,
    delta: object,
    epsilon: object,
    method: object,
    max_samples: object,
    growth: object,
    rng: Any,
) -> Question:
    if len(names) < 2 or len(set(names)) < len(names):
        raise ValueError(f"arms must have two or more distinct names, not {list(names)!r}")
    if (maximize is None) == (minimize is None):
        raise ValueError("give exactly one of maximize= and minimize=")
    keyword, reward, sign = (
        ("maximize", maximize, 1) if minimize is None else ("minimize", minimize, -1)
    )
    if not isinstance(reward, Reward):
        raise ValueError(f"{keyword} must be a reward, such as Mean(bounds=(0, 1)), not {reward!r}")
    goal = Goal(
        number("delta", delta, above=0, below=1),
        number("epsilon", epsilon, at_least=0),
        None if growth is None else number("growth", growth, at_least=0),
    )
    return Question(
        tuple(names),
        reward,
        sign,
        one_of("method", method, tuple(STRATEGIES)),
        goal,
        None if max_samples is None else whole_number("max_samples", max_samples, at_least=1),
        _seed(rng),
    )


def _seed(rng: Any) -> int:
    if isinstance(rng, int | np.integer) and rng >= 0:
        return int(rng)
    try:
        return int(np.random.default_rng(rng).integers(2**63))
    except (TypeError, ValueError):
        raise ValueError(f"rng must be a seed from 0 up or a Generator, not {rng!r}") from None


class Loop:
    """Says what to sample next. Whoever owns it puts the samples into the tallies."""

    def __init__(self, question: Question, tallies: Sequence[Tally], cap: int) -> None:
        self._question = question
        self._tallies = tallies
        self._budget = question.max_samples or cap
        self._reward = question.reward.toward(question.sign)
        scores = [Score(self._reward, question.sign, tally) for tally in tallies]
        goal = question.goal._replace(budget=self._budget)
        self._strategy = STRATEGIES[question.method](scores, goal)
        self._move: Pull | Winner | None = None
        self._looked_at = -1

    def next_pull(self) -> Pull | None:
        """None once the race is over. A certificate is final."""
        total = sum([tally.size for tally in self._tallies])
        if total != self._looked_at and not isinstance(self._move, Winner):
            self._move, self._looked_at = self._strategy.look(), total
        if not isinstance(self._move, Pull) or total >= self._budget:
            return None
        return Pull(self._move.arm, min(self._move.samples, self._budget - total))

    def result(self) -> Result:
        running = self.next_pull() is not None
        question, standings = self._question, self._strategy.standings()
        contenders = [arm for arm, row in enumerate(standings) if row.contending]
        winner = self._move.arm if isinstance(self._move, Winner) else None
        seen = [arm for arm in contenders if self._tallies[arm].size]
        leader = winner
        if winner is None:
            leader = max(seen, key=lambda arm: standings[arm].estimate, default=None)
        elif winner not in contenders:
            contenders = sorted([*contenders, winner])
        return Result(
            status="undecided" if winner is None else "certified",
            reason=self._reason(winner is not None, running),
            best=None if winner is None else question.names[winner],
            leader=None if leader is None else question.names[leader],
            contenders=tuple(question.names[arm] for arm in contenders),
            reward=question.reward,
            delta=question.goal.delta,
            epsilon=question.goal.epsilon,
            seed=question.seed,
            _maximize=question.sign > 0,
            _arms={
                name: self._summary(tally, row)
                for name, tally, row in zip(question.names, self._tallies, standings, strict=True)
            },
        )

    def _summary(self, tally: Tally, row: Standing) -> ArmSummary:
        sign, (least, most) = self._question.sign, self._reward.range
        low, high = sorted((sign * row.low, sign * row.high))
        return ArmSummary(tally.size, sign * row.estimate, max(low, least), min(high, most))

    def _reason(self, certified: bool, running: bool) -> str:
        if certified:
            return "the stopping rule was met"
        if running:
            return "the race is still running"
        if self._question.max_samples:
            return f"max_samples={self._budget:,} was reached: raise it, or set epsilon"
        return (
            f"the cap of {self._budget:,} samples was reached, so the best arms may be tied: "
            "set epsilon to accept a near-best arm, or max_samples to go on for longer"
        )
