"""The corollaries, and the claim of asymptotic optimality."""

import numpy as np

from distpick.replication.claims import checks, growth
from distpick.replication.claims.intervals import (
    ORDER_TOLERANCE,
    cost_of_a_nat,
    exponent,
    samples,
)
from distpick.replication.claims.verdicts import (
    ERROR,
    Amendment,
    Claim,
    Finding,
    judge,
    judge_amended,
)
from distpick.replication.files import Tables

_ORDERS = {
    1: ("finite", "On a finite set, both frameworks cost O(m·(ln(1/δ) + |S|)/Δ²)"),
    2: ("countable", "On the naturals, both frameworks cost O(m·ln(1/δ)/Δ²)"),
    4: ("bounded", "For densities on [0, 1], both frameworks cost O(m·(ln(1/δ)/Δ² + 1/Δ³))"),
    5: ("unbounded", "For densities on the line, both frameworks cost O(m·(ln(1/δ)/Δ² + 1/Δ³))"),
}


def corollary(number: int, tables: Tables) -> Claim:
    if number == 3:
        return judge(
            "corollary3",
            "On an interval of length ℓ, a density is within Cℓ²/4 in TV of its own average.",
            checks.probes(tables["probes"], "corollary3", "corrected"),
        )
    table, order = _ORDERS[number]
    statement = f"{order}, up to logarithms and for fixed constants."
    claim = judge(f"corollary{number}", statement, growth.orders(tables[table]))
    inherited = "As in Proposition 4, log(Bh/δ) should be log(B²h/δ)."
    if number == 2:
        inherited += " As in Theorem 2, the last logarithm should be at least 1, and have no λ."
    return claim._replace(
        kind=f"{ERROR} that leaves these orders as they are", correction=inherited
    )


def optimality(tables: Tables) -> Claim:
    """If the gap to the lower bound were free of δ, both would have one coefficient of ln(1/δ)."""
    table = tables["small_delta"]
    rows = table[(table["distance"] == "tv") & (table["n"] == table["n"].min())]
    nats = -np.log(rows["delta"].to_numpy())
    measured, lower = cost_of_a_nat(rows).interval, np.polyfit(nats, rows["lower_bound"], 1)[0]
    order = exponent(nats, samples(rows)).interval
    return judge_amended(
        "optimality",
        "The gap between the upper and the lower bound does not depend on δ, so the methods are "
        "asymptotically optimal.",
        Amendment(
            "conditional",
            ERROR,
            "They are optimal in order only: the ratio to the lower bound stays bounded as δ "
            "falls, but the difference grows with ln(1/δ).",
        ),
        Finding(
            measured.at_most(lower),
            f"on Problem 1 in TV at n = {table['n'].min()}, each nat of ln(1/δ) costs LUCB "
            f"{measured} samples, and the lower bound {lower:.4g}",
        ),
        Finding(
            order.at_most(1 + ORDER_TOLERANCE),
            f"the exponent of ln(1/δ) is {order}, no higher in order than the lower bound's 1",
        ),
    )
