"""What the race asks of a strategy. Arms are positions in a list, and higher is better."""

import math
from typing import NamedTuple, Protocol


class Goal(NamedTuple):
    delta: float
    epsilon: float
    growth: float | None
    # The total at which the race ends, decided or not.
    budget: float = math.inf


class Pull(NamedTuple):
    arm: int
    samples: int


class Winner(NamedTuple):
    arm: int


class Standing(NamedTuple):
    """An arm's estimate, its interval, and whether it may still be the best."""

    estimate: float = math.nan
    low: float = -math.inf
    high: float = math.inf
    contending: bool = True


class Strategy(Protocol):
    def look(self) -> Pull | Winner:
        """Decide from the samples so far, which need not be the ones last asked for."""

    def standings(self) -> list[Standing]:
        """One per arm. The intervals hold together with probability at least 1 - δ."""
