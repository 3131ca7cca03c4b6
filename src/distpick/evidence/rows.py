"""Bets on one payoff a row, for arms that meet the same items (docs/theory/pairing.md).

The rows are independent draws from a population, or the start of a shuffled list.
"""

import math
from collections.abc import Callable
from copy import copy
from itertools import product

import numpy as np
from numpy.typing import NDArray

from distpick.base.arguments import Counts, Floats
from distpick.evidence.bets import MOST_RISKED, SLACK, Moments, log_sum, wealth

# The most payoffs that are held at once.
_AT_ONCE = 2**18

# The log wealth of a stake that could have gone bankrupt. It is finite, so that sums are not NaN.
_RUINED = -1e300


class Stakes:
    """A grid of stakes λ with its prior. They fall geometrically from 0.95·2^`doublings`."""

    def __init__(self, doublings: int = 0, per_doubling: int = 2) -> None:
        octaves = np.arange(-per_doubling * doublings, per_doubling * 26) / per_doubling
        self.sizes = 0.95 * 2.0**-octaves
        prior = 1 / (1 + ((octaves - 1.5) / 3) ** 2)
        self._log_prior = np.log(prior / prior.sum())

    def within(self, least: float, most: float) -> "Stakes":
        """Only the stakes in this range, with the weights that they had. That is always valid."""
        some, is_kept = copy(self), (least <= self.sizes) & (self.sizes <= most)
        if is_kept.any():
            some.sizes, some._log_prior = self.sizes[is_kept], self._log_prior[is_kept]
        return some

    def mixed(self, evidence: Floats) -> Floats:
        return log_sum(evidence + self._log_prior, -1)

    def wealth(self, payoffs: Floats, floor: Floats | float, rows: float) -> Floats:
        """The least Σ ln(1 + λ(g - m)) for each stake (Lemma P1): shape (..., stakes).

        `payoffs` g have shape (..., rows seen), and none could have been below `floor`. If they
        average at most 0 over all `rows`, m is the most that the next can have as its mean.
        """
        gains, depth = _centred(payoffs, floor, rows)
        least, mean = gains.min(-1), gains.mean(-1)
        gains -= mean[..., None]
        seen = gains.shape[-1]
        return self._log_wealth(Moments(seen, mean, np.vecdot(gains, gains) / seen, least), depth)

    def wealth_of_blends(
        self, hits: NDArray[np.bool_], chances: Floats, blends: Floats, rows: float
    ) -> Floats:
        """The same for blends of two payoffs hit - chance, from their joint moments.

        `hits` has shape (cells, 2, rows seen), `blends` (k, 2), and the result (cells, k, stakes).
        """
        seen = hits.shape[-1]
        if math.isinf(rows):
            first, second = hits[:, 0], hits[:, 1]
            a, b, both = (x.sum(-1, np.int64) / seen for x in (first, second, first & second))
            rates = np.column_stack([a, b])
            products = np.column_stack([a, both, both, b]).reshape(-1, 2, 2)
            mean, depth = rates - chances - SLACK, np.broadcast_to(chances + SLACK, rates.shape)
            covariance = products - rates[:, None] * rates[..., None]
        else:
            gains, depth = _centred(hits - chances[:, None], -chances, rows)
            gains -= (mean := gains.mean(-1))[..., None]
            covariance = gains @ gains.swapaxes(1, 2) / seen
        variance = np.einsum("ki,cij,kj->ck", blends, covariance, blends).clip(min=0) + SLACK**2
        depth = depth @ blends.T
        return self._log_wealth(Moments(seen, mean @ blends.T, variance, -depth), depth)

    def wealth_of_moments(self, payoffs: Moments, floor: Floats) -> Floats:
        """The same for independent rows, from the payoffs' mean, variance and least value."""
        gains = payoffs._replace(mean=payoffs.mean - SLACK, least=payoffs.least - SLACK)
        return self._log_wealth(gains, SLACK - floor)

    def _log_wealth(self, gains: Moments, depth: Floats) -> Floats:
        """Each stake's log wealth. A stake that could ever have lost more than it had is ruined."""
        depth = np.maximum(np.maximum(depth, -gains.least), SLACK)
        sample = Moments(gains.n, gains.mean + depth, gains.variance, gains.least + depth)
        share = depth[..., None] * self.sizes
        won = wealth(sample, depth, np.minimum(share, MOST_RISKED))
        return np.where(share <= MOST_RISKED, won, _RUINED)


def _centred(payoffs: Floats, floor: Floats | float, rows: float) -> tuple[Floats, Floats]:
    """g - m for each row, and how far below 0 any of those could have been."""
    gains, depth = payoffs - SLACK, SLACK - np.asarray(floor)
    if math.isinf(rows):
        return gains, depth
    fair_means = gains.cumsum(-1)
    np.subtract(gains, fair_means, out=fair_means)
    fair_means /= rows - np.arange(gains.shape[-1])
    gains -= fair_means
    return gains, depth + fair_means.max(-1)


def in_slices(
    evidence: Callable[[Counts, Floats, Floats], Floats],
    size: int,
    pairs: Counts,
    starts: Floats,
    ends: Floats,
) -> Floats:
    """`evidence` on a few of the (pairs, cells) at a time, where one takes `size` payoffs."""
    found, cells = np.empty(starts.shape), max(1, _AT_ONCE // size)
    step = max(1, cells // starts.shape[1])
    for row, column in product(range(0, len(pairs), step), range(0, starts.shape[1], cells)):
        part = slice(row, row + step), slice(column, column + cells)
        found[part] = evidence(pairs[part[0]], starts[part], ends[part])
    return found
