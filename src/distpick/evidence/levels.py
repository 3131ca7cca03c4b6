"""The search over a level h, and the tests of two arms that it serves."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from distpick.base.arguments import Counts, Floats
from distpick.base.margin import Margin

# A level is centre + scale·sinh(t). The two guesses are at t = ±asinh(1), and sinh(1024) = ∞.
BETWEEN = np.arcsinh(np.linspace(-1, 1, 7))
_BEYOND = np.array([1.25, 2, 4, 16, 1024])
_WHOLE_LINE = np.concatenate([-_BEYOND[::-1], BETWEEN, _BEYOND])
_PIECES = np.linspace(0, 1, 5)
# Enough to reach the last digit of a float, for arms whose values differ by many powers of ten.
_MOST_SPLITS = 26
_MOST_CELLS = 256

_HUGE = sys.float_info.max

# It takes the test of each row, and the row's knots t. It gives a lower bound on the evidence
# between each two knots, and a way to get each row's evidence at a level where that is low.
OnCells = Callable[[Counts, Floats], tuple[Floats, Callable[[], Floats]]]


class Preview(NamedTuple):
    """A cheap view of a test. It steers the sampling, and certifies nothing."""

    # The least evidence at a few levels, so at least the true minimum.
    evidence: float
    # Each arm's own evidence, at its best stake, against the level of the other arm's estimate.
    leader_alone: float = 0.0
    rival_alone: float = 0.0


class PairTest(ABC):
    """A test of the claim "the leader's score, raised by a margin, is at most the rival's".

    If the claim is true, it is ever rejected at a threshold T with probability at most e^-T, times
    the `crowd` of the samples that made the test.
    """

    @abstractmethod
    def preview(self) -> Preview: ...

    @abstractmethod
    def rejects(self, threshold: float) -> bool: ...


class KnownEvidence(PairTest):
    """A test whose evidence needs no search, such as minus the logarithm of a p-value."""

    def __init__(self, nats: float) -> None:
        self._nats = nats

    def preview(self) -> Preview:
        return Preview(self._nats)

    def rejects(self, threshold: float) -> bool:
        return self._nats >= threshold


class PairTests:
    """Several such tests. A subclass may do in one array operation what these loops do."""

    def __init__(self, tests: Sequence[PairTest]) -> None:
        self._tests = tests

    def previews(self) -> list[Preview]:
        return [test.preview() for test in self._tests]

    def reject(self, chosen: Sequence[int], thresholds: Sequence[float]) -> list[bool]:
        return [self._tests[at].rejects(nats) for at, nats in zip(chosen, thresholds, strict=True)]

    def shifted(self, shift: float) -> "PairTests | None":
        """The same tests with another shift, if the margin is a shift and that saves much work."""
        return None


class GroupedTests(PairTests):
    """Tests that were made in groups. Each group comes with its tests' places among all."""

    def __init__(self, groups: Sequence[tuple[Sequence[int], PairTests]]) -> None:
        self._groups = groups

    def previews(self) -> list[Preview]:
        found: dict[int, Preview] = {}
        for places, tests in self._groups:
            found.update(zip(places, tests.previews(), strict=True))
        return [found[place] for place in range(len(found))]

    def reject(self, chosen: Sequence[int], thresholds: Sequence[float]) -> list[bool]:
        nats, found = dict(zip(chosen, thresholds, strict=True)), dict[int, bool]()
        for places, tests in self._groups:
            if own := {at: place for at, place in enumerate(places) if place in nats}:
                rejected = tests.reject(list(own), [nats[place] for place in own.values()])
                found.update(zip(own.values(), rejected, strict=True))
        return [found[place] for place in chosen]


class OnlyTest(PairTest):
    def __init__(self, tests: PairTests) -> None:
        self._tests = tests

    def preview(self) -> Preview:
        return self._tests.previews()[0]

    def rejects(self, threshold: float) -> bool:
        return self._tests.reject([0], [threshold])[0]


class Levels(NamedTuple):
    """All levels from `least` to `most`, as a rising function of t in [-1024, 1024].

    The first two may be columns, with a row for each test.
    """

    centre: Any
    scale: Any
    least: float
    most: float

    @classmethod
    def between(
        cls, guesses: tuple[float, float], margin: Margin, limits: tuple[float, float]
    ) -> "Levels":
        """The levels that a leader may have, densest between its estimate and its rival's."""
        return cls(*centre_and_scale(*guesses, margin), limits[0], margin.lowered(limits[1]))

    def at(self, knots: Floats) -> Floats:
        with np.errstate(over="ignore"):
            levels = self.centre + self.scale * np.sinh(knots)
        levels = np.minimum(np.maximum(levels, self.least), self.most)
        # A search would sort NaN above every value, and take that for evidence.
        if math.isnan(levels.min()):
            raise FloatingPointError(f"a level of {self} is not a number")
        return levels


def centre_and_scale(leader: float, rival: float, margin: Margin) -> tuple[float, float]:
    if not math.isfinite(leader - rival):
        # An arm that mostly fails has an infinite guess. It stands in a little beyond the other.
        sizes = [abs(x) for x in (leader, rival) if math.isfinite(x)]
        reach = min(2 * max(sizes, default=0), _HUGE) or 1
        leader, rival = (
            x if math.isfinite(x) else math.copysign(reach, x) for x in (leader, rival)
        )
    epsilon = margin.at(leader)
    scale = abs(leader / 2 - rival / 2 + epsilon / 2) or math.ulp(leader)
    centre = leader / 2 + (rival - epsilon) / 2
    if abs(centre) + scale < _HUGE:
        return centre, scale
    return max(-_HUGE, min(centre, _HUGE)), min(scale, _HUGE)


def hold_at_all_levels(evidence: OnCells, thresholds: Floats) -> NDArray[np.bool_]:
    """For each of several tests, whether its evidence reaches its threshold at every level.

    Cells of t whose bound falls short are split. Giving up is safe.
    """
    holds, tests = np.ones(len(thresholds), bool), np.arange(len(thresholds))
    knots = np.broadcast_to(_WHOLE_LINE, (len(tests), len(_WHOLE_LINE)))
    for _ in range(_MOST_SPLITS):
        bounds, at_some_level = evidence(tests, knots)
        rows, cells = (~(bounds >= thresholds[tests, None])).nonzero()
        if not len(rows):
            return holds
        # If a single level falls short, no splitting can help.
        holds[tests[~(at_some_level() >= thresholds[tests])]] = False
        holds[np.bincount(tests[rows], minlength=len(holds)) > _MOST_CELLS] = False
        rows, cells = rows[is_open := holds[tests[rows]]], cells[is_open]
        if not len(tests := tests[rows]):
            return holds
        knots = knots[rows, cells, None] * (1 - _PIECES) + knots[rows, cells + 1, None] * _PIECES
    holds[tests] = False
    return holds
