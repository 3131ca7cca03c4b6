"""Theorem E7: the runner-up has most of δ."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

import distpick as dp
from distpick.base.margin import Margin
from distpick.base.strategy import Goal
from distpick.evidence.products import product_test
from distpick.sampling.base import Batch
from distpick.sampling.independent import Independent

MEAN = dp.Mean((0, 1))


def coins(heads, tosses, **goal):
    samples = Independent(MEAN, 1, Goal(len(heads), 0.05, **goal))
    for arm, count in enumerate(heads):
        samples.add(arm, Batch(np.array([0.0, 1.0]), np.array([tosses - count, count])))
    return samples


def plain_test(samples, leader, rival):
    front, back = map(samples._sequence, (leader, rival))
    guesses = front.peek(), back.peek()
    return product_test(front.evidence, back.evidence, guesses, Margin(), (0, 1), samples._prior)


def test_a_leader_gains_only_if_the_other_arms_are_far_behind():
    for others, gain in ([100, 100], np.log(3 * 0.7)), ([600, 100], np.log(3 * 0.15 / 3)):
        samples = coins([600, 500, *others], 1000)
        nats = plain_test(samples, 0, 1).preview().evidence + gain
        ranked = samples.test(0, 1, Margin())
        assert ranked.rejects(nats - 0.2)
        assert not ranked.rejects(nats + 0.4)


def test_the_wealth_of_wrong_leaders_has_a_mean_of_at_most_their_number():
    """Exactly, over all outcomes of three equal coins. A false claim's level is then 0.5."""
    tosses, level, mean = 6, np.array([[0.5]]), 0
    for heads in product(range(tosses + 1), repeat=3):
        samples = coins(heads, tosses)
        tests = samples.tests([(1, 0), (2, 0)], Margin())
        credit = tests._evidence([0, 1], level.repeat(2, 0), is_preview=False)[2][:, 0]
        above = np.array([samples._sequence(a).evidence.above(level[0])[0] for a in (1, 2)])
        below = samples._sequence(0).evidence.below(level[0])
        wealth = np.exp(samples._prior.mixed_pair(above + credit, below)).max()
        mean += wealth * stats.binom.pmf(heads, tosses, 0.5).prod()
    assert 0.5 < mean <= 2


@pytest.mark.parametrize("chances", [[0.5, 0.5, 0.5], [0.5, 0.5, 0.1, 0.1]])
def test_the_best_of_nearly_tied_arms_is_seldom_beaten(chances):
    arms = {arm: stats.bernoulli(p + 1e-6 * (arm == 0)) for arm, p in enumerate(chances)}
    results = [
        dp.identify(arms, maximize=MEAN, delta=0.5, max_samples=2000, rng=seed)
        for seed in range(60)
    ]
    assert 0 < np.mean([0 not in result.contenders for result in results]) <= 0.5


def test_a_tolerance_leaves_the_tests_unranked_since_ties_are_then_usual():
    samples = coins([600, 500, 600], 1000, margin=Margin(0.01))
    # The plain test has the smallest stakes too, which add a little.
    plain = plain_test(samples, 0, 1).preview().evidence
    assert samples.test(0, 1, Margin()).preview().evidence == pytest.approx(plain, abs=0.01)


@pytest.mark.filterwarnings("error")
def test_a_third_arm_may_have_a_million_times_the_values():
    reward = dp.TV(stats.beta(2, 2), support=dp.Bounded(0, 1, slope=24))
    samples, rng = Independent(reward, 1, Goal(3, 0.05)), np.random.default_rng(0)
    for arm, size in enumerate([1, 1, 10**6]):
        samples.add(arm, Batch(rng.beta(2, 2, size)))
    assert np.isfinite(samples.test(0, 1, Margin()).preview().evidence)
