"""Rewards of the form max over c of E f_c(X), with X and the centre c in [0, 1], f concave in c.

Against H ≤ h every centre gives a fair bet, so the bets are averaged over a prior on c.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from distpick.base.arguments import Floats
from distpick.evidence.bets import log_sum

_TINY = np.finfo(float).tiny
# The offsets that are tried, down from the best centre and then up from it.
_LADDERS = np.outer([-1, 1], np.append(0, 2.0 ** np.arange(-44, 0.5, 0.5)))

# The chosen centres are where the sample mean of f_c has fallen from its peak by about these
# multiples of its standard error. Centres further out add little to the average.
_DROPS = np.array([0.04, 0.15, 0.5])


def centres_near(best: Any, mean_at: Callable[[Floats], Floats], error: Any) -> Floats:
    """Six ascending centres around `best`. Any choice is valid, even from the data.

    Some may be equal, but never all. `best` and `error` may be columns, with a row for each sample.
    """
    means = mean_at((best + _LADDERS.ravel()).clip(0, 1))
    drops = (means[..., :1] - means).reshape(*means.shape[:-1], 2, 1, -1)
    rungs = (drops <= (error * _DROPS)[..., None, :, None]).sum(-1) - 1
    offsets = _LADDERS[[[0], [1]], np.maximum(rungs, 1)].reshape(*means.shape[:-1], -1)
    return np.sort((best + offsets).clip(0, 1))


def prior_cdf(centres: Floats) -> Floats:
    """The CDF of the prior on the centre.

    It is 90% uniform. The rest is spread over the scales near 0, for data that fill only a tiny
    part of their bounds.
    """
    return 0.9 * centres + 0.1 * (centres > 0) / (1 - np.log(np.maximum(centres, _TINY)))


def averaged(evidence: Floats, centres: Floats) -> Floats:
    """A lower bound on the average over c, from evidence of shape (arms, centres, levels, stakes).

    Between two centres the log wealth is at least the lesser of its two ends (Lemma E5).
    """
    cdf = prior_cdf(centres)[..., None, None]
    with np.errstate(divide="ignore"):
        weights = np.log(np.maximum(cdf[:, 1:] - cdf[:, :-1], 0))
    return log_sum(np.minimum(evidence[:, :-1], evidence[:, 1:]) + weights, 1)
