"""Which k arms are best? The leaders must beat every other arm (docs/evidence.md)."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray

from distpick.base.margin import Margin
from distpick.base.strategy import Goal, Standing, Winners, best_of, contending_by_intervals
from distpick.questions.base import OpenClaim, Question
from distpick.sampling.base import Sampling

# A dropped arm returns once the race has grown by this factor.
_RETRIAL_GROWTH = 16
# With more open pairs than this for each arm, they are first tested in bulk.
_SCREENED_FROM = 4


class _Defeats:
    """For each victor, a mask of the arms that it has beaten."""

    def __init__(self, arms: int) -> None:
        self.by: dict[int, NDArray[np.bool_]] = defaultdict(lambda: np.zeros(arms, bool))
        self.suffered = np.zeros(arms, int)

    def add(self, victor: int, losers: int | NDArray[np.int_]) -> None:
        self.suffered[losers] += ~self.by[victor][losers]
        self.by[victor][losers] = True

    def pardon(self, arm: int) -> None:
        self.suffered[arm] = 0
        for beaten in self.by.values():
            beaten[arm] = False


class Best(Question):
    """With ε > 0 the best arm may be beaten too, so such a defeat counts only for its victor.

    An arm is out once k arms have beaten it outright.
    """

    def __init__(self, sampling: Sampling, goal: Goal) -> None:
        super().__init__(sampling, goal)
        self._defeats = _Defeats(goal.arms)
        self._outright = _Defeats(goal.arms) if goal.margin else self._defeats
        self._tried_outright = [0] * goal.arms
        self._retrial_at: dict[int, int] = {}
        # A nat more for each retrial, so that old bad luck cannot decide them all.
        self._thresholds = np.full(goal.arms, goal.threshold)

    def is_out(self, arm: int) -> bool:
        return bool(self._outright.suffered[arm] >= self._goal.winners)

    def look(self) -> Winners | list[OpenClaim]:
        arms = [arm for arm in range(self._goal.arms) if not self.is_out(arm)]
        ranked = best_of(arms, len(arms), self._sampling.guess)
        leaders, rivals = ranked[: self._goal.winners], ranked[self._goal.winners :]
        if not rivals:
            return Winners(tuple(leaders))
        standing = self._screened(leaders, np.array(rivals))
        claims: dict[tuple[int, int], OpenClaim] = {}
        # Each arm meets its opponents from the hardest on. A claim that stands keeps it sampled.
        for column in np.argsort(rivals):
            rows = np.flatnonzero(standing[:, column])[::-1]
            self._until_one_stands(((leaders[row], rivals[column]) for row in rows), claims)
        for leader, row in zip(leaders, standing, strict=True):
            self._until_one_stands(((leader, rivals[at]) for at in np.flatnonzero(row)), claims)
        standing_claims = [claim for claim in claims.values() if not self.is_out(claim.rival)]
        if not standing_claims:
            # A claim that was set aside as its rival dropped out may have hidden others.
            return self.look() if claims else Winners(tuple(leaders))
        if not self._goal.margin:
            return standing_claims
        self._drop_outright(leaders, rivals)
        least_sure = max(standing_claims, key=lambda claim: claim.lacking).leader
        return self._replacing(least_sure, leaders, rivals, claims) or standing_claims

    def grant_retrials(self, total: int) -> None:
        """If bad luck drops the best arm, the rest may be tied, and would race to the cap."""
        if self._goal.margin or not self._sampling.allows_retrials():
            return
        for arm in filter(self.is_out, range(self._goal.arms)):
            if total >= self._retrial_at.setdefault(arm, _RETRIAL_GROWTH * total):
                del self._retrial_at[arm]
                self._defeats.pardon(arm)
                self._thresholds[arm] += 1

    def standings(self) -> list[Standing]:
        rows = super().standings()
        if not self._goal.margin:
            return rows
        parted = contending_by_intervals(rows, self._goal.winners)
        return [new if old.contending else old for old, new in zip(rows, parted, strict=True)]

    def _screened(self, leaders: list[int], rivals: NDArray[np.int_]) -> NDArray[np.bool_]:
        """Which leader has yet to beat which rival."""
        standing = ~np.array([self._defeats.by[leader][rivals] for leader in leaders])
        rows, columns = np.flatnonzero(standing.any(axis=1)), np.flatnonzero(standing.any(axis=0))
        if standing.sum() > _SCREENED_FROM * (len(rows) + len(columns)):
            front, back = [leaders[row] for row in rows], rivals[columns]
            evidence = self._sampling.screen(front, back.tolist(), self._goal.margin)
            for row, beaten in zip(rows, evidence >= self._thresholds[back], strict=True):
                self._defeats.add(leaders[row], back[beaten])
                standing[row, columns[beaten]] = False
        return standing

    def _until_one_stands(
        self, pairs: Iterable[tuple[int, int]], claims: dict[tuple[int, int], OpenClaim]
    ) -> OpenClaim | None:
        for leader, rival in pairs:
            if self._defeats.by[leader][rival] or self.is_out(rival):
                continue
            if claim := claims.get((leader, rival)) or self._try(leader, rival, self._goal.margin):
                claims[leader, rival] = claim
                return claim
            self._defeats.add(leader, rival)
        return None

    def _replacing(
        self,
        leader: int,
        leaders: list[int],
        rivals: list[int],
        claims: dict[tuple[int, int], OpenClaim],
    ) -> Winners | None:
        """A rival within ε may be surer than a leader, above all where quantiles tie."""
        guess, others = self._sampling.guess, [arm for arm in leaders if arm != leader]
        losers = [leader, *rivals]
        for arm in filterfalse(self.is_out, rivals):
            if self._goal.margin.raised(guess(arm)) <= guess(leader):
                break
            pairs = ((one, loser) for loser in losers if loser != arm for one in (arm, *others))
            if not (claim := self._until_one_stands(pairs, claims)):
                return Winners((*others, arm))
            # It will likely stop the next one too, which saves m² tests.
            losers.remove(claim.rival)
            losers.insert(0, claim.rival)
        return None

    def _try(self, leader: int, rival: int, margin: Margin) -> OpenClaim | None:
        return self._standing_claim(leader, rival, margin, self._thresholds[rival])

    def _drop_outright(self, leaders: list[int], rivals: list[int]) -> None:
        """Only after a defeat within ε, so that each pair still takes one share of δ."""
        for rival in rivals:
            if self._defeats.suffered[rival] < len(leaders):
                continue
            if (size := self._sampling.sizes[rival]) == self._tried_outright[rival]:
                continue
            self._tried_outright[rival] = size
            for leader in reversed(leaders):
                if not self._defeats.by[leader][rival] or self._try(leader, rival, Margin()):
                    break
                self._outright.add(leader, rival)
