"""Rewards that one rare, huge value could overturn. Their bounds are declared, or else guessed."""

import math
from abc import abstractmethod
from functools import partial
from typing import Any

import numpy as np

from distpick.base.arguments import Floats, number, true_or_false
from distpick.base.margin import Margin
from distpick.distributions.empirical import Empirical
from distpick.distributions.tally import Tally
from distpick.evidence.approximate import (
    FEWEST_VALUES,
    Bounds,
    WithinGuessedBounds,
    guessed_bounds,
)
from distpick.evidence.base import Evidence
from distpick.evidence.final import OneLook
from distpick.evidence.levels import KnownEvidence, OnlyTest, PairTests
from distpick.evidence.studentized import FEWEST_FOR_ONE_LOOK, PairedT, Welch
from distpick.paper.estimators import Within
from distpick.rewards.base import needs_bounds, required_bounds
from distpick.rewards.lipschitz import LipschitzReward

# So that a variance within guessed bounds is still a float.
_LARGEST_VALUE = 1e100


class BoundedReward(LipschitzReward):
    """A reward that needs bounds. A subclass gives its bets for any bounds, declared or not."""

    has_axes = True

    def __init__(self, name: str, bounds: Any, approximate: bool) -> None:
        approximate = true_or_false("approximate", approximate)
        self.is_approximate = _has_open_end(bounds)
        if self.is_approximate and not approximate:
            raise ValueError(
                f"{needs_bounds(name)}. Or give approximate=True, for an answer that is only likely"
            )
        within = _open_bounds(bounds) if self.is_approximate else required_bounds(name, bounds)
        self.estimator = within
        self.bounds = self.range = within.low, within.high
        self.has_paired_look = self.is_approximate

    @abstractmethod
    def _evidence(self, tally: Tally, bounds: Bounds) -> Evidence: ...

    @abstractmethod
    def _contrasts(
        self, first: Floats, second: Floats, margin: Margin, rows: float, bounds: Bounds
    ) -> PairTests: ...

    @abstractmethod
    def _pseudo_values(self, values: Floats, sample: Empirical) -> Floats:
        """The reward of `sample`, plus its influence function at each of these values."""

    def _guessed_contrast(
        self, first: Floats, second: Floats, margin: Margin, rows: float
    ) -> PairTests:
        bounds = guessed_bounds([Empirical.of(first), Empirical.of(second)], self.bounds)
        return self._contrasts(first[None], second[None], margin, rows, bounds)

    def value(self, distribution: Empirical) -> float:
        return float(self.along_axes(distribution))

    def estimates(self, samples: Floats, nats: float) -> Floats:
        return self.along_axes(Empirical.of_rows(samples))

    def evidence(self, tally: Tally, nats: float) -> Evidence:
        within = partial(self._evidence, tally)
        if self.is_approximate:
            return WithinGuessedBounds(tally, self.bounds, within)
        return within(self.bounds)

    def contrasts(self, first: Floats, second: Floats, margin: Margin, rows: float) -> PairTests:
        if not self.is_approximate:
            return self._contrasts(first, second, margin, rows, self.bounds)
        pairs = list(zip(*np.broadcast_arrays(first, second), strict=True))
        if first.shape[1] < FEWEST_VALUES:
            return PairTests([KnownEvidence(0)] * len(pairs))
        # Each pair has guessed bounds of its own.
        each = [self._guessed_contrast(x, y, margin, rows) for x, y in pairs]
        return each[0] if len(each) == 1 else PairTests(list(map(OnlyTest, each)))

    def one_look(self, tally: Tally, sign: int) -> OneLook | None:
        # Which values were lost may depend on their size, and only the usual rule allows for that.
        if not self.is_approximate or tally.size < FEWEST_FOR_ONE_LOOK or tally.lost:
            return None
        sample = tally.empirical()
        scores = sign * self._pseudo_values(sample.values, sample)
        order = scores.argsort()
        return Welch(Empirical.merged(scores[order], sample.weights[order]), sample)

    def paired_look(self, values: Floats, sign: int) -> OneLook | None:
        if not self.is_approximate or len(values) < FEWEST_FOR_ONE_LOOK:
            return None
        return PairedT(sign * self._pseudo_values(values, Empirical.of(values)), values)

    def fewest_samples(self, nats: float, at_one_look: bool = False) -> int:
        if not self.is_approximate:
            return 1
        return FEWEST_FOR_ONE_LOOK if at_one_look else FEWEST_VALUES

    def worst(self, sign: int) -> float:
        if math.isinf(worst := super().worst(sign)):
            raise ValueError(
                f"{self!r} has no worst value, so a failure cannot count as one: give the "
                f"{'low' if sign > 0 else 'high'} end of bounds, or return a value for it yourself"
            )
        return worst

    def check_values(self, owner: str, values: Floats) -> None:
        super().check_values(owner, values)
        if self.is_approximate and (np.abs(values) > _LARGEST_VALUE).any():
            raise ValueError(f"{owner} has a value beyond ±{_LARGEST_VALUE:g}: use a larger unit")

    def modulus(self, error: float) -> float:
        # With an open end the constant is infinite.
        return error and super().modulus(error)

    def require_constant(self) -> None:
        if self.is_approximate:
            raise ValueError(
                "the paper's methods need both ends of bounds, and do not take approximate=True: "
                "use method='evidence'"
            )

    def _stated_bounds(self) -> str:
        if not self.is_approximate:
            return repr(self.estimator)
        ends = tuple(end if math.isfinite(end) else None for end in self.bounds)
        return f"bounds={ends!r}, " * (ends != (None, None)) + "approximate=True"


def _is_open(end: object, side: int) -> bool:
    return end is None or (isinstance(end, float) and end == side * math.inf)


def _has_open_end(bounds: Any) -> bool:
    if isinstance(bounds, tuple | list) and len(bounds) == 2:
        return any(map(_is_open, bounds, (-1, 1)))
    return bounds is None


def _open_bounds(bounds: Any) -> Within:
    def checked(end: object, side: int, name: str) -> float:
        if _is_open(end, side):
            return side * math.inf
        return number(f"the {name} end of bounds", end, above=-_LARGEST_VALUE, below=_LARGEST_VALUE)

    return Within(*map(checked, bounds or (None, None), (-1, 1), ("low", "high")))
