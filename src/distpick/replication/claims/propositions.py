"""Propositions 1 to 4: the lower bound, the two frameworks, and means and CDFs."""

import pandas as pd

from distpick.replication.claims import checks, growth
from distpick.replication.claims.theorems import REGIMES
from distpick.replication.claims.verdicts import (
    ERROR,
    UNSTATED,
    Amendment,
    Claim,
    Finding,
    judge,
    judge_amended,
)
from distpick.replication.files import Tables


def prop1(tables: Tables) -> Claim:
    probes, races = tables["probes"], tables.stacked("means", "cdfs", "finite")
    premise = checks.probes(probes, "prop1", "premise")
    printed = checks.probes(probes, "prop1", "printed")
    # A policy that errs too often is no counterexample.
    outcome = printed.outcome if premise.outcome == "holds" else "inconclusive"
    return judge_amended(
        "prop1",
        "Every δ-correct method needs at least Proposition 1's number of samples, for any H.",
        Amendment(
            "conditional",
            UNSTATED,
            "It needs an H that is continuous along mixtures and nowhere flat, such as the mean, "
            "-KS or -TV. For every H, E[T] ≥ T*·kl(δ, 1 - δ).",
        ),
        Finding(outcome, f"{premise.text}; {printed.text}"),
        checks.probes(probes, "prop1", "corrected"),
        checks.above_lower_bound(races),
        checks.above_lower_bound(races, "tight_bound"),
    )


def prop2(tables: Tables) -> Claim:
    races = _all_cases(tables, "elimination")
    return judge_amended(
        "prop2",
        "With probability 1 - δ, elimination is right and stays within Proposition 2's bound.",
        Amendment(
            "conditional",
            UNSTATED,
            "Count a gap above 4 as 4, since the first radius is 1/2 in the reward's units. Read "
            "log² in base 2, and round each n_H up.",
        ),
        checks.probes(tables["probes"], "prop2", "printed"),
        checks.probes(tables["probes"], "prop2", "corrected"),
        checks.error_rate(races),
        checks.under_upper_bound(races),
    )


def prop3(tables: Tables) -> Claim:
    races = _all_cases(tables, "lucb")
    return judge(
        "prop3",
        "With probability 1 - δ, LUCB is right and stays within Proposition 3's bound.",
        checks.error_rate(races),
        checks.under_upper_bound(races),
    )


def prop4(tables: Tables) -> Claim:
    races = tables.stacked("means", "cdfs")
    return judge_amended(
        "prop4",
        "For an H that is Lipschitz in the mean or in KS, Proposition 4's radius and orders hold.",
        Amendment(
            "conditional",
            f"{ERROR} in the logarithm; the range is stated only before the proposition",
            "In LUCB's order, log(Bh/δ) should be log(B²h/δ). For means the values must lie in "
            "[0, 1]; on a range R, use B·R.",
        ),
        checks.probes(tables["probes"], "prop4", "printed"),
        checks.probes(tables["probes"], "prop4", "corrected"),
        *checks.complexity(races),
        growth.orders(races),
    )


def _all_cases(tables: Tables, method: str) -> pd.DataFrame:
    races = tables.stacked("means", "cdfs", *REGIMES.values())
    return races[races["method"] == method]
