"""`approximate=True`: every way to ask, and the errors and costs that its page promises."""

import math
import pickle
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import distpick as dp
from distpick.base.margin import Margin
from distpick.base.strategy import Goal
from distpick.distributions.empirical import Empirical
from distpick.distributions.tally import Recorded
from distpick.evidence.approximate import guessed_bounds
from distpick.evidence.levels import OnlyTest
from distpick.evidence.priors import BROAD
from distpick.replication.jobs.preflight import refuse_if_impossible
from distpick.replication.problems.problem import Problem
from distpick.replication.problems.setups import Setup
from distpick.replication.problems.truth import truth
from distpick.sampling.base import Batch
from distpick.sampling.independent import Independent
from distpick.sampling.paired import Paired

MEAN = dp.Mean(approximate=True)
KINDS = [dp.Mean, partial(dp.CVaR, 0.25, "upper"), partial(dp.MeanVariance, 0.1)]
REWARDS = [kind(bounds, approximate=True) for kind in KINDS for bounds in (None, (0, None))]
ARMS = {"slow": stats.gamma(9, loc=8), "fast": stats.gamma(9)}
NATS = math.log(20)

each_reward = pytest.mark.parametrize("reward", REWARDS, ids=repr)


@each_reward
@pytest.mark.parametrize("paired", [False, True])
def test_races_and_records(reward, paired):
    assert dp.identify(ARMS, minimize=reward, paired=paired, rng=0).best == "fast"
    values = {name: law.rvs(2000, random_state=k) for k, (name, law) in enumerate(ARMS.items())}
    assert dp.compare(values, minimize=reward, paired=paired).best == "fast"
    assert dp.compare(values, maximize=reward, paired=paired).best == "slow"


@each_reward
@pytest.mark.parametrize("goal", ["minimize", "maximize"])
def test_a_list_ends_with_the_exact_answer(reward, goal):
    scores = np.random.default_rng(0).exponential(size=(3, 14))
    arms = {arm: row.__getitem__ for arm, row in enumerate(scores)}
    sign = 1 if goal == "maximize" else -1
    exact = [sign * reward.toward(sign).value(Empirical.of(row)) for row in scores]
    assert dp.identify(arms, items=range(14), rng=0, **{goal: reward}).best == np.argmax(exact)


def test_rounding_does_not_break_a_tie_on_a_list():
    arms = {"a": [0.1, 0.2, -0.3].__getitem__, "b": [0.0, 0.0, 0.0].__getitem__}
    assert dp.identify(arms, items=range(3), maximize=MEAN, rng=0).status == "undecided"


def test_best_subset():
    def draw(rng, size):
        return rng.normal([0, 1, 2], size=(size, 3))

    assert dp.best_subset(draw, [(0, 1), (0, 2), (1, 2)], maximize=MEAN, rng=0).best == (1, 2)


def test_resampled_arms_guess_from_the_values_drawn():
    arms = {"a": dp.Resample([*range(1000), 1e9]), "b": dp.Resample(range(2000, 3000))}
    assert dp.identify(arms, maximize=MEAN, rng=0, max_samples=60).arms["a"].high < 1e4


@each_reward
def test_a_pickled_race_goes_on(reward):
    race = dp.Race(ARMS, minimize=reward, rng=0)
    for job in race.take(2):
        race.tell(job, ARMS[job.arm].rvs(job.count, random_state=job.rng))
    race = pickle.loads(pickle.dumps(race))
    while not race.done:
        (job,) = race.take()
        race.tell(job, ARMS[job.arm].rvs(job.count, random_state=job.rng))
    assert (race.result.best, repr(race.result.reward)) == ("fast", repr(reward))
    assert race.result.reward.is_approximate


def test_a_log_that_outgrew_its_bounds_resumes_without_them(tmp_path):
    race = partial(dp.identify, ARMS, log=tmp_path / "calls.csv", resume=True, rng=0)
    race(minimize=dp.Mean((0, 1000)), max_samples=6)
    assert race(minimize=MEAN).best == "fast"


def _below(reward, values, level, lost=0):
    tally = Recorded()
    tally.add(np.asarray(values, float))
    tally.lost = lost
    evidence = reward.evidence(tally, NATS)
    evidence.update()
    return BROAD.mixed(evidence.below(np.array([level], float)))[0]


@each_reward
def test_lost_values_cost_evidence(reward):
    values = np.random.default_rng(0).random(200)
    assert _below(reward, values, 1.2, lost=200) < NATS < _below(reward, values, 1.2)


def test_a_failure_counts_as_the_declared_end():
    def broken(rng, size):
        raise RuntimeError

    arms = {"works": stats.norm(5), "broken": broken}
    race = partial(dp.identify, arms, on_failure="worst", rng=0)
    result = race(minimize=dp.Mean((None, 60), approximate=True))
    assert (result.leader, result.arms["broken"].estimate) == ("works", 60)
    with pytest.raises(ValueError, match=r"no worst value.*the low end"):
        race(maximize=dp.Mean((None, 60), approximate=True))


@pytest.mark.parametrize("reward", REWARDS[::2], ids=repr)
@pytest.mark.parametrize("sampling", [Independent, Paired])
@pytest.mark.parametrize("sign", [1, -1])
def test_any_margin(reward, sampling, sign):
    """The scores are about 10 apart, and near 100 or -100."""
    arms = sampling(reward, sign, Goal(2, 0.05, Margin(), None, None, None, 0))
    for arm, centre in enumerate([100, 100 - 10 * sign]):
        arms.add(arm, Batch(np.random.default_rng(arm).normal(centre, size=2000)))
    for gain, refuted in ((-5, True), (-15, False), (-1e30, False), (1e30, True)):
        assert arms.test(0, 1, Margin(gain)).rejects(NATS) == refuted
    for gain, refuted in ((-0.05, True), (-0.15, False)):
        assert arms.test(0, 1, Margin(slope=1 + sign * gain)).rejects(NATS) == refuted
    for gain, refuted in ((0.05, False), (0.15, True)):
        assert arms.test(1, 0, Margin(slope=1 + sign * gain)).rejects(NATS) == refuted


