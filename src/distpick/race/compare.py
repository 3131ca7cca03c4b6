"""The driver for values that were recorded before the question came: one look at all of them."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distpick.base.arguments import MOST_SAMPLES, finite_values
from distpick.display.progress import Progress
from distpick.display.verdict import subject
from distpick.race.ledger import Ledger
from distpick.race.race import race_of
from distpick.race.result import Result, loosen, stopped
from distpick.race.setup import Setup, checked
from distpick.rewards.base import Reward
from distpick.sampling.base import Batch
from distpick.sampling.final import Final, gains_by_being_final
from distpick.sampling.shuffled import Shuffled
from distpick.strategies.interleaved import Interleaved

# Independent columns of n rows correlate by about 1/√n. A note needs this many times that.
_CLEAR_CORRELATION = 5
_STRONG_CORRELATION = 0.3
_MOST_ROWS_CORRELATED, _MOST_ARMS_CORRELATED = 2000, 50


def compare(
    arms: Mapping[Any, ArrayLike] | Any,
    *,
    maximize: Reward | None = None,
    minimize: Reward | None = None,
    delta: float = 0.05,
    epsilon: float | str = 0.0,
    top: int | None = None,
    baseline: Hashable | None = None,
    paired: bool = False,
    final: bool = False,
    rng: int | np.random.Generator | None = None,
) -> Result:
    """Certify the best arm from values that were already recorded, if they suffice.

    Args:
        arms: a dict or a DataFrame, with independent draws of each arm. Their order is not used.
        maximize, minimize: the reward. Give exactly one.
        delta: the greatest allowed chance of certifying a wrong arm.
        epsilon: an arm this close to the best, in the reward's units, counts as right.
            A string such as "3%" is relative.
        top: name this many arms, as a tuple, instead of one.
        baseline: ask instead whether any arm is worse than this one by more than epsilon.
        paired: the i-th value of every arm is from the same item. The arms may then depend on
            each other in any way. Without it they must be independent of each other.
        final: these are all the values there will be, so delta need cover only this one look.
        rng: only KS and TV to a fixed target use it, to shuffle the values. For these, delta
            covers one call, on a number of values that was chosen without looking at them.
    """
    if not isinstance(arms, Mapping) and not hasattr(arms, "columns"):
        raise ValueError(
            f"arms must be a dict from name to values, or a DataFrame, not {type(arms).__name__}"
        )
    asked: dict[str, Any] = {
        "maximize": maximize,
        "minimize": minimize,
        "delta": delta,
        "epsilon": epsilon,
    }
    setup = checked(
        getattr(arms, "columns", arms), top=top, baseline=baseline, paired=paired, rng=rng, **asked
    )
    if not isinstance(final, bool | np.bool_):
        raise ValueError(f"final must be True or False, not {final!r}")
    if paired:
        _require_the_same_items(arms, setup.names)
    elif hasattr(arms, "iloc"):
        _require_a_column_per_arm(arms)
    batches = {name: Batch(finite_values(f"arm {name!r}", arms[name])) for name in setup.names}
    for name, batch in batches.items():
        if not batch.seen:
            raise ValueError(f"arm {name!r} has no values: leave it out")
    setup = setup if paired else replace(setup, sampling=Shuffled)
    result = judge(setup, batches, final, final_option="final=True")
    notes = () if paired else correlation_notes(batches, "paired=True")
    result = replace(result, notes=(*result.notes, *notes))
    return stopped(result, too_few(result, "epsilon"))


def judge(
    setup: Setup, batches: Mapping[Any, Batch], final: bool = False, final_option: str = ""
) -> Result:
    """Unless it is `final` or shuffles, δ covers any number of calls on a record that grows.

    `final_option` is how the caller can ask for a final look, if these values may have one.
    """
    if (total := sum(batch.seen for batch in batches.values())) > MOST_SAMPLES:
        raise ValueError(f"the counts add up to more than the limit of {MOST_SAMPLES:g}")
    if paired := setup.paired:
        _require_equal_lengths(batches)
    elif final:
        setup = replace(setup, sampling=Final)
    race = race_of(ledger := Ledger(replace(setup, strategy=Interleaved, cap=total)))
    for arm, name in enumerate(setup.names):
        setup.check_values(arm, batches[name].values)
        ledger.add(arm, batches[name] if paired else _in_order(batches[name]))
    with Progress("arms", total=len(batches)) as progress:
        # The intervals take most of the time, and are remembered.
        for arm in range(len(batches)):
            ledger.looked().sampling.standing(arm)
            progress.advance(1)
    result = race.result
    is_open = result.status == "undecided"
    if paired:
        notes = ["On paired values, a final look is no stronger than any other."] * final
        if is_open and result.baseline is None:
            notes.append(_on_these_items(result))
        return replace(result, notes=(*result.notes, *notes))
    if is_open and final_option and gains_by_being_final(ledger.whole().sampling):
        hint = f"If the number of values was fixed beforehand, {final_option} needs fewer"
        result = replace(result, advice=". ".join(filter(None, [result.advice, hint])))
    once = ", and these are all that there will be" * final
    return replace(result, premise=f"If the draws and the arms are independent{once}")


def too_few(result: Result, epsilon: str) -> str:
    """Why recorded values are undecided. `epsilon` is that option, as the caller spells it."""
    if _leaders_tie(result) and not result.epsilon and result.baseline is None:
        return f"the leading arms are exactly tied in these values: set {epsilon} to accept either"
    lack = "separate the contenders" if result.baseline is None else "settle it"
    return f"these values do not {lack}: record more, or {loosen(result.epsilon, epsilon)}"


def correlation_notes(batches: Mapping[Any, Batch], option: str) -> tuple[str, ...]:
    """For columns of a table that seem to share their rows' items."""
    columns = dict(list(batches.items())[:_MOST_ARMS_CORRELATED])
    if len({batch.seen for batch in columns.values()}) > 1:
        return ()
    values = np.array([batch.values[:_MOST_ROWS_CORRELATED] for batch in columns.values()])
    # Ranks, since one huge value must not decide. Columns that were sorted rise together.
    ranks = np.array([np.sort(row).searchsorted(row) for row in values])
    usable = (np.diff(ranks) > 0).any(axis=1) & (np.diff(ranks) < 0).any(axis=1)
    if usable.sum() < 2:
        return ()
    correlations = np.triu(np.corrcoef(ranks[usable]), 1)
    pair = np.unravel_index(np.abs(correlations).argmax(), correlations.shape)
    bar = max(_STRONG_CORRELATION, _CLEAR_CORRELATION / values.shape[1] ** 0.5)
    if abs(correlations[pair]) < bar:
        return ()
    first, second = (list(columns)[np.flatnonzero(usable)[at]] for at in pair)
    return (
        f"{first!r} and {second!r} have a rank correlation of {correlations[pair]:.2f} by row, "
        f"and this result assumes independent arms. If a row is one item, give {option}.",
    )


