"""Section 5: Problem 1, Figure 2, and the comparison of KS with TV."""

import numpy as np
import pandas as pd

from distpick.replication.claims import checks
from distpick.replication.claims.growth import FITTED_POINTS, in_sweep
from distpick.replication.claims.intervals import (
    ORDER_TOLERANCE,
    Interval,
    Measured,
    cost_of_a_nat,
    exponent,
    samples,
)
from distpick.replication.claims.verdicts import (
    ERROR,
    RECONSTRUCTION,
    UNSTATED,
    Amendment,
    Claim,
    Finding,
    judge,
    judge_amended,
    worst,
)
from distpick.replication.files import Tables

_TV_WINS_FROM = 4


def distances(tables: Tables) -> list[Claim]:
    def probed(id: str, form: str = "corrected") -> Finding:
        return checks.probes(tables["probes"], id, form)

    return [
        judge_amended(
            "problem1-tv",
            "TV(Pert(n), Unif) = 1/(4n).",
            Amendment("false", ERROR, "It is 1/(8n); 1/(4n) is the L1 distance. No order changes."),
            probed("problem1-tv", "printed"),
            probed("problem1-tv"),
        ),
        judge("problem1-ks", "KS(Pert(n), Unif) = 1/(8n²).", probed("problem1-ks")),
        judge("problem1-kl", "KL(Pert(n), Unif) is of order 1/n².", probed("problem1-kl")),
        judge_amended(
            "tv-gap",
            "Δ_K ≤ Δ_TV, so measuring similarity in KS costs more samples than in TV.",
            Amendment(
                "conditional",
                UNSTATED,
                "Section 4.3 measures gaps from the target, and is right when the best arm is the "
                "target. Its conclusion should say so, since in the search example it is not.",
                labels=("In general", "With the target as an arm"),
            ),
            probed("tv-gap", "printed"),
            probed("tv-gap"),
        ),
    ]


def figure2(tables: Tables) -> Claim:
    ks, tv = (dict(zip(r["n"], samples(r), strict=True)) for r in _curves(tables, "n"))
    ratios = {n: tv[n].over(ks[n]).interval for n in ks}

    def cheaper(sizes: list[int]) -> Finding:
        shown = ", ".join(f"{ratios[n]} at n = {n}" for n in sizes[:1] + sizes[1:][-1:])
        return Finding(
            worst(*(ratios[n].at_most(1) for n in sizes)), f"TV's cost over KS's is {shown}"
        )

    return judge_amended(
        "figure2",
        "KS leads to a higher sample complexity than TV, as Problem 1 is to show.",
        Amendment(
            "conditional",
            RECONSTRUCTION,
            f"As a count of samples, from n = {_TV_WINS_FROM} on; for smaller n, KS is no dearer. "
            "The paper's text compares growth, which holds, and we have not seen its figure.",
            labels=("At every n", f"From n = {_TV_WINS_FROM}"),
        ),
        cheaper(list(ratios)),
        cheaper([n for n in ratios if n >= _TV_WINS_FROM]),
    )


def figure2_delta(tables: Tables) -> Claim:
    ks, tv = map(cost_of_a_nat, _curves(tables, "delta"))
    return judge(
        "figure2-delta",
        "At n = 9 the cost grows more slowly with ln(1/δ) in TV than in KS.",
        Finding(
            ks.minus(tv).interval.at_least(0),
            f"each nat costs {tv.interval} samples in TV, and {ks.interval} in KS",
        ),
    )


def figure2_orders(tables: Tables) -> Claim:
    far = [rows.tail(FITTED_POINTS) for rows in _curves(tables, "n")]
    ks, tv = (exponent(rows["n"].to_numpy(), samples(rows)).interval for rows in far)
    return judge(
        "figure2-orders",
        "Up to logarithms, the cost grows as n⁴ in KS and as n³ in TV.",
        _order(f"from n = {far[0]['n'].min()} to {far[0]['n'].max()} the exponent in KS", ks, 4),
        _order("in TV it", tv, 3),
    )


def ks_suboptimal(tables: Tables) -> Claim:
    table = tables["small_delta"]

    def growth_of_coefficient(rows: pd.DataFrame) -> Interval:
        costs: dict[int, Measured] = {n: cost_of_a_nat(group) for n, group in rows.groupby("n")}
        return exponent(np.array(list(costs)), list(costs.values())).interval

    ks, tv = (growth_of_coefficient(table[table["distance"] == d]) for d in ("ks", "tv"))
    lower = table[table["distance"] == "tv"].assign(mean_samples=table["lower_bound"], se_samples=0)
    return judge(
        "ks-suboptimal",
        "The coefficient of ln(1/δ) has the lower bound's order n² in TV, but n⁴ in KS.",
        _order("its exponent in the lower bound", growth_of_coefficient(lower), 2),
        _order("in TV it", tv, 2),
        _order("in KS it", ks, 4),
    )


def _order(subject: str, fitted: Interval, order: int) -> Finding:
    return Finding(fitted.within(order, ORDER_TOLERANCE), f"{subject} is {fitted}")


def _curves(tables: Tables, sweep: str) -> list[pd.DataFrame]:
    rows = in_sweep(tables["figure2"], sweep)
    return [rows[rows["distance"] == distance] for distance in ("ks", "tv")]
