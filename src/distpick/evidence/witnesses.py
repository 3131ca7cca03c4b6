"""Evidence that a reward of the form max over f of E f(X) is high (docs/theory/evidence.md).

Distances, CVaR and mean-variance have that form. Every f gives a fair bet against H ≤ h, so the
first values are bet on a mixture of all f, and later ones on a *witness* that earlier ones chose.
"""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Protocol, Self

import numpy as np

from distpick.base.arguments import Counts, Floats
from distpick.distributions.tally import Tally
from distpick.evidence.base import Stack, StackedEvidence, over_terms
from distpick.evidence.bets import ALL, MOST_RISKED, SLACK, STAKES, Chosen, Moments, wealth

# A witness serves until the sample has grown by this factor.
_LIFETIME = 1.25
# The share of wealth that stays on the mixture when witnesses begin, in case of a large batch.
_RESERVE = 0.05
# The reserve is worth computing while one batch is this share of the sample.
_LARGE_BATCH = 0.4

# The most levels of all arms in one operation. Each takes dozens of terms at every stake.
_LEVELS_AT_ONCE = 256

# The row of `Terms` for an arm that has bet on no witness yet: all 0, but for a spread of 1.
_NO_BETS = np.array([[0, 0, 0, 0, 0, 0, 1, 0]], float)


class Witness(Protocol):
    """A function f with a range of at most 1."""

    @property
    def least(self) -> float:
        """The least value that it can have."""

    @property
    def spread(self) -> float:
        """What the stakes take for its standard deviation. Any positive number is valid."""

    def on(self, tally: Tally) -> tuple[Floats, Floats | Counts]:
        """Its values on the sample, and how often each came."""


class Terms(NamedTuple):
    """The bets on each witness f so far, as columns with a row for each."""

    # Of f - `least`, on the values that came while it served.
    moments: Moments
    least: Floats
    spread: Floats
    # The mean of f - `least` on earlier values.
    forecast: Floats

    @classmethod
    def of(cls, columns: Floats) -> "Terms":
        return cls(Moments(*columns[:5]), *columns[5:])

    def wealth(self, means: Floats, stakes: Chosen = ALL) -> Floats:
        """The evidence that f - `least` has a higher mean: shape (witnesses, means, stakes)."""
        risk = (self.forecast / self.spread)[..., None] * (STAKES / (1 + STAKES))[stakes]
        return np.asarray(wealth(self.moments, means, np.minimum(risk, MOST_RISKED)))

    @property
    def exposures(self) -> Floats:
        """How much was bet on each witness, up to a factor for the stake."""
        return (self.moments.n + self.moments.lost) / self.spread


class WitnessBets:
    """The wealth from the first witness on."""

    def __init__(self, tally: Tally) -> None:
        self._tally, self._chosen_at = tally, 0
        self.witness: Witness | None = None
        self._rows = self._retired = _NO_BETS[:0]

    @property
    def is_due(self) -> bool:
        return self._tally.size >= _LIFETIME * self._chosen_at

    def choose(self, witness: Witness) -> None:
        self.witness, self._chosen_at, self._retired = witness, self._tally.size, self._rows
        values, counts = witness.on(self._tally)
        self._mean = float(counts @ values) / self._tally.size
        self._before = self._sums(values, counts)
        self._least, self._spread = witness.least, witness.spread

    def settle(self) -> None:
        """Settle the bets on the values that have come since the witness was chosen."""
        if (witness := self.witness) is None:
            return
        values, counts = witness.on(self._tally)
        n, lost, total, squares = (self._sums(values, counts) - self._before).tolist()
        miss, forecast = total / max(n, 1), max(self._mean - self._least, 0)
        variance = max(squares / max(n, 1) - miss**2, 0)
        lowest = max(values[counts > 0].min() - self._least, 0)
        row = n, forecast + miss, variance, lowest, lost, self._least, self._spread, forecast
        self._rows = np.concatenate([self._retired, [row]])

    @property
    def terms(self) -> Terms | None:
        """None until a value has been bet on."""
        return Terms.of(self._rows.T[..., None]) if len(self._rows) else None

    @staticmethod
    def wealth(arms: Sequence["WitnessBets"], bounds: Floats, stakes: Chosen) -> Floats:
        """The evidence that an arm's witnesses have true means above each bound in its row."""

        def of_each(columns: Floats, bounds: Floats) -> Floats:
            terms = Terms.of(columns)
            return terms.wealth(np.maximum(bounds - terms.least, 0) + SLACK, stakes)

        tables = [arm._rows if len(arm._rows) else _NO_BETS for arm in arms]
        return over_terms(np.add, of_each, tables, bounds)

    def _sums(self, values: Floats, counts: Floats | Counts) -> Floats:
        misses = values - self._mean
        return np.array([self._tally.size, self._tally.lost, counts @ misses, counts @ misses**2])


