"""The ends of confidence sequences, found for many arms at once."""

import math
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from distpick.base.arguments import Floats
from distpick.evidence.base import Evidence, Negated, stacked
from distpick.evidence.priors import Pool

_ZOOM = np.linspace(0, 1, 17)
# How often a search halves its range.
_HALVINGS = 20


def intervals(
    arms: Sequence[Evidence],
    guesses: Sequence[float],
    limits: tuple[float, float],
    nats: float,
    pool: Pool,
) -> list[tuple[float, float]]:
    """Each end is ever on the wrong side of its arm's H with a chance of at most e^-nats."""
    lows = lower_limits(arms, guesses, limits[0], nats, pool)
    highs = lower_limits(list(map(Negated, arms)), np.negative(guesses), -limits[1], nats, pool)
    return list(zip(lows.tolist(), (-highs).tolist(), strict=True))


def lower_limits(
    arms: Sequence[Evidence],
    guesses: Any,
    least: float,
    nats: float,
    pool: Pool,
) -> Floats:
    """The lower end for each arm, which is at worst `least`.

    Any level with enough evidence would do. The search is over log₂ of its distance from the guess.
    """
    guesses = np.asarray(guesses, float)
    limits = np.full(len(arms), float(least))
    for arm in np.flatnonzero(guesses == math.inf).tolist():
        limits[arm] = _limit_below_infinity(arms[arm], nats, pool)
    if not len(rows := np.flatnonzero((least < guesses) & (guesses < math.inf))):
        return limits
    with np.errstate(over="ignore"):
        far = np.log2(np.minimum(guesses[rows] - least, 2.0**1020))
    near = far - 64 if math.isfinite(least) else np.full(len(rows), -1074.0)
    # An operation has a fixed cost. If many arms share it, more rounds of fewer levels cost less.
    halvings = 4 if arms[0].takes_turns or len(rows) <= 4 else 2
    stack, cuts = stacked([arms[arm] for arm in rows.tolist()], pool.stakes), 2**halvings - 1
    # Shares of the way from near to far. They are exact, so any rounds end at the same level.
    start, width = np.zeros(len(rows)), 1.0
    for _ in range((_HALVINGS + 8 * math.isinf(least)) // halvings):
        width /= cuts + 1
        shares = start[:, None] + width * np.arange(1, cuts + 1)
        with np.errstate(over="ignore"):
            distances = 2 ** (near[:, None] + (far - near)[:, None] * shares)
            levels = np.maximum(guesses[rows, None] - distances, least)
        rejected = pool.mixed(stack.above(levels)) >= nats
        first = np.where(found := rejected.any(1), rejected.argmax(1), cuts)
        limits[rows[found]] = levels[found, first[found]]
        start += width * first
    return limits


def _limit_below_infinity(evidence: Evidence, nats: float, pool: Pool) -> float:
    """The same for an infinite estimate, such as the p95 of an arm that often times out."""

    def rejects(levels: Floats) -> Any:
        return pool.mixed(evidence.above(levels)[:, pool.stakes]) >= nats

    if rejects(np.array([sys.float_info.max]))[0]:
        return math.inf
    limit, ends = -math.inf, (710.0, -710.0)
    for _ in range(_HALVINGS // 2):
        knots = ends[0] + (ends[1] - ends[0]) * _ZOOM
        if not (rejected := rejects(np.sinh(knots))).any():
            break
        first = int(rejected.argmax())
        limit, ends = math.sinh(knots[first]), (knots[max(first - 1, 0)], knots[first])
    return limit
