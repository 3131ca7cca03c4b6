"""The best mean on a list where a champion is finished first, through the public interface."""

import csv
import lzma
import pickle
import shutil
from collections import Counter
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import distpick as dp
from distpick.base.strategy import Goal
from distpick.evidence.champion import ChampionBets
from distpick.race.identify import identify_briefly
from distpick.sampling import designs, orders
from distpick.strategies import champion

MEAN = dp.Mean((0, 1))
STORED = Path(__file__).parents[1] / "race" / "stored"
# Twelve close arms on 120 items, of which the same ones are hard for all. Arm 11 is the best.
_RNG = np.random.default_rng(0)
_HARDNESS = _RNG.random((120, 1)) + _RNG.random((120, 12))
TABLE = 1.0 * (stats.rankdata(_HARDNESS, axis=0) <= 50 + 2 * np.arange(12))
TRUE = TABLE.mean(axis=0)


@pytest.fixture(autouse=True)
def own_orders(monkeypatch):
    """Small tables would otherwise keep to one order."""
    monkeypatch.setattr(champion, "_ARMS_THAT_PAY", -1)


def arms_of(table):
    return {arm: column.item for arm, column in enumerate(np.asarray(table, float).T)}


def new_race(names=range(12), **options):
    return dp.Race(names, items=range(120), maximize=MEAN, **{"rng": 0} | options)


def finish(race, paid=None):
    while not race.done:
        for job in race.pending or race.take():
            race.tell(job, TABLE[job.item, job.arm])
            if paid is not None:
                paid.append((job.arm, job.item))
    return race.result


