"""Tests of two independent arms, which multiply their e-processes (Theorem E1)."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from distpick.base.arguments import Counts, Floats
from distpick.base.margin import Margin
from distpick.evidence.base import Evidence, Stack, stacked
from distpick.evidence.levels import (
    BETWEEN,
    Levels,
    OnlyTest,
    PairTest,
    PairTests,
    Preview,
    centre_and_scale,
    hold_at_all_levels,
)
from distpick.evidence.priors import MOST_NATS, Pool, Prior, keeping, rival_wealth

_CELLS = 80
# The runner-up's share of δ, and what it keeps out of play in the tests of the arms behind it.
_RUNNER_UP, _KEPT_BY_RUNNER_UP = 0.7, 1 / 3


class ProductTests(PairTests):
    """A test of each leader against the rival beside it. Their scores lie within `limits`.

    `guesses`, of each leader's score and its rival's, only say where to search first.
    """

    def __init__(
        self,
        leaders: Sequence[Evidence],
        rivals: Sequence[Evidence],
        guesses: Sequence[tuple[float, float]],
        margin: Margin,
        limits: tuple[float, float],
        pool: Pool,
    ) -> None:
        self._leaders, self._rivals, self._margin = leaders, rivals, margin
        self._pool, self._stakes = pool.mixed_pair, pool.stakes
        self._places = np.array([centre_and_scale(*pair, margin) for pair in guesses]).T[..., None]
        self._limits = limits[0], margin.lowered(limits[1])
        # The margin may raise every possible score of a leader above any of a rival.
        self._are_sure = self._limits[1] < limits[0]

    def previews(self) -> list[Preview]:
        if self._are_sure:
            return [Preview(math.inf)] * len(self._leaders)
        levels = Levels(self._places[0], self._places[1], *self._limits).at(BETWEEN)
        above, below, credit = self._evidence(range(len(levels)), levels, is_preview=True)
        least = self._pool(above + credit, below).min(1).tolist()
        alone = (ends.max(1, initial=0).tolist() for ends in (above[:, 0], below[:, -1]))
        return list(map(Preview, least, *alone))

    def reject(self, chosen: Sequence[int], thresholds: Sequence[float]) -> list[bool]:
        """True only where the evidence is proved to reach the threshold at every level."""
        if self._are_sure:
            return [True] * len(chosen)

        def on_cells(tests: Counts, knots: Floats) -> tuple[Floats, Callable[[], Floats]]:
            """The leader's evidence is least at a cell's top, and the rival's at its bottom."""
            pairs = [chosen[test] for test in tests.tolist()]
            levels = Levels(self._places[0, pairs], self._places[1, pairs], *self._limits).at(knots)
            above, below, credit = self._evidence(pairs, levels, is_preview=False)
            bounds = self._pool(above[:, 1:] + credit[:, :-1], below[:, :-1])
            return bounds, lambda: self._pool(above + credit, below).min(1)

        return list(hold_at_all_levels(on_cells, np.array(thresholds)).tolist())

    def _evidence(
        self, pairs: Sequence[int], levels: Floats, is_preview: bool
    ) -> tuple[Floats, Floats, Floats]:
        """The leaders' evidence, the rivals', and a credit to add to the leaders'.

        The credit must rise with the levels.
        """
        above = self._stack([self._leaders[at] for at in pairs], is_preview).above(levels)
        rivals = self._stack([self._rivals[at] for at in pairs], is_preview)
        return above, rivals.below(self._margin.raised(levels)), np.zeros((*levels.shape, 1))

    def _stack(self, arms: list[Evidence], is_preview: bool) -> Stack:
        return stacked([arm.sketch() for arm in arms] if is_preview else arms, self._stakes)


class RankedTests(ProductTests):
    """The same for the one best arm, where the runner-up has most of δ (Theorem E7).

    A leader that is wrong, and is not the runner-up either, is behind one of the `others` too.
    Those are all the other arms of each test, from the best guess down.
    """

    def __init__(
        self,
        leaders: Sequence[Evidence],
        rivals: Sequence[Evidence],
        guesses: Sequence[tuple[float, float]],
        margin: Margin,
        limits: tuple[float, float],
        prior: Prior,
        others: Sequence[Sequence[Evidence]],
    ) -> None:
        super().__init__(leaders, rivals, guesses, margin, limits, prior)
        self._others, self._prior = others, prior

    def _evidence(
        self, pairs: Sequence[int], levels: Floats, is_preview: bool
    ) -> tuple[Floats, Floats, Floats]:
        above = self._stack([self._leaders[at] for at in pairs], is_preview).above(levels)
        # The rivals and the others take one operation. A preview reads only the best other.
        ranks = 1 if is_preview else len(self._others[0])
        others = [self._others[at][rank] for rank in range(ranks) for at in pairs]
        stack = self._stack([self._rivals[at] for at in pairs] + others, is_preview)
        below = stack.below(np.concatenate([self._margin.raised(levels), *[levels] * ranks]))
        below = below.reshape(-1, *above.shape)
        return above, below[0], self._credit(below[1:])

    def _credit(self, others: Floats) -> Floats:
        """The log of the leader's share of δ times the crowd, whichever its true rank is."""
        # A far larger arm may have nothing on any of the stakes that suit this pair.
        behind = self._prior.mixed(np.maximum(others, -MOST_NATS)).min(0)
        share = math.log((1 - _RUNNER_UP) / len(self._others[0]))
        if_lower = share + keeping(behind, _KEPT_BY_RUNNER_UP)
        return np.minimum(if_lower, math.log(_RUNNER_UP))[..., None] + math.log(self._prior.crowd)


def product_test(
    leader: Evidence,
    rival: Evidence,
    guesses: tuple[float, float],
    margin: Margin,
    limits: tuple[float, float],
    pool: Pool,
) -> PairTest:
    return OnlyTest(ProductTests([leader], [rival], [guesses], margin, limits, pool))


def least_products(
    leaders: Sequence[Evidence],
    rivals: Sequence[Evidence],
    levels: Levels,
    reach: float,
    margin: Margin,
    prior: Prior,
) -> Floats:
    """A lower bound on the evidence of every leader against every rival: shape (leaders, rivals).

    The cells grow geometrically, out to `reach` from the centre. On each, all pairs take one
    product of matrices, where `ProductTests` would take a search for each pair.
    """
    far = math.asinh(min(reach / levels.scale, 1e300))
    grid = levels.at(np.concatenate([[-1024], np.linspace(-far, far, _CELLS - 1), [1024]]))
    above = prior.leader_wealth(_by_cell([arm.above(grid[1:]) for arm in leaders])) @ prior.pair
    below = rival_wealth(_by_cell([arm.below(margin.raised(grid[:-1])) for arm in rivals]))
    least = np.full((len(leaders), len(rivals)), np.inf)
    for left, right in zip(above, below, strict=True):
        np.minimum(least, left @ right.T, out=least)
    return np.log(least)


def _by_cell(evidence: list[Floats]) -> Floats:
    """Of shape (cells, arms, stakes)."""
    return np.minimum(np.stack(evidence, axis=1), MOST_NATS)
