"""One job: the runs of some problems become a table, with the bounds beside the measurements."""

import json
import math
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.special import rel_entr

from distpick import bounds
from distpick.replication.experiments.characteristic_time import characteristic_time
from distpick.replication.experiments.instances import Instance
from distpick.replication.experiments.problems import Point, Problem
from distpick.replication.experiments.races import NO_ANSWER
from distpick.replication.experiments.truth import Truth, kl_divergence, truth
from distpick.replication.files import read_table, write_table

_MEASURED = ["runs", "mean_samples", "se_samples", "errors"]
_FIRST_COLUMNS = {"figure2": ["n", "delta", "distance", *_MEASURED]}
_UPPER_BOUNDS = {"elimination": bounds.prop2_upper, "lucb": bounds.prop3_upper}

# A parameter may not take the name of one of these.
COLUMNS = (
    *("problem", "method", *_MEASURED, "capped", "point", "sweeps", "best", "least_gap"),
    *("lower_bound", "tight_bound", "upper_bound", "over_bound"),
)


def summarise(table: str, problems: Mapping[str, Problem], runs: pd.DataFrame) -> pd.DataFrame:
    """A row per problem, point and method. A capped run counts in the mean, at its cap."""
    groups = dict(iter(runs.sort_values("run").groupby(["problem", "point", "delta", "method"])))
    rows = pd.DataFrame(
        row for name, problem in problems.items() for row in _rows(name, problem, groups)
    )
    first = _FIRST_COLUMNS.get(table, ["problem", "method", *_MEASURED])
    return rows[first + [column for column in rows if column not in first]]


def _rows(name: str, problem: Problem, groups: Mapping[Any, pd.DataFrame]) -> Iterator[Any]:
    limits: dict[str, _Limits] = {}
    for point in problem.points():
        if point.label not in limits:
            limits[point.label] = _Limits(problem.instance(point), problem.epsilon)
        for method in problem.methods:
            runs = groups[name, point.label, point.delta, method]
            yield {"problem": name, "method": method} | limits[point.label].row(point, method, runs)


class _Limits:
    """What theory says of one instance. The bounds need a single best arm and no tolerance."""

    def __init__(self, instance: Instance, epsilon: float) -> None:
        self._instance = instance
        self._truth = truth(instance)
        self._wrong = self._truth.wrong(epsilon)
        self._bounded = not epsilon and not self._truth.tied
        self._time = math.nan
        if self._bounded:
            laws = list(instance.arms.values())
            self._divergences = _divergences(laws, self._truth)
            if allocation := characteristic_time(laws, instance.reward, instance.sign):
                self._time = allocation.time

    def row(self, point: Point, method: str, runs: pd.DataFrame) -> dict[str, Any]:
        answers = runs["answer"][runs["answer"] != NO_ANSWER].to_numpy()
        lower = upper = math.nan
        if self._bounded:
            lower = max(0.0, bounds.prop1_lower(point.delta, *self._divergences))
            if method in _UPPER_BOUNDS:
                gaps, size = list(self._truth.gaps), self._instance.reward.sample_size
                upper = float(_UPPER_BOUNDS[method](point.delta, gaps, size))
        return {
            "runs": len(runs),
            "mean_samples": runs["samples"].mean(),
            "se_samples": runs["samples"].sem(),
            "errors": int(self._wrong[answers].sum()),
            "capped": len(runs) - len(answers),
            "delta": point.delta,
            "least_gap": self._truth.gaps.min(),
            "lower_bound": lower,
            "tight_bound": tight_bound(self._time, point.delta),
            "upper_bound": upper,
            "over_bound": math.nan if math.isnan(upper) else int((runs["samples"] > upper).sum()),
            "best": list(self._instance.arms)[self._truth.best],
            "point": point.label,
            "sweeps": " ".join(point.sweeps),
        } | point.params


def tight_bound(time: float, delta: float) -> float:
    """T*·kl(δ, 1 - δ), of Garivier and Kaufmann (2016). From δ = 1/2 on it says nothing."""
    delta = min(delta, 0.5)
    return time * float(rel_entr(delta, 1 - delta) + rel_entr(1 - delta, delta))


def _divergences(laws: list[Any], known: Truth) -> tuple[list[float], list[float]]:
    best, others = laws[known.best], laws[: known.best] + laws[known.best + 1 :]
    pairs = {law: (kl_divergence(best, law), kl_divergence(law, best)) for law in set(others)}
    return [pairs[law][0] for law in others], [pairs[law][1] for law in others]


if __name__ == "__main__":
    job, folder, output = json.loads(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
    listed = {name: Problem(**fields) for name, fields in job["problems"].items()}
    blocks = [block for name in listed for block in listed[name].blocks(name)]
    all_runs = pd.concat([read_table(folder / block) for block in blocks])
    write_table(summarise(job["table"], listed, all_runs), output)
