"""What the questions share that give each arm a verdict of its own."""

from abc import abstractmethod

from distpick.base.strategy import Certificate, Goal, Standing
from distpick.questions.base import Findings, OpenClaim, Position, Question, Win
from distpick.questions.needed import samples_needed
from distpick.sampling.base import Samples


class EachArm(Question):
    """Every arm but a baseline gets a verdict of its own, and is then sampled no more."""

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal)
        self._judged = [arm for arm in range(goal.arms) if arm != goal.baseline]
        self._verdicts: dict[int, bool] = {}

    @abstractmethod
    def _judge(self, samples: Samples, arms: list[int]) -> list[bool | OpenClaim]:
        """Each arm's verdict, or the open claim that prevents one."""

    @abstractmethod
    def _win(self, arm: int, verdict: bool) -> Win:
        """What that verdict rests on, which the checks on the values then test again."""

    def wins(self, position: Position) -> list[Win]:
        verdicts = {arm: position.standings[arm].verdict for arm in self._judged}
        return [self._win(arm, one) for arm, one in verdicts.items() if one is not None]

    def is_out(self, arm: int) -> bool:
        return arm in self._verdicts

    def look(self, samples: Samples) -> Certificate | list[OpenClaim]:
        arms, claims = [arm for arm in self._judged if arm not in self._verdicts], []
        for arm, found in zip(arms, self._judge(samples, arms), strict=True):
            if isinstance(found, OpenClaim):
                claims.append(found)
            else:
                self._verdicts[arm] = found
        return claims or Certificate(tuple(arm for arm in self._judged if self._verdicts[arm]))

    def standings(self, samples: Samples) -> list[Standing]:
        rows = samples.standings(range(self._goal.arms))
        return [row._replace(verdict=self._verdicts.get(arm)) for arm, row in enumerate(rows)]

    def findings(self, position: Position) -> Findings:
        return Findings(position.standings)

    def _needed(
        self, position: Position, widths_and_rooms: dict[int, tuple[float, float]]
    ) -> tuple[float, float] | None:
        """The further samples needed, summed over the arms that have no verdict."""
        ranges = [
            samples_needed(position.samples, [arm], *widths_and_rooms[arm])
            for arm in self._judged
            if position.standings[arm].verdict is None
        ]
        lows, highs = zip(*ranges, strict=True) if ranges else ((), ())
        return (sum(lows), sum(highs)) if ranges else None
