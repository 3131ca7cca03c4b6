"""What is kept of an arm's samples: the values themselves, or counts drawn in their place."""

import math
from typing import Protocol

import numpy as np

from distpick.base.arguments import Counts, Floats
from distpick.distributions.empirical import Atoms, Empirical, inserter


class Tally(Protocol):
    size: int
    # Further draws that were begun, and whose values were never seen.
    lost: int

    def counts(self, edges: Floats) -> Counts:
        """The samples in (-∞, e₀], (e₀, e₁], …, (eₖ, ∞): shape (edges + 1,).

        Passing the same array as last time is fast.
        """

    def empirical(self) -> Empirical: ...

    def mean(self) -> float: ...


def counts_between(edges: Floats, values: Floats, counts: Floats | Counts | None) -> Counts:
    return np.bincount(edges.searchsorted(values), counts, len(edges) + 1).astype(np.int64)


class Recorded:
    """A tally of real values. They are sorted only for an estimate that needs their order."""

    def __init__(self) -> None:
        self.size = self.lost = 0
        # Compensated summation: without the residue, a large offset would swamp the mean.
        self._sum = self._residue = 0.0
        self._atoms = Atoms(np.empty(0))
        self._weights: Counts = np.empty(0, np.int64)
        self._unsorted: list[tuple[Floats, Counts | None]] = []
        self._binned: tuple[Floats, Counts] | None = None

    @classmethod
    def of(cls, values: Floats, counts: Counts | None = None) -> "Recorded":
        tally = cls()
        tally.add(values, counts)
        return tally

    def add(self, values: Floats, counts: Counts | None = None) -> None:
        self.size += len(values) if counts is None else int(counts.sum())
        # Only values with no bounds can overflow, and nothing reads their mean.
        with np.errstate(over="ignore", invalid="ignore"):
            added = float((values if counts is None else values * counts).sum())
        parts = self._sum, self._residue, added
        self._sum = sum(parts)
        self._residue = math.fsum([*parts, -self._sum]) if math.isfinite(self._sum) else 0.0
        self._unsorted.append((values, counts))
        if self._binned:
            edges, binned = self._binned
            self._binned = edges, binned + counts_between(edges, values, counts)

    def counts(self, edges: Floats) -> Counts:
        if not self._binned or edges is not self._binned[0]:
            seen = self.empirical()
            self._binned = edges, counts_between(edges, seen.values, seen.weights)
        return self._binned[1]

    def empirical(self) -> Empirical:
        if self._unsorted:
            self._merge()
        return Empirical(self._atoms, self._weights, self.size)

    def mean(self) -> float:
        return self._sum / self.size

    def _merge(self) -> None:
        values, counts = _distinct(self._unsorted)
        if not len(self._weights):
            self._atoms, self._weights, self._unsorted = Atoms(values), counts, []
            return
        at = self._atoms.values.searchsorted(values)
        known = self._atoms.values.searchsorted(values, side="right") > at
        weights = self._weights.copy()
        weights[at[known]] += counts[known]
        if (new := ~known).any():
            inserted = inserter(len(weights), at[new])
            weights = inserted(weights, counts[new])
            self._atoms = self._atoms.joined_by(values[new], inserted)
        self._weights, self._unsorted = weights, []


def _distinct(batches: list[tuple[Floats, Counts | None]]) -> tuple[Floats, Counts]:
    """The distinct values of all batches, and how often each came."""
    values = np.concatenate([values for values, _ in batches])
    if all(counts is None for _, counts in batches):
        values.sort()
        starts = np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1], [True]]))
        return (
            (values[starts[:-1]], starts[1:] - starts[:-1]) if len(values) else (values, starts[:0])
        )
    repeats = [np.ones(len(batch)) if counts is None else counts for batch, counts in batches]
    values, group = np.unique(values, return_inverse=True)
    return values, np.bincount(group, np.concatenate(repeats)).astype(np.int64)
