"""Sentences beside a verdict: what went wrong, and what keeps a race undecided."""

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

import numpy as np

from distpick.base.strategy import Standing
from distpick.race.journal import Journal
from distpick.race.setup import Setup
from distpick.race.state import State

# Bounds are wide if the values cover less than this share of them.
_SMALL_SHARE = 0.1
# An interval is a point, but for rounding, at this share of the values' spread.
_POINT = 1e-9
# An arm is suspect if so many of its calls began alike, and it is judged on about its first 20.
_FEWEST_REPEATS, _CALLS_READ = 5, 20


def mishaps(state: State) -> Iterator[str]:
    for arm in sorted(state.failed):
        name, failed, lost = state.setup.names[arm], state.failed[arm], state.lost[arm]
        if failed:
            yield f"Failed runs of {name!r}, counted as the worst: {failed:,}."
        if lost:
            yield f"Lost runs of {name!r}, which may have any value: {lost:,}."


def obstacles(state: State, standings: list[Standing]) -> Iterator[str]:
    """What more samples, or a wider ε, would mend badly or never."""
    contenders = {} if state.end else {a: row for a, row in enumerate(standings) if row.contending}
    estimates = {row.estimate for row in contenders.values()}
    if 0 in estimates and state.setup.goal.margin.slope != 1:
        yield "A reward is 0, and a percentage of that is no margin: give epsilon as a number."
    if estimates == {-math.inf}:
        yield "All contenders fail too often for this quantile, which no epsilon can mend."
    elif contenders and all(state.sampling.seen):
        yield from _blunt_rewards(state, contenders)


def _blunt_rewards(state: State, contenders: dict[int, Standing]) -> Iterator[str]:
    reward, rows = state.sampling.reward, contenders.values()
    if not reward.is_monotone or reward.is_approximate:
        return
    ends = [end for arm in contenders for end in state.sampling.extremes(arm)]
    low, high = min(ends), max(ends)
    spread, span = high - low, reward.range[1] - reward.range[0]
    if math.isinf(span):
        width = max(row.high for row in rows) - min(row.low for row in rows)
        if len({row.estimate for row in rows}) == 1 and width < _POINT * spread < math.inf:
            yield "The contenders are tied at this quantile. A mean, or a tail's, may part them."
    elif 0 < spread < min(_SMALL_SHARE * span, max(row.high - row.low for row in rows)):
        yield (
            f"The values lie from {low:.3g} to {high:.3g}, and the far wider bounds keep the "
            "intervals wide. Tighter ones need fewer samples, if they hold for every value that "
            "could occur. A quantile needs none."
        )


def repeats(setup: Setup, journal: Journal) -> Iterator[str]:
    """A function that seeds itself gives every call the same values, which prove nothing."""
    firsts: dict[int, list[float]] = defaultdict(list)
    for step in () if setup.items else islice(journal, _CALLS_READ * setup.goal.arms):
        firsts[step.arm] += step.batch.values[:1].tolist()
    for arm, values in firsts.items():
        if len(values) >= _FEWEST_REPEATS and len({*values}) == 1 and not _is_round(values[0]):
            yield (
                f"Warning: each early call of {setup.names[arm]!r} began with {values[0]:.6g}. If "
                "it seeds itself, this verdict is void: draw only from the rng that it is given."
            )
            return


def _is_round(value: float) -> bool:
    """Such a number may well repeat: a short decimal, in single precision too, or a fraction."""
    return value == round(value, 6) or any(
        math.isclose(value, near, rel_tol=1e-12)
        for near in (float(np.float32(round(value, 4))), Fraction(value).limit_denominator(1000))
    )
