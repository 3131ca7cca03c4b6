"""Arms as an axis, fewer stakes and running sums save time, and never add evidence."""

import math
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import distpick as dp
from distpick.base.margin import Margin
from distpick.base.strategy import Goal
from distpick.distributions.tally import Recorded
from distpick.evidence.base import stacked
from distpick.evidence.products import product_test
from distpick.evidence.tail_contrasts import CVaRContrasts, PopulationCVaRContrasts
from distpick.evidence.variance_contrasts import (
    MeanVarianceContrasts,
    PopulationMeanVarianceContrasts,
)
from distpick.sampling.base import Batch
from distpick.sampling.finite import FiniteList
from distpick.sampling.independent import Independent
from distpick.sampling.orders import Orders
from distpick.sampling.paired import Paired

TAIL = dp.CVaR(0.2, "lower", (0, 1))
each_reward = pytest.mark.parametrize(
    "reward",
    [dp.Mean((0, 1)), dp.Quantile(0.3), TAIL, dp.MeanVariance(1, (0, 1)), dp.KS(stats.uniform())],
    ids=repr,
)
each_sign = pytest.mark.parametrize("sign", [1, -1])


def holding(reward, sign, arms=6, top=None):
    rng, samples = np.random.default_rng(0), Independent(reward, sign, Goal(arms, 0.05, top=top))
    for arm in range(arms):
        samples.add(arm, Batch(rng.beta(2 + arm, 4, 500 + 700 * arm), lost=arm % 3))
        samples.guess(arm)
    return samples


def two_sides(values, rng):
    """Four arms as pairs: one against three, three against one, or two against two."""
    return np.split(values, [rng.integers(1, 4)])


def on_cells(contrasts):
    """Each pair's evidence between some knots, and at them."""
    pairs, knots = contrasts._pairs[::-1], np.array([-1024, *np.linspace(-6, 6, 20), 1024])
    starts, ends = np.append(knots[:-1], knots), np.append(knots[1:], knots)
    return contrasts._on_cells(pairs, *(np.tile(x, (len(pairs), 1)) for x in (starts, ends)))


@each_reward
@each_sign
def test_a_stack_has_each_arms_own_evidence(reward, sign):
    samples = holding(reward, sign)
    arms = [samples._sequence(arm).evidence for arm in (0, 3, 3, 5)]
    levels, stakes = sign * np.random.default_rng(0).random((4, 5)), arms[0].prior.at(4000).stakes
    together = stacked(arms, stakes)
    for side in "above", "below":
        alone = [getattr(arm, side)(own)[:, stakes] for arm, own in zip(arms, levels, strict=True)]
        np.testing.assert_allclose(getattr(together, side)(levels), alone, rtol=1e-12)


@each_reward
@each_sign
@pytest.mark.parametrize("margin", [Margin(), Margin(0.03)])
def test_tests_together_reject_as_each_does_with_all_stakes(reward, sign, margin):
    # The tests of the best two are not ranked.
    samples = holding(reward, sign, top=2)
    pairs = [(leader, rival) for leader in range(6) for rival in range(6) if leader != rival]
    thresholds = np.random.default_rng(0).uniform(3, 8, len(pairs)).tolist()
    together = samples.tests(pairs, margin).reject(range(len(pairs)), thresholds)
    prior = samples._prior
    for pair, nats, rejected in zip(pairs, thresholds, together, strict=True):
        front, back = map(samples._sequence, pair)
        guesses = front.peek(), back.peek()
        alone = product_test(front.evidence, back.evidence, guesses, margin, front.range, prior)
        assert alone.rejects(nats + 0.05) <= rejected <= alone.rejects(nats)
    assert any(together)


@each_reward
def test_intervals_together_are_those_of_each_arm(reward):
    alone = [holding(reward, 1).standing(arm)[:3] for arm in range(6)]
    together = [row[:3] for row in holding(reward, 1).standings(range(6))]
    assert together == alone


