"""The race of `identify(..., items=...)` on scores that are already in a table.

That race looks only at the end of a round. So here one job reads a whole round of an arm, where
`identify` would make a call for each score, and the result is the same.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from distpick.race.conclusion import brief_result
from distpick.race.identify import run_race
from distpick.race.jobs import Job
from distpick.race.result import Result
from distpick.race.sources.base import Source
from distpick.race.spec import checked_spec
from distpick.race.workers import ThisThread
from distpick.replication.problems.runs import uninterrupted
from distpick.sampling.designs import Draw, ListedItems


def race_of_columns(table: pd.DataFrame, **options: Any) -> Result:
    spec = checked_spec(list(table), **options)
    return uninterrupted(run_race(spec, _Columns(table), ThisThread(), conclude=brief_result))


class _Columns(Source):
    whole_rounds = True

    def __init__(self, table: pd.DataFrame) -> None:
        self._scores = {name: column.to_numpy() for name, column in table.items()}
        self.design = partial(_ManyItems, items=range(len(table)))

    def call(self, job: Job) -> Callable[[], Any]:
        return partial(self._scores[job.arm].take, job.item)


class _ManyItems(ListedItems):
    def draw(self, arm: int, start: int, size: int, room: float) -> Draw:
        return Draw(size, (), self._positions[self._orders.rows(arm, start, start + size)])
