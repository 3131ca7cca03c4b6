"""Whether values in their order are dependent, and how far that could move a reward."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy

from distpick.base.arguments import Counts, Floats
from distpick.distributions.search import rows_by_code

# The chance that a check sees a sign where there is none, over all claims of a verdict.
SIGN_LEVEL = 0.003
# Dependence is ignored unless it makes the variance of a mean so many times larger.
LEAST_INFLATION = 1.2
# An arm's wander is the range of its reward over so many consecutive blocks.
BLOCKS = 5
# The numbers of slowest cosine waves that are tested together. A long series is first summed into
# so many pieces.
_BANDS, _PIECES = np.array([1, 3, 10, 30, 100, 300, 1000]), 4096
# The slowest wave is a trend if it has so many times the mean power of the next eight.
_TREND_RATIO = 4
_SHORTEST = 5
# A race waits so many runs for an arm to work again.
PATIENCE = 100
AFTER_AN_OUTAGE = "Mend the cause, and measure anew without the old runs"
# Arms take turns if they change places so often. If their turns are long, or they do not move
# together, a drift that each shows counts as shared unless their difference shows it at this level.
_FEWEST_TURNS, _UNSHARED_LEVEL = 6, 0.1
# Arms move together if neighbours from both have this share of the likeness of an arm's own.
_TOGETHER = 0.75
# Values are in sorted order by design if chance would put them so less often than this.
_SORTED_LEVEL = 0.02


class Dependence(NamedTuple):
    """`rows` successive values say about as much as one independent value. A trend has no end."""

    rows: int
    is_trend: bool


def residuals(values: Floats, counts: Counts | None = None) -> Floats:
    """The ranks of the values, with a mean of 0 and a variance of 1 or 0. Ties share a rank."""
    order = values.argsort()
    sizes = np.unique(values, return_counts=True)[1]
    weights = sizes if counts is None else np.add.reduceat(counts[order], sizes.cumsum() - sizes)
    masses = weights / weights.sum()
    ranks = masses.cumsum() - masses / 2 - 0.5
    ranks /= math.sqrt(masses @ ranks**2) or 1
    found = np.empty(len(values))
    found[order] = ranks.repeat(sizes)
    return found


def dependence_of_lead(
    values: Floats,
    arms: Counts,
    level: float,
    items: Counts | None = None,
    cells: Counts | None = None,
) -> Dependence | None:
    """Dependence in the order of one or two arms' values, but for a drift that they share.

    `items` number the pairs in their order, if the arms are paired. `cells` split each arm's values
    into groups, whose differences are no dependence.
    """
    cells = arms if cells is None else cells
    if items is not None and arms.any():
        if not (is_pair := np.bincount(items) == 2).all():
            kept = is_pair[items]
            values, arms, cells = values[kept], arms[kept], cells[kept]
            items = is_pair.cumsum()[items[kept]] - 1
        return _in_all((np.bincount(items, one) for one in _contrasts(values, arms, cells)), level)
    ranks = np.zeros(len(values))
    for own in rows_by_code(cells).values():
        ranks[own] = residuals(values[own])
    by_arm = [ranks[own] for own in rows_by_code(arms).values()]
    found = dependence(by_arm, level)
    turns = np.flatnonzero(np.diff(arms))
    if not found or len(turns) < _FEWEST_TURNS:
        return found
    # After one arm has ended, the other's drift does not change what the two showed.
    both = slice(turns[-1] + 2 + int(np.diff(turns[-_FEWEST_TURNS:]).max()))
    is_fine = len(turns) > np.bincount(arms).min() / 2
    likeness = np.concatenate([own[:-1] * own[1:] for own in by_arm]).mean()
    if not is_fine or np.mean(ranks[turns] * ranks[turns + 1]) < _TOGETHER * likeness:
        level = max(level, _UNSHARED_LEVEL)
    return _in_all(_contrasts(values[both], arms[both], cells[both]), level, len(turns))


def _contrasts(values: Floats, arms: Counts, cells: Counts) -> Iterator[Floats]:
    """What each value adds to the first arm's lead. A shared drift may add or multiply."""
    values = values.clip(-1e300, 1e300)
    for scaled in [np.log(values), values] if (values > 0).all() else [values]:
        centred = np.zeros(len(values))
        for own in rows_by_code(cells).values():
            centred[own] = scaled[own] - np.median(scaled[own])
        ranks, sizes = residuals(centred), np.bincount(arms)
        means = np.bincount(arms, ranks) / sizes.clip(1)
        yield (ranks - means[arms]) * (1 - 2 * arms) / sizes[arms]