@pytest.fixture(scope="module")
def unbroken():
    """The samples of a race that nothing stopped."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(champion, "_ARMS_THAT_PAY", -1)
        return finish(new_race()).samples


def distinct_orders(rows):
    """Each stands for equally many permutations."""
    return sorted(set(permutations(rows)))


def results_in_all_orders(table, monkeypatch, **options):
    """Each result with its chance, over all openings and all of every arm's own orders."""
    arms, items = len(table[0]), len(table)
    opening, chosen = max(1, items // arms), {}
    monkeypatch.setattr(designs, "shuffled_order", lambda _, items: np.arange(items))
    monkeypatch.setattr(orders, "own_order", lambda _, arm, *__: iter(chosen[arm]))
    shuffles = distinct_orders(map(tuple, table))
    for first, count in Counter(shuffle[:opening] for shuffle in shuffles).items():
        rows = next(shuffle for shuffle in shuffles if shuffle[:opening] == first)
        # Equal items differ in who else has met them, so all their permutations are run.
        owns = list(product(permutations(range(opening, items)), repeat=arms))
        for own in owns:
            chosen.update(enumerate(own))
            result = identify_briefly(arms_of(rows), items=range(items), maximize=MEAN, **options)
            yield result, count / len(shuffles) / len(owns)


# Arm 0 is a best arm of each.
HOSTILE = {
    "a lead of one item": ([[1, 0]] * 3 + [[0, 1]] * 2, 0),
    "all owed to a rare item": ([[0, 0.24]] * 4 + [[1, 0]], 0),
    "a tie": ([[0, 0.25]] * 4 + [[1, 0]], 0),
    "just outside the margin": ([[0, 0.1]] * 4 + [[1, 0]], 0.119),
    "three arms": ([[0, 0.3, 0.45]] * 2 + [[1, 0.1, 0]], 0.03),
}


@pytest.mark.parametrize(("table", "epsilon"), HOSTILE.values(), ids=HOSTILE)
def test_the_exact_error_rate_over_all_orders(table, epsilon, monkeypatch):
    outcomes = results_in_all_orders(table, monkeypatch, delta=0.7, epsilon=epsilon)
    errors = [chance for result, chance in outcomes if result.best not in (0, None)]
    assert 0 < sum(errors) <= 0.7


@pytest.mark.parametrize("epsilon", [0, 0.01, "10%"])
def test_a_winner_that_owes_it_all_to_a_few_items_is_rarely_missed(epsilon):
    table = np.tile([0, *[0.099 if not epsilon else 0.089] * 9], (60, 1))
    table[:6, 0] = 1
    options = {"items": range(60), "maximize": MEAN, "delta": 0.3, "epsilon": epsilon}
    results = [identify_briefly(arms_of(table), **options, rng=seed) for seed in range(20)]
    assert sum(result.best != 0 for result in results) <= stats.binom.ppf(0.999, 20, 0.3)


def test_an_own_order_is_a_uniform_shuffle():
    goal = Goal(2, 0.05)
    assert sorted(orders.own_order(goal, 0, 7, 300)) == list(range(7, 300))
    counts = Counter(tuple(orders.own_order(goal, arm, 1, 5)) for arm in range(1200))
    assert len(counts) == 24
    assert stats.chisquare(list(counts.values())).pvalue > 0.001


def test_after_the_opening_each_arm_meets_each_item_once_in_its_own_order():
    result = finish(new_race(), paid := [])
    assert (result.best, result.samples[11]) == (TRUE.argmax(), 120)
    assert len(set(paid)) == len(paid) == result.total_samples
    met = [[item for arm, item in paid if arm == one] for one in (10, 11)]
    assert met[0][:10] == met[1][:10]
    assert met[0][10:15] != met[1][10:15]


@pytest.mark.parametrize(("rivals", "order"), [(0.7, "own"), (0.1, "shared")])
def test_many_close_arms_get_a_champion_and_a_clear_winner_needs_none(rivals, order, monkeypatch):
    monkeypatch.undo()
    table = np.random.default_rng(0).random((400, 50)) < [0.9] + [rivals] * 49
    race = dp.Race(range(50), items=range(400), maximize=MEAN, max_samples=450, rng=0)
    while not race.done:
        (job,) = race.take()
        race.tell(job, table[job.item, job.arm])
    assert (race.__getstate__()["order"] == "own") == (order == "own")


@pytest.mark.parametrize("goal", ["maximize", "minimize"])
def test_a_tie_ends_undecided_and_any_margin_picks_one(goal):
    column = 2 + np.arange(30) % 10 / 10
    worse = column + (-1 if goal == "maximize" else 1)
    table = np.array([column, column[::-1], worse]).T
    options = {"items": range(30), goal: dp.Mean((0, 4)), "delta": 1e-6, "rng": 0}
    result = dp.identify(arms_of(table), **options)
    assert (result.contenders, result.reason.kind) == ((0, 1), "tied")
    for epsilon in 1e-9, "1%", 0.5:
        assert dp.identify(arms_of(table), **options, epsilon=epsilon).best in (0, 1)
    assert dp.identify(arms_of(table), **options, epsilon=3.9).status == "certified"


@pytest.mark.parametrize("arms", [-1, np.inf], ids=["own orders", "one order"])
def test_a_margin_saves_work(arms, monkeypatch):
    monkeypatch.setattr(champion, "_ARMS_THAT_PAY", arms)

    def cost(epsilon):
        return sum(finish(new_race(epsilon=epsilon, rng=seed)).total_samples for seed in range(3))

    assert max(cost(0.2), cost("25%")) < 0.85 * cost(0)


# Arms 0 and 1 are copies, so a test of that pair soon lets one rest. Arm 2 is better by 0.1.
_ODD = np.arange(300) % 2
COPIES = 1.0 * np.array([_ODD, _ODD, (1 - _ODD) | (np.arange(300) % 10 == 1)]).T


def test_the_opening_may_end_with_one_arm_in_step(monkeypatch):
    monkeypatch.undo()
    options = {"items": range(300), "maximize": MEAN, "epsilon": 0.15}
    for seed in range(10):
        assert identify_briefly(arms_of(COPIES), **options, rng=seed).status == "certified"


@pytest.mark.parametrize("seed", range(4))
def test_a_stored_order_changes_no_bet_of_the_opening(seed):
    """The whole opening chose that order, so a bet that used it would have seen later rows."""

    def wealths_after_the_opening(order):
        race = dp.Race(range(3), items=range(300), maximize=MEAN, epsilon=0.15, rng=seed)
        race.__setstate__(race.__getstate__() | {"order": order})
        wealths = []
        while not race.done:
            (job,) = race.take()
            race.tell(job, COPIES[job.item, job.arm])
            if max(race._clerk.state.samples.sizes) <= 100:
                wealths = race._clerk.state.strategy._in_step.portfolios.log_wealth().tolist()
        assert race.result.status == "certified"
        return wealths

    assert wealths_after_the_opening("own") == wealths_after_the_opening("shared")


@pytest.mark.parametrize("epsilon", [0, 0.03])
def test_timing_budgets_and_saving_change_no_look(epsilon):
    def looks(workers, budgets):
        race, rng = new_race(epsilon=epsilon), np.random.default_rng(0)
        for budget in budgets:
            race.max_samples, running = budget, []
            while not race.done:
                running += race.take(workers - len(running))
                # Calls that score 0 are slow, and some of them fail.
                job = max(running, key=lambda job: TABLE[job.item, job.arm] + 2 * rng.random())
                running.remove(job)
                if TABLE[job.item, job.arm] or workers == 1:
                    race.tell(job, TABLE[job.item, job.arm])
                else:
                    race.fail(job)
                if rng.random() < 0.004 * (workers > 1):
                    assert race.result.total_samples
                    race = pickle.loads(pickle.dumps(race))
        return race.result.best, race._clerk.state.strategy._rows_read

    assert looks(16, [70, 120, 300, None]) == looks(1, [None])


@pytest.mark.parametrize("cut", ["__init__", "set_stakes", "update"])
def test_a_look_that_ctrl_c_cuts_short_is_taken_again(cut, unbroken, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    race = new_race()
    with monkeypatch.context() as patch:
        patch.setattr(ChampionBets, cut, interrupted)
        with pytest.raises(KeyboardInterrupt):
            finish(race)
    assert finish(race).samples == unbroken


@pytest.mark.parametrize("budget", [5, 119, 120, 121, 400])
def test_a_log_resumes_as_one_run_even_with_its_arms_reversed(budget, unbroken, tmp_path):
    paid, log = [], tmp_path / "log.csv"
    with new_race(log=log, resume=True, max_samples=budget) as race:
        finish(race, paid)
    with new_race(
        range(12) if budget < 12 else range(11, -1, -1), log=log, resume=True, rng=None
    ) as race:
        result = finish(race, paid)
    assert len(set(paid)) == len(paid)
    assert (result.best, result.samples) == (11, unbroken)


@pytest.mark.parametrize(
    "change",
    [
        {"delta": 1e-4},
        {"epsilon": 0.5},
        {"top": 3},
        {"baseline": 0},
        {"baseline": 11},
        {"baseline": 5, "threshold": 0.001},
        {"threshold": 0.501},
        {"method": "successive-rejects", "max_samples": 1440},
    ],
    ids=str,
)
def test_a_log_with_own_orders_answers_another_question(change, tmp_path):
    paid, log = [], tmp_path / "log.csv"
    with new_race(log=log, resume=True, max_samples=300) as race:
        finish(race, paid)
    with new_race(log=log, resume=True, **change) as race:
        result = finish(race, paid)
    fresh = finish(new_race(**change))
    assert len(set(paid)) == len(paid) == result.total_samples < TABLE.size
    assert (result.status, result.passed) == (fresh.status, fresh.passed)
    assert set(result.leaders) == set(fresh.leaders) or {"epsilon", "baseline"} & set(change)
    assert ((result.table.low <= TRUE + 1e-12) & (result.table.high >= TRUE - 1e-12)).all()


def test_the_lead_pairs_scores_by_item():
    """The arms differ by a constant, so only the right pairing makes the noise cancel."""
    table = np.arange(400)[:, None] * 0.618 % 1 * 0.8 + [0, 0.1]
    race = dp.Race(range(2), items=range(400), maximize=MEAN, delta=1e-300, rng=0)
    race.__setstate__(race.__getstate__() | {"order": "own"})
    while not race.done:
        (job,) = race.take()
        race.tell(job, table[job.item, job.arm])
    (front,), (back,) = race._clerk.state.samples._shared_rows([(1, 0)])
    assert len(front) == race.result.samples[0] > 200
    assert front - back == pytest.approx(0.1)


def paid_in(log):
    with Path(log).open() as file:
        return [(int(row["arm"]), int(row["item"])) for row in csv.DictReader(file)]


# By name: a race on TABLE that was stopped after 300 scores, its options, and the samples with
# which it ended when not stopped. Those named "earlier" are from 04afc64. The other is in format 3.
HALF_DONE = pickle.loads(lzma.decompress((STORED / "lists.pickle.xz").read_bytes()))


@pytest.mark.parametrize("name", HALF_DONE)
def test_a_stored_race_on_a_list_ends_under_the_rule_that_it_began_with(name, tmp_path):
    saved, options, samples = HALF_DONE[name]
    race = pickle.loads(pickle.dumps(pickle.loads(saved)))
    race.max_samples = None
    log = shutil.copy(STORED / f"log_list_{name}.csv", tmp_path)
    with new_race(log=log, resume=True, **options) as resumed:
        results = finish(race), finish(resumed)
    assert len(set(paid_in(log))) == len(paid_in(log)) == results[1].total_samples
    for result in results:
        assert result.best == 11
        assert result.samples == samples or name == "own"
        met = [[TABLE[item, arm] for arm, item in paid_in(log) if arm == one] for one in range(12)]
        assert result.table.estimate.tolist() == pytest.approx([np.mean(one) for one in met])
