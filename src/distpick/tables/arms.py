"""From records to what is judged: a batch of values for each arm."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from distpick.base.names import listed
from distpick.sampling.base import Batch
from distpick.tables import records as rec
from distpick.tables.records import ARM, COUNT, FAILED, GAP, ITEM, LOST, VALUE
from distpick.tables.selection import Selection

_MOST_NAMED = 5


class ArmValues(NamedTuple):
    """The values for one verdict. An arm with no value and no failure is left out."""

    batches: Mapping[Any, Batch]
    # True if the i-th value of every arm is from the same item.
    paired: bool = False


def arms_of(records: pd.DataFrame) -> ArmValues:
    """Empty cells are skipped. An arm's values for one item are averaged."""
    if ITEM in records:
        means = averaged(rec.with_values(records))
        rows, values = rec.rows_by_name(means, ARM), rec.values(means)
        holders = np.bincount(rec.codes(means, ITEM) + 1)
        is_paired = len(rows) > 1 and bool((holders[holders > 0] == len(rows)).all())
        return ArmValues({arm: Batch(values[own]) for arm, own in rows.items()}, is_paired)
    values, counts, gaps = rec.values(records), rec.weights(records), rec.gaps(records)
    batches = {}
    for arm, own in rec.rows_by_name(records, ARM).items():
        seen = own[~np.isnan(values[own]) & (gaps[own] != FAILED)]
        batch = Batch(values[seen], counts[seen] if COUNT in records else None)
        if GAP in records:
            failed, lost = (int(counts[own[gaps[own] == gap]].sum()) for gap in (FAILED, LOST))
            batch = batch._replace(failed=failed, lost=lost)
        if batch.seen or batch.lost:
            batches[arm] = batch
    return ArmValues(batches)


def averaged(records: pd.DataFrame) -> pd.DataFrame:
    """One record for each arm and item, with the mean of their values, sorted by arm and item.

    It keeps the index and the other columns of the first of those records.
    """
    cells = rec.codes(records, ARM) * len(records[ITEM].array.categories) + rec.codes(records, ITEM)
    if COUNT not in records and (np.diff(cells) > 0).all():
        return records
    # In the order of the values, so that not even rounding depends on the order of the rows.
    order = np.lexsort((rec.values(records), cells))
    values, weights = rec.values(records)[order], rec.weights(records)[order].astype(float)
    starts = np.flatnonzero(np.diff(cells[order], prepend=-1))
    with np.errstate(invalid="ignore", over="ignore"):
        means = np.add.reduceat(values * weights, starts) / np.add.reduceat(weights, starts)
    if np.isnan(means).any():
        raise ValueError("an item has both inf and -inf, which have no average")
    # Rounding could take a mean past its values, and so past the bounds.
    means = means.clip(values[starts], np.maximum.reduceat(values, starts))
    firsts = records.iloc[np.minimum.reduceat(order, starts)]
    return firsts.drop(columns=COUNT, errors="ignore").assign(**{VALUE: means})


def require_whole_items(records: pd.DataFrame, selection: Selection) -> ArmValues:
    """All arms must share the items, or each item must belong to one arm.

    No item is dropped to make the arms fit: those that an arm lacks are often its hardest.
    Every record must have a value.
    """
    means = averaged(records)
    if selection.categories is not None and len(means) < len(records):
        raise ValueError(
            "an arm has several rows for one item, and categories cannot be averaged: "
            f"keep one row of each {selection.phrases.how_to_filter}"
        )
    rows = rec.rows_by_name(means, ARM)
    items, holders = np.unique(rec.codes(means, ITEM), return_counts=True)
    if (holders == len(rows)).all() or ((holders == 1).all() and not selection.paired):
        return arms_of(means)
    if selection.item and not selection.paired and (holders == 1).mean() > 0.5:
        shared = items[holders > 1]
        raise ValueError(
            f"most items belong to one arm each, but {len(shared):,} of the {len(items):,} are in "
            f"several, such as {listed([rec.names(means, ITEM)[shared[0]]])}. Items must be shared "
            "by all arms, or each belong to one. Fill the gaps, or leave out the items of several "
            "arms"
        )

    def gaps() -> Iterator[str]:
        for arm, own in rows.items():
            if len(lacking := np.setdiff1d(items, rec.codes(means, ITEM)[own])):
                first = rec.names(means, ITEM)[lacking[0]]
                example = listed([first]) if selection.item else f"row {first:,} of the values"
                yield f"  {arm!r} lacks {len(lacking):,}, such as {example}.\n"

    found = list(gaps())
    more = len(found) - _MOST_NAMED
    raise ValueError(
        f"paired arms need a value for each of the {len(items):,} "
        f"{'items' if selection.item else 'rows'}.\n{''.join(found[:_MOST_NAMED])}"
        + (f"  So do {more:,} more arms.\n" if more > 0 else "")
        + "Fill each gap, with the worst score if the arm failed there. Leave such items out of "
        "all arms only if the gaps have nothing to do with the scores."
    )
