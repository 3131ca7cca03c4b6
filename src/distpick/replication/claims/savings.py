"""How many times fewer samples the evidence method takes."""

import math

import pandas as pd

from distpick.replication.claims.intervals import Measured, samples


def savings(table: pd.DataFrame, by: str = "problem") -> pd.DataFrame:
    """A row per instance that evidence ran on: its cost, against LUCB's and against the limit."""
    rows = []
    for name, group in table.groupby(by, sort=False):
        cost = dict(zip(group["method"], samples(group), strict=True))
        ours, paper = cost["evidence"], cost.get("lucb", Measured(math.nan, math.nan, 0))
        saving = paper.over(ours)
        rows.append(
            {by: name, "lucb": paper.value, "evidence": ours.value, "se": ours.se}
            | {"saving": saving.value, "se_saving": saving.se}
            | {"over_limit": ours.value / group["tight_bound"].iloc[0]}
            | {
                "errors": group.loc[group["method"] == "evidence", "errors"].sum(),
                "runs": int(ours.runs),
            }
        )
    return pd.DataFrame(rows)


def geometric_mean_saving(rows: pd.DataFrame) -> Measured:
    mean = math.prod(rows["saving"]) ** (1 / len(rows))
    relative_se = math.hypot(*rows["se_saving"] / rows["saving"]) / len(rows)
    return Measured(mean, mean * relative_se, rows["runs"].min())
