"""Is any arm worse than the baseline by more than ε? (docs/theory/questions.md)"""

import math
from collections.abc import Mapping
from typing import Any

from distpick.base.strategy import SPARE, SPARED_NATS, Certificate, Goal, Standing
from distpick.display.answers.baseline import Gate
from distpick.display.notes import Note
from distpick.display.reasons import NO_MARGIN
from distpick.questions.base import (
    Findings,
    OpenClaim,
    Position,
    Question,
    Win,
    open_claim,
    open_claims,
)
from distpick.questions.comparisons import Edges, comparisons, widened_if_undecided
from distpick.questions.leads import proved_lead
from distpick.questions.needed import needed_by_contenders
from distpick.questions.options import Option, Setting
from distpick.sampling.base import Samples


class AgainstBaseline(Question):
    """A regression gate: it passes if no arm is worse than the baseline by more than ε.

    A pass needs every arm cleared, so it is an intersection-union test, and δ is not split. One
    worse arm is enough for a regression, so those tests share δ.
    """

    options = ("baseline",)
    asks = "asks whether any arm is worse"
    answer = Gate

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal)
        self._baseline: int = goal.asked["baseline"]
        self._others = [arm for arm in range(goal.arms) if arm != goal.baseline]
        self._verdicts: dict[int, bool] = {}
        self._pass_nats = self._interval_nats = goal.pair_nats
        if goal.pairs * goal.questions > 1:
            # A pass cuts the intervals, which is a second risk as it takes less evidence.
            self._pass_nats = SPARED_NATS - math.log(goal.delta)
            self._interval_nats = goal.nats(SPARE * goal.pairs)

    @classmethod
    def checked(cls, asked: Mapping[str, Any], setting: Setting) -> dict[str, Option]:
        return {"baseline": setting.arm("baseline", asked["baseline"])}

    def is_out(self, arm: int) -> bool:
        return self._verdicts.get(arm, False)

    def look(self, samples: Samples) -> Certificate | list[OpenClaim]:
        goal, base = self._goal, self._baseline
        arms = [arm for arm in self._others if self._is_open(samples, arm)]
        (bar, *guesses), claims, worse = samples.guesses([base, *arms]), [], []
        ahead, behind = [(arm, base) for arm in arms], [(base, arm) for arm in arms]
        for arm, guess, too_bad, good_enough in zip(
            arms,
            guesses,
            open_claims(samples, ahead, goal.margin, [self._pass_nats] * len(arms)),
            open_claims(samples, behind, goal.margin.inverse(), [goal.pair_nats] * len(arms)),
            strict=True,
        ):
            if not good_enough:
                self._verdicts[arm] = False
                worse.append(arm)
            elif not too_bad or self._is_exact(samples, arm):
                self._verdicts[arm] = True
            else:
                claims.append(too_bad if goal.margin.raised(guess) >= bar else good_enough)
        if worse or not claims:
            return Certificate(tuple(worse), passed=not worse)
        return claims

    def standings(self, samples: Samples) -> list[Standing]:
        """Each arm's standing. All still contend, since clearing one says nothing against it."""
        rows = samples.standings(range(self._goal.arms))
        return [row._replace(verdict=self._verdict(samples, arm)) for arm, row in enumerate(rows)]

    def _verdict(self, samples: Samples, arm: int) -> bool | None:
        """The verdict to report. Without a pass, an arm must clear its own share of δ."""
        goal, verdict = self._goal, self._verdicts.get(arm)
        has_passed = sum(self._verdicts.values()) == len(self._others)
        if not verdict or has_passed:
            return verdict
        if self._is_exact(samples, arm):
            return not Win(self._baseline, arm, goal.margin.inverse(), goal.pair_nats, arm).holds(
                samples
            )
        return (
            None if open_claim(samples, arm, self._baseline, goal.margin, goal.pair_nats) else True
        )

    def _is_open(self, samples: Samples, arm: int) -> bool:
        """An arm that was cleared by luck is judged again once nothing is left to chance."""
        return arm not in self._verdicts or self._is_exact(samples, arm)

    def _is_exact(self, samples: Samples, arm: int) -> bool:
        return samples.is_exact(arm) and samples.is_exact(self._baseline)

    def findings(self, position: Position) -> Findings:
        margin, base, certificate = self._goal.margin, self._baseline, position.certificate
        rows, lead = position.standings, proved_lead(position)
        edges = Edges(margin, margin)
        found = Findings(
            widened_if_undecided(rows, base, edges),
            lead,
            comparisons=comparisons(position, base, edges, self._interval_nats, sought=False),
        )
        if certificate is None:
            scores = [float(margin.raised(rows[arm].estimate)) for arm in self._others]
            room = min(abs(score - rows[base].estimate) for score in scores)
            return found._replace(needed=needed_by_contenders(position, lead, room))
        return found

    def certified(self, row: Standing, arm: int, certificate: Certificate) -> Standing:
        verdict = False if arm in certificate.arms else certificate.passed or row.verdict or None
        return row if arm == self._baseline else row._replace(verdict=verdict)

    def advice(self) -> list[Note]:
        return [] if self._goal.margin else [NO_MARGIN]

    def objection(self, position: Position) -> str | None:
        """A margin that is as large as the baseline's value was meant as a percentage."""
        samples, shift, end = position.samples, self._goal.margin.shift, position.certificate
        value = samples.sign * position.standings[self._baseline].estimate
        if not samples.reward.is_monotone or not 0 < value <= shift:
            return None
        if samples.extremes(self._baseline)[0] < 0 or (end and end.passed is False):
            return None
        return (
            f"epsilon is {shift:g} in the values' units, which is at least the baseline's own "
            f"value of {value:.4g}, so the gate could hardly fail. Give a percentage with its "
            f"sign, such as {min(shift, 50):g}%"
        )

    def wins(self, position: Position) -> list[Win]:
        goal, base, rows = self._goal, self._baseline, position.standings
        has_passed = position.certificate and position.certificate.passed
        return [
            Win(arm, base, goal.margin, self._pass_nats if has_passed else goal.pair_nats, arm)
            if rows[arm].verdict
            else Win(base, arm, goal.margin.inverse(), goal.pair_nats, arm)
            for arm in self._others
            if rows[arm].verdict is not None
        ]
