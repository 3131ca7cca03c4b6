"""Measured costs between their bounds, fitted orders, and how loose each radius is."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from distpick.replication.claims.growth import fit_table, in_sweep
from distpick.replication.claims.intervals import ORDER_TOLERANCE, Measured
from distpick.replication.claims.theorems import REGIMES
from distpick.replication.figures import style
from distpick.replication.files import Tables

_CASES = {
    "means": "mean",
    "cdfs": "KS",
    "finite": "TV, finite support",
    "countable": "TV, countable support",
    "bounded": "TV, bounded density",
    "unbounded": "TV, unbounded density",
}
_OWN_PARAMETER = {1: "size", 2: "rate", 3: "slope", 4: "slope"}


def theorem(number: int, tables: Tables) -> Figure:
    title = f"Theorem {number} ({_CASES[REGIMES[number]]}): measured cost against its bounds"
    figure, axes = style.panels(title, 4, (12, 4.3))
    for ax, sweep in zip(axes, ("delta", "gap", "m", _OWN_PARAMETER[number]), strict=True):
        _between_bounds(ax, tables[REGIMES[number]], sweep)
    axes[0].set_ylabel(style.SAMPLES)
    style.shared_legend(figure, axes[0], columns=3)
    return figure


def prop4(tables: Tables) -> Figure:
    title = "Proposition 4 (mean and KS): measured cost against its bounds"
    figure, axes = style.panels(title, 3, (11, 6.6), rows=2)
    for row, name in zip(axes.reshape(2, 3), ("means", "cdfs"), strict=True):
        for ax, sweep in zip(row, ("delta", "gap", "m"), strict=True):
            _between_bounds(ax, tables[name], sweep)
        row[0].set_ylabel(f"{_CASES[name]}: {style.SAMPLES}")
    style.shared_legend(figure, axes[0], columns=3)
    return figure


def prop1(tables: Tables) -> Figure:
    title = "Proposition 1 bounds the cost for a mean or a distance, but not for a flat reward"
    figure, axes = style.panels(title, 4, (12, 4))
    for ax, name in zip(axes, ("means", "cdfs", "finite"), strict=False):
        _between_bounds(ax, tables[name], "m", upper=False)
        ax.set_title(_CASES[name])
    probes = tables["probes"].query("claim == 'prop1'").set_index("form")
    printed, flat = probes.loc["printed"], axes[-1]
    policy = Measured(printed["mean_value"], printed["se_value"], printed["runs"]).interval
    flat.bar(
        ["T*·kl", "a correct\npolicy", "Prop. 1"],
        [probes.loc["corrected", "limit"], policy.value, printed["limit"]],
        color=[style.BLACK, style.SKY, style.GREY],
    )
    flat.errorbar(1, policy.value, policy.high - policy.value, color=style.BLACK, capsize=3)
    flat.set(title="H = min(mean, 0.2)", ylabel="samples")
    axes[0].set_ylabel(style.SAMPLES)
    style.shared_legend(figure, axes[0])
    return figure


def _between_bounds(ax: Axes, table: pd.DataFrame, sweep: str, upper: bool = True) -> None:
    swept = in_sweep(table, sweep)
    for method, rows in swept.groupby("method"):
        label, colour = style.METHODS[method]
        style.curve(ax, rows, sweep, label, colour)
        if upper:
            proposition = 2 if method == "elimination" else 3
            label = f"{label}'s upper bound (Prop. {proposition})"
            ax.plot(rows[sweep], rows["upper_bound"], "--", color=colour, label=label)
    ax.plot(
        rows[sweep], rows["lower_bound"], ":", color=style.GREY, lw=2, label="lower bound (Prop. 1)"
    )
    if rows["tight_bound"].notna().any():
        ax.plot(
            rows[sweep], rows["tight_bound"], "-.", color=style.BLACK, label="tight lower bound"
        )
    ticks = sorted(set(swept[sweep]))
    style.log_axes(ax, sweep, {"delta": None, "gap": ticks[::2]}.get(sweep, ticks))


def corollaries(tables: Tables) -> Figure:
    fits = fit_table(tables.stacked(*_CASES))
    variables = list(dict.fromkeys(fits["variable"]))
    title = "Fitted exponents of the cost (95% intervals), against the claimed orders (±½ shaded)"
    figure, axes = style.panels(title, len(variables), (12, 3.9), sharey=True)
    fits["row"] = fits["problem"].map(list(_CASES).index)
    for ax, variable in zip(axes, variables, strict=True):
        shown = fits[fits["variable"] == variable]
        claimed = shown.drop_duplicates("row")
        ax.barh(
            claimed["row"],
            2 * ORDER_TOLERANCE,
            left=claimed["order"] - ORDER_TOLERANCE,
            color="#eeeeee",
        )
        ax.vlines(claimed["order"], claimed["row"] - 0.4, claimed["row"] + 0.4, color=style.BLACK)
        for shift, (method, rows) in zip((-0.15, 0.15), shown.groupby("method"), strict=False):
            label, colour = style.METHODS[method]
            margin = rows["high"] - rows["exponent"]
            ax.errorbar(
                rows["exponent"],
                rows["row"] + shift,
                xerr=margin,
                fmt="o",
                color=colour,
                label=label,
            )
        ax.set_xlabel(f"exponent of {variable}")
        ax.grid(False)
    axes[0].set_yticks(range(len(_CASES)), list(_CASES.values()))
    axes[0].invert_yaxis()
    style.shared_legend(figure, axes[0])
    return figure


def looseness(tables: Tables) -> Figure:
    delta = 0.05
    title = f"How loose each theorem is: its radius over the true error's {1 - delta:g} quantile"
    figure, axes = style.panels(title, 4, (12, 4), sharey=True)
    for ax, (number, regime) in zip(axes, REGIMES.items(), strict=True):
        table = tables[f"coverage{number}"].query("form == 'corrected' and bound == 'radius'")
        cases = [
            (c, r)
            for c, r in table[table["delta"] == delta].groupby("case", sort=False)
            if len(r) > 1
        ]
        for (case, rows), colour in zip(cases, style.SPARE_COLOURS, strict=False):
            ax.plot(rows["n"], rows["radius"] / rows["quantile"], "o-", color=colour, label=case)
            slack = [
                rows["radius"] / rows[end].clip(lower=1e-12)
                for end in ("quantile_low", "quantile_high")
            ]
            ax.fill_between(rows["n"], *slack, color=colour, alpha=0.2, lw=0)
        ax.axhline(1, color=style.BLACK)
        ax.set(xscale="log", yscale="log", xlabel="samples n", ylim=(0.8, 3000))
        ax.set_title(f"Theorem {number}: {regime}")
        ax.legend(fontsize="small", loc="upper right")
    axes[0].set_ylabel("radius / error (band: sampling error)")
    return figure
