"""Independent values that are all there will be, so that δ need cover only one look."""

from collections.abc import Mapping, Sequence

from distpick.base.arguments import Floats
from distpick.base.margin import Margin
from distpick.base.strategy import Goal, Standing
from distpick.distributions.laws import Law
from distpick.evidence.final import OneLook
from distpick.evidence.levels import PairTest
from distpick.rewards.base import Reward
from distpick.sampling.base import Batch, Sampling, unscreened
from distpick.sampling.sequences import interval_nats
from distpick.sampling.shuffled import Shuffled


class Final(Shuffled):
    """A reward with no rule for one look keeps its usual one (docs/few-values.md)."""

    def __init__(
        self, reward: Reward, sign: int, goal: Goal, laws: Mapping[int, Law] | None = None
    ) -> None:
        super().__init__(reward, sign, goal, laws)
        self._looks: dict[int, OneLook | None] = {}
        self._standings: dict[int, Standing] = {}

    def add(self, arm: int, batch: Batch) -> None:
        super().add(arm, batch)
        self._looks.pop(arm, None)
        self._standings.pop(arm, None)

    def standing(self, arm: int) -> Standing:
        if not (look := self._look(arm)):
            return super().standing(arm)
        if arm not in self._standings:
            nats = interval_nats(self.goal)
            self._standings[arm] = Standing(self.estimate(arm, nats), *look.interval(nats))
        return self._standings[arm]

    def test(self, leader: int, rival: int, margin: Margin) -> PairTest:
        front, back = self._look(leader), self._look(rival)
        return front.test(back, margin) if front and back else super().test(leader, rival, margin)

    def screen(self, leaders: Sequence[int], rivals: Sequence[int], margin: Margin) -> Floats:
        """The usual screen would be a second test of each pair, and δ pays for one."""
        if self._look(leaders[0]):
            return unscreened(leaders, rivals)
        return super().screen(leaders, rivals, margin)

    def _look(self, arm: int) -> OneLook | None:
        if arm not in self._looks and self.seen[arm]:
            self._looks[arm] = self.reward.one_look(self.tallies[arm], self.sign)
        return self._looks.get(arm)


def gains_by_being_final(sampling: Sampling) -> bool:
    """Whether `Final` would treat these independent values better: by its rule, or by a shuffle."""
    reward, tally = sampling.reward, sampling.tallies[0]
    if reward.one_look(tally, sampling.sign):
        return not isinstance(sampling, Final)
    evidence = reward.evidence(tally, sampling.goal.threshold)
    return evidence.needs_batches and not isinstance(sampling, Shuffled)
