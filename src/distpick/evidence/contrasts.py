"""Tests on paired values, valid under any dependence between the arms (docs/theory/pairing.md).

Each is against "H(first), raised by the margin, is at most H(second)". It bets on a payoff of the
two values in a row, whose mean that claim keeps at or below 0.

`first` and `second` have the shape (pairs, rows seen). An arm that is in all the pairs may be given
once, with the shape (1, rows seen).
"""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from distpick.base.arguments import Counts, Floats
from distpick.base.margin import Margin
from distpick.evidence.bets import log_sum
from distpick.evidence.centres import averaged
from distpick.evidence.levels import (
    BETWEEN,
    KnownEvidence,
    Levels,
    PairTests,
    Preview,
    centre_and_scale,
    hold_at_all_levels,
)
from distpick.evidence.quantile import SOLO
from distpick.evidence.rows import Stakes, in_slices

_STAKES = Stakes()

# The first arm's weights in a quantile's payoff. The weight 1/2 cancels the noise that the arms
# share. Only the weights 0 and 1, which bet on one arm alone, can refute a level far from both.
_WEIGHTS = np.linspace(0, 1, 7)
# The prior on those weights. The last two entries bet all on one arm, which wins on few rows.
_LOG_PRIOR = np.log([*(1 - 2 * SOLO) * np.array([16, 3, 8, 46, 8, 3, 16]) / 100, SOLO, SOLO])


def mean_contrasts(
    first: Floats, second: Floats, margin: Margin, rows: float, ends: tuple[float, float]
) -> PairTests:
    """The payoff is the difference of a row's two values."""
    first, second, margin = on_unit_scale(first, second, margin, ends)
    payoffs = margin.slope * first + margin.shift - second
    evidence = _STAKES.mixed(_STAKES.wealth(payoffs, margin.shift - 1, rows))
    return PairTests(list(map(KnownEvidence, evidence.tolist())))


class _SearchedContrasts(PairTests):
    """Tests whose bet is fair only at one unknown level, so they take the least over all levels."""

    _likeliest: Floats
    _levels: Levels
    # How many payoffs are computed for one cell.
    _size: int

    def __init__(self, first: Floats, second: Floats, margin: Margin, rows: float) -> None:
        self._first, self._second, self._margin, self._rows = first, second, margin, rows
        self._pairs = np.arange(max(len(first), len(second)))

    @abstractmethod
    def _least(self, pairs: Counts, starts: Floats, ends: Floats) -> Floats:
        """A lower bound on the evidence at every level of each cell: shape (pairs, cells)."""

    def previews(self) -> list[Preview]:
        knots = self._likeliest[None].repeat(len(self._pairs), 0)
        return list(map(Preview, self._on_cells(self._pairs, knots, knots).min(1).tolist()))

    def reject(self, chosen: Sequence[int], thresholds: Sequence[float]) -> list[bool]:
        def between_knots(tests: Counts, knots: Floats) -> tuple[Floats, Callable[[], Floats]]:
            pairs, starts, ends = np.asarray(chosen)[tests], knots[:, :-1], knots[:, 1:]
            bounds = self._on_cells(pairs, starts, ends)

            def amid_the_weakest_cell() -> Floats:
                """One level of each test is enough, however many rows it has."""
                weakest = np.lexsort([bounds.min(1), tests])
                rows = weakest[np.unique(tests, return_index=True)[1]]
                middle = (starts + ends)[rows, bounds[rows].argmin(1), None] / 2
                evidence = np.full(len(chosen), np.inf)
                evidence[tests[rows]] = self._on_cells(pairs[rows], middle, middle)[:, 0]
                return evidence[tests]

            return bounds, amid_the_weakest_cell

        return list(hold_at_all_levels(between_knots, np.array(thresholds)).tolist())

    def _on_cells(self, pairs: Counts, starts: Floats, ends: Floats) -> Floats:
        centre, scale, least, most = self._levels
        levels = Levels(of_pairs(centre, pairs), of_pairs(scale, pairs), least, most)
        return in_slices(self._least, self._size, pairs, levels.at(starts), levels.at(ends))


