"""The lemmas of docs/theory/distances.md, on their least favourable nulls."""

from functools import cache

import numpy as np
import pytest
from direct import judge
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special, stats

import distpick as dp
from distpick.distributions.empirical import Atoms, Empirical
from distpick.distributions.families.cells import least_cell_tv
from distpick.distributions.families.ks import closest_ks, greatest_sum
from distpick.distributions.histogram import Bins, Histogram
from distpick.distributions.laws import as_law
from distpick.distributions.tally import Recorded
from distpick.evidence.bets import STAKES
from distpick.evidence.deviations import KSDeviation
from distpick.evidence.distance import Steps
from distpick.evidence.family_ks import _linear_wealth
from distpick.evidence.family_tv import BinnedFamily
from distpick.evidence.tv import BinnedTarget
from distpick.evidence.witnesses import WitnessBets
from distpick.race.spec import checked_spec
from distpick.sampling.base import Batch
from distpick.sampling.final import Final

POINTS = np.array([0, 0.25, 1])
COIN, THREE = (0.5, 0, 0.5), (0.3, 0.4, 0.3)
NORMAL = dp.KS(dp.Family(stats.norm))
UNIT = dp.Bounded(0, 1, 12)


def from_target(mass):
    """A custom reward that any error of the sample raises by all that its constant allows."""
    return lambda d: np.abs(d.pmf(POINTS) - mass).sum() / 2


REWARDS = {
    "ks": lambda mass: dp.KS(Empirical(Atoms(POINTS), np.array(mass))),
    "ks-elsewhere": lambda mass: dp.KS(stats.uniform(0.2, 0.5)),
    "tv": lambda mass: dp.TV(Empirical(Atoms(POINTS), np.array(mass)), dp.Finite(POINTS)),
    "tv-elsewhere": lambda mass: dp.TV([0, 0, 0, 7], dp.Finite(POINTS)),
    "custom-mean": lambda mass: dp.Custom(
        lambda d: abs(d.mean() - POINTS @ mass), 1, "mean", (0, 1)
    ),
    "custom-ks": lambda mass: dp.Custom(from_target(mass), 2 if mass[1] else 1, "ks"),
    "custom-tv": lambda mass: dp.Custom(from_target(mass), 1, "tv", support=dp.Finite(POINTS)),
    "family": lambda mass: NORMAL,
    # Its edge is at the end of an atom, where the best centre is not unique.
    "cvar": lambda mass: dp.CVaR(mass[0], "lower", (0, 1)),
    "cvar-within-an-atom": lambda mass: dp.CVaR(0.6, "upper", (0, 1)),
}


def tally_of(counts, lost=0):
    tally = Recorded()
    tally.add(POINTS.repeat(counts))
    tally.lost = lost
    return tally


def one_look(reward, tally, levels):
    evidence = reward.evidence(tally, 1.0)
    evidence.update()
    return np.array([evidence.above(levels), evidence.below(levels)])


@pytest.mark.parametrize(
    ("mass", "horizon", "losses"), [(COIN, 20, 0), (THREE, 7, 0), (COIN, 10, 3)]
)
@pytest.mark.parametrize("name", REWARDS)
def test_no_rule_for_stopping_or_for_losing_values_gains(name, mass, horizon, losses):
    """Each stake's optimal-stopping value, exactly. A value may be hidden once it is seen."""
    reward = REWARDS[name](mass)
    truth = np.array([reward.value(Empirical(Atoms(POINTS), np.array(mass)))])

    @cache
    def value(counts, lost):
        now = np.exp(one_look(reward, tally_of(counts, lost), truth)) if sum(counts) else 0
        if sum(counts) + lost == horizon:
            return now
        hidden = value(counts, lost + 1) if lost < losses else 0
        later = zip(mass, counts + np.eye(3, dtype=int), strict=True)
        going_on = sum(p * np.maximum(value(tuple(more), lost), hidden) for p, more in later if p)
        return np.maximum(now, going_on)

    # Lemma D4 provides for every half-line of a continuous distribution, and here there are two.
    assert (0.001 if name == "custom-ks" else 0.3) < value((0, 0, 0), 0).max() <= 1 + 1e-9


