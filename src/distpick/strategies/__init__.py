"""Strategies: which arm to sample next, and when to stop."""

from collections.abc import Callable, Sequence

from distpick.scores import Score
from distpick.strategies.base import Goal, Strategy
from distpick.strategies.elimination import Elimination
from distpick.strategies.evidence import EvidenceRace
from distpick.strategies.lucb import LUCB
from distpick.strategies.successive_rejects import SuccessiveRejects

StrategyType = Callable[[Sequence[Score], Goal], Strategy]

STRATEGIES: dict[str, StrategyType] = {
    "evidence": EvidenceRace,
    "lucb": LUCB,
    "elimination": Elimination,
    "successive-rejects": SuccessiveRejects,
}
