"""What a reward gives the race. A subclass must supply only `value` and `evidence`."""

import math
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np

from distpick.base.arguments import Floats, interval
from distpick.base.margin import Margin
from distpick.base.pickling import PicklesAsItsCall
from distpick.distributions.empirical import Empirical
from distpick.distributions.laws import Law
from distpick.distributions.tally import Recorded, Tally
from distpick.evidence.base import Evidence
from distpick.evidence.final import OneLook
from distpick.evidence.levels import PairTests
from distpick.paper.estimators import Estimator, Within

WHY_BOUNDS = "without them one rare, huge value could overturn any answer"


class Reward(PicklesAsItsCall, ABC):
    """The number by which an arm is judged: a function H of the arm's distribution.

    This is the base class of `Mean`, `Quantile`, `CVaR`, `MeanVariance`, `KS`, `TV` and `Custom`.
    It is public for type annotations only. For a reward of your own, use `Custom`.

    Examples
    --------
    >>> import distpick as dp
    >>> isinstance(dp.Quantile(0.5), dp.Reward)
    True
    """

    # The values that H can take, and those that a sample can.
    range: tuple[float, float] = (-math.inf, math.inf)
    domain: Estimator = Within()
    # True if H rises with each value and has their range, so that a failure has a worst value.
    is_monotone = False
    # True if H is the mean, so that a blend of arms has the blend of their rewards.
    is_linear = False
    # True if its evidence is only approximately valid, so that it certifies nothing.
    is_approximate = False
    # True if `paired_look` is implemented.
    has_paired_look = False

    @abstractmethod
    def value(self, distribution: Any) -> float:
        """H of a distribution."""

    @abstractmethod
    def evidence(self, tally: Tally, nats: float) -> Evidence:
        """New evidence on one arm. `nats` is the threshold that it is expected to reach."""

    def contrasts(
        self, first: Floats, second: Floats, margin: Margin, rows: float
    ) -> PairTests | None:
        """Tests of "H(first), raised by `margin`, is at most H(second)" from paired values.

        The values have the shape (pairs, rows seen). They are the first rows of a list of `rows`
        items, or of a population if `rows` is infinite. Without such tests, the arms' intervals are
        compared.
        """
        return None

    def most_per_row(self, first: Floats, second: Floats) -> Floats:
        """The most evidence that `contrasts` gain a row from samples with these rewards.

        It only spares tests that would fail, and no proof rests on it.
        """
        return np.full(len(first), np.inf)

    def one_look(self, tally: Tally, sign: int) -> OneLook | None:
        """A fixed-sample test of sign·H, which is stronger, for an arm that gets no more values."""
        return None

    def paired_look(self, values: Floats, sign: int) -> OneLook | None:
        """The same for one column of a table, whose arms may depend on each other in any way."""
        return None

    def toward(self, sign: int) -> Self:
        """This reward when it is maximised (+1) or minimised (-1)."""
        return self

    def estimate(self, tally: Tally, nats: float) -> float:
        return self.value(tally.empirical())

    def estimates(self, samples: Floats, nats: float) -> Floats:
        """The same for each row of values. A subclass may do this loop in one array operation."""
        return np.array([self.estimate(Recorded.of(values), nats) for values in samples])

    def fewest_samples(self, nats: float, at_one_look: bool = False) -> int:
        """How many samples of each of two arms it takes, at best, to give `nats` of evidence."""
        return 1

    def worst(self, sign: int) -> float:
        """The value that a failure counts as."""
        if not self.is_monotone:
            raise ValueError(
                f"{type(self).__name__} has no worst value, so a failure cannot count as one: "
                "use a mean, a quantile or CVaR, or return a value for it yourself"
            )
        return self.range[0 if sign > 0 else 1]

    def check_values(self, owner: str, values: Floats) -> None:
        if (outside := self.domain.outside(values)).any():
            raise ValueError(
                f"{owner} has the value {float(values[outside][0])!r}, outside the declared "
                f"support {self.domain!r}: declare one that holds every possible value"
            )

    def check_law(self, owner: str, law: Law) -> None:
        """Refuse a known distribution for which a certificate would rest on a false premise."""
        if isinstance(law, Empirical):
            self.check_values(owner, law.values)
        if objection := self.domain.objection(law):
            raise ValueError(
                f"{owner} does not fit the declared support {self.domain!r}: it {objection}. "
                "Declare a support that holds for every arm"
            )


def needs_bounds(reward: str) -> str:
    return f"{reward} needs bounds=(low, high): {WHY_BOUNDS}"


def required_bounds(reward: str, bounds: object) -> Within:
    if bounds is None:
        raise ValueError(needs_bounds(reward))
    return Within(*interval("bounds", bounds))