def test_no_rule_for_stopping_gains_on_the_ks_deviation_of_a_long_record():
    horizon, value = 600, None
    for n in range(horizon, 0, -1):
        tally = tally_of((n, 0, 0))
        logs = KSDeviation(tally, 1.0)()(np.abs(np.arange(n + 1) / n - 0.5)[:, None])
        later = -np.inf if value is None else np.logaddexp(value[:-1], value[1:]) - np.log(2)
        value = np.maximum(logs, later)
    assert 0.01 < np.exp(value).mean(axis=0).max() <= 1


@pytest.mark.parametrize("nats", [1.0, 30.0])
def test_the_ks_deviation_is_paid_for_at_every_horizon_of_a_continuous_arm(nats):
    """The evidence drops a horizon as the size passes it. Their means must add to at most 1."""
    stake, total = 3, 0
    sizes = np.unique(np.geomspace(1, 4000, 60).astype(int))
    logs = [KSDeviation(tally_of((n, 0, 0)), nats)()(np.zeros((1, 1)))[0, stake] for n in sizes]
    for n, now, later in zip(sizes, logs, logs[1:], strict=False):
        gaps, scale = np.linspace(0, 1, 400)[1:], n * STAKES[stake]
        tail = np.minimum(2 * special.smirnov(n, gaps), 1)
        with np.errstate(divide="ignore"):
            mean = special.logsumexp(scale * gaps + np.log(tail)) + np.log(scale / 399)
        total += np.exp(now + mean) - np.exp(later + mean)
    assert 0.1 < total <= 1


@pytest.mark.parametrize("chance", [0.02, 0.5, 0.97])
@pytest.mark.parametrize("earlier", [(5, 0, 0), (3, 0, 2), (0, 0, 5)])
def test_a_wager_is_fair_whatever_centre_the_past_gave_it(chance, earlier):
    def factor(value):
        tally = tally_of(earlier)
        wagers = WitnessBets(tally)
        wagers.choose(Steps(np.array([0.5]), np.array([-0.1, 0.2])))
        if value is None:
            tally.lost += 1
        else:
            tally.add(np.array([value]))
        wagers.settle()
        return np.exp(
            WitnessBets.wealth([wagers], np.array([[0.3 * chance - 0.1]]), slice(None))[0, 0]
        )

    low, high, lost = map(factor, (0.0, 1.0, None))
    assert 0.999 < ((1 - chance) * low + chance * high).max() <= 1 + 1e-12
    assert (lost <= np.minimum(low, high) + 1e-12).all()


@pytest.mark.parametrize("target", [stats.norm(), stats.poisson(2), stats.uniform(5)])
def test_the_average_over_half_lines_is_bounded_from_below_and_closely(target):
    rng, tally, n = np.random.default_rng(0), Recorded(), 400
    tally.add(rng.normal(0.3, 1, n).round(2))
    ends, seen = target.ppf((np.arange(40_000) + 0.5) / 40_000), tally.empirical()
    short = target.cdf(np.nextafter(ends, -np.inf))
    gaps = np.append(seen.below(ends) - short, target.cdf(ends) - seen.cdf(ends))
    stakes = STAKES[3:9]
    exact = special.logsumexp(np.outer(gaps, n * stakes), axis=0, b=1 / len(gaps))
    found = one_look(dp.KS(target), tally, np.zeros(1))[0, 0, 3:9] + n * stakes**2 / 8
    assert (found <= exact + 1e-3).all()
    assert (found >= 0.95 * exact - 1).all()


