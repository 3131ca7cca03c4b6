"""The interface of one arm's e-processes, and of several arms' together."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import accumulate, groupby
from typing import Any, NamedTuple, Self

import numpy as np

from distpick.base.arguments import Floats
from distpick.distributions.empirical import Atoms, Empirical
from distpick.evidence.bets import ALL, Chosen
from distpick.evidence.priors import BROAD, RACING


class Stack(NamedTuple):
    """`above` and `below` for several arms. Levels have a row for each, or any rows for one."""

    above: Callable[[Floats], Floats]
    below: Callable[[Floats], Floats]

    def negated(self) -> "Stack":
        return Stack(lambda levels: self.below(-levels), lambda levels: self.above(-levels))


class Evidence(ABC):
    """Log wealth from bets on one arm's H, of shape (levels, stakes).

    It must meet the domination condition of docs/theory/evidence.md. For each distribution D and
    each stake, one test supermartingale is at least exp(above(h)) for all h ≥ H(D) at once. Another
    does the same for exp(below(h)) and all h ≤ H(D). Any lower bound meets the condition too. It
    must hold whatever the tally's lost values were.
    """

    # True if it is weak on a single batch, as it learns from earlier ones what to bet on. Evidence
    # that adapts is invalid on data that were sorted before they were cut into batches.
    needs_batches = False
    # True if more samples cannot raise it past the nats that it was made for.
    is_capped = False
    # True if the arms of a stack are computed one by one, and not in one array operation.
    takes_turns = True
    # The weights of its stakes. They must not depend on the data. The second serves a pair of
    # arms whose sample sizes a race chooses.
    prior, racing_prior = BROAD, RACING

    @abstractmethod
    def update(self) -> float:
        """Read the tally, which is not empty. Return an estimate of H, on which no proof rests."""

    def adapt(self) -> None:  # noqa: B027 (most evidence learns nothing)
        """After an update, choose the next bets. The timing must not depend on later values."""

    @abstractmethod
    def above(self, levels: Floats) -> Floats:
        """Evidence that H is above each level, as of the last update."""

    @abstractmethod
    def below(self, levels: Floats) -> Floats:
        """Evidence that H is below each level, as of the last update."""

    def checkpoint(self, size: int) -> int:
        """The first sample size from `size` on at which an update loses little evidence."""
        return size

    def sketch(self) -> "Evidence":
        """A cheaper stand-in for a preview. It may overstate the evidence, and proves nothing."""
        return self

    @classmethod
    def stack(cls, arms: Sequence[Self], stakes: Chosen = ALL) -> Stack:
        """The arms as a first axis. A subclass may do this loop in one array operation."""
        return Stack(
            by_row(arms, lambda arm, levels: arm.above(levels)[:, stakes]),
            by_row(arms, lambda arm, levels: arm.below(levels)[:, stakes]),
        )


class StackedEvidence(Evidence):
    """Evidence whose bets are written for several arms at once."""

    takes_turns = False

    def above(self, levels: Floats) -> Floats:
        return self.stack([self]).above(levels[None])[0]

    def below(self, levels: Floats) -> Floats:
        return self.stack([self]).below(levels[None])[0]

    @classmethod
    @abstractmethod
    def stack(cls, arms: Sequence[Self], stakes: Chosen = ALL) -> Stack: ...


def stacked(arms: Sequence[Evidence], stakes: Chosen = ALL) -> Stack:
    first = arms[0]
    return first.stack(arms[:1] if all(arm is first for arm in arms) else arms, stakes)


def by_row(
    arms: Sequence[Any], each: Callable[[Any, Floats], Floats]
) -> Callable[[Floats], Floats]:
    """Apply `each` to an arm and its levels. Successive rows of the same arm take one call."""

    def of_levels(levels: Floats) -> Floats:
        found, start = [], 0
        for arm, rows in groupby(arms):
            end = start + len(list(rows)) if len(arms) > 1 else len(levels)
            found.append(each(arm, levels[start:end].ravel()))
            start = end
        return np.concatenate(found).reshape(*levels.shape, *found[0].shape[1:])

    return of_levels


def table_of(*columns: Any) -> Floats:
    """A table of these columns, of which some may be one number."""
    table = np.empty((max(map(np.size, columns)), len(columns)))
    for at, column in enumerate(columns):
        table[:, at] = column
    return table


def over_terms(
    combine: np.ufunc,
    each: Callable[[Floats, Floats], Floats],
    tables: Sequence[Floats],
    levels: Floats,
) -> Floats:
    """The sum, or the least, of each arm's terms, which are the rows of its table.

    `each` takes the columns of all the tables, and for each row the levels of its arm.
    """
    sizes = list(map(len, tables))
    terms = each(np.concatenate(tables).T[..., None], levels.repeat(sizes, 0))
    return combine.reduceat(terms, [0, *accumulate(sizes[:-1])])


class Negated(Evidence):
    """Evidence on -H."""

    def __init__(self, original: Evidence) -> None:
        self._original = original
        self.prior, self.racing_prior = original.prior, original.racing_prior
        self.needs_batches, self.is_capped = original.needs_batches, original.is_capped
        self.takes_turns = original.takes_turns

    def update(self) -> float:
        return -self._original.update()

    def adapt(self) -> None:
        self._original.adapt()

    def above(self, levels: Floats) -> Floats:
        return self._original.below(-levels)

    def below(self, levels: Floats) -> Floats:
        return self._original.above(-levels)

    def checkpoint(self, size: int) -> int:
        return self._original.checkpoint(size)

    def sketch(self) -> Evidence:
        return self if (rough := self._original.sketch()) is self._original else Negated(rough)

    @classmethod
    def stack(cls, arms: Sequence[Self], stakes: Chosen = ALL) -> Stack:
        return stacked([arm._original for arm in arms], stakes).negated()


def signed(evidence: Evidence, sign: int) -> Evidence:
    return evidence if sign > 0 else Negated(evidence)


def unit_sample(seen: Empirical, sign: int, low: float, span: float) -> Empirical:
    """The sample of (sign·X - low)/span. Rounding may make neighbouring values equal."""
    drawn = seen.weights > 0
    values = (sign * seen.values[drawn][::sign] - low) / span
    return Empirical(Atoms(values), seen.weights[drawn][::sign], seen.total)
