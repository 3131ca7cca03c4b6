"""Evidence on a bounded mean: a bet on the value, and one on its distance from the top."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Self

import numpy as np

from distpick.base.arguments import Counts, Floats
from distpick.distributions.tally import Tally
from distpick.evidence.base import Stack, StackedEvidence
from distpick.evidence.bets import ALL, SLACK, Chosen, risked


class MeanEvidence(StackedEvidence):
    def __init__(self, tally: Tally, low: float, high: float) -> None:
        self._tally = tally
        self._low, self._high, self._span = low, high, high - low

    def update(self) -> float:
        seen = self._tally.empirical()
        values, counts = (seen.values - self._low) / self._span, seen.weights
        if len(values) > 3:
            values, counts = values[counts > 0], counts[counts > 0]
        if len(values) > 3:
            values, counts = three_points(values, counts)
        shown = zip(values.tolist(), counts.tolist(), strict=True)
        points = [(value, 1 - value, count) for value, count in shown if count]
        mean = sum(value * count for value, _, count in points) / self._tally.size
        if self._tally.lost:
            # A lost value is the worst for each bet.
            points.append((0, 0, self._tally.lost))
        # Plain numbers, since NumPy costs more than it saves on so few.
        self._points = tuple(chain(*points))
        return self._low + self._span * mean

    @classmethod
    def stack(cls, arms: Sequence[Self], stakes: Chosen = ALL) -> Stack:
        low, high, span = arms[0]._low, arms[0]._high, arms[0]._span
        table = np.array([*zip_longest(*(arm._points for arm in arms), fillvalue=0)], float)
        values, from_top, counts = (table[field::3, :, None] for field in range(3))
        n, counts = np.add.reduce(counts), counts[..., None]

        def bet(payoffs: Floats, levels: Floats) -> Floats:
            levels = np.maximum(levels, 0) + SLACK
            returns = (payoffs / levels - 1)[..., None]
            return np.asarray((counts * np.log1p(cls._shares(levels, n, stakes) * returns)).sum(0))

        return Stack(
            lambda levels: bet(values, (levels - low) / span),
            lambda levels: bet(from_top, (high - levels) / span),
        )

    @staticmethod
    def _shares(levels: Floats, n: Floats, stakes: Chosen) -> Floats:
        return risked(levels, stakes)


def three_points(values: Floats, counts: Floats | Counts) -> tuple[Floats, Floats]:
    """The least value, the greatest and one between, with the same first three moments.

    Every bet wins at least as much on the sample as on these (Lemma E6).
    """
    least, most = values[0], values[-1]
    # On this scale nothing underflows, however close together the values are.
    rise = (values - least) / ((most - least) or 1)
    inside = counts * rise * (1 - rise)
    total = inside.sum()
    middle = inside @ rise / total if total else 0.5
    # Rounding may put it at an end.
    between = total / (middle * (1 - middle)) if 0 < middle < 1 else 0
    on_top = counts @ rise - between * middle
    points = np.array([least, least + middle * (most - least), most])
    return points, np.array([counts.sum() - between - on_top, between, on_top])
