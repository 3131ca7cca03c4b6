"""Section 1.1: the rewards and the test that the paper says it covers."""

import numpy as np

from distpick.replication.claims import checks
from distpick.replication.claims.intervals import (
    ORDER_TOLERANCE,
    cost_of_a_nat,
    exponent,
    samples,
)
from distpick.replication.claims.verdicts import (
    ERROR,
    UNSTATED,
    Amendment,
    Claim,
    Finding,
    judge_amended,
)
from distpick.replication.files import Tables

_PROBED = {
    "covers-quantiles": (
        "The framework covers quantiles.",
        Amendment(
            "conditional",
            UNSTATED,
            "A quantile meets Assumption 1 only given a floor c on the density near it: B = 1/c.",
        ),
    ),
    "covers-extremes": (
        "The framework covers extreme values.",
        Amendment(
            "conditional",
            UNSTATED,
            "The largest possible value is not Lipschitz. The expected maximum of k draws on a "
            "range R is, with B = kR.",
        ),
    ),
    "chernoff": (
        "For H(D) = E[log g/log g′], H(G) - H(G′) = KL(G, G′) + KL(G′, G) > 0.",
        Amendment("false", ERROR, "A misprint that reverses the sign: H(D) = E[log(g/g′)]."),
    ),
}


def covered_rewards(tables: Tables) -> list[Claim]:
    probes = tables["probes"]
    return [
        judge_amended(
            id,
            statement,
            amendment,
            checks.probes(probes, id, "printed"),
            checks.probes(probes, id, "corrected"),
        )
        for id, (statement, amendment) in _PROBED.items()
    ]


def chernoff_complexity(tables: Tables) -> Claim:
    table = tables["chernoff"]
    far = table[table["delta"] < checks.CONFIRMABLE_DELTA]
    lucb, test = far[far["method"] == "lucb"], far[far["method"] != "lucb"]
    ours, theirs = cost_of_a_nat(lucb), cost_of_a_nat(test)
    findings = []
    for name, rows in (("LUCB", lucb), ("Chernoff's test", test)):
        order = exponent(-np.log(rows["delta"].to_numpy()), samples(rows)).interval
        text = f"the exponent of ln(1/δ) is {order} for {name}"
        findings.append(Finding(order.within(1, ORDER_TOLERANCE), text))
    return judge_amended(
        "chernoff-complexity",
        "On Chernoff's problem, the method has the same sample complexity as Chernoff's test.",
        Amendment("conditional", UNSTATED, "It has the same order in δ, not the same cost."),
        Finding(
            ours.minus(theirs).interval.at_most(0),
            f"for Bernoulli 0.6 and 0.4, each nat of ln(1/δ) costs LUCB {ours.interval} samples, "
            f"and Chernoff's test {theirs.interval}",
        ),
        *findings,
        checks.error_rate(table[table["method"] == "lucb"]),
    )