def _in_all(contrasts: Iterable[Any], level: float, turns: float = math.inf) -> Dependence | None:
    found = []
    for series in contrasts:
        if not (one := dependence([series], level, turns)):
            return None
        found.append(one)
    return min(found)


def dependence(
    all_series: Sequence[Floats], level: float, turns: float = math.inf
) -> Dependence | None:
    """Test independent series for more slow variation than noise has.

    The squares of a cosine transform estimate the spectrum, as in Müller and Watson (2008). For n
    independent values, the share of the first q is about Beta(q/2, (n - 1 - q)/2). Fisher's method
    combines the series. Where arms take so many `turns`, faster waves would only show those.
    """
    usable = [series for series in all_series if len(series) >= _SHORTEST and np.ptp(series)]
    if not usable:
        return None
    tests = np.count_nonzero(min(max(map(len, usable)), turns) / 4 >= _BANDS)
    logs, inflations, slowest = np.zeros(tests), np.zeros(tests), np.zeros(2)
    for series in usable:
        n, power = len(series), _spectrum(series)
        bands = _BANDS[n / 4 >= _BANDS][:tests]
        inflation = power.cumsum()[bands - 1] / bands
        # A few rare events that happen to be neighbours would seem to fill many waves.
        waves = bands.clip(max=int(np.count_nonzero(series != np.median(series))) // 2).clip(min=1)
        shares = np.minimum(inflation * waves / (n - 1), 1)
        chances = scipy.special.betaincc(waves / 2, (n - 1 - waves) / 2, shares)
        logs[: len(bands)] += np.log(np.maximum(chances, 1e-300))
        inflations[: len(bands)] = np.maximum(inflations[: len(bands)], inflation)
        slowest += power[0], power[1:9].mean()
    is_clear = scipy.special.chdtrc(2 * len(usable), -2 * logs) < level / tests
    if not (is_clear & (inflations >= LEAST_INFLATION)).any():
        return None
    # One wave alone is too noisy an estimate.
    rows = math.ceil(inflations[min(1, tests - 1) :].max())
    return Dependence(max(rows, 2), bool(slowest[0] > _TREND_RATIO * slowest[1]))


def _spectrum(series: Floats) -> Floats:
    """The power of each cosine wave from the slowest on, which is 1 on average for noise."""
    n = len(series)
    starts = np.arange(min(n, _PIECES)) * n // min(n, _PIECES)
    pieces = np.add.reduceat(series - series.mean(), starts) / np.sqrt(np.diff(starts, append=n))
    return scipy.fft.dct(pieces, norm="ortho")[1:] ** 2 / series.var(ddof=1)


def rises(values: Floats, level: float) -> bool:
    """Whether the values rise with time, by a one-sided t-test of their slope."""
    if (n := len(values)) < _SHORTEST or not np.ptp(values := values.clip(-1e150, 1e150)) > 0:
        return False
    offsets = (values - values.mean()) / np.ptp(values)
    slope = np.corrcoef(offsets, np.arange(n))[0, 1]
    return bool(slope > 0 and scipy.special.betaincc(0.5, n / 2 - 1, min(slope**2, 1)) < 2 * level)


def is_sorted(values: Floats) -> bool:
    """Whether they only rise or only fall, and are too varied to do so by chance."""
    if not ((values[:-1] <= values[1:]).all() or (values[:-1] >= values[1:]).all()):
        return False
    return log_orders(values) > math.log(2 / _SORTED_LEVEL)


def log_orders(values: Floats) -> float:
    """The logarithm of their number of orders, which independent values take equally often."""
    ties = np.unique(values, return_counts=True)[1]
    return float(math.lgamma(len(values) + 1) - scipy.special.gammaln(ties + 1).sum())


def failing_run(failed: Any) -> range:
    """A stretch in which all runs failed, or nearly all, if it is too long to be chance."""
    if not failed.any():
        return range(0)
    # The stretch with the greatest sum, where a success cancels two failures.
    sums = np.append(0, (3 * failed - 2).cumsum())
    stop = int((sums - np.minimum.accumulate(sums)).argmax())
    start, n = int(sums[:stop].argmin()), len(failed)
    inside, all_failed = failed[start:stop].sum(), failed.sum()
    if inside < stop - start:
        chance = scipy.stats.hypergeom.sf(inside - 1, n, all_failed, stop - start)
        if chance * n * n / 2 < SIGN_LEVEL:
            return range(start, stop)
    edges = np.flatnonzero(np.diff(failed, prepend=False, append=False)).reshape(-1, 2)
    run = range(*edges[np.diff(edges).argmax()])
    others = len(failed) - len(run)
    rate = (failed.sum() - len(run) + 1) / (others + 2)
    return run if not others or (others + 1) * rate ** len(run) < SIGN_LEVEL else range(0)
