"""The values that a race's calls gave, in the order in which they were counted."""

from typing import TYPE_CHECKING, Any

import numpy as np

from distpick.base.arguments import Counts
from distpick.distributions.search import rows_by_code
from distpick.race.journal import Journal
from distpick.readings.series import is_sorted
from distpick.sampling.base import Samples

if TYPE_CHECKING:
    import pandas as pd

_GOLDEN_RATIO = (5**0.5 - 1) / 2


class History:
    """The first `steps` of a journal. A failure is there as the worst value."""

    def __init__(self, journal: Journal, steps: int, samples: Samples) -> None:
        arms, given, failed, is_counted, numbers = journal.calls(steps)
        sizes = given + failed
        # Values that came with counts, or that the race simulated, have no order.
        self.unordered = {*arms[is_counted].tolist()}
        self.arms = arms.repeat(sizes)
        self.failed = np.arange(sizes.sum()) >= (sizes.cumsum() - failed).repeat(sizes)
        worst = samples.reward.worst(samples.sign) if failed.any() else 0.0
        self.values = np.full(len(self.arms), worst)
        self.values[~self.failed] = numbers
        self._samples, self._rows = samples, rows_by_code(self.arms)
        ends, sizes = sizes.cumsum()[sizes > 4], sizes[sizes > 4]
        # A caller may sort a batch, which must not pass for a trend. Its last five values are
        # enough to clear most batches.
        last = self.values[ends[:, None] - np.arange(1, 6)]
        left, right = last[:, :-1], last[:, 1:]
        may_be_sorted = (left <= right).all(1) | (left >= right).all(1)
        for end, size in zip(ends[may_be_sorted], sizes[may_be_sorted], strict=True):
            if is_sorted(batch := self.values[end - size : end]):
                batch[:] = batch[(np.arange(size) * _GOLDEN_RATIO % 1).argsort()]

    def of(self, arms: list[int]) -> tuple[Counts, Counts, Counts | None]:
        """Where these arms' values are, whose each is, and on shared items its row."""
        own = [self._rows.get(arm, np.empty(0, int)) for arm in arms]
        places, sizes = np.concatenate(own), list(map(len, own))
        order = places.argsort(kind="stable")
        rows = None
        if self._samples.shares_items:
            rows = np.concatenate(list(map(self._samples.item_rows, arms, sizes)))[order]
        return places[order], np.arange(len(arms)).repeat(sizes)[order], rows

    def records(self, arms: list[int], names: list[Any]) -> "pd.DataFrame":
        """The same as the records of a table. On shared items, only the rows that all arms have."""
        import pandas as pd

        from distpick.tables import records as rec

        places, codes, rows = self.of(arms)
        records = pd.DataFrame({rec.ARM: rec.named(codes, names), rec.VALUE: self.values[places]})
        records[rec.GAP] = np.where(self.failed[places], rec.FAILED, rec.BLANK)
        if rows is None:
            return records
        records[rec.ITEM] = pd.Categorical.from_codes(rows, pd.RangeIndex(rows.max() + 1))
        return records[np.bincount(rows)[rows] == len(arms)]