class QuantileContrasts(_SearchedContrasts):
    """The payoff counts the first value above the first arm's quantile, and the second below."""

    _likeliest = BETWEEN[::2]

    def __init__(
        self, first: Floats, second: Floats, margin: Margin, rows: float, p: float
    ) -> None:
        super().__init__(first, second, margin, rows)
        self._chances, weights = np.array([1 - p, p]), np.column_stack([_WEIGHTS, 1 - _WEIGHTS])
        # Scaled so that the least payoff is -1.
        self._blends = weights / (weights @ self._chances)[:, None]
        self._size, rank = 2 * first.shape[1], quantile_rank(p, first.shape[1])
        guesses = np.broadcast(*(np.partition(side, rank)[:, rank] for side in (first, second)))
        places = np.array([centre_and_scale(float(a), float(b), margin) for a, b in guesses])
        self._levels = Levels(places[:, :1], places[:, 1:], -math.inf, margin.lowered(math.inf))

    def _least(self, pairs: Counts, starts: Floats, ends: Floats) -> Floats:
        above = of_pairs(self._first, pairs)[:, None] > ends[..., None]
        below = of_pairs(self._second, pairs)[:, None] < self._margin.raised(starts[..., None])
        hits = np.stack([above, below], axis=2).reshape(starts.size, 2, -1)
        won = _STAKES.wealth_of_blends(hits, self._chances, self._blends, self._rows)
        all_in = won[:, [0, -1], 0]
        evidence = log_sum(np.hstack([_STAKES.mixed(won), all_in]) + _LOG_PRIOR, -1)
        return evidence.reshape(starts.shape)


class CentredContrasts(_SearchedContrasts):
    """Tests for a reward that is the greatest E f_c(X) over centres c.

    The payoff is f_c(first) - f_c′(second). The bet is fair for every c, so it is averaged over c.
    It is fair only for the second arm's best c′, which is unknown, so all c′ are searched.
    """

    _likeliest = np.zeros(1)
    _stakes = _STAKES
    # What the payoff is multiplied by, so that it varies about as much as a difference of values.
    _scale: float

    def __init__(
        self, first: Floats, second: Floats, margin: Margin, rows: float, ends: tuple[float, float]
    ) -> None:
        super().__init__(*on_unit_scale(first, second, margin, ends), rows)
        self._ends = ends
        (_, self._centres), (best, near) = self._good_centres()
        self._size = self._centres.shape[1] * first.shape[1]
        self._levels = Levels(best, np.ptp(near, axis=1, keepdims=True) / 4, 0, 1)

    @abstractmethod
    def _good_centres(self) -> list[tuple[Floats, Floats]]:
        """For each side: its samples' best centres, as a column, and a few nearly as good."""

    @abstractmethod
    def _gains(self, values: Floats, centres: Floats) -> tuple[Floats, Floats]:
        """f_c of the values, and a concave floor under it."""

    @abstractmethod
    def _ceiling(
        self, values: Floats, starts: Floats, ends: Floats, centres: Floats
    ) -> tuple[Floats, Floats]:
        """A bound on f_c′ of the values, which is linear in c′ on each cell, and its top."""

    def _least(self, pairs: Counts, starts: Floats, ends: Floats) -> Floats:
        cells = pairs, starts[:, None], ends[:, None]
        corners = self._wealth(*cells, starts[:, None])
        if (starts != ends).any():
            corners = np.minimum(corners, self._wealth(*cells, ends[:, None]))
        return self._stakes.mixed(averaged(corners, of_pairs(self._centres, pairs)))

    def _wealth(self, pairs: Counts, starts: Floats, ends: Floats, centres: Floats) -> Floats:
        """With c′ at one of `centres` in each cell: shape (pairs, centres c, cells, stakes).

        The last three arguments have the shape (pairs, 1, cells).
        """
        values = of_pairs(self._second, pairs)[:, None, None]
        loss, top = self._ceiling(values, starts[..., None], ends[..., None], centres[..., None])
        gain, floor = (of_pairs(part, pairs) for part in self._raised_gains)
        payoffs, floor = gain - loss, (floor - top)[..., 0]
        return self._stakes.wealth(self._scale * payoffs, self._scale * floor, self._rows)

    @cached_property
    def _raised_gains(self) -> tuple[Floats, Floats]:
        gains, floor = self._gains(self._first[:, None, None], self._centres[..., None, None])
        shift, slope = self._margin
        return slope * gains + shift, slope * floor + shift


def of_pairs(table: Floats, pairs: Counts) -> Floats:
    """These pairs' part of a table. One that serves all pairs is left to broadcast."""
    return table if len(table) == 1 else table[pairs]


def on_unit_scale(
    first: Floats, second: Floats, margin: Margin, ends: tuple[float, float]
) -> tuple[Floats, Floats, Margin]:
    low, span = ends[0], ends[1] - ends[0]
    return (first - low) / span, (second - low) / span, unit_margin(margin, ends)


def unit_margin(margin: Margin, ends: tuple[float, float]) -> Margin:
    shift, slope = margin.on_unit_scale(ends[0], ends[1] - ends[0])
    # A smaller shift only weakens the test, and a huge one would overflow its moments.
    return Margin(min(shift, 1e100), slope)


def quantile_rank(p: float, size: int) -> int:
    """The place of the p-quantile among so many ascending values."""
    return min(max(math.ceil(p * size) - 1, 0), size - 1)
