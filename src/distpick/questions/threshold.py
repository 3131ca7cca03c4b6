"""Which arms are better than a threshold, and which are worse? (docs/theory/questions.md)

This is the thresholding bandit, for any reward. δ covers all verdicts together.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from distpick.base.arguments import number
from distpick.base.margin import Margin
from distpick.base.strategy import Goal, Standing
from distpick.display.answers.threshold import AtLead, AtLevel
from distpick.display.notes import ON_THE_THRESHOLD
from distpick.evidence.levels import Preview
from distpick.questions.base import (
    Findings,
    OpenClaim,
    Position,
    Win,
    open_claims,
)
from distpick.questions.comparisons import Edges, comparisons, widened_if_undecided
from distpick.questions.each_arm import EachArm
from distpick.questions.options import Option, Setting, in_units, percentage
from distpick.sampling.base import Samples


class BeyondLevel(EachArm):
    """An arm has its verdict once its confidence sequence leaves the threshold, give or take ε."""

    options = ("threshold",)
    fewest_arms = 1
    answer = AtLevel
    on_a_tie = ON_THE_THRESHOLD

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal)
        self._level: float = goal.asked["threshold"].shift
        # An interval above the floor shows an arm to be better, and one below the ceiling worse.
        self._floor = goal.margin.lowered(self._level)
        self._ceiling = float(goal.margin.raised(self._level))
        self._deciding: dict[int, Standing] = {}

    @classmethod
    def checked(cls, asked: Mapping[str, Any], setting: Setting) -> dict[str, Option]:
        if isinstance(given := asked["threshold"], str):
            raise ValueError(
                f"without a baseline, threshold is a value of the reward, not {given!r}: "
                "for a rate of 5%, give 0.05"
            )
        least, most = setting.reward.toward(setting.sign).range
        value = number("without a baseline, threshold", given, at_least=least, at_most=most)
        if setting.margin.slope != 1 and value <= 0:
            raise ValueError(
                f"a percentage needs a positive threshold, not {value:g}: {in_units('epsilon')}"
            )
        return {"threshold": Option(value, Margin(setting.sign * value))}

    @property
    def nats(self) -> float:
        return self._goal.interval_nats

    def _judge(self, samples: Samples, arms: list[int]) -> list[bool | OpenClaim]:
        samples.guesses(arms)  # Here their evidence chooses the next bets.
        self._deciding.update(zip(arms, samples.standings(arms), strict=True))
        return [self._by_interval(samples, arm) for arm in arms]

    def _by_interval(self, samples: Samples, arm: int) -> bool | OpenClaim:
        row, (low, high) = self._deciding[arm], samples.limits(arm)
        is_better, is_worse = low > self._floor, high < self._ceiling
        if is_better or is_worse:
            return is_better and (not is_worse or row.estimate >= self._level)
        # Evidence grows as the square of the distance from the estimate.
        width, room = self._width_and_room(row)
        share = (room / width) ** 2 if 0 <= room < width < math.inf else 0
        return OpenClaim(arm, arm, (1 - share) * self._goal.interval_nats, Preview(0))

    def _win(self, arm: int, verdict: bool) -> Win:
        winner, loser = (arm, None) if verdict else (None, arm)
        return Win(winner, loser, self._goal.margin, self._goal.interval_nats, arm, self._level)

    def standings(self, samples: Samples) -> list[Standing]:
        """Each arm's standing. An end that gave a verdict is kept, since it holds at all times."""
        rows = super().standings(samples)
        for arm, verdict in self._verdicts.items():
            row, then = rows[arm], self._deciding[arm]
            if verdict and row.low < then.low <= row.estimate:
                rows[arm] = row._replace(low=then.low)
            if not verdict and row.estimate <= then.high < row.high:
                rows[arm] = row._replace(high=then.high)
        return rows

    def findings(self, position: Position) -> Findings:
        rows = position.standings
        needed = self._needed(position, dict(enumerate(map(self._width_and_room, rows))))
        # Values may have come since the last look, and an interval must not be ahead of a verdict.
        rows = [
            row._replace(low=min(row.low, self._floor), high=max(row.high, self._ceiling))
            if row.verdict is None
            else row
            for row in rows
        ]
        return Findings(rows, needed=needed)

    def _width_and_room(self, row: Standing) -> tuple[float, float]:
        """How far the interval reaches from the estimate toward the threshold, and may reach."""
        if row.estimate >= self._level:
            return row.estimate - row.low, row.estimate - self._floor
        return row.high - row.estimate, self._ceiling - row.estimate


