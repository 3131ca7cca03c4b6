"""What a question gives a strategy, and what it gives a result."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, ClassVar, NamedTuple

import numpy as np

from distpick.base.margin import Margin
from distpick.base.strategy import Certificate, Goal, Standing
from distpick.display.answers.base import Answer
from distpick.display.notes import TIED_QUANTILES, Note
from distpick.display.report import Comparison
from distpick.evidence.levels import Preview
from distpick.questions.options import Option, Setting
from distpick.sampling.base import Samples

_STEP_PER_NAT, LEAST_STEP, _MOST_STEP = 0.04, 0.02, 0.3


class OpenClaim(NamedTuple):
    """A claim that is not yet refuted: `leader` is no better than `rival`, given the margin.

    `lacking` is roughly the further evidence that it takes to refute it, in nats.
    """

    leader: int
    rival: int
    lacking: float
    preview: Preview

    @property
    def step(self) -> float:
        """The share by which its arms' samples should grow before it is tested again."""
        step = _STEP_PER_NAT * self.lacking
        return LEAST_STEP if step < LEAST_STEP else step if step < _MOST_STEP else _MOST_STEP


class Win(NamedTuple):
    """A part of a verdict: the winner's score, raised by the margin, is above the loser's.

    Against a threshold, one of the two is None, and has the score `level`.
    """

    winner: int | None
    loser: int | None
    margin: Margin
    # The evidence that it needs.
    nats: float
    # The arm whose verdict rests on it.
    arm: int
    level: float = math.nan

    @property
    def arms(self) -> list[int]:
        return [arm for arm in (self.winner, self.loser) if arm is not None]

    def alone(self) -> "Win":
        """The same win among just its `arms`."""
        places: dict[int | None, int] = {arm: place for place, arm in enumerate(self.arms)}
        winner, loser = places.get(self.winner), places.get(self.loser)
        return self._replace(winner=winner, loser=loser, arm=places[self.arm])

    def lead(self, scores: Any) -> Any:
        """By how much it is true of these scores, which are indexed by arm."""
        ours, theirs = (self.level if a is None else scores[a] for a in (self.winner, self.loser))
        with np.errstate(invalid="ignore"):
            return self.margin.raised(ours) - theirs

    def holds(self, samples: Samples) -> bool:
        if self.winner is not None and self.loser is not None:
            return not open_claim(samples, self.winner, self.loser, self.margin, self.nats)
        low, high = samples.limits(self.arm)
        return bool(self.lead({self.arm: high if self.winner is None else low}) > 0)

    def opposite(self) -> "Win":
        return self._replace(winner=self.loser, loser=self.winner, margin=self.margin.inverse())


class Position(NamedTuple):
    """Where a race stands when its result is read."""

    samples: Samples
    standings: list[Standing]
    # The certified arms, or else the contenders with the best estimates, from the best down.
    leaders: Sequence[int]
    certificate: Certificate | None
    # False if the strategy judges by the arms' intervals alone.
    tests_pairs: bool


class Findings(NamedTuple):
    """What a result says beside its verdict. None of it says more than the verdict allows."""

    standings: list[Standing]
    lead: float = -math.inf
    lead_ratio: float | None = None
    comparisons: tuple[Comparison, ...] = ()
    needed: tuple[float, float] | None = None


class Question(ABC):
    """What a race must show. It is handed the samples at each look, and remembers its wins."""

    # The options that pose it, and what they ask, as in "baseline asks whether …".
    options: ClassVar[tuple[str, ...]] = ()
    asks: ClassVar[str] = "asks for a verdict on each arm"
    fewest_arms: ClassVar[int] = 2
    # How its result is shown, and what that says if the contenders have just the same quantile.
    answer: ClassVar[type[Answer]] = Answer
    on_a_tie: ClassVar[Note] = TIED_QUANTILES

    def __init__(self, goal: Goal) -> None:
        self._goal = goal

    @classmethod
    def checked(cls, asked: Mapping[str, Any], setting: Setting) -> dict[str, Option]:
        """Each of its options, or a `ValueError`."""
        return {name: Option(value, value) for name, value in asked.items()}

    @property
    def nats(self) -> float:
        """The evidence that a verdict takes."""
        return self._goal.pair_nats

    @abstractmethod
    def look(self, samples: Samples) -> Certificate | list[OpenClaim]:
        """The answer, or the open claims that prevent one. Every arm must have a value."""

    @abstractmethod
    def is_out(self, arm: int) -> bool:
        """True if the answer needs no more of this arm."""

    def grant_retrials(self, samples: Samples) -> None:  # noqa: B027 (few questions need it)
        """Let arms that were dropped long ago back into the race."""

    def wake_claims(self) -> None:  # noqa: B027 (few questions need it)
        """Have the next look test every open claim, however far from refuted it was."""

    @abstractmethod
    def standings(self, samples: Samples) -> list[Standing]:
        """Each arm's interval, and what the looks so far have shown of it."""

    @abstractmethod
    def wins(self, position: Position) -> list[Win]:
        """What the verdicts so far rest on."""

    @abstractmethod
    def findings(self, position: Position) -> Findings:
        """What the result says beside its verdict.

        It reads nothing but the goal and the position, so it serves every strategy.
        """

    def certified(self, row: Standing, arm: int, certificate: Certificate) -> Standing:
        """The arm's standing, made to agree with the certificate.

        A stored certificate is final, even if it came from other rules than a replay follows.
        """
        return row if arm == self._goal.baseline else row._replace(verdict=arm in certificate.arms)

    def advice(self) -> list[Note]:
        """What to add to the reason of an undecided result."""
        return []

    def objection(self, position: Position) -> str | None:
        """Why these values show that the question cannot have been meant as it was put."""
        return None


def open_claim(
    samples: Samples, leader: int, rival: int, margin: Margin, nats: float
) -> OpenClaim | None:
    """The claim that the leader, raised by the margin, is at most the rival. None if refuted."""
    return open_claims(samples, [(leader, rival)], margin, [nats])[0]


def open_claims(
    samples: Samples, pairs: Sequence[tuple[int, int]], margin: Margin, nats: Sequence[float]
) -> list[OpenClaim | None]:
    """The same for each (leader, rival), at a threshold of its own."""
    claims: list[OpenClaim | None] = []
    at_once = samples.at_once
    for start in range(0, len(pairs), at_once):
        some, bars = pairs[start : start + at_once], nats[start : start + at_once]
        tests = samples.tests(some, margin)
        for (leader, rival), bar, preview in zip(some, bars, tests.previews(), strict=True):
            claims.append(OpenClaim(leader, rival, bar - preview.evidence, preview))
        if ripe := [at for at, claim in enumerate(claims[start:]) if claim and claim.lacking <= 0]:
            for at in compress(ripe, tests.reject(ripe, [bars[at] for at in ripe])):
                claims[start + at] = None
    return claims


def is_contradicted(win: Win, position: Position) -> bool:
    """A defeat is final, but the values that are told after it may go the other way."""
    rows, samples = position.standings, position.samples
    scores = {arm: rows[arm].estimate for arm in win.arms}
    if not position.tests_pairs:
        # The standing of an eliminated arm is that of its last phase.
        scores = {arm: samples.estimate(arm, win.nats) for arm in win.arms}
    if not win.lead(scores) < 0:
        return False
    return win.opposite()._replace(nats=samples.goal.pair_nats).holds(samples) or bool(
        win.lead({a: rows[a].high if a == win.winner else rows[a].low for a in win.arms}) < 0
        and not all(map(samples.is_exact, win.arms))
    )