@pytest.mark.parametrize("family", [stats.norm, stats.expon, stats.t(3), stats.uniform])
@pytest.mark.parametrize("digits", [1, 9])
def test_no_member_within_reach_gives_a_greater_sum(family, digits):
    rng, standard = np.random.default_rng(0), dp.Family(family).standard
    sample = Empirical.of(rng.beta(2, 3, 300).round(digits))
    fit = closest_ks(sample, standard)
    cuts, weights, within = np.linspace(0.1, 0.8, 6), rng.normal(size=6), fit.distance + 0.03
    shifts, stretches = rng.uniform(-0.3, 0.3, (2, 2000, 1))
    members, at_cuts = (
        standard.cdf(fit.line(x) * np.exp(stretches) + shifts) for x in (sample.values, cuts)
    )
    near = np.maximum(sample.steps[1:] - members, members - sample.steps[:-1]).max(1) <= within
    sums = at_cuts[near] @ weights
    bound = greatest_sum(fit, standard, within, cuts, weights)
    assert sums.max() <= bound <= sums.max() + np.ptp(sums) / 2


@settings(max_examples=20)
@given(
    st.lists(st.sampled_from([0, 0, 1, 3, 30]), min_size=18, max_size=18).filter(
        lambda weights: any(weights[1:-1])
    ),
    st.sampled_from([stats.norm, stats.expon, stats.laplace]),
    st.booleans(),
)
def test_no_member_is_closer_on_cells_than_the_floor(weights, family, tails):
    mass = np.array(weights if tails else weights[1:-1], float)
    mass /= mass.sum()
    bins, shape = Bins(-1, 1, 16, 2.0 if tails else None), dp.Family(family).standard
    edges = np.r_[-np.inf, bins.edges, np.inf] if tails else bins.edges

    def distance(member):
        loc, stretch = np.asarray(member)[..., None]
        return np.maximum(mass - np.diff(shape.cdf((edges - loc) / np.exp(stretch))), 0).sum(-1)

    grid = np.reshape(np.meshgrid(np.linspace(-2, 2, 129), np.linspace(-6, 3, 40)), (2, -1))
    start = grid[:, distance(grid).argmin()]
    least = optimize.minimize(distance, start, method="Nelder-Mead").fun
    assert least_cell_tv(Histogram(bins, mass), shape, 0.003).floor <= least + 1e-12


@pytest.mark.parametrize("count", [32, 4096])
def test_the_floor_on_cells_nears_the_distance(count):
    bins = Bins(0, 1, count)
    histogram = Histogram(bins, np.diff(stats.beta(2, 2).cdf(bins.edges)))
    floor = least_cell_tv(histogram, NORMAL.target.standard, 1e-4).floor
    fine = Bins(0, 1, 1024)
    truth = dp.TV(NORMAL.target, UNIT).value(
        Histogram(fine, np.diff(stats.beta(2, 2).cdf(fine.edges)))
    )
    assert truth - 0.05 / count - 3e-4 < floor <= truth


def test_the_prior_on_a_grid_of_members_adds_up_to_at_most_one():
    family = BinnedFamily(NORMAL.target.standard, UNIT)
    fit = least_cell_tv(Histogram(Bins(0, 1, 16), np.full(16, 1 / 16)), family.shape, 0.1)
    grid = {
        family.on_grid(fit._replace(loc=0.5 + shift * scale, scale=scale), 0)
        for scale in np.exp(np.arange(-14, 10, 0.4))
        for shift in np.arange(-12, 12, 0.3)
    }
    assert 0.5 < sum(np.exp(weight) for *_, weight in grid) <= 1


