"""Which k arms are best? The leaders must beat every other arm (docs/theory/evidence.md)."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray

from distpick.base.margin import Margin
from distpick.base.strategy import Certificate, Goal, Standing, best_of
from distpick.display.answers.best import BestArms
from distpick.questions.base import (
    Findings,
    OpenClaim,
    Position,
    Question,
    Win,
    open_claim,
    open_claims,
)
from distpick.questions.best_findings import findings_on_the_best
from distpick.questions.leads import rivals_of
from distpick.sampling.base import Samples

# A dropped arm returns once the race has grown by this factor.
_RETRIAL_GROWTH = 16
# A claim that lacks at most so many nats is tested at every look.
_NEAR = 2
# With more open pairs than this for each arm, they are first tested in bulk.
_SCREENED_FROM = 4

# The open claims of one look, by leader and rival.
_Claims = dict[tuple[int, int], OpenClaim]


class _Defeats:
    """For each victor, a mask of the arms that it has beaten."""

    def __init__(self, arms: int) -> None:
        self.by: dict[int, NDArray[np.bool_]] = defaultdict(lambda: np.zeros(arms, bool))
        self.suffered = np.zeros(arms, int)

    def add(self, victor: int, losers: int | NDArray[np.int_]) -> None:
        self.suffered[losers] += ~self.by[victor][losers]
        self.by[victor][losers] = True

    def forget(self, arm: int) -> None:
        self.suffered[arm] = 0
        for beaten in self.by.values():
            beaten[arm] = False


class Best(Question):
    """The best k arms, by tests of pairs. An arm is out once k arms have beaten it outright.

    With ε > 0 even the best arm may be beaten with the help of the margin, so such a defeat only
    helps to certify its victor.
    """

    answer = BestArms

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal)
        self._defeats = _Defeats(goal.arms)
        self._outright = _Defeats(goal.arms) if goal.margin else self._defeats
        self._tried_outright = [0] * goal.arms
        self._retrial_at = np.full(goal.arms, np.inf)
        # Each arm's threshold. It rises by a nat at each retrial, so that old bad luck cannot
        # decide them all.
        self._nats = np.full(goal.arms, goal.pair_nats)
        # By pair, an open claim, and the sizes of its two arms from which it is worth a new test.
        self._resting: dict[tuple[int, int], tuple[OpenClaim, float, float]] = {}

    def is_out(self, arm: int) -> bool:
        return bool(self._outright.suffered[arm] >= self._goal.winners)

    def look(self, samples: Samples) -> Certificate | list[OpenClaim]:
        arms = self._still_in()
        guesses = dict(zip(arms, samples.guesses(arms), strict=True))
        ranked = best_of(arms, len(arms), guesses.__getitem__)
        leaders, rivals = ranked[: self._goal.winners], ranked[self._goal.winners :]
        if not rivals:
            return Certificate(tuple(leaders))
        claims = self._open_claims(samples, leaders, rivals)
        still_in = set(self._still_in())
        still_open = [claim for claim in claims.values() if claim.rival in still_in]
        if claims and not still_open:
            # A claim that was set aside as its rival dropped out may have hidden others.
            return self.look(samples)
        if self._goal.margin:
            self._drop_outright(samples, leaders, rivals)
        if not still_open:
            return Certificate(tuple(leaders))
        if not self._goal.margin:
            return still_open
        least_sure = max(still_open, key=lambda claim: claim.lacking).leader
        return self._certify_substitute(samples, least_sure, leaders, rivals, claims) or still_open

    def grant_retrials(self, samples: Samples) -> None:
        """Let dropped arms back in. If bad luck dropped the best, the rest may tie for ever."""
        if self._goal.margin or not samples.allows_retrials():
            return
        if not (is_out := self._are_out()).any():
            return
        total, due = sum(samples.sizes), self._retrial_at
        due[is_out & (due == np.inf)] = _RETRIAL_GROWTH * total
        for arm in np.flatnonzero(total >= due).tolist():
            due[arm] = np.inf
            self._defeats.forget(arm)
            self._nats[arm] += 1

    def wake_claims(self) -> None:
        self._resting.clear()

    def standings(self, samples: Samples) -> list[Standing]:
        rows = samples.standings(range(self._goal.arms))
        return [row._replace(contending=not self.is_out(arm)) for arm, row in enumerate(rows)]

    def wins(self, position: Position) -> list[Win]:
        """Of several leaders, the last one's wins, and each one's win over the best of the rest."""
        if not position.certificate:
            return []
        (*others, last), rivals = position.leaders, rivals_of(position)
        pairs = [*((last, rival) for rival in rivals), *((arm, rivals[0]) for arm in others)]
        return [Win(*pair, self._goal.margin, self._goal.pair_nats, pair[1]) for pair in pairs]

    def findings(self, position: Position) -> Findings:
        return findings_on_the_best(position)

    def certified(self, row: Standing, arm: int, certificate: Certificate) -> Standing:
        return row if self._goal.margin else row._replace(contending=arm in certificate.arms)

    def _are_out(self) -> NDArray[np.bool_]:
        return self._outright.suffered >= self._goal.winners

    def _still_in(self) -> list[int]:
        return list((~self._are_out()).nonzero()[0].tolist())

    def _open_claims(self, samples: Samples, leaders: list[int], rivals: list[int]) -> _Claims:
        """Test each arm against its opponents, hardest first, until one claim stays open."""
        if len(leaders) == 1:
            beaten = self._defeats.by[leader := leaders[0]].tolist()
            return self._tested(
                samples, [(leader, arm) for arm in sorted(rivals) if not beaten[arm]]
            )
        unbeaten = self._unbeaten_pairs(samples, leaders, np.array(rivals))
        of_rivals = [
            [(leaders[row], rivals[column]) for row in np.flatnonzero(unbeaten[:, column])[::-1]]
            for column in np.argsort(rivals)
        ]
        of_leaders = [
            [(leader, rivals[column]) for column in np.flatnonzero(row)]
            for leader, row in zip(leaders, unbeaten, strict=True)
        ]
        claims: _Claims = {}
        for queues in of_rivals, of_leaders:
            self._first_open_claims(samples, queues, claims)
        return claims

    def _unbeaten_pairs(
        self, samples: Samples, leaders: list[int], rivals: NDArray[np.int_]
    ) -> NDArray[np.bool_]:
        """A mask of which leader has yet to beat which rival, after any tests in bulk."""
        unbeaten = ~np.array([self._defeats.by[leader][rivals] for leader in leaders])
        rows, columns = np.flatnonzero(unbeaten.any(axis=1)), np.flatnonzero(unbeaten.any(axis=0))
        if unbeaten.sum() > _SCREENED_FROM * (len(rows) + len(columns)):
            front, back = [leaders[row] for row in rows], rivals[columns]
            evidence = samples.screen(front, back.tolist(), self._goal.margin)
            for row, beaten in zip(rows, evidence >= self._nats[back], strict=True):
                self._defeats.add(leaders[row], back[beaten])
                unbeaten[row, columns[beaten]] = False
        return unbeaten

    def _first_open_claims(
        self, samples: Samples, queues: Iterable[Iterable[tuple[int, int]]], claims: _Claims
    ) -> list[OpenClaim]:
        """Test the pairs of each queue in turn, up to its first open claim. Queues go together."""

        def is_unsettled(pair: tuple[int, int]) -> bool:
            return not (self._defeats.by[pair[0]][pair[1]] or self.is_out(pair[1]))

        waiting, found = [filter(is_unsettled, queue) for queue in queues], []
        while heads := [(pair, queue) for queue in waiting if (pair := next(queue, None))]:
            claims |= self._tested(samples, [*{pair: 0 for pair, _ in heads if pair not in claims}])
            found += [claims[pair] for pair, _ in heads if pair in claims]
            waiting = [queue for pair, queue in heads if pair not in claims]
        return found

    def _tested(self, samples: Samples, pairs: list[tuple[int, int]]) -> _Claims:
        """Record each defeat, and return the open claims. To skip a test is always safe."""
        sizes, resting = samples.sizes, self._resting
        due = [
            pair
            for pair in pairs
            if not (rest := resting.get(pair))
            or sizes[pair[0]] >= rest[1]
            or sizes[pair[1]] >= rest[2]
        ]
        nats = self._nats[[rival for _, rival in due]].tolist()
        for pair, claim in zip(
            due, open_claims(samples, due, self._goal.margin, nats), strict=True
        ):
            if claim:
                rests = samples.lets_claims_rest and claim.lacking > _NEAR
                # Evidence grows in proportion to the samples, and so faster at a high threshold.
                growth = 1 + min(claim.step, claim.lacking / (3 * nats[0])) if rests else 1
                ours, theirs = growth * sizes[pair[0]], growth * sizes[pair[1]]
                resting[pair] = claim, min(ours, samples.limit), min(theirs, samples.limit)
            else:
                resting.pop(pair, None)
                self._defeats.add(*pair)
        return {pair: resting[pair][0] for pair in pairs if pair in resting}

    def _certify_substitute(
        self, samples: Samples, leader: int, leaders: list[int], rivals: list[int], claims: _Claims
    ) -> Certificate | None:
        """Try to certify a rival that is within ε of `leader` in its place.

        Such a rival may be easier to certify, above all where quantiles tie.
        """
        others = [arm for arm in leaders if arm != leader]
        losers = [leader, *rivals]
        for arm in filterfalse(self.is_out, rivals):
            if self._goal.margin.raised(samples.guess(arm)) <= samples.guess(leader):
                break
            pairs = ((one, loser) for loser in losers if loser != arm for one in (arm, *others))
            if not (found := self._first_open_claims(samples, [pairs], claims)):
                self._drop_outright(samples, [*others, arm], [x for x in losers if x != arm])
                return Certificate((*others, arm))
            # This loser will likely stop the next arm too, so trying it first saves m² tests.
            losers.remove(found[0].rival)
            losers.insert(0, found[0].rival)
        return None

    def _drop_outright(self, samples: Samples, leaders: list[int], rivals: list[int]) -> None:
        """Test rivals with no margin, so as to drop them.

        A pair is tested so only after a defeat with the margin, and thus takes one share of δ.
        """
        for rival in rivals:
            if self._defeats.suffered[rival] < len(leaders):
                continue
            if (size := samples.sizes[rival]) == self._tried_outright[rival]:
                continue
            self._tried_outright[rival] = size
            for leader in reversed(leaders):
                if not self._defeats.by[leader][rival] or open_claim(
                    samples, leader, rival, Margin(), self._nats[rival]
                ):
                    break
                self._outright.add(leader, rival)
