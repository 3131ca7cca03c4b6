from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from distpick.replication.config import load_config
from distpick.replication.figures.draw import FIGURES
from distpick.replication.files import slug
from distpick.replication.plan import Plan

ROOT = Path(__file__).parents[2]
COIN = {"scipy": "bernoulli", "args": [0.5]}
CUSTOM = {"reward": "Custom", "lipschitz": 1, "distance": "ks"}
PROBLEM = {
    "arms": {"a": COIN, "b": {"values": [0, 0, 1]}},
    "maximize": {"reward": "Mean", "bounds": [0, 1]},
    "methods": ["lucb"],
}


def load(**overrides):
    return load_config(ROOT / "config", overrides)


def arm(**fields):
    return {"arms": {"a": COIN, "b": fields}}


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"presets": "quick"}, "presets: unknown key"),
        ({"changed": []}, "changed: unknown key"),
        ({"problems": {"long": PROBLEM | arm(values=[0.123456789] * 7000)}}, "to a file"),
        ({"preset": "fast"}, "preset: .*'fast'"),
        ({"only": "theorem9"}, "only must be one of"),
        ({"only": "own"}, "needs a --configfile"),
        ({"races": {"finite": {"finite": {"params": {"sise": 4}}}}}, "finite takes .*sise"),
        ({"measurements": {"probes": {"theorem": 1}}}, "measurements.probes.*theorem"),
        ({"problems": {"dice": PROBLEM}}, "named 'dice'"),
    ],
)
def test_a_bad_setting_is_named(overrides, message):
    with pytest.raises(ValueError, match=message):
        load(**overrides)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"method": ["lucb"]}, "method: unknown key"),
        ({"methods": ["ucb"]}, "'ucb' is not"),
        ({"methods": ["nowhere:f"]}, "cannot load 'nowhere:f'"),
        ({"methods": ["math:sqrt"]}, "must take"),
        ({"runs": 0}, "runs"),
        ({"runs": 10**9}, "runs"),
        ({"runs_of": {"evidence": 3}}, "runs_of"),
        ({"delta": [0.1, 2]}, "delta"),
        ({"sweeps": {"delta": [2]}}, "delta"),
        ({"sweeps": {"p": [0.1]}}, r"\$p is not used"),
        ({"minimize": PROBLEM["maximize"]}, "exactly one"),
        ({"maximize": {"reward": "Mean", "bound": [0, 1]}}, "bound: unknown key"),
        ({"maximize": {"reward": "Mean", "p": 0.5}}, "Mean takes bounds"),
        ({"maximize": {"reward": "Quantile", "p": 0.9}}, "min_density"),
        ({"sweeps": {"a b": [1]}}, "a b"),
        ({"maximize": CUSTOM | {"function": "math.sqrt"}}, "function"),
        ({"maximize": CUSTOM | {"function": "math:atan2"}}, "2 arguments"),
        (arm(values=[1], divide_by=float("inf")), "divide_by"),
        (arm(scipy="normal"), "no distribution 'normal'"),
        (arm(scipy="beta"), "beta takes"),
        (arm(scipy="bernoulli", arg=[0.1]), "arms.b.arg: unknown key"),
        (arm(scipy="norm"), "arm 'b' does not fit"),
        (arm(file="absent.csv", column="x"), "absent.csv"),
        (arm(file=str(ROOT / "examples/sensors/field.csv"), column="x"), "reading"),
        (arm(values=[0, 1]), "tied"),
        (arm(scipy="beta", args=[3, 3]), "tied"),
        (arm(values=[0, "$runs"]) | {"params": {"runs": 0.2}}, "name of a column"),
    ],
)
def test_an_impossible_problem_is_refused(changes, message):
    with pytest.raises(ValueError, match=f"(?s)problems.mine.*{message}"):
        load(problems={"mine": PROBLEM | changes})


def test_sweeps_vary_one_parameter_at_a_time_and_share_points():
    fields = arm(values=["$low", "$high"]) | {"params": {"low": 0, "high": 0.5}, "delta": [0.1]}
    sweeps = {"high": [0.5, "6e-1"], "low": [0.0, 0.1], "delta": ["1e-3"]}
    points = (
        load(problems={"mine": PROBLEM | fields | {"sweeps": sweeps}}).problems["mine"].points()
    )
    assert [(point.label, point.delta, point.sweeps) for point in points] == [
        ("high=0.5 low=0", 0.1, ["high", "low"]),
        ("high=0.6 low=0", 0.1, ["high"]),
        ("high=0.5 low=0.1", 0.1, ["low"]),
        ("high=0.5 low=0", 0.001, ["delta"]),
    ]


def test_an_override_does_not_leak_through_a_yaml_anchor():
    races = load(races={"means": {"means": {"sweeps": {"m": [3]}}}}).races
    assert races["cdfs"]["cdfs"].sweeps["m"] == load().races["cdfs"]["cdfs"].sweeps["m"] != [3]


def test_every_notebook_figure_and_table_belongs_to_a_study():
    plan = Plan(load())
    assert set(plan.studies) == {path.stem for path in (ROOT / "notebooks").glob("*.ipynb")}
    assert set(plan.figures) == set(FIGURES) == {p.stem for p in (ROOT / "figures").glob("*.png")}
    assert {*plan.tables, "claims"} == {path.stem for path in (ROOT / "data").glob("*.csv")}


@given(st.text(), st.text())
def test_slugs_are_safe_and_distinct(first, second):
    assert set(slug(first)) <= set("abcdefghijklmnopqrstuvwxyz0123456789-_")
    assert 0 < len(slug(first)) < 60
    assert (slug(first) == slug(second)) == (first == second)