@pytest.mark.parametrize(
    ("reward", "arm"),
    [
        (NORMAL, stats.norm()),
        (NORMAL, stats.uniform()),
        (dp.KS(dp.Family(stats.expon)), stats.binom(6, 0.3)),
        (dp.TV(NORMAL.target, dp.Bounded(0, 1, 0.1)), stats.uniform()),
    ],
)
def test_a_familys_evidence_stays_low_at_the_truth_and_grows_beside_it(reward, arm):
    if isinstance(reward, dp.TV):
        truth = reward.value(Histogram(Bins(0, 1, 1), np.ones(1)))
    else:
        truth = reward.value(Empirical.of(arm.ppf((np.arange(10**5) + 0.5) / 10**5)))
    crossings, runs = 0, 12
    for rng in np.random.default_rng(0).spawn(runs):
        evidence, crossed = reward.evidence(tally := Recorded(), 3.0), False
        for size in 100, 100, 200, 400, 800, 1600, 3200:
            tally.add(1.0 * arm.rvs(size=size, random_state=rng))
            evidence.update()
            evidence.adapt()
            sides = (
                evidence.above(truth - np.array([0, 0.07])),
                evidence.below(truth + np.array([0, 0.07])),
            )
            at_truth, beside = evidence.prior.mixed(np.array(sides)).T
            crossed |= at_truth >= np.log(10)
        crossings += crossed
        assert beside[1] > 3
        assert beside[0] > 3 or truth < 0.07
    assert crossings.max() <= stats.binom.ppf(0.999, runs, 0.1)


DIE = np.arange(6)
LOADED = stats.rv_discrete(values=(DIE, np.repeat([0.2, 0.4 / 3], 3)))
FAIR = stats.randint(0, 6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reward", "best", "other", "saving"),
    [
        (NORMAL, stats.norm(), stats.beta(2, 2), 3),
        (
            dp.TV(NORMAL.target, dp.Bounded(0, 1, 30)),
            stats.truncnorm(-4, 4, 0.5, 0.125),
            stats.beta(2, 2),
            5,
        ),
        (dp.Custom(lambda d: d.mean() / 5, 0.2, "mean", (0, 5)), LOADED, FAIR, 2),
        (dp.Custom(dp.KS(DIE).value, 1, "ks"), FAIR, LOADED, 1.5),
        (
            dp.Custom(dp.TV(DIE, dp.Finite(DIE)).value, 1, "tv", support=dp.Finite(DIE)),
            FAIR,
            LOADED,
            2,
        ),
    ],
    ids=["family-ks", "family-tv", "custom-mean", "custom-ks", "custom-tv"],
)
def test_it_needs_fewer_samples_than_the_papers_better_method(reward, best, other, saving):
    def cost(method, runs):
        options = {"minimize": reward, "method": method, "growth": 0.1}
        results = [dp.identify({0: best, 1: other}, rng=seed, **options) for seed in range(runs)]
        assert {result.best for result in results} == {0}
        return np.mean([result.total_samples for result in results])

    assert saving * cost("evidence", 10) < min(cost("lucb", 1), cost("elimination", 1))


@pytest.mark.parametrize(
    ("reward", "best", "other", "size"),
    [
        (dp.KS(stats.norm()), stats.norm(), stats.norm(0.25), 1200),
        (dp.TV(DIE, dp.Finite(DIE)), FAIR, LOADED, 2200),
        (dp.TV(stats.uniform(), dp.Bounded(0, 1, 2)), stats.uniform(), stats.beta(2, 1), 700),
    ],
    ids=["ks", "tv", "density"],
)
def test_a_record_decides_in_any_order_without_shuffling(reward, best, other, size):
    levels = (np.arange(size) + 0.5) / size
    batches = {name: Batch(1.0 * arm.ppf(levels)) for name, arm in enumerate([best, other])}
    assert judge(checked_spec(batches, minimize=reward, rng=0), batches).best == 0


