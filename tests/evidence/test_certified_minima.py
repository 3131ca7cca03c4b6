"""Each certified bound against brute force: never above it, and not far below."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp

import distpick as dp
from distpick.base.margin import Margin
from distpick.base.strategy import Goal
from distpick.distributions.laws import as_law
from distpick.distributions.tally import Recorded
from distpick.evidence import bets
from distpick.evidence.centres import prior_cdf
from distpick.evidence.intervals import lower_limits
from distpick.evidence.products import product_test
from distpick.evidence.tv import BinnedTarget
from distpick.replication.problems.pert import pert
from distpick.sampling.base import Batch
from distpick.sampling.independent import Independent

SHAPES = {
    "smooth": lambda rng, n: rng.beta(2, 5, n),
    "tied": lambda rng, n: rng.binomial(4, 0.6, n) / 4,
    "clusters": lambda rng, n: np.where(rng.random(n) < 0.15, 0.1, 0.8) + 0.01 * rng.random(n),
}
REWARDS = [
    dp.Mean((0, 1)),
    dp.Quantile(0.3),
    dp.CVaR(0.2, "lower", (0, 1)),
    dp.CVaR(0.2, "upper", (0, 1)),
    dp.MeanVariance(1, (0, 1)),
    dp.KS(stats.uniform(-1, 2)),
]


def evidence_on(reward, values):
    tally = Recorded()
    evidence = reward.evidence(tally, 5.0)
    for batch in np.split(values, [10, 30, 100]):
        tally.add(batch)
        guess = evidence.update()
    return evidence, guess


def exact_wealth(ratios, share):
    """For ratios of shape (centres, values)."""
    return np.log1p(share * (ratios[..., None] - 1)).sum(axis=1)


@pytest.mark.parametrize("epsilon", [0, 0.05])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("reward", REWARDS, ids=repr)
def test_a_duel_certifies_the_least_evidence_and_no_more(reward, shape, epsilon):
    rng = np.random.default_rng(1)
    high, low = 0.1 + 0.9 * SHAPES[shape](rng, 900), 0.9 * SHAPES[shape](rng, 400)
    (leader, first), (rival, second) = evidence_on(reward, high), evidence_on(reward, low)
    least, most = np.clip(reward.range, -2, 2)
    levels = np.concatenate([np.linspace(least, most - epsilon, 1500), high, low - epsilon])
    levels = np.unique(levels.clip(least, most - epsilon))
    brute = leader.prior.mixed_pair(leader.above(levels), rival.below(levels + epsilon)).min()
    duel = product_test(leader, rival, (first, second), Margin(epsilon), reward.range, leader.prior)
    assert not duel.rejects(brute + 1e-6)
    assert duel.rejects(brute - 0.1 * abs(brute) - 0.5)
    # Guesses only steer the search, so that wrong ones cannot hide the minimum.
    for guesses in [(0.9, 0.9), (0.01, 0.0), (0.0, 1.0)]:
        assert not product_test(
            leader, rival, guesses, Margin(epsilon), reward.range, leader.prior
        ).rejects(brute + 1e-6)


@pytest.mark.parametrize("margin", [Margin(), Margin(0.05), Margin(0, 1.1)], ids=str)
@pytest.mark.parametrize("reward", REWARDS, ids=repr)
def test_the_screen_gives_no_pair_more_than_its_least_evidence(reward, margin):
    rng, sampling = np.random.default_rng(5), Independent(reward, 1, Goal(4, 0.05))
    for arm, (start, shape) in enumerate(zip([0.3, 0.2, 0.1, 0], [*SHAPES, "tied"], strict=True)):
        sampling.add(arm, Batch(start + 0.7 * SHAPES[shape](rng, 1000 * 2**arm)))
    screened = sampling.screen([0, 1, 2], [3, 0], margin)
    least, most = np.clip(reward.range, -2, 2)
    levels = np.linspace(least, margin.lowered(most), 1500)
    evidence = [sampling._sequence(arm).evidence for arm in range(4)]
    above = [evidence[arm].above(levels) for arm in (0, 1, 2)]
    below = [evidence[arm].below(margin.raised(levels)) for arm in (3, 0)]
    brute = np.array([[sampling._prior.mixed_pair(a, b).min() for b in below] for a in above])
    assert (screened <= brute + 1e-9).all()
    # The screen cuts an arm off at 340 nats.
    assert screened.max() > min(brute.max(), 340) / 2 > 0


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("alpha", [0.05, 0.2, 1])
def test_cvar_against_every_centre(shape, alpha):
    values = SHAPES[shape](np.random.default_rng(2), 300)
    evidence, guess = evidence_on(dp.CVaR(alpha, "lower", (0, 1)), values)
    grid = np.linspace(0, 1, 601)
    for level in np.minimum(guess + np.array([-0.02, 0.01, 0.1]), 0.99):
        c = np.union1d(grid, values)[:, None]
        c = c[c > level][:, None]
        ratios = np.maximum(c - values, 0) / (alpha * (c - level))
        brute = exact_wealth(ratios, bets.risked(alpha / 2)).min(axis=0)
        assert (evidence.below(np.array([level]))[0] <= brute + 1e-9).all()
    for level in guess * np.array([0.5, 0.9]):
        c = (grid[1:] + grid[:-1])[:, None] / 2
        ratios = np.minimum(values, c) / ((1 - alpha) * c + alpha * level)
        each = exact_wealth(ratios, bets.risked(1 - alpha / 2))
        brute = logsumexp(each, axis=0, b=np.diff(prior_cdf(grid))[:, None])
        own, larger, largest = (brute[np.maximum(np.arange(len(brute)) - k, 0)] for k in (0, 2, 4))
        brute = np.logaddexp(own, np.logaddexp(larger, largest) - np.log(2)) - np.log(2)
        assert (evidence.above(np.array([level]))[0] <= brute).all()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("rho", [0, 1, 20])
def test_mean_variance_against_every_centre(shape, rho):
    values = SHAPES[shape](np.random.default_rng(3), 300)
    evidence, guess = evidence_on(dp.MeanVariance(rho, (0, 1)), values)
    grid = np.linspace(0, 1, 601)
    c = (grid[1:] + grid[:-1])[:, None] / 2
    phi = (values - rho * (values - c) ** 2 + rho) / (1 + rho)
    for level in guess + np.array([-0.1, -0.01, 0.01, 0.1]):
        scaled = (level + rho) / (1 + rho)
        least = exact_wealth((1 - phi) / (1 - scaled), bets.risked(1 - scaled)).min(axis=0)
        assert (evidence.below(np.array([level]))[0] <= least + 1e-9).all()
        each = exact_wealth(phi / scaled, bets.risked(scaled))
        average = logsumexp(each, axis=0, b=np.diff(prior_cdf(grid))[:, None])
        assert (evidence.above(np.array([level]))[0] <= average + 1e-9).all()


@pytest.mark.parametrize(
    ("arm", "target", "support"),
    [
        (pert(8), stats.uniform(), dp.Bounded(0, 1, 1)),
        (pert(9), stats.uniform(), dp.Bounded(0, 1, 1)),
        (stats.uniform(), pert(4), dp.Bounded(0, 1, 0.001)),
        (stats.beta(2, 1), stats.norm(0.5, 0.05), dp.Bounded(0, 1, 2)),
        (stats.beta(2, 1), stats.norm(), dp.Bounded(0, 1, 2)),
        (stats.norm(0.3), stats.cauchy(), dp.Unbounded(0.25, 1, 1)),
        (stats.beta(2, 1), stats.norm(0.2, 0.02), dp.Bounded(0, 1, 2)),
        (stats.norm(0.3), stats.norm(1, 0.1), dp.Unbounded(0.25, 1, 1)),
    ],
)
def test_the_ceiling_of_a_histogram_holds_its_density(arm, target, support):
    x = np.linspace(-12, 12, 480_001)
    truth = np.maximum(np.diff(arm.cdf(x)) - np.diff(target.cdf(x)), 0).sum()
    binned = BinnedTarget(as_law("target", target), support)
    layouts = [bins for bins in dict.fromkeys(binned.layouts) if bins.count <= 2**13]
    ceilings = [binned.ceiling(b, np.diff(arm.cdf(b.cuts), prepend=0, append=1)) for b in layouts]
    assert min(ceilings) >= truth - 1e-9
    assert ceilings[-1] <= truth + 0.005


@pytest.mark.parametrize("n", [1, 2, 30, 1000])
@pytest.mark.parametrize("support", [dp.Unbounded(0.25, 1, 1), dp.Bounded(-9, 9, 0.25)], ids=repr)
def test_each_stake_reads_the_counts_of_its_own_bins(support, n):
    binned, tally = BinnedTarget(as_law("target", stats.norm()), support), Recorded()
    tally.add(np.random.default_rng(0).normal(1, size=n))
    evidence = dp.TV(stats.norm(), support).evidence(tally, 3.0)
    evidence.update()
    _, ceilings = evidence._measure()
    live = np.flatnonzero(np.isfinite(ceilings))
    layouts = [binned.layouts[stake] for stake in live]
    direct = [binned.ceiling(bins, tally.counts(bins.cuts) / n) for bins in layouts]
    assert len(live)
    assert ceilings[live] == pytest.approx(direct)


@pytest.mark.parametrize("reward", REWARDS, ids=repr)
def test_an_interval_ends_at_a_rejected_level_near_the_last(reward):
    evidence, guess = evidence_on(reward, SHAPES["smooth"](np.random.default_rng(4), 2000))
    (limit,) = lower_limits([evidence], [guess], reward.range[0], 4.0, evidence.prior)
    at, inside = evidence.prior.mixed(
        evidence.above(np.array([limit, limit + (guess - limit) / 50]))
    )
    assert inside < 4.0 <= at
