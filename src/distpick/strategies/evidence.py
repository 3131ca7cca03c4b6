"""Race the arms in rounds, and drop a rival once the leader's evidence against it is certified."""

import math
from collections import defaultdict
from collections.abc import Sequence

from distpick.evidence.base import Negated
from distpick.evidence.levels import Duel, Glance, lower_limit
from distpick.scores import Score
from distpick.strategies.base import Goal, Pull, Standing, Winner

DEFAULT_GROWTH = 0.05

# A round adds this share of the samples for each nat that the closest duel lacks, within limits.
# These constants, like all of the planning, change the cost of an answer and never its validity.
_STEP_PER_NAT = 0.04
_LEAST_STEP, _MOST_STEP = 0.02, 0.3


class EvidenceRace:
    def __init__(self, scores: Sequence[Score], goal: Goal) -> None:
        self._scores, self._goal = scores, goal
        self._growth = DEFAULT_GROWTH if goal.growth is None else goal.growth
        self._threshold = math.log(len(scores) - 1) - math.log(goal.delta)
        self._interval_nats = math.log(2 * len(scores)) - math.log(goal.delta)
        self._evidence = [score.evidence(self._interval_nats) for score in scores]
        self._guesses = [math.nan] * len(scores)
        self._updated_at = [0] * len(scores)
        self._targets = [1] * len(scores)
        # With ε = 0 a beaten arm is out for good. With ε > 0 it is out only for that leader.
        self._excluded: set[int] = set()
        self._beaten_by: dict[int, set[int]] = defaultdict(set)

    def look(self) -> Pull | Winner:
        sizes = [score.tally.size for score in self._scores]
        if 0 in sizes:
            return Pull(sizes.index(0), 1)
        if self._round_is_over(sizes):
            leader, glances = self._duel_all()
            if not glances:
                return Winner(leader)
            self._targets = self._plan(sizes, leader, glances)
        behind = [arm for arm, size in enumerate(sizes) if size < self._targets[arm]]
        arm = min(behind, key=lambda arm: sizes[arm] / self._targets[arm])
        batch = max(1, int(self._growth * sizes[arm]))
        return Pull(arm, min(batch, self._targets[arm] - sizes[arm]))

    def standings(self) -> list[Standing]:
        rows = [self._standing(arm) for arm in range(len(self._scores))]
        if not self._goal.epsilon:
            return [row._replace(contending=a not in self._excluded) for a, row in enumerate(rows)]
        bar = max(row.low for row in rows)
        return [row._replace(contending=row.high >= bar) for row in rows]

    def _round_is_over(self, sizes: list[int]) -> bool:
        """Its plan is met, or the caller went well past it, or no more samples will come."""
        progress = [size / target for size, target in zip(sizes, self._targets, strict=True)]
        spent = sum(sizes) >= self._goal.budget
        return min(progress) >= 1 or max(progress) > 1 + _LEAST_STEP or spent

    def _duel_all(self) -> tuple[int, dict[int, Glance]]:
        """The leader, and its duel with each rival that it has yet to beat."""
        arms = [arm for arm in range(len(self._scores)) if arm not in self._excluded]
        leader = max(arms, key=self._guess)
        epsilon, glances = self._goal.epsilon, {}
        beaten = self._beaten_by[leader] if epsilon else self._excluded
        for rival in arms:
            if rival == leader or rival in beaten:
                continue
            guesses = self._guesses[leader], self._guesses[rival]
            pair = self._evidence[leader], self._evidence[rival]
            duel = Duel(*pair, guesses, epsilon, self._scores[leader].range)
            glance = duel.glance()
            if glance.evidence >= self._threshold and duel.reaches(self._threshold):
                beaten.add(rival)
            else:
                glances[rival] = glance
        return leader, glances

    def _plan(self, sizes: list[int], leader: int, glances: dict[int, Glance]) -> list[int]:
        """Sizes for the next round: Neyman's allocation, with variances read off the evidence."""
        shares = {leader: 1.0}
        for rival, glance in glances.items():
            ease = (1 + glance.rival_alone) / (1 + glance.leader_alone)
            shares[rival] = math.sqrt(sizes[rival] / sizes[leader] / ease)
        lacking = self._threshold - max(glance.evidence for glance in glances.values())
        step = min(max(_STEP_PER_NAT * lacking, _LEAST_STEP), _MOST_STEP)
        step = max(step, self._goal.growth or 0)
        scale = (1 + step) * min(sizes[arm] / share for arm, share in shares.items())
        targets = list(sizes)
        for arm, share in shares.items():
            if (wanted := math.ceil(scale * share)) > sizes[arm]:
                targets[arm] = self._evidence[arm].checkpoint(wanted)
        return targets

    def _guess(self, arm: int) -> float:
        if (size := self._scores[arm].tally.size) != self._updated_at[arm]:
            self._guesses[arm], self._updated_at[arm] = self._evidence[arm].update(), size
        return self._guesses[arm]

    def _standing(self, arm: int) -> Standing:
        score, evidence, nats = self._scores[arm], self._evidence[arm], self._interval_nats
        if not score.tally.size:
            return Standing()
        self._guess(arm)
        estimate, (least, most) = score.estimate(nats), score.range
        low = lower_limit(evidence, estimate, least, nats)
        return Standing(estimate, low, -lower_limit(Negated(evidence), -estimate, -most, nats))