class BeyondBaseline(EachArm):
    """The threshold is a lead over the baseline. Each verdict is a test of two arms."""

    options = "threshold", "baseline"
    answer = AtLead
    on_a_tie = ON_THE_THRESHOLD

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal)
        self._baseline: int = goal.asked["baseline"]
        self._threshold: Margin = goal.asked["threshold"]
        # An arm is better if the first raises it above the baseline, and worse if the second raises
        # the baseline above it.
        self._arm_wins = goal.margin.followed_by(self._threshold.inverse())
        self._baseline_wins = self._threshold.followed_by(goal.margin)
        # With no margin, an arm that is just on the threshold can be wronged in both ways.
        self._nats = goal.pair_nats + (0 if goal.margin else math.log(2))

    @classmethod
    def checked(cls, asked: Mapping[str, Any], setting: Setting) -> dict[str, Option]:
        """The threshold is the least lead over the baseline, in the good direction."""
        if isinstance(given := asked["threshold"], str):
            text, share = percentage("threshold", given, setting.reward)
            limits = (-100, 1e6) if setting.sign > 0 else (-1e6, 100)
            number("a percentage for threshold", 100 * share, above=limits[0], below=limits[1])
            lead = Option(text if share else 0.0, Margin(slope=1 + setting.sign * share))
        else:
            lead = Option(size := number("threshold", given), Margin(size))
        return {"threshold": lead, "baseline": setting.arm("baseline", asked["baseline"])}

    def _judge(self, samples: Samples, arms: list[int]) -> list[bool | OpenClaim]:
        base, nats = self._baseline, [self._nats] * len(arms)
        bar, *guesses = samples.guesses([base, *arms])
        seem_better = np.array(guesses) >= self._threshold.raised(bar)
        not_better = open_claims(samples, [(arm, base) for arm in arms], self._arm_wins, nats)
        not_worse = open_claims(samples, [(base, arm) for arm in arms], self._baseline_wins, nats)
        return list(map(self._by_claims, not_better, not_worse, seem_better.tolist()))

    @staticmethod
    def _by_claims(
        not_better: OpenClaim | None, not_worse: OpenClaim | None, seems_better: bool
    ) -> bool | OpenClaim:
        if not_better and not_worse:
            return not_better if seems_better else not_worse
        if not_better or not_worse:
            return not_better is None
        # Within ε of the threshold both claims may fall, and either verdict will do.
        return seems_better

    def _win(self, arm: int, verdict: bool) -> Win:
        if verdict:
            return Win(arm, self._baseline, self._arm_wins, self._nats, arm)
        return Win(self._baseline, arm, self._baseline_wins, self._nats, arm)

    def findings(self, position: Position) -> Findings:
        rows, base = position.standings, self._baseline
        edges = Edges(self._arm_wins, self._baseline_wins.inverse())
        gaps = {arm: self._width_and_room(rows[arm], rows[base]) for arm in self._judged}
        return Findings(
            widened_if_undecided(rows, base, edges),
            comparisons=comparisons(position, base, edges, self._nats, sought=True),
            needed=self._needed(position, gaps),
        )

    def _needed(
        self, position: Position, widths_and_rooms: dict[int, tuple[float, float]]
    ) -> tuple[float, float] | None:
        """The same with the baseline's own samples, which at most double the total."""
        needed = super()._needed(position, widths_and_rooms)
        return needed and (needed[0], 2 * needed[1])

    def _width_and_room(self, row: Standing, base: Standing) -> tuple[float, float]:
        room = max(
            self._arm_wins.raised(row.estimate) - base.estimate,
            self._baseline_wins.raised(base.estimate) - row.estimate,
        )
        return math.hypot(row.high - row.low, base.high - base.low) / 2, float(room)
