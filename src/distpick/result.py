"""The answer of a race."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from distpick.rewards.base import Reward

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class ArmSummary(NamedTuple):
    samples: int
    estimate: float
    low: float
    high: float


@dataclass(frozen=True, repr=False)
class Result:
    """`best` is the certified arm, or None. `leader` has the best estimate, certified or not."""

    status: Literal["certified", "undecided"]
    reason: str
    best: Any
    leader: Any
    contenders: tuple[Any, ...]
    reward: Reward
    delta: float
    epsilon: float
    seed: int
    _maximize: bool
    _arms: dict[Hashable, ArmSummary]

    @property
    def samples(self) -> dict[Any, int]:
        return {name: arm.samples for name, arm in self._arms.items()}

    @property
    def total_samples(self) -> int:
        return sum(self.samples.values())

    @property
    def table(self) -> "pd.DataFrame":
        """By arm: samples, estimate, low, high. The intervals all hold with probability 1 - δ."""
        import pandas as pd

        names = pd.Index(list(self._arms), name="arm", tupleize_cols=False)
        return pd.DataFrame(list(self._arms.values()), index=names)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each arm's estimate and interval."""
        from distpick.plot import plot_intervals

        title = f"{self.best} is certified" if self.status == "certified" else "Undecided"
        return plot_intervals(self.table, self.contenders, title, repr(self.reward), ax)

    def __repr__(self) -> str:
        return f"{self._verdict()}\n{self.table.to_string()}"

    def _verdict(self) -> str:
        goal = f"{'highest' if self._maximize else 'lowest'} {self.reward!r}"
        if self.status == "undecided":
            contenders = ", ".join(map(repr, self.contenders))
            return f"Undecided: {self.reason}.\nContenders for the {goal}: {contenders}."
        claim = f"is within {self.epsilon:g} of" if self.epsilon else "has"
        return (
            f"Certified: {self.best!r} {claim} the {goal}.\nIf the draws are independent, the "
            f"chance of a wrong certificate is at most {self.delta:g}."
        )