@pytest.mark.parametrize("reward", [dp.Mean((0, 1)), TAIL], ids=repr)
def test_reading_a_race_for_a_threshold_does_not_change_it(reward):
    def result(is_read):
        race = dp.Race(range(6), maximize=reward, threshold=0.4, max_samples=1500, rng=0)
        while jobs := race.take():
            race.tell(jobs[0], jobs[0].rng.beta(1 + 2 * jobs[0].arm, 4, jobs[0].count))
            if is_read and jobs[0].number % 7 == 0:
                assert race.result.total_samples
        return race.result.arms

    assert result(is_read=True) == result(is_read=False)


def test_a_tail_at_its_bound_draws_no_warning_in_a_race_of_sets():
    def draw(rng, size):
        return np.column_stack([rng.random(size) < 0.5, 0.5 + rng.random(size) / 2])

    assert dp.best_subset(draw, [(0,), (1,)], minimize=TAIL, epsilon="10%", rng=0).best == (0,)


@given(
    st.integers(0, 10**6),
    st.sampled_from([1, 2, 5, 40, 700]),
    st.sampled_from([0.05, 0.3, 1.0]),
    st.sampled_from([Margin(), Margin(0.05), Margin(-0.05), Margin(0, 1.2)]),
    st.sampled_from([1, 15]),
)
def test_running_sums_give_no_more_than_the_payoffs_themselves(seed, rows, mass, margin, digits):
    rng = np.random.default_rng(seed)
    values = (rng.beta(2, 2, rows) + rng.beta(2, 2, (4, rows))) / 2
    values[1:] *= rng.uniform(0.3, 1, (3, 1))
    first, second = two_sides(values.round(digits), rng)
    direct = CVaRContrasts(first, second, margin, math.inf, (0, 1), mass)
    summed = PopulationCVaRContrasts(first, second, margin, (0, 1), mass)
    assert (on_cells(summed) <= on_cells(direct) + 1e-9).all()
    if mass < 1 and rows >= 40:
        np.testing.assert_allclose(summed.previews(), direct.previews(), atol=0.01)


@given(
    st.integers(0, 10**6),
    st.sampled_from([1, 3, 40, 2000]),
    st.sampled_from([0.01, 1, 50]),
    st.sampled_from([Margin(), Margin(0.05), Margin(-0.05), Margin(0, 1.2)]),
    st.sampled_from([0, 1e-9, 0.5]),
)
def test_joint_moments_give_no_more_than_the_payoffs_themselves(seed, rows, rho, margin, noise):
    rng = np.random.default_rng(seed)
    values = (1 - noise) * rng.beta(2, 2, rows) + noise * rng.beta(2, 2, (4, rows))
    first, second = two_sides(values * rng.choice([1, 0.9], (4, 1)), rng)
    direct = MeanVarianceContrasts(first, second, margin, math.inf, (0, 1), rho)
    joint = PopulationMeanVarianceContrasts(first, second, margin, (0, 1), rho)
    assert (on_cells(joint) <= on_cells(direct) + 1e-8).all()
    np.testing.assert_allclose(joint.previews(), direct.previews(), atol=0.01)


@each_reward
@each_sign
@pytest.mark.parametrize("margin", [Margin(), Margin(0.03)])
@pytest.mark.parametrize("items", [math.inf, 5000])
def test_paired_tests_together_are_those_of_each_pair(reward, sign, margin, items):
    rng, goal = np.random.default_rng(0), Goal(6, 0.05)
    if math.isinf(items):
        samples = Paired(reward, sign, goal)
    else:
        samples = FiniteList(reward, sign, goal, Orders(goal, items))
    shared = rng.beta(2, 2, 900)
    for arm, rows in enumerate([900, 900, 900, 500, 900, 500]):
        samples.add(arm, Batch((shared + 2 * rng.beta(2 + 3 * arm, 4, 900))[:rows] / 3))
    every_pair = list(permutations(range(6), 2))
    for pairs in every_pair, every_pair[:5], [(1, 0)] * 3, [(arm, 0) for arm in range(1, 6)]:
        together, alone = samples.tests(pairs, margin), [samples.test(*p, margin) for p in pairs]
        # A batch may keep a stake that one of its pairs would leave out.
        np.testing.assert_allclose(together.previews(), [t.preview() for t in alone], atol=0.01)
        chosen = rng.permutation(len(pairs))[1:].tolist()
        thresholds = rng.uniform(3, 30, len(chosen)).tolist()
        expected = [alone[at].rejects(nats) for at, nats in zip(chosen, thresholds, strict=True)]
        assert together.reject(chosen, thresholds) == expected
    assert 0 < sum(samples.tests(every_pair, margin).reject(range(30), [3] * 30)) < 30


