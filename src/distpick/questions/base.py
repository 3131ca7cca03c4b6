"""What a question gives a strategy."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from distpick.base.margin import Margin
from distpick.base.strategy import Goal, Standing, Winners
from distpick.evidence.levels import Preview
from distpick.sampling.base import Sampling


class OpenClaim(NamedTuple):
    """That `leader` is not good enough against `rival`. Refuting it takes `lacking` more nats."""

    leader: int
    rival: int
    lacking: float
    preview: Preview


class Question(ABC):
    def __init__(self, sampling: Sampling, goal: Goal) -> None:
        self._sampling, self._goal = sampling, goal

    @abstractmethod
    def look(self) -> Winners | list[OpenClaim]:
        """The answer, or claims that stand in its way. Every arm has a value."""

    def is_out(self, arm: int) -> bool:
        """True if the answer needs no more of this arm."""
        return False

    def contends(self, arm: int) -> bool:
        return not self.is_out(arm)

    def grant_retrials(self, total: int) -> None:  # noqa: B027 (most questions drop no arm)
        """Bring back arms that were dropped long before the race had `total` samples."""

    def standings(self) -> list[Standing]:
        rows = map(self._sampling.standing, range(self._goal.arms))
        return [row._replace(contending=self.contends(arm)) for arm, row in enumerate(rows)]

    def advice(self) -> str:
        fewest = min(n for arm, n in enumerate(self._sampling.seen) if not self.is_out(arm))
        return self._sampling.reward.advice(self._goal.threshold, fewest)

    def _standing_claim(
        self, leader: int, rival: int, margin: Margin, threshold: float
    ) -> OpenClaim | None:
        """The claim, unless it is refuted."""
        test = self._sampling.test(leader, rival, margin)
        preview = test.preview()
        if preview.evidence >= threshold and test.rejects(threshold):
            return None
        return OpenClaim(leader, rival, threshold - preview.evidence, preview)