@pytest.mark.parametrize("paired", [False, True])
def test_nine_values_decide_nothing(paired):
    result = dp.compare({"a": range(9), "b": range(1000, 1009)}, maximize=MEAN, paired=paired)
    assert result.status == "undecided"
    assert "needs 10 values" in result.reason


def test_agreeing_so_far_is_not_being_within_epsilon():
    same = [0, 1] * 10
    result = dp.compare({"a": same, "b": same}, maximize=MEAN, paired=True, epsilon=0.01)
    assert result.status == "undecided"


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.sampled_from(REWARDS[::2]),
    st.lists(st.floats(-1e100, 1e100), min_size=1, max_size=3),
    st.booleans(),
)
def test_equal_arms_are_never_parted(reward, atoms, paired):
    result = dp.compare({"a": atoms * 12, "b": atoms * 12}, minimize=reward, paired=paired)
    arm = result.arms["a"]
    assert result.status == "undecided"
    assert arm.low <= arm.estimate <= arm.high


@pytest.mark.parametrize("law", [stats.expon(), stats.lognorm(1)], ids=["expon", "lognorm"])
def test_errors_against_a_constant(law):
    """Nearly all errors come early, before the tail was seen."""
    runs, mean, errors = 300, law.mean(), np.zeros(2)
    for values in law.rvs((runs, 60), random_state=0):
        looks = [values[:n] for n in (10, 11, 13, 16, 20, 30, 45, 60) if values[:n].mean() < mean]
        tests = (
            OnlyTest(MEAN.contrasts(np.full((1, len(x)), mean), x[None], Margin(), math.inf))
            for x in looks
        )
        errors[0] += any(_below(MEAN, x, mean) >= NATS for x in looks)
        errors[1] += any(test.rejects(NATS) for test in tests)
    assert errors.max() <= 0.05 * runs


def test_errors_on_a_paired_heavy_tail():
    """Through `compare`, since parted intervals decide too. Most errors come early."""
    law, runs, errors = stats.lognorm(2), 100, 0
    for values in law.rvs((runs, 12), random_state=0):
        table = {"varies": values, "constant": np.full(12, law.mean())}
        errors += dp.compare(table, minimize=MEAN, paired=True).best == "varies"
    assert errors <= stats.binom.ppf(0.99, runs, 0.05)


def test_only_a_long_tail_moves_its_guessed_bound_further():
    def ranges_beyond(values):
        low, high = guessed_bounds([Empirical.of(values)], (-math.inf, math.inf))
        return np.array([values.min() - low, high - values.max()]) / np.ptp(values)

    levels = (np.arange(25) + 0.5) / 25
    assert ranges_beyond(stats.norm.ppf(levels)) == pytest.approx([1, 1])
    assert ranges_beyond(1.0 * (levels > 0.9)) == pytest.approx([1, 1])
    assert ranges_beyond(stats.lognorm(2).ppf(levels)) == pytest.approx([1, 16])
    assert ranges_beyond(-stats.lognorm(2).ppf(levels)) == pytest.approx([16, 1])


def test_twice_as_fast_takes_few_runs():
    arms = {"fast": stats.lognorm(0.1), "slow": stats.lognorm(0.1, scale=2)}
    results = [dp.identify(arms, minimize=MEAN, rng=seed) for seed in range(5)]
    assert all(result.best == "fast" and result.total_samples <= 40 for result in results)


@pytest.mark.parametrize("kind", KINDS)
def test_two_bounds_leave_nothing_to_approximate(kind):
    reward = kind((0, 1), approximate=True)
    assert not reward.is_approximate
    assert repr(reward) == repr(kind((0, 1)))


def test_only_a_bounded_mean_is_linear():
    assert dp.Mean((0, 1)).is_linear
    assert not any(reward.is_linear for reward in REWARDS)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dp.Mean((0, None)), "approximate=True"),
        (lambda: dp.Mean(approximate="yes"), "True or False"),
        (lambda: dp.Mean((math.inf, None), approximate=True), "low end"),
        (lambda: dp.Mean(0, approximate=True), "a pair"),
        (lambda: dp.identify(ARMS, maximize=MEAN, method="lucb"), "approximate=True"),
        (lambda: dp.identify(ARMS, maximize=MEAN, method="elimination"), "approximate=True"),
        (lambda: dp.compare({"a": [-1], "b": [1]}, maximize=REWARDS[1]), "outside"),
        (lambda: dp.compare({"a": [1e200], "b": [1]}, maximize=MEAN), "larger unit"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_yaml_problem_knows_the_mean_of_a_heavy_tail():
    fields = {
        "arms": {"heavy": {"scipy": "lognorm", "args": [2]}, "coin": {"values": [0, 1]}},
        "minimize": {"reward": "Mean", "bounds": [0, None], "approximate": True},
    }
    assert -truth(Setup(**fields).build()).scores == pytest.approx([math.exp(2), 0.5], rel=1e-4)
    refuse_if_impossible(Problem(**fields, methods=["evidence"]))
    for method in "lucb", "top-two":
        with pytest.raises(ValueError, match="bounds"):
            refuse_if_impossible(Problem(**fields, methods=[method]))