@pytest.mark.parametrize(
    "reward",
    [
        dp.Mean((0, 1)),
        dp.Quantile(0.3),
        TAIL,
        dp.CVaR(0.25, "upper", (0, 1)),
        dp.MeanVariance(1, (0, 1)),
    ],
    ids=repr,
)
@given(st.integers(0, 10**6), st.integers(1, 60), st.sampled_from([1, 15]))
def test_a_matrix_is_scored_as_each_of_its_rows(reward, seed, size, digits):
    table = np.random.default_rng(seed).random((3, size)).round(digits)
    alone = [reward.estimate(Recorded.of(values), 1) for values in table]
    np.testing.assert_allclose(reward.estimates(table, 1), alone, atol=1e-14)


@each_sign
@pytest.mark.parametrize(
    "reward",
    [
        dp.CVaR(0.2, "lower", (0, 2)),
        dp.CVaR(0.2, "upper", (0, 2)),
        dp.MeanVariance(1, (0, 2)),
    ],
    ids=repr,
)
def test_a_remembered_contrast_serves_another_shift(sign, reward):
    def filled():
        samples = Paired(reward, sign, Goal(2, 0.05))
        for arm, values in enumerate(np.random.default_rng(0).beta([[5], [3]], 4, (2, 500))):
            samples.add(arm, Batch(values))
        return samples

    remembering = filled()
    for shift in 0, 0.3, -0.05:
        fresh = filled().test(0, 1, Margin(shift))
        assert remembering.test(0, 1, Margin(shift)).preview() == fresh.preview()


@given(st.integers(0, 10**6), st.sampled_from(["lower", "upper"]), st.integers(1, 300))
def test_a_test_that_is_spared_as_hopeless_would_have_failed(seed, tail, rows):
    reward, rng = dp.CVaR(0.2, tail, (0, 1)), np.random.default_rng(seed)
    first, second = rng.beta([[9], [2]], 4, (2, rows))
    samples = Paired(reward, 1, Goal(2, 0.05))
    samples.add(0, Batch(first))
    samples.add(1, Batch(second))
    most = rows * reward.most_per_row(*np.array(samples.guesses([0, 1]))[:, None])[0]
    assert not samples.test(0, 1, Margin()).rejects(max(most, 0) + 0.01)


@pytest.mark.parametrize("law", [stats.bernoulli, lambda p: stats.beta(10 * p, 10 - 10 * p)])
def test_simulated_rounds_keep_to_the_budget_and_the_seed(law):
    spec = {"maximize": dp.Mean((0, 1)), "rng": 0, "max_samples": 777}
    arms = {"a": law(0.5), "b": law(0.5), "c": law(0.1)}
    result = dp.identify(arms, **spec)
    assert (result.total_samples, result.contenders) == (777, ("a", "b"))
    assert repr(result) == repr(dp.identify(arms, **spec))


def test_a_reward_that_rests_on_the_papers_radius_is_certified_among_many_arms():
    reward = dp.Custom(lambda d: float(d.pmf(1)), 1, "tv", support=dp.Countable(3, 1))
    arms = {arm: dp.Resample([arm == 0]) for arm in range(20)}
    result = dp.identify(arms, maximize=reward, max_samples=50_000, rng=0)
    assert result.best == 0
    assert result.arms[0].low > 0
