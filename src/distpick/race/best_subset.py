"""The best set of items, by a reward of their combined value: a paired race of the sets."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from distpick.base.arguments import whole_number
from distpick.race.identify import run_race
from distpick.race.result import Result
from distpick.race.sources.subsets import Subset, SubsetScores
from distpick.race.spec import Spec
from distpick.race.workers import ThisThread
from distpick.rewards.base import Reward
from distpick.sampling.arms import Sampler

MOST_SUBSETS = 2000
DEFAULT_GROWTH = 0.1


def best_subset(
    draw: Sampler,
    subsets: Iterable[Sequence[int]],
    *,
    combine: Callable[..., Any] = np.sum,
    maximize: Reward | None = None,
    minimize: Reward | None = None,
    delta: float = 0.05,
    epsilon: float | str = 0.0,
    max_samples: int | None = None,
    growth: float | None = None,
    rng: int | np.random.Generator | None = None,
) -> Result:
    """Find the set of items whose combined value has the best reward.

    One joint draw of all items scores every set that is still in the race, as one day's returns
    score every portfolio.

    Parameters
    ----------
    draw : callable
        `draw(rng, size)` returns an array with `size` rows and a column for each item. The rows
        must be independent. The columns may depend on each other in any way.
    subsets : iterable of sequences of int
        From 2 to 2,000 sets of column numbers. The result names each one as a tuple.
    combine : callable, default numpy.sum
        `combine(values, axis=1)` turns a set's columns into one value for each row, from that row
        alone. One call may hold the rows of many sets.
    maximize, minimize : Reward
        Give exactly one. Its bounds or support are those of the combined value.
    delta, epsilon, rng
        As in `identify`.
    max_samples : int, optional
        The budget, in joint draws. `Result.total_samples` counts those too.
    growth : float, optional
        The size of a batch, as a share of the draws so far. By default it is from 0.1, when the
        race may soon end, to 0.3.

    Returns
    -------
    Result
        The verdict, in which the sets are the arms.

    Raises
    ------
    ValueError
        If an option is invalid, if a set is empty or repeated, or if `draw` returns the wrong
        shape or a value that the reward does not allow.

    Examples
    --------
    Items 0 and 1 have the highest means, but they fall together. So their sum has a worse tail.

    >>> import distpick as dp
    >>> import numpy as np
    >>> def draw(rng, size):
    ...     shared = rng.normal(size=size)
    ...     return np.column_stack([1.2 + shared, 1.0 + shared, 0.8 + rng.normal(size=size)])
    >>> dp.best_subset(draw, [(0, 1), (0, 2), (1, 2)], maximize=dp.Quantile(0.1)).best
    (0, 2)
    """
    if not callable(draw):
        raise ValueError(f"draw must be a function f(rng, size), not {type(draw).__name__}")
    names = _as_subsets(subsets)
    _check_combine(combine, len(names[0]))
    spec = Spec(
        names,
        maximize=maximize,
        minimize=minimize,
        delta=delta,
        epsilon=epsilon,
        max_samples=max_samples,
        growth=DEFAULT_GROWTH if growth is None else growth,
        paired=True,
        rng=rng,
    )
    source = SubsetScores(spec, draw, combine)
    source.whole_rounds = growth is None
    return run_race(spec, source, ThisThread())


def _as_subsets(subsets: Iterable[Sequence[int]]) -> list[Subset]:
    try:
        listed = [tuple(subset) for subset in islice(subsets, MOST_SUBSETS + 1)]
    except TypeError:
        raise ValueError(
            "subsets must be sequences of column numbers, such as [(0, 1), (0, 2)]"
        ) from None
    if len(listed) > MOST_SUBSETS:
        raise ValueError(f"subsets has more than the limit of {MOST_SUBSETS:,}")
    names = [tuple(whole_number("an item in subsets", i, at_least=0) for i in s) for s in listed]
    for name in names:
        if not name or len(set(name)) < len(name):
            raise ValueError(f"subsets has {name}: each needs one or more distinct items")
    if len(set(names)) < max(2, len(names)):
        raise ValueError("subsets must list two or more subsets, and none of them twice")
    return names


def _check_combine(combine: Callable[..., Any], items: int) -> None:
    """Try `combine` before any costly draw. Built-in functions have no signature to inspect."""
    try:
        combine(np.ones((1, items)), axis=1)
    except TypeError as error:
        raise ValueError("combine must take (values, axis), as np.sum and np.max do") from error
