"""A fixed budget, the best k, and the best set."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import distpick as dp
from distpick.replication.experiments.ours.questions.fixed_budget import error_bound
from distpick.strategies.successive_rejects import phase_sizes

MEAN = dp.Mean(bounds=(0, 1))
COINS = {p: stats.bernoulli(p) for p in (0.5, 0.1, 0.9, 0.3, 0.7)}
RAMPS = {a: stats.powerlaw(a) for a in (3, 1, 2)}

# For each, the ramp with a = 1 is the least and a = 2 the next.
EVERY_REWARD = [
    MEAN,
    dp.MeanVariance(0.1, (0, 1)),
    dp.CVaR(0.5, "lower", (0, 1)),
    dp.Quantile(0.5),
    dp.KS(stats.uniform()),
    dp.TV(stats.uniform(), support=dp.Bounded(0, 1, 6)),
    dp.Custom(lambda d: 1 - d.cdf(0.6), 1, "ks"),
]
each_reward = pytest.mark.parametrize("reward", EVERY_REWARD, ids=lambda r: type(r).__name__)


def at_most(events, runs, level):
    """Not shown to be above the level."""
    return stats.binomtest(events, runs, level, alternative="greater").pvalue > 0.01


def test_the_phases_of_successive_rejects():
    # c = 1/2 + 1/2 + 1/3 = 4/3, so the sizes are 120/(c·3) and 120/(c·2).
    assert phase_sizes(123, 3) == [30, 45]


@given(st.integers(2, 200), st.integers(0, 10**15 - 200))
def test_the_phases_fit_the_budget_and_use_nearly_all_of_it(arms, spare):
    sizes = phase_sizes(arms + spare, arms)
    assert spare - arms <= sum(sizes) + sizes[-1] <= arms + spare


@each_reward
def test_a_fixed_budget_names_a_leader_and_claims_nothing(reward):
    result = dp.identify(
        RAMPS, minimize=reward, method="successive-rejects", max_samples=3000, rng=0
    )
    assert (result.status, result.best, result.leader) == ("undecided", None, 1)
    assert 2990 < result.total_samples <= 3000
    assert result.samples[3] < result.samples[2]


def test_a_dropped_arm_is_still_a_contender():
    result = dp.identify(COINS, maximize=MEAN, method="successive-rejects", max_samples=5, rng=0)
    assert (result.contenders, set(result.samples.values())) == (tuple(COINS), {1})


@pytest.mark.parametrize("budget", [None, 4])
def test_a_budget_too_small_for_the_arms(budget):
    with pytest.raises(ValueError, match="max_samples of at least 5"):
        dp.identify(COINS, maximize=MEAN, method="successive-rejects", max_samples=budget)


def test_the_error_bound_by_hand():
    # Hoeffding gives δ_H(n, r) = 2·exp(-2nr²), at 30 samples and r = 0.4, then at 45 and 0.3.
    expected = 2 * 2 * np.exp(-9.6) + 3 * 2 * np.exp(-8.1)
    assert error_bound(MEAN, [0.6, 0.8, 0.6], 123) == pytest.approx(expected)


@pytest.mark.parametrize("method", ["lucb", "evidence"])
def test_the_best_k(method):
    options = {"method": method, "growth": 0.05, "rng": 0}
    result = dp.identify(COINS, maximize=MEAN, top=3, **options)
    assert result.best == result.leader == (0.9, 0.7, 0.5)
    assert set(result.contenders) == {0.9, 0.7, 0.5}
    assert "3 arms" in str(result)
    assert dp.identify(COINS, minimize=MEAN, top=2, **options).best == (0.1, 0.3)
    one, plain = (dp.identify(COINS, maximize=MEAN, top=top, **options) for top in (1, None))
    assert (one.best, one.samples) == ((plain.best,), plain.samples)


@each_reward
def test_the_best_k_for_every_reward(reward):
    assert set(dp.identify(RAMPS, minimize=reward, top=2, rng=0).best) == {1, 2}


@pytest.mark.parametrize(("arms", "top"), [(80, 1), (8, 4)])
def test_a_reward_with_no_evidence_of_its_own_can_reach_a_high_threshold(arms, top):
    points = {i: dp.Resample([i < top]) for i in range(arms)}
    reward = dp.Custom(lambda d: d.mean(), 1, "mean", (0, 1))
    result = dp.identify(points, maximize=reward, top=top, max_samples=200 * arms, rng=0)
    assert result.best == tuple(range(top))


@pytest.mark.parametrize("method", ["lucb", "evidence"])
def test_a_tie_inside_the_best_k_is_no_obstacle_and_one_at_its_edge_needs_epsilon(method):
    arms = dict(zip("abcd", map(stats.bernoulli, (0.8, 0.8, 0.3, 0.3)), strict=True))
    options = {"maximize": MEAN, "method": method, "max_samples": 20_000, "growth": 0.05, "rng": 0}
    assert set(dp.identify(arms, top=2, **options).best) == {"a", "b"}
    tied = dp.identify(arms, top=3, **options)
    assert (tied.best, len(tied.leader), len(tied.contenders)) == (None, 3, 4)
    assert set(dp.identify(arms, top=3, epsilon=0.2, **options).best) > {"a", "b"}


def test_the_best_k_in_a_race_and_in_recorded_values():
    values = {name: np.arange(30) + shift for name, shift in zip("abc", (0, 200, 100), strict=True)}
    assert dp.compare(values, maximize=dp.Quantile(0.5), top=2).best == ("b", "c")
    race = dp.Race(values, minimize=dp.Quantile(0.5), top=2)
    for name, batch in values.items():
        race.tell(name, batch)
    assert race.result.best == ("a", "c")


def test_the_best_k_errs_at_most_delta_among_near_ties():
    arms = {i: stats.bernoulli(0.5 + 1e-6 * i) for i in range(4)}
    options = {"maximize": MEAN, "top": 2, "delta": 0.3, "max_samples": 1500}
    answers = [dp.identify(arms, **options, rng=seed).best for seed in range(60)]
    assert at_most(sum(best is not None and set(best) != {2, 3} for best in answers), 60, 0.3)


@pytest.mark.parametrize(
    "options", [{"top": 0}, {"top": 5}, {"top": 1.5}, {"top": 2, "method": "elimination"}]
)
def test_a_bad_top(options):
    with pytest.raises(ValueError, match="top"):
        dp.identify(COINS, maximize=MEAN, **options)


def ramps(rng, size):
    """Three items that move together."""
    return rng.random((size, 1)) ** [1 / 3, 1, 1 / 2]


@each_reward
def test_the_best_set_for_every_reward(reward):
    result = dp.best_subset(ramps, [(0, 2), [1], (2,)], combine=np.max, minimize=reward, rng=0)
    assert (result.best, result.contenders) == ((1,), ((1,),))


def test_one_draw_scores_every_surviving_set():
    drawn = []

    def draw(rng, size):
        drawn.append(size)
        return rng.normal([0, 0, 0, -9], size=(size, 4))

    options = {"maximize": dp.Quantile(0.5), "delta": 1e-4, "max_samples": 500, "rng": 0}
    result = dp.best_subset(draw, combinations(range(4), 2), **options)
    assert result.total_samples == sum(drawn) == 500
    assert result.contenders == ((0, 1), (0, 2), (1, 2))
    assert result.samples[0, 1] == 500 > 10 * result.samples[0, 3]
    assert (
        dp.best_subset(draw, combinations(range(4), 2), **options, epsilon=1).best
        in result.contenders
    )


def test_the_cap_on_sets_bounds_the_stored_scores():
    result = dp.best_subset(
        lambda rng, size: np.zeros((size, 7)), [(i,) for i in range(7)], maximize=MEAN, growth=1
    )
    assert sum(result.samples.values()) == 10**7
    assert (result.reason.kind, "10,000,000 stored" in result.reason) == ("cap", True)


def test_a_fixed_budget_names_its_leader_however_the_caller_spent_it():
    race = dp.Race(["a", "b", "c"], maximize=MEAN, method="successive-rejects", max_samples=30)
    race.tell("b", np.ones(29))
    race.tell("c", [0])
    assert race.done
    assert (race.result.reason.kind, "leader 'b'" in str(race.result)) == ("fixed-budget", True)


def test_a_top_race_says_so_before_it_has_all_its_leaders():
    assert "for the 2 arms with the highest" in str(dp.Race(COINS, maximize=MEAN, top=2).result)


def test_opposed_sets_are_not_certified_by_multiplied_evidence():
    def mirrored(rng, size):
        coin = rng.integers(0, 2, size)
        return np.column_stack([coin, 1 - coin])

    # Luck for one is bad luck for the other, so a product would count each fluke twice.
    options = {"maximize": MEAN, "delta": 0.1, "max_samples": 1000, "growth": 0.2}
    answers = [dp.best_subset(mirrored, [(0,), (1,)], **options, rng=s).best for s in range(150)]
    assert at_most(sum(best is not None for best in answers), 150, 0.1)


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"subsets": combinations(range(1000), 500)}, "limit of 2,000"),
        ({"subsets": [0, 1]}, "subsets must be"),
        ({"subsets": [(0,), ()]}, "distinct items"),
        ({"subsets": [(0,), (-1,)]}, "an item"),
        ({"subsets": [(0,), (3,)]}, "shape"),
        ({"subsets": [(0,), (0,)]}, "none of them twice"),
        ({"subsets": [(0,)]}, "two or more subsets"),
        ({"combine": max}, "axis"),
        ({"combine": lambda values, axis: np.float32(values[:, 0] * np.nan)}, r"\(0,\).*NaN"),
        ({"combine": lambda row: row.sum()}, "axis"),
        ({"combine": lambda values, axis: [0, 0]}, "one value per row"),
        ({"draw": lambda rng, size: np.full((size, 2), np.nan)}, "NaN"),
        ({"draw": lambda rng, size: np.full((size, 2), 2)}, r"\(0,\).*outside"),
        ({"draw": np.zeros((5, 2))}, "draw must be a function"),
    ],
)
def test_a_bad_question_about_sets(changes, named):
    with pytest.raises(ValueError, match=named):
        dp.best_subset(**{"draw": ramps, "subsets": [(0,), (1,)], "maximize": MEAN} | changes)


def test_a_set_that_catches_up_is_scored_on_the_same_rows():
    for seed in range(20):
        sizes = {}

        def draw(rng, size, sizes=sizes):
            assert sizes.setdefault(rng.bit_generator.seed_seq.spawn_key, size) == size
            return np.column_stack([rng.normal(mean, 1, size) for mean in (6, 4, 0, -8)])

        sets = [(item,) for item in range(4)]
        assert dp.best_subset(draw, sets, maximize=dp.Quantile(0.5), rng=seed).best == (0,)
