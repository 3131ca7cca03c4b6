"""Which predictor of arrival delay is best on a list of flights, and what does it cost to know?"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import distpick as dp
from distpick.distributions.empirical import Empirical
from distpick.replication.experiments.ours.flights.forecasts import errors
from distpick.replication.experiments.ours.flights.known_scores import race_of_columns
from distpick.replication.problems.runs import cost_and_errors, stream
from distpick.replication.progress import progress
from distpick.rewards.base import Reward

DELTA = 0.05
# A forecast that misses by more minutes counts as missing by so many. The cap is part of the
# question, and gives the mean its bounds. The quantile needs none.
WORST_ERROR = 60


class Contest(NamedTuple):
    """`table` has a row for each flight, and a column of errors for each predictor."""

    problem: str
    reward: Reward
    table: pd.DataFrame

    @property
    def key(self) -> dict[str, Any]:
        return {"problem": self.problem, "items": len(self.table)}

    @property
    def options(self) -> dict[str, Any]:
        return {"items": range(len(self.table)), "minimize": self.reward, "delta": DELTA}

    def arms(self) -> dict[Any, Any]:
        return {name: column.tolist().__getitem__ for name, column in self.table.items()}

    def exact(self) -> "pd.Series[float]":
        """Each predictor's reward on the whole list."""
        return self.table.apply(lambda column: self.reward.value(Empirical.of(column.to_numpy())))


def contests(sizes: Sequence[int]) -> Iterator[Contest]:
    """Each list is spread evenly over the held-out flights, and stays in their order by date."""
    held_out = errors()
    for size in sizes:
        table = held_out.iloc[np.linspace(0, len(held_out) - 1, size).astype(int)]
        yield Contest("mean", dp.Mean((0, WORST_ERROR)), table.clip(upper=WORST_ERROR))
        yield Contest("p90", dp.Quantile(0.9), table)


def measure(seed: int, runs: int, items: Sequence[int]) -> pd.DataFrame:
    """A row for each question and length of list. Runs differ in how the list is shuffled."""
    rows = []
    for contest in progress(contests(items)):
        rng = stream(seed, "predictors", *contest.key.values())
        results = [race_of_columns(contest.table, **contest.options, rng=rng) for _ in range(runs)]
        top = contest.exact().nsmallest(2)
        rows.append(
            contest.key
            | {"delta": DELTA, "everything": contest.table.size}
            | cost_and_errors(results, top.index[0])
            | {"best": top.index[0], "least_gap": top.iloc[1] - top.iloc[0]}
        )
    return pd.DataFrame(rows)
