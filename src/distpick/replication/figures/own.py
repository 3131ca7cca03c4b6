"""A user's problem: samples and error rates, for each method along each sweep."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from distpick.replication.claims.growth import in_sweep
from distpick.replication.claims.intervals import rate
from distpick.replication.figures import style
from distpick.replication.files import Tables, slug


def own_problem(key: str, tables: Tables) -> Figure:
    table = tables["own"]
    table = table[table["problem"].map(slug) == key]
    spare = cycle(style.SPARE_COLOURS)
    looks = {m: style.METHODS.get(m) or (m, next(spare)) for m in dict.fromkeys(table["method"])}
    views = _views(table)
    size = max(7.5, 4.2 * len(views)), 7
    figure, axes = style.panels(table["problem"].iloc[0], len(views), size, rows=2, sharex="col")
    for (x, title, rows), top, bottom in zip(views, *axes.reshape(2, -1), strict=True):
        # Values are spaced evenly, since they may be words, zero or negative.
        values = list(dict.fromkeys(rows[x]))[:: -1 if x == "delta" else 1]
        rows = rows.assign(place=rows[x].map(values.index)).sort_values("place")
        _samples(top, rows, looks)
        _errors(bottom, rows, looks)
        top.set_title(title, parse_math=False)
        bottom.set_xticks(range(len(values)), [str(value) for value in values], parse_math=False)
        bottom.set_xlabel(style.AXIS_LABELS["delta"] if x == "delta" else x, parse_math=False)
        bottom.set_xlim(-0.5, len(values) - 0.5)
    axes[0].set_ylabel(style.SAMPLES)
    axes[len(views)].set_ylabel("error rate (95% interval)\nδ in black")
    style.shared_legend(figure, axes[0], columns=3)
    return figure


def _views(table: pd.DataFrame) -> list[tuple[str, str, pd.DataFrame]]:
    """The x-axis, title and rows of each column of panels."""
    views = []
    for sweep in dict.fromkeys(" ".join(table["sweeps"]).split()):
        rows = in_sweep(table, sweep)
        if sweep == "delta":
            views.append((sweep, "", rows))
        else:
            views += [(sweep, f"δ = {d:g}", part) for d, part in rows.groupby("delta", sort=False)]
    return views or [("delta", "", table.sort_values("delta"))]


def _samples(ax: Axes, table: pd.DataFrame, looks: dict[str, tuple[str, str]]) -> None:
    for method, rows in table.groupby("method", sort=False):
        style.curve(ax, rows, "place", *looks[method])
        style.note_capped(ax, rows, "place", "mean_samples")
    bounds = [
        ("lower_bound", "lower bound (Prop. 1)", style.GREY),
        ("tight_bound", "tight lower bound", style.BLACK),
    ]
    for column, label, colour in bounds:
        if len(known := rows[rows[column] > 0]):
            ax.plot(known["place"], known[column], "_:", ms=14, color=colour, label=label)
    ax.set_yscale("log" if (table["mean_samples"] > 0).all() else "symlog")


def _errors(ax: Axes, table: pd.DataFrame, looks: dict[str, tuple[str, str]]) -> None:
    for index, (method, rows) in enumerate(table.groupby("method", sort=False)):
        value, low, high = np.array([rate(r.errors, r.runs) for r in rows.itertuples()]).T
        places = rows["place"] + 0.06 * (index - (len(looks) - 1) / 2)
        ax.errorbar(places, value, [value - low, high - value], fmt="o", color=looks[method][1])
    ax.hlines(rows["delta"], rows["place"] - 0.25, rows["place"] + 0.25, color=style.BLACK)
