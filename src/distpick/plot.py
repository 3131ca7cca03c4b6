"""The picture of one result."""

from collections.abc import Collection, Hashable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes


def plot_intervals(
    table: pd.DataFrame, contenders: Collection[Hashable], title: str, label: str, ax: Axes | None
) -> Axes:
    """A row per arm, with the contenders in colour. An unbounded end runs off the axis."""
    if ax is None:
        _, ax = plt.subplots(figsize=(6.4, 1.4 + 0.35 * len(table)), layout="constrained")
    rows = np.arange(len(table))
    colours = ["#0173b2" if name in contenders else "#949494" for name in table.index]
    points = table[["low", "estimate", "high"]].to_numpy()
    finite = points[np.isfinite(points)]
    left, right = (finite.min(), finite.max()) if len(finite) else (0.0, 1.0)
    margin = 0.05 * (right - left) or 0.5
    limits = left - margin, right + margin
    ax.hlines(rows, table["low"].clip(*limits), table["high"].clip(*limits), colors=colours)
    ax.scatter(table["estimate"], rows, c=colours)
    ax.set(xlim=limits, ylim=(len(table) - 0.5, -0.5))
    # Names are the user's text: a dollar sign in one must not start a formula.
    ax.set_yticks(rows, [str(name) for name in table.index], parse_math=False)
    ax.set_xlabel(label, parse_math=False)
    ax.set_title(title, parse_math=False)
    return ax