def _in_order(batch: Batch) -> Batch:
    """Not even rounding is to depend on the order of the values."""
    if batch.counts is None:
        return batch._replace(values=np.sort(batch.values))
    order = np.lexsort((batch.counts, batch.values))
    return batch._replace(values=batch.values[order], counts=batch.counts[order])


def _require_equal_lengths(batches: Mapping[Any, Batch]) -> None:
    lengths = {name: batch.seen for name, batch in batches.items()}
    short, long = min(lengths, key=lengths.__getitem__), max(lengths, key=lengths.__getitem__)
    if lengths[short] != lengths[long]:
        raise ValueError(
            f"paired arms need a value for every item, but {short!r} has {lengths[short]:,} and "
            f"{long!r} has {lengths[long]:,}: keep the items that all arms have, or fill the gaps"
        )


def _require_a_column_per_arm(frame: Any) -> None:
    for name, column in frame.items():
        # Numbers that are written as text are read.
        if any(isinstance(cell, str) and cell[:1].isalpha() for cell in column.head(1)):
            raise ValueError(
                f"column {name!r} holds text, and each column must be an arm. For a row per value, "
                f"give dict(list(frame.groupby({name!r})[value_column]))"
            )
        if (missing := column.isna()).any() and missing.is_monotonic_increasing:
            raise ValueError(
                f"column {name!r} ends in NaN. If it is only shorter than the others, give "
                "{name: frame[name].dropna() for name in frame}. A failure needs a finite worst "
                "value, since leaving it out would favour this arm"
            )


def _require_the_same_items(arms: Any, names: tuple[Hashable, ...]) -> None:
    """Series carry their items' labels, and pairing by position would ignore them."""
    labelled = [name for name in names if hasattr(getattr(arms[name], "index", None), "equals")]
    for name in labelled[1:]:
        if not arms[name].index.equals(arms[labelled[0]].index):
            raise ValueError(
                f"paired arms {labelled[0]!r} and {name!r} have different indexes: align them "
                "with pandas.DataFrame(arms), or give plain arrays that are in the items' order"
            )
    for name in labelled:
        if missing := int(arms[name].isna().sum()):
            raise ValueError(
                f"paired arm {name!r} has no value (NaN) for {missing:,} of {len(arms[name]):,} "
                "items: fill a failure with its worst value, or keep the items that all arms ran"
            )


def _leaders_tie(result: Result) -> bool:
    estimates = sorted((arm.estimate for arm in result.arms.values()), reverse=result.maximize)
    return estimates[(result.top or 1) - 1] == estimates[result.top or 1]


def _on_these_items(result: Result) -> str:
    items = f"On just these {max(result.samples.values()):,} items"
    if _leaders_tie(result):
        return f"{items}, the leading arms are tied."
    return (
        f"{items}, {subject(result.leaders)} the best, and that is exact. "
        "What is undecided is the population behind them."
    )
