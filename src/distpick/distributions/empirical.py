"""Distributions on finitely many points: Algorithm 3's estimate, and tabulated discrete arms."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distpick.base.arguments import Counts, Floats
from distpick.distributions.rounding import snap
from distpick.distributions.search import places

Elementwise = Callable[[Floats], Floats]


def inserter(size: int, positions: Counts) -> Callable[[Any, Any], Any]:
    """`np.insert` into arrays of this size at ascending positions, with far less overhead."""
    is_old = np.ones(size + len(positions), bool)
    is_old[places := positions + np.arange(len(positions))] = False

    def inserted(old: Any, new: Any) -> Any:
        joined = np.empty(len(is_old), old.dtype)
        joined[is_old], joined[places] = old, new
        return joined

    return inserted


class Atoms:
    """Distinct ascending values, with a cache of what functions gave on them.

    A distance reads its target at every atom at every look. The cache makes that one call per atom.
    """

    def __init__(self, values: Floats) -> None:
        self.values = values
        self._images: dict[Elementwise, Floats] = {}

    def map(self, function: Elementwise) -> Floats:
        if function not in self._images:
            self._images[function] = function(self.values)
        return self._images[function]

    def joined_by(self, values: Floats, inserted: Callable[[Any, Any], Any]) -> "Atoms":
        grown = Atoms(inserted(self.values, values))
        for function, image in self._images.items():
            grown._images[function] = inserted(image, function(values))
        return grown


class Empirical:
    """The distribution with mass proportional to `weights` on `atoms`. Weights may be zero.

    With leading axes, `weights` and `total` hold many distributions on the same atoms. Then only
    `mass` and `averages` apply.
    """

    discrete = True

    def __init__(self, atoms: Atoms, weights: Floats | Counts, total: Any = None) -> None:
        self.atoms = atoms
        self.values = atoms.values
        self.weights = weights
        self.total = weights.sum(-1) if total is None else total

    @classmethod
    def of(cls, values: Floats) -> "Empirical":
        distinct, counts = np.unique(values, return_counts=True)
        return cls(Atoms(distinct), counts)

    @classmethod
    def of_rows(cls, samples: Floats) -> "Empirical":
        """A distribution for each row, with equal weights on values that need not be distinct.

        So only `averages` and `ppf` apply.
        """
        return cls(Atoms(np.sort(samples)), np.ones(samples.shape[1], np.int64))

    @classmethod
    def merged(cls, values: Floats, weights: Floats | Counts) -> "Empirical":
        """The distribution on ascending values, of which rounding may have made some equal."""
        distinct, starts = np.unique(values, return_index=True)
        return cls(Atoms(distinct), np.add.reduceat(weights, starts))

    @cached_property
    def mass(self) -> Floats:
        return self.weights / np.asarray(self.total)[..., None]

    @cached_property
    def steps(self) -> Floats:
        """The CDF below the first atom, then at each atom: shape (atoms + 1,)."""
        steps = np.zeros(len(self.weights) + 1)
        steps[1:] = self.weights.cumsum()
        steps /= steps[-1]
        return steps

    def cdf(self, x: ArrayLike) -> Any:
        return self.steps[self.values.searchsorted(np.asarray(x), side="right")]

    def below(self, x: ArrayLike) -> Any:
        """P(X < x)."""
        return self.steps[self.values.searchsorted(np.asarray(x), side="left")]

    def sf(self, x: ArrayLike) -> Any:
        return 1 - self.cdf(x)

    def pmf(self, x: ArrayLike) -> Any:
        nearest = self.values.searchsorted(np.asarray(x)).clip(max=len(self.values) - 1)
        return self.mass[nearest] * (self.values[nearest] == x)

    def ppf(self, p: ArrayLike) -> Any:
        """The least x with F(x) ≥ p, among the points that have mass."""
        # Counts add up exactly, but 0.7 + 0.1 falls just short of 0.8.
        level = np.multiply(p, 1 - 1e-14 if self.weights.dtype == float else 1)
        return self.values.take(places(self.steps[1:], np.maximum(level, np.finfo(float).tiny)), -1)

    def mean(self) -> float:
        return self.average(self.values)

    def average(self, images: Floats) -> float:
        return float(self.averages(images))

    def averages(self, images: Floats) -> Floats:
        """The mean of one number per atom. `sum` has less rounding error than a dot product."""
        return (self.weights * images).sum(-1) / self.total

    def expect(self, function: Elementwise) -> float:
        seen = self.weights > 0
        return float((self.mass[seen] * function(self.values[seen])).sum())

    def sample(self, rng: np.random.Generator, size: int) -> Floats:
        return self.ppf(rng.random(size))

    def probes(self, levels: Floats) -> Floats:
        """Where to check an assumption: at every atom."""
        return self.values

    def snapped(self, low: float, high: float) -> "Empirical":
        """This law, with the atoms that miss [low, high] by rounding moved onto its ends."""
        if low <= self.values[0] and self.values[-1] <= high:
            return self
        return self.merged(snap(self.values, low, high), self.weights)

    def __repr__(self) -> str:
        return f"Empirical({len(self.values):,} atoms)"