@pytest.mark.parametrize(
    ("reward", "arm"),
    [
        (dp.KS(stats.norm()), stats.norm()),
        (dp.TV(DIE, dp.Finite(DIE)), FAIR),
        (dp.TV(stats.uniform(), dp.Bounded(0, 1, 2)), stats.uniform()),
    ],
    ids=["ks", "tv", "density"],
)
def test_a_final_look_counts_lost_values(reward, arm):
    """Both arms are the target, and one has lost its highest third."""
    values = 1.0 * arm.ppf((np.arange(900) + 0.5) / 900)
    batches = {"whole": Batch(values), "lost": Batch(values[:600], lost=300)}
    result = judge(checked_spec(batches, minimize=reward, rng=0), batches, Final)
    assert (result.best, result.arms["lost"].low) == (None, 0)


@pytest.mark.parametrize("name", ["ks", "ks-elsewhere", "tv", "tv-elsewhere"])
def test_no_rule_for_batches_stopping_or_losing_values_gains_on_witnesses(name):
    """Exactly, over all paths. After each value the rule may hide it, and may ask for a witness."""
    reward, horizon = REWARDS[name](COIN), 4
    truth = np.array([reward.value(Empirical(Atoms(POINTS), np.array(COIN)))])

    def now(path):
        evidence = reward.evidence(tally := Recorded(), 1.0)
        for step in (*path, "look"):
            if step == "hide":
                tally.lost += 1
            elif step == "look":
                evidence.update()
                evidence.adapt()
            else:
                tally.add(POINTS[[step]])
        return np.exp(evidence.above(truth))

    def value(path, drawn):
        if drawn == horizon:
            return now(path)
        options = [now(path)]
        for start in path, (*path, "look"):
            hidden = 0 if "hide" in path else value((*start, "hide"), drawn + 1)
            options.append(
                sum(np.maximum(value((*start, x), drawn + 1), hidden) for x in (0, 2)) / 2
            )
        return np.max(options, axis=0)

    assert 0.99 < ((value((0,), 1) + value((2,), 1)) / 2).max() <= 1 + 1e-9


@pytest.mark.parametrize("arm", [stats.norm(), stats.uniform(), stats.binom(6, 0.3)])
def test_a_familys_witnesses_win_no_more_than_against_their_true_means(arm):
    """On every path, the evidence is below the one supermartingale that knows the arm."""
    truth = NORMAL.value(Empirical.of(1.0 * arm.ppf((np.arange(10**5) + 0.5) / 10**5))) + 1e-5
    for rng in np.random.default_rng(0).spawn(5):
        evidence, owed = NORMAL.evidence(tally := Recorded(), 1.0), 0.0
        wagers = evidence._witness_bets
        for size in 64, 30, 100, 200, 400, 800, 1600:
            tally.add(1.0 * arm.rvs(size=size, random_state=rng))
            evidence.update()
            if witness := wagers.witness:
                mass = np.diff(arm.cdf(witness.cuts), prepend=0, append=1)
                owed += size * (mass @ witness.heights) / np.ptp(witness.heights)
                strayed = np.array([[dp.KS(arm).value(tally.empirical())]])
                fair = np.maximum(
                    KSDeviation(tally, 1.0)()(strayed),
                    _linear_wealth(wagers.terms, np.array([owed])),
                )
                assert (evidence.above(np.array([truth])) <= fair - np.log(2) + 1e-9).all()
            evidence.adapt()
        assert wagers.terms


@pytest.mark.parametrize("count", [1, 4, 32])
def test_a_sawtooth_of_the_steepest_slope_is_no_farther_than_its_bins_allow(count):
    """Each bin has the mass of the uniform, and the greatest distance from it that it can have."""
    bins, support = Bins(0, 1, count), dp.Bounded(0, 1, 2)
    x = (np.arange(2**16) + 0.5) / 2**16
    teeth = support.slope * (np.abs(x * count % 2 - 1) - 0.5) / count
    truth = np.maximum(teeth, 0).mean()
    target = BinnedTarget(as_law("target", stats.uniform()), support)
    assert target.ceiling(bins, np.full(count, 1 / count)) == pytest.approx(truth)
    assert BinnedFamily(NORMAL.target.standard, support).flattening(bins) == pytest.approx(truth)