class WitnessedEvidence(StackedEvidence):
    """A subclass calls `_settle` at the end of its `update`.

    One arm computes the bets of several, so all must have the same reward and bounds. Levels have a
    row for each of them.
    """

    def __init__(self, tally: Tally) -> None:
        self._tally, self._witness_bets = tally, WitnessBets(tally)
        self._adapted_at = self._largest_batch = 0

    @abstractmethod
    def _summary(self) -> Floats:
        """What `_mixture` needs to know of the present sample, always in the same shape."""

    @abstractmethod
    def _mixture(self, summaries: Floats, levels: Floats, stakes: Chosen) -> Floats:
        """The evidence from a fixed prior on f."""

    @abstractmethod
    def _below(self, arms: Sequence[Self], levels: Floats, stakes: Chosen) -> Floats: ...

    @abstractmethod
    def _choose_witness(self) -> Witness: ...

    def _bound(self, levels: Floats) -> Floats:
        """The greatest mean that a witness can have if H is at most each level."""
        return levels

    def _settle(self) -> None:
        self._n, self._lost = self._tally.size, self._tally.lost
        self._witness_bets.settle()
        batch = max(self._largest_batch, self._n - self._adapted_at)
        self._reserve = self._summary() if batch >= _LARGE_BATCH * self._n else None
        if self._reserve is not None and self._witness_bets.witness is None:
            self._opening = self._reserve

    def adapt(self) -> None:
        self._largest_batch = max(self._largest_batch, self._n - self._adapted_at)
        self._adapted_at = self._n
        if self._witness_bets.is_due:
            self._witness_bets.choose(self._choose_witness())

    @classmethod
    def stack(cls, arms: Sequence[Self], stakes: Chosen = ALL) -> Stack:
        def by_arm(bets: Callable[[Sequence[Self], Floats, Chosen], Floats], at: Floats) -> Floats:
            levels = at.reshape(len(arms), -1)
            step = max(1, _LEVELS_AT_ONCE // levels.shape[1])
            parts = (slice(start, start + step) for start in range(0, len(arms), step))
            found = [bets(arms[part], levels[part], stakes) for part in parts]
            return np.concatenate(found).reshape(*at.shape, -1)

        return Stack(partial(by_arm, arms[0]._above), partial(by_arm, arms[0]._below))

    def _above(self, arms: Sequence[Self], levels: Floats, stakes: Chosen) -> Floats:
        evidence = self._mixture(np.array([arm._opening for arm in arms]), levels, stakes)
        if all(arm._reserve is arm._opening for arm in arms):
            return evidence
        bets = [arm._witness_bets for arm in arms]
        evidence += WitnessBets.wealth(bets, self._bound(levels), stakes) + math.log1p(-_RESERVE)
        if kept := [at for at, arm in enumerate(arms) if arm._reserve is not None]:
            summaries = np.array([arms[at]._reserve for at in kept])
            reserve = self._mixture(summaries, levels[kept], stakes) + math.log(_RESERVE)
            evidence[kept] = np.logaddexp(evidence[kept], reserve)
        return evidence


class Centred(NamedTuple):
    """The witness of a centre: a `function` of each value."""

    function: Callable[[Floats], Floats]
    least: float
    spread: float

    def on(self, tally: Tally) -> tuple[Floats, Floats | Counts]:
        seen = tally.empirical()
        return self.function(seen.values), seen.weights
