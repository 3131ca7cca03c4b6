"""The answer of a race."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from distpick.base.strategy import Guess, Standing, Winners, best_of
from distpick.display.report import ArmSummary as ArmSummary
from distpick.display.report import Report
from distpick.display.text import as_html, as_text
from distpick.race.findings import contradictions, findings
from distpick.race.notes import mishaps, obstacles
from distpick.race.state import State

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

# The start of the reason of a race that Ctrl-C ended.
INTERRUPTED = "interrupted"


@dataclass(frozen=True, repr=False, kw_only=True)
class Result(Report):
    """`best` is the certified arm, or None. `leader` is that, or has the best estimate.

    With `top`, both are tuples.
    """

    @property
    def samples(self) -> dict[Any, int]:
        return {name: arm.samples for name, arm in self.arms.items()}

    @property
    def table(self) -> "pd.DataFrame":
        """By arm: samples, estimate, low, high. The intervals all hold with probability 1 - δ."""
        import pandas as pd

        names = pd.Index(list(self.arms), name="arm", tupleize_cols=False)
        return pd.DataFrame(list(self.arms.values()), index=names)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each arm's estimate and interval."""
        from distpick.display.plot import plot_result

        return plot_result(self, ax)

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)


def stopped(result: Result, cause: str) -> Result:
    """An undecided result, with the driver's own word on why."""
    if result.status != "undecided":
        return result
    return replace(result, reason=". ".join(filter(None, [cause, result.advice])))


def loosen(epsilon: float | str, option: str = "epsilon") -> str:
    return f"{'widen' if epsilon else 'set'} {option}"


def spent(budget: str, other_remedy: str) -> str:
    return f"{budget} was reached: raise it, or {other_remedy}"


def conclude(state: State, running: bool, uncounted: int) -> Result:
    setup, sampling, end = state.setup, state.sampling, state.end
    standings = state.strategy.standings()
    leaders = _leaders(state, standings)
    names = tuple(setup.names[arm] for arm in leaders)
    answer, named = names if setup.goal.top else next(iter(names), None), set(names)
    won = end if isinstance(end, Winners) else None
    rows = list(zip(setup.names, sampling.seen, standings, strict=True))
    result = Result(
        status="undecided" if not won else "likely" if setup.reward.is_approximate else "certified",
        reason="the stopping rule was met",
        best=answer if won and won.passed is None else None,
        passed=won and won.passed,
        baseline=setup.options["baseline"],
        worse=tuple(setup.names[arm] for arm in won.arms) if won and won.passed is False else (),
        leader=answer,
        contenders=tuple(name for name, _, row in rows if row.contending or name in named),
        total_samples=sampling.total(sampling.seen),
        reward=setup.reward,
        delta=setup.goal.delta,
        epsilon=setup.epsilon,
        seed=setup.goal.seed,
        notes=(
            *contradictions(state, standings),
            *mishaps(state),
            *obstacles(state, standings),
        ),
        arms={name: _summary(state, seen, row) for name, seen, row in rows},
        maximize=setup.sign > 0,
        top=setup.goal.top,
        premise=sampling.premise,
        scope=sampling.scope,
        advice="" if end or _at_limit(state, running) else state.strategy.advice(),
        **findings(state, standings, leaders),
    )
    return stopped(result, _cause(state, running, uncounted))


def _leaders(state: State, standings: list[Standing]) -> Sequence[int]:
    if isinstance(state.end, Guess):
        return [state.end.arm]
    seen = state.sampling.seen
    contending = [arm for arm, row in enumerate(standings) if row.contending and seen[arm]]
    arms = state.end.arms if state.end and state.end.passed is None else contending
    return best_of(arms, state.setup.goal.winners, lambda arm: standings[arm].estimate)


def _summary(state: State, samples: int, row: Standing) -> ArmSummary:
    sign, (least, most) = state.setup.sign, state.sampling.reward.range
    low, high = sorted((sign * row.low, sign * row.high))
    return ArmSummary(samples, sign * row.estimate, max(low, least), min(high, most))


def _at_limit(state: State, running: bool) -> bool:
    """Whether every arm that the strategy wants has all the values that it can have."""
    limited = math.isfinite(state.sampling.limit)
    return limited and not running and state.strategy.pull(state.issued) is None


def _cause(state: State, running: bool, uncounted: int) -> str:
    setup = state.setup
    if isinstance(state.end, Guess):
        leader = setup.names[state.end.arm]
        return f"the fixed budget was spent, and the leader {leader!r} has no certificate"
    if running:
        return "the race is still running" + ", and waits for its pending jobs" * bool(uncounted)
    budget = setup.goal.max_samples
    if _at_limit(state, running):
        if setup.items:
            tied = "the contenders have met every item, and are exactly tied"
            return f"{tied}: {loosen(setup.epsilon)} to pick one"
        budget = int(state.sampling.limit)
    if budget:
        return spent(f"max_samples={budget:,}", loosen(setup.epsilon))
    return (
        f"the cap of {setup.cap:,} {state.sampling.unit} was reached, so the best arms may be "
        f"tied: {loosen(setup.epsilon)} to accept a near-best arm, or set max_samples to go on"
    )
