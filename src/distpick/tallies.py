"""What is kept of an arm's samples: the values themselves, or counts drawn in their place."""

import math
from typing import Protocol

import numpy as np

from distpick.arguments import Counts, Floats
from distpick.empirical import Atoms, Empirical
from distpick.laws import SciPyLaw


class Tally(Protocol):
    size: int

    def counts(self, edges: Floats) -> Counts:
        """The samples in (-∞, e₀], (e₀, e₁], …, (eₖ, ∞): shape (edges + 1,).

        Passing the same array as last time is fast.
        """

    def empirical(self) -> Empirical: ...

    def mean(self) -> float: ...


def _counts_between(edges: Floats, values: Floats, counts: Floats | Counts) -> Counts:
    return np.bincount(edges.searchsorted(values), counts, len(edges) + 1).astype(np.int64)


class Recorded:
    """Real values. They are sorted only for an estimate that needs their order."""

    def __init__(self) -> None:
        self.size = 0
        # The sum and what rounding took from it, or a large offset would swamp the mean.
        self._sum = self._lost = 0.0
        self._atoms = Atoms(np.empty(0))
        self._weights: Counts = np.empty(0, np.int64)
        self._unsorted: list[tuple[Floats, Counts]] = []
        self._binned: tuple[Floats, Counts] | None = None

    def add(self, values: Floats, counts: Counts | None = None) -> None:
        if counts is None:
            counts = np.broadcast_to(np.int64(1), values.shape)
        self.size += int(counts.sum())
        # Only values with no bounds can overflow, and nothing reads their mean.
        with np.errstate(over="ignore", invalid="ignore"):
            parts = self._sum, self._lost, float((values * counts).sum())
        self._sum = sum(parts)
        self._lost = math.fsum([*parts, -self._sum]) if math.isfinite(self._sum) else 0.0
        self._unsorted.append((values, counts))
        if self._binned:
            edges, binned = self._binned
            self._binned = edges, binned + _counts_between(edges, values, counts)

    def counts(self, edges: Floats) -> Counts:
        if not self._binned or edges is not self._binned[0]:
            seen = self.empirical()
            self._binned = edges, _counts_between(edges, seen.values, seen.weights)
        return self._binned[1]

    def empirical(self) -> Empirical:
        if self._unsorted:
            self._merge()
        return Empirical(self._atoms, self._weights, self.size)

    def mean(self) -> float:
        return self._sum / self.size

    def _merge(self) -> None:
        batches, repeats = zip(*self._unsorted, strict=True)
        values, group = np.unique(np.concatenate(batches), return_inverse=True)
        counts = np.bincount(group, np.concatenate(repeats)).astype(np.int64)
        at = self._atoms.values.searchsorted(values)
        known = self._atoms.values.searchsorted(values, side="right") > at
        weights = self._weights.copy()
        weights[at[known]] += counts[known]
        if (new := ~known).any():
            weights = np.insert(weights, at[new], counts[new])
            self._atoms = self._atoms.insert(at[new], values[new])
        self._weights, self._unsorted = weights, []


class SimulatedAtoms:
    """A discrete arm in count space: a batch of any size is one multinomial draw."""

    def __init__(self, law: Empirical, rng: np.random.Generator) -> None:
        self.size = 0
        self._law = law
        self._rng = rng
        self._weights: Counts = np.zeros(len(law.values), np.int64)

    def draw(self, count: int) -> None:
        self.size += count
        self._weights = self._weights + self._rng.multinomial(count, self._law.mass)

    def counts(self, edges: Floats) -> Counts:
        return _counts_between(edges, self._law.values, self._weights)

    def empirical(self) -> Empirical:
        return Empirical(self._law.atoms, self._weights, self.size)

    def mean(self) -> float:
        return self.empirical().mean()


class SimulatedBins:
    """A continuous arm in count space, for estimates that read nothing but bin counts.

    It holds counts between all edges asked for so far. Given those, the samples of a cell are
    independent draws from that cell, so splitting it by a binomial is exact in distribution.
    """

    def __init__(self, law: SciPyLaw, rng: np.random.Generator) -> None:
        self.size = 0
        self._law = law
        self._rng = rng
        self._edges: Floats = np.empty(0)
        self._mass: Floats = np.ones(1)
        self._counts: Counts = np.zeros(1, np.int64)
        self._asked = self._edges
        self._starts: Counts = np.zeros(1, np.int64)

    def draw(self, count: int) -> None:
        self.size += count
        self._counts = self._counts + self._rng.multinomial(count, self._mass)

    def counts(self, edges: Floats) -> Counts:
        if edges is not self._asked:
            self._refine(np.union1d(self._edges, edges))
            self._asked = edges
            self._starts = np.concatenate([[0], self._edges.searchsorted(edges) + 1])
        if len(edges) == len(self._edges):
            return self._counts
        return np.add.reduceat(self._counts, self._starts)

    def empirical(self) -> Empirical:
        raise TypeError("a continuous arm in count space has bin counts, but no values")

    def mean(self) -> float:
        return self.empirical().mean()

    def _refine(self, edges: Floats) -> None:
        cdf = np.maximum.accumulate(np.concatenate([[0], self._law.cdf(edges), [1]])).clip(0, 1)
        known = np.concatenate([[0], edges.searchsorted(self._edges) + 1, [len(edges) + 1]])
        below = np.zeros(len(cdf), np.int64)
        below[known[1:]] = self._counts.cumsum()
        # Halve every run of new edges at once, until each edge has its count.
        left, right = known[:-1], known[1:]
        while (wide := right - left > 1).any():
            left, right = left[wide], right[wide]
            middle = (left + right) // 2
            span = np.maximum(cdf[right] - cdf[left], np.finfo(float).tiny)
            share = (cdf[middle] - cdf[left]) / span
            below[middle] = below[left] + self._rng.binomial(below[right] - below[left], share)
            left, right = np.concatenate([left, middle]), np.concatenate([middle, right])
        self._edges, self._mass, self._counts = edges, np.diff(cdf), np.diff(below)
