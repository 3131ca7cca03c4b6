"""Theorems 1 to 4: coverage, consistency, and complexity between the bounds."""

from distpick.replication.claims import checks
from distpick.replication.claims.verdicts import (
    ERROR,
    RECONSTRUCTION,
    Amendment,
    Claim,
    judge,
    judge_amended,
    together,
)
from distpick.replication.files import Tables

REGIMES = {1: "finite", 2: "countable", 3: "bounded", 4: "unbounded"}

_STATEMENTS = {
    1: "Theorem 1's Δ_H and n_H bound the TV error of the empirical distribution on a finite set.",
    2: "Theorem 2's Δ_H and n_H do so on the naturals, under an exponential envelope.",
    3: "Theorem 3's Δ_H and n_H bound the TV error of Algorithm 4's histogram on [0, 1].",
    4: "Theorem 4's Δ_H and n_H bound the TV error of Algorithm 5's histogram on the real line.",
}
_AMENDMENTS = {
    2: Amendment(
        "conditional",
        ERROR,
        "It fails for small λ. In both formulas replace the logarithm by max(1, logarithm), and "
        "remove λ from inside n_H's. This is proved for δ ≤ 1/e.",
    ),
    4: Amendment(
        "conditional",
        RECONSTRUCTION,
        "Algorithm 5 must start on the scale of the tails, at L = 1/λ and ℓ = L. From L = ℓ = 1 "
        "the bound fails. We have not seen the authors' start values.",
        labels=("If Algorithm 5 starts at L = ℓ = 1, which is our guess", "From our start"),
    ),
}


def theorem(number: int, tables: Tables) -> Claim:
    id, coverage = f"theorem{number}", tables[f"coverage{number}"]
    findings = [
        checks.coverage(coverage[coverage["form"] == "corrected"]),
        checks.consistency(tables["consistency"], id),
        *checks.complexity(tables[REGIMES[number]]),
    ]
    if number not in _AMENDMENTS:
        return judge(id, _STATEMENTS[number], *findings)
    printed = checks.coverage(coverage[coverage["form"] == "printed"])
    if number == 2:
        printed = together(printed, checks.consistency(tables["consistency"], id, "printed"))
    return judge_amended(id, _STATEMENTS[number], _AMENDMENTS[number], printed, *findings)
