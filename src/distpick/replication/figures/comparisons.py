"""Methods side by side on separate problems, and the effect of the simulation's shortcuts."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from distpick.replication.claims.intervals import Measured
from distpick.replication.figures import style
from distpick.replication.files import Tables


def applications(tables: Tables) -> Figure:
    title = "What the paper's applications cost"
    figure, (left, right) = style.panels(title, 2, (11, 4))
    table = tables["applications"]
    side_by_side(left, table)
    left.set_title(f"δ = {table['delta'].iloc[0]:g}")
    for method, rows in tables["chernoff"].groupby("method"):
        look = style.METHODS.get(method, ("Chernoff's test", style.SKY))
        style.curve(right, rows.assign(nats=-np.log(rows["delta"])), "nats", *look)
    right.set(title="Chernoff's problem", xlabel="ln(1/δ)", ylabel=style.SAMPLES)
    right.legend()
    style.shared_legend(figure, left)
    return figure


def side_by_side(ax: Axes, table: pd.DataFrame) -> None:
    problems = list(dict.fromkeys(table["problem"]))
    for shift, (method, (label, colour)) in zip(
        (-0.14, 0, 0.14), style.METHODS.items(), strict=True
    ):
        if len(rows := table[table["method"] == method]):
            rows = rows.assign(place=rows["problem"].map(problems.index) + shift)
            means, margins = rows["mean_samples"], style.margins(rows)
            ax.errorbar(
                means, rows["place"], xerr=margins, fmt="o", ms=6, color=colour, label=label
            )
            style.note_capped(ax, rows, "mean_samples", "place")
    if len(limits := table.dropna(subset="tight_bound").drop_duplicates("problem")):
        places = limits["problem"].map(problems.index)
        ax.plot(
            limits["tight_bound"],
            places,
            "|",
            ms=12,
            mew=2,
            color=style.BLACK,
            label="limit for any method, where computed",
        )
    ax.set(xscale="log", xlabel=style.SAMPLES, ylim=(len(problems) - 0.5, -0.5))
    ax.set_yticks(range(len(problems)), problems)


def shortcuts(tables: Tables) -> Figure:
    table = tables.stacked("count_space", "batches", "grid")
    figure, (ax,) = style.panels("What each shortcut does to LUCB's stopping time", 1, (8.4, 4.8))
    changes = [
        Measured(*row).interval for row in table[["mean_change", "se_change", "runs"]].to_numpy()
    ]
    value, _, high = 100 * np.array(changes).T / table["mean_samples"].to_numpy()
    ax.axvspan(-2, 2, color="#eeeeee")
    ax.axvline(0, color=style.BLACK)
    ax.errorbar(
        value,
        table.index,
        xerr=np.nan_to_num(high - value, posinf=0),
        fmt="o",
        color=style.METHODS["lucb"][1],
    )
    ax.set_yticks(table.index, table["shortcut"] + ": " + table["case"])
    ax.set(xlabel="change in % (95% interval; ±2% shaded)", ylim=(len(table) - 0.5, -0.5))
    return figure
