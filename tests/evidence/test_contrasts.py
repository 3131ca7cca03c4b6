"""Bets on paired rows, against their definitions."""

import math
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import distpick as dp
from distpick.base.margin import Margin
from distpick.distributions.empirical import Empirical
from distpick.evidence.rows import Stakes

STAKES = Stakes()
unit_lists = st.lists(st.floats(0, 1), min_size=1, max_size=7)


def exact_wealth(payoffs, rows):
    earlier = np.cumsum(payoffs) - payoffs
    fair = payoffs + earlier / (rows - np.arange(len(payoffs)))
    with np.errstate(divide="ignore"):
        return np.log(np.maximum(1 + STAKES.sizes * fair[:, None], 0)).sum(axis=0)


@given(unit_lists, st.sampled_from([7, 10, math.inf]))
def test_the_wealth_is_at_most_the_product_that_it_bounds(values, rows):
    payoffs = 2 * np.array(values) - 1
    bound = STAKES.wealth(payoffs, -1.0, rows)
    assert ((bound <= exact_wealth(payoffs, rows) + 1e-9) | (bound < -1e299)).all()


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=7), st.booleans())
def test_so_is_that_of_a_blend(pairs, listed):
    hits, rows = np.array(pairs).T, 8 if listed else math.inf
    chances, blends = np.array([0.3, 0.7]), np.array([[1, 1], [3, 0], [0.5, 1.2]])
    [bounds] = STAKES.wealth_of_blends(hits[None], chances, blends, rows)
    for blend, bound in zip(blends, bounds, strict=True):
        exact = exact_wealth(blend @ (hits - chances[:, None]), rows)
        assert ((bound <= exact + 1e-9) | (bound < -1e299)).all()


@pytest.mark.parametrize("payoffs", [[1, 1, 1, -1, -1, -1], [0.2] * 5 + [-1], [1] + [-0.2] * 5])
def test_over_all_orders_of_a_fair_list_the_wealth_has_a_mean_of_at_most_one(payoffs):
    orders = np.array(list(permutations(payoffs)), float)
    means = [np.exp(STAKES.wealth(orders[:, :t], -1.0, 6)).mean(axis=0) for t in range(1, 7)]
    assert 0.999 < np.max(means) <= 1 + 1e-9


@pytest.mark.parametrize(
    "reward",
    [
        dp.Mean((1, 3)),
        dp.Quantile(0.3),
        dp.CVaR(0.3, "lower", (1, 3)),
        dp.CVaR(0.3, "upper", (1, 3)),
        dp.MeanVariance(2, (1, 3)),
        dp.MeanVariance(2, (1, 3)).toward(-1),
    ],
    ids=repr,
)
@pytest.mark.parametrize("rows", [20_000, math.inf])
def test_a_claim_is_refuted_just_past_the_sample_s_own_gap_and_never_within_it(reward, rows):
    rng = np.random.default_rng(0)
    first = 1 + 2 * rng.beta(2, 3, 10_000)
    second = (first / 2 + rng.beta(4, 2, 10_000) + 0.5).round(2).clip(1, 3)
    front, back = (reward.value(Empirical.of(values)) for values in (first, second))
    for margin in (lambda x: Margin(back - front + x)), lambda x: Margin(0, (back + x) / front):
        within, past = (
            reward.contrasts(first[None], second[None], margin(x), rows) for x in (-1e-9, 0.08)
        )
        assert within.reject([0], [1]) + past.reject([0], [3]) == [False, True]


@pytest.mark.parametrize("goal", ["maximize", "minimize"])
@pytest.mark.parametrize(("p", "rows"), [(0.5, 8), (0.95, 110)])
def test_paired_quantiles_that_do_not_overlap_take_few_rows(goal, p, rows):
    def best(n):
        arms = {"minimize": np.arange(n), "maximize": 1000 + np.arange(n)}
        return dp.compare(arms, **{goal: dp.Quantile(p)}, paired=True).best

    assert (best(rows - 1), best(rows)) == (None, goal)
