"""The study of the predictors of arrival delay."""

import numpy as np
import pandas as pd
import pytest

import distpick as dp
from distpick.replication.experiments.ours.flights import forecasts, predictor_intervals, predictors
from distpick.replication.experiments.ours.flights.known_scores import race_of_columns


def test_no_predictor_reads_the_delay_that_it_is_to_predict():
    rng = np.random.default_rng(0)
    columns = ["month", "hour", "carrier", "origin", "route", "distance", "dep_delay", "arr_delay"]
    known, new = (
        pd.DataFrame(rng.integers(5, size=(50, len(columns))), columns=columns).assign(nothing=0)
        for _ in range(2)
    )
    for predict in forecasts.PREDICTORS.values():
        assert np.isfinite(predict(known, new.drop(columns="arr_delay"))).all()


def test_watched_races_end_on_the_exact_answer():
    readings = predictor_intervals.measure(seed=0, runs=1, items=[100]).set_index("problem")
    for contest in predictors.contests([100]):
        rows, table = readings.loc[contest.problem], contest.table
        exact = table.mean() if contest.problem == "mean" else table.apply(lambda c: sorted(c)[89])
        last = rows.sort_values("n").groupby("case").last()
        assert list(last.index[last["contending"] == 1]) == [exact.idxmin()]
        assert np.allclose(last["exact"], exact[last.index])
        assert rows["exact"].between(rows["low"] - 1e-9, rows["high"] + 1e-9).all()


@pytest.mark.parametrize("size", [60, 700])
def test_a_round_in_one_job_gives_the_race_of_a_call_for_each_score(size):
    for contest in predictors.contests([size]):
        options = contest.options | {"rng": size}
        ours, theirs = (
            race_of_columns(contest.table, **options),
            dp.identify(contest.arms(), **options),
        )
        assert (ours.status, ours.best, ours.samples) == (
            theirs.status,
            theirs.best,
            theirs.samples,
        )
