"""The checks that claims are made of. Each turns rows of a table into one finding."""

import math
from typing import Any

import pandas as pd

from distpick.replication.claims.intervals import Interval, Measured, rate, rounded, samples
from distpick.replication.claims.verdicts import Finding, Outcome, worst

# A race at a smaller δ would need too many runs to confirm its rate, but it can still refute it.
CONFIRMABLE_DELTA = 0.1


def coverage(rows: pd.DataFrame) -> Finding:
    """The error reaches the radius at most δ of the time, in every row."""
    if rows.empty:
        return Finding("inconclusive", "no coverage was measured")
    outcome = worst(*(rate(r.misses, r.runs).at_most(r.delta) for r in rows.itertuples()))
    hardest = rows.loc[(rows["quantile"] / rows["radius"]).idxmax()]
    return Finding(
        outcome,
        f"the error reached its bound in {rows['misses'].sum():,} of {rows['runs'].sum():,} trials "
        f"(settings: {len(rows)}), and the least slack was "
        f"{hardest['radius'] / hardest['quantile']:.2f} ({hardest['case']}, n = {hardest['n']:,}, "
        f"δ = {hardest['delta']:g}: bound {hardest['radius']:.3f}, "
        f"error {hardest['quantile']:.3f})",
    )


def consistency(table: pd.DataFrame, theorem: str, form: str = "corrected") -> Finding:
    row = table[(table["case"] == theorem) & (table["form"] == form)].iloc[0]
    return Finding(
        "false" if row["violations"] else "holds",
        f"Δ_H ≤ Δ from n_H samples on at {row['points'] - row['violations']:,} of "
        f"{row['points']:,} grid points",
    )


def error_rate(rows: pd.DataFrame) -> Finding:
    return Finding(
        _rates(rows, "errors"),
        f"the wrong arm was named in {rows['errors'].sum():,} of {rows['runs'].sum():,} runs",
    )


def under_upper_bound(rows: pd.DataFrame) -> Finding:
    """A capped run has not shown that it stops in time, so it counts against the bound."""
    late = rows.assign(late=(rows["over_bound"] + rows["capped"]).clip(upper=rows["runs"]))
    share = (rows["mean_samples"] / rows["upper_bound"]).max()
    return Finding(
        _rates(late, "late"),
        f"{late['late'].sum():,.0f} runs passed the upper bound, and no mean was above "
        f"{share:.0%} of it",
    )


def above_lower_bound(rows: pd.DataFrame, column: str = "lower_bound") -> Finding:
    rows = rows.dropna(subset=column)
    name = {"lower_bound": "Proposition 1's bound", "tight_bound": "T*·kl(δ, 1 - δ)"}[column]
    pairs = zip(samples(rows), rows[column], strict=True)
    return Finding(
        worst(*(mean.interval.at_least(bound) for mean, bound in pairs)),
        f"each of {len(rows)} means was at least "
        f"{(rows['mean_samples'] / rows[column]).min():.3g} times {name}",
    )


def complexity(rows: pd.DataFrame) -> list[Finding]:
    return [error_rate(rows), under_upper_bound(rows), above_lower_bound(rows)]


def probes(table: pd.DataFrame, claim: str, form: str) -> Finding:
    rows = list(table[(table["claim"] == claim) & (table["form"] == form)].itertuples())
    outcomes = [_probe_outcome(row) for row in rows]
    outcome = worst(*outcomes)
    if not rows:
        return Finding(outcome, "nothing was probed")
    shown = [row for row, own in zip(rows, outcomes, strict=True) if own == outcome][-1]
    others = f" ({outcomes.count(outcome)} of {len(rows)} probes agree)" if len(rows) > 1 else ""
    if shown.quantity == "violations":
        return Finding(outcome, f"{shown.mean_value:.0f} violations among {shown.case}{others}")
    claimed = {"≤": "at most ", "≥": "at least ", "=": ""}[shown.relation]
    return Finding(
        outcome,
        f"for {shown.case}, {shown.quantity} is {_probe_interval(shown)} and should be "
        f"{claimed}{rounded(shown.limit)}{others}",
    )


def _rates(rows: pd.DataFrame, column: str) -> Outcome:
    # extra_nats stands for a δ too small to write down.
    tiny = rows["extra_nats"].notna() if "extra_nats" in rows else False
    deltas = rows["delta"].mask(pd.Series(tiny, rows.index), 0)
    outcomes = [
        (rate(events, runs).at_most(delta), delta)
        for events, runs, delta in zip(rows[column], rows["runs"], deltas, strict=True)
    ]
    return worst(*(o for o, delta in outcomes if o == "false" or delta >= CONFIRMABLE_DELTA))


def _probe_interval(row: Any) -> Interval:
    if not math.isnan(row.misses):
        return rate(row.misses, row.runs)
    if row.runs == 1 and row.se_value == 0:
        return Interval(row.mean_value, row.mean_value, row.mean_value)
    return Measured(row.mean_value, row.se_value, row.runs).interval


def _probe_outcome(row: Any) -> Outcome:
    found = _probe_interval(row)
    if row.relation == "=":
        # Tables keep ten digits.
        return found.within(row.limit, 1e-8 * abs(row.limit))
    return found.at_most(row.limit) if row.relation == "≤" else found.at_least(row.limit)
