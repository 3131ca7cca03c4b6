"""The combined values of subsets, from joint draws of all items."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from distpick.base.arguments import Floats, finite_values
from distpick.distributions.search import rows_by_code
from distpick.race.sources.base import RowSource
from distpick.race.spec import Spec
from distpick.sampling.arms import Sampler
from distpick.sampling.designs import JointRows

# The most values that are drawn, or held for scoring, at once.
_AT_ONCE = 2**21

Subset = tuple[int, ...]


class SubsetScores(RowSource):
    def __init__(self, spec: Spec, draw: Sampler, combine: Callable[..., Any]) -> None:
        self._subsets: Sequence[Subset] = spec.names
        self._columns = self._width = 1 + max(map(max, self._subsets))
        self.design = JointRows
        self.largest_job = _AT_ONCE // max(self._columns, len(self._subsets))
        self._draw, self._combine = draw, combine
        self._one_row = spec.goal.growth == 0

    def rows(self, arms: Sequence[int], rng: np.random.Generator, size: int) -> Floats:
        """Sets of one size are combined in one call, with the rows of one below another's."""
        by_item, scores = self._block(rng, size).T, np.empty((len(arms), size))
        subsets = [self._subsets[arm] for arm in arms]
        for width, alike in rows_by_code(np.array(list(map(len, subsets)))).items():
            step = max(1, _AT_ONCE // (width * size))
            for some in np.split(alike, range(step, len(alike), step)):
                table = by_item[np.array([subsets[at] for at in some]).T].reshape(width, -1).T
                scores[some] = self._combined(table).reshape(-1, size)
        return scores

    def _combined(self, table: Floats) -> Floats:
        values = np.asanyarray(self._combine(table, axis=1))
        if values.dtype.kind == "f" and values.ndim == 1:
            # The race looks for gaps in floats itself, and can name the set.
            values = np.ma.filled(values, np.nan)
        else:
            values = finite_values("combine", values)
        if len(values) != len(table):
            raise ValueError(
                f"combine must give one value per row, but gave {len(values)} for {len(table)} rows"
            )
        return values

    def _block(self, rng: np.random.Generator, size: int) -> Floats:
        """New rows, drawn in pieces, since `draw` may give far more columns than are used."""
        block, filled = np.empty((size, self._columns)), 0
        while filled < size:
            count = 1 if self._one_row else min(size - filled, max(1, _AT_ONCE // self._width))
            rows = np.asanyarray(self._draw(rng, count))
            if rows.ndim != 2 or len(rows) != count or rows.shape[1] < self._columns:
                raise ValueError(
                    f"draw gave shape {rows.shape} for size={count}: "
                    f"expected ({count}, {self._columns} or more)"
                )
            values = finite_values("draw", rows.ravel()).reshape(rows.shape)
            block[filled : filled + count] = values[:, : self._columns]
            filled, self._width = filled + count, rows.shape[1]
        return block
