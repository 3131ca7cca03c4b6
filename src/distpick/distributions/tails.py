"""A continuous CDF from SciPy, kept right far out in its tails.

Where SciPy integrates a density, its quadrature loses the peak once x is far from it:
`norminvgauss(1.25, 0.5).cdf(1000)` is 0. Some closed forms overflow too. So a CDF is read at
distances from the median that double until its tail is negligible, and no point beyond that may
have a heavier tail. This leaves a correct CDF as it is.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distpick.base.arguments import Floats

QUARTILES = np.array([0.25, 0.5, 0.75])

# A tail this light is negligible, and one that rises by more is wrong. SciPy's error is 1.5e-8.
_NOISE = 1e-7


class GuardedCDF:
    def __init__(self, name: str, cdf: Callable[[Any], Any], quartiles: Floats) -> None:
        self.quartiles = quartiles
        # A root finder's last step, or underflow, may move a point this far.
        self.hair = 1e-12 * float(np.abs(quartiles).max()) + 1e-290
        self._name, self._cdf = name, cdf
        self._known: dict[float, float] = {}

    def __call__(self, x: ArrayLike) -> Any:
        x = np.asarray(x, dtype=float)
        cdf, finite = self._read(x), x[np.isfinite(x)]
        for side, limit in (-1, 0.0), (1, 1.0):
            farthest = side * float((side * finite).max(initial=-math.inf))
            if end := self._end_of_tail(side, farthest):
                point, level = end
                held = np.fmin(np.fmax(cdf, min(level, limit)), max(level, limit))
                cdf = np.where(side * x > side * point, held, cdf)
        if (unknown := np.isnan(cdf)).any():
            # `stats.truncate` gives NaN within rounding of its lower end.
            cdf[unknown] = self._read(x[unknown] + self.hair)
            if (unknown := np.isnan(cdf)).any():
                raise self._failure(x[unknown][0])
        return cdf[()]

    def _end_of_tail(self, side: int, farthest: float) -> tuple[float, float] | None:
        """A point short of `farthest` at which the tail is negligible, and the CDF there."""
        first, median, third = map(float, self.quartiles)
        step, tail = 2 * max(third - first, math.ulp(median)), 0.5
        while side * (point := median + side * step) < side * farthest:
            if point not in self._known:
                self._known[point] = float(self._read(np.array(point)))
            level = self._known[point]
            if not (lighter := 1 - level if side > 0 else level) <= tail + _NOISE:
                raise self._failure(point)
            if lighter <= _NOISE:
                return point, level
            step, tail = 2 * step, lighter
        return None

    def _read(self, x: Floats) -> Floats:
        # SciPy warns of branches that it discards, and `levy_stable` flattens its argument.
        with np.errstate(all="ignore"):
            return np.array(self._cdf(x), dtype=float).reshape(x.shape)

    def _failure(self, x: float) -> ValueError:
        return ValueError(
            f"SciPy cannot compute the CDF of {self._name} at {x:.6g}: use values drawn from it "
            "in its place"
        )
