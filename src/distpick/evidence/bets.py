"""The stakes, and the log wealth of a bet. Stakes are always the last axis."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from distpick.base.arguments import Floats

# A stake θ suits an effect of θ standard deviations, which takes about 1/θ² samples to see.
STAKES = 2.0 ** (2 - np.arange(28))

# Which of the stakes to compute, as an index.
Chosen = Any
ALL: Chosen = slice(None)

# Added to each level on a scale of [0, 1], so that rounding cannot pass for evidence.
SLACK = 1e-13

# The greatest share of its wealth that a bet risks on one value.
MOST_RISKED = 0.99


class Moments(NamedTuple):
    """The summary of n values φ ≥ 0 that a bet needs. All but n may be conservative bounds.

    Each may be an array, such as a column with a row for each arm.
    """

    n: Any
    mean: Floats | float
    variance: Floats | float
    least: Floats | float = 0.0
    # Further values that were drawn and never seen. Each loses all that was risked on it.
    lost: Any = 0


def risked(level: ArrayLike, stakes: Chosen = ALL) -> Floats:
    """The share u of its wealth that each stake risks against a mean of `level` in [0, 1]."""
    level = np.minimum(level, 1)[..., None]
    odds = STAKES[stakes] * np.sqrt(level)
    return np.minimum(odds / (odds + np.sqrt(1 - level)), MOST_RISKED)


def wealth(sample: Moments, level: ArrayLike, share: Floats) -> Any:
    """A lower bound on the log wealth Σ ln(1 - u + u·φ/level), where u is `share` (Lemma E3).

    The worst sample with these moments has two points, of which one is the least value. So the
    bound is exact for an indicator.
    """
    lead = np.maximum(sample.mean - sample.least, SLACK**2)
    reach = lead + sample.variance / lead
    wins = (sample.n * lead / reach)[..., None]
    low = np.log1p(share * (np.divide(sample.least, level) - 1)[..., None])
    high = np.log1p(share * (np.divide(sample.least + reach, level) - 1)[..., None])
    seen = wins * high + (np.asarray(sample.n)[..., None] - wins) * low
    if not np.count_nonzero(sample.lost):
        return seen
    return seen + np.asarray(sample.lost)[..., None] * np.log1p(-share)


def bet(sample: Moments, level: ArrayLike, stakes: Chosen = ALL) -> Floats:
    """Evidence against E φ ≤ level, for φ in [0, 1] (Lemma E4)."""
    level = np.maximum(level, 0) + SLACK
    return wealth(sample, level, risked(level, stakes))


def hoeffding_bet(n: Any, excess: Floats, lost: Any = 0, stakes: Chosen = ALL) -> Floats:
    """Evidence by Hoeffding's lemma, from n values in [0, 1] with a mean `excess` past a claim."""
    stake = STAKES[stakes]
    return np.asarray(n * stake * (excess - SLACK - stake / 8) - lost * stake * (1 + stake / 8))


def log_sum(terms: Floats, axis: int) -> Floats:
    """ln Σ exp. SciPy's logsumexp costs many times more on arrays as small as these."""
    scaled, top = below_top(terms, axis)
    return np.log(scaled.sum(axis)) + top


def below_top(terms: Floats, axis: int) -> tuple[Floats, Floats]:
    """exp(terms - top) and top, where top is the greatest term. This cannot overflow."""
    top = terms.max(axis, keepdims=True)
    return np.exp(terms - top), top.squeeze(axis)
