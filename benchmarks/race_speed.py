"""The CPU time and the samples of races and comparisons, beside those of another version.

Usage: python benchmarks/race_speed.py OTHER [SHARE OF THE RUNS [CASE ...]]

OTHER is the `src` folder of another checkout. The two versions take three turns at each case, and
the fastest turn of each counts, since other work on the machine can only slow it.
"""

import json
import os
import subprocess
import sys
import time
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy import stats

import distpick as dp

TURNS = 3
MEAN, TAIL = dp.Mean((0, 1)), dp.CVaR(0.1, "lower", (0, 1))


def race(arms, **goal):
    return lambda seed: dp.identify(dict(enumerate(arms)), rng=seed, **goal)


def coins(chances):
    return race([stats.bernoulli(p) for p in chances], maximize=MEAN)


def betas(**goal):
    return race([stats.beta(8 - 5 * (arm / 29) ** 0.6, 4) for arm in range(30)], **goal)


def portfolios():
    means = np.linspace(0.7, 0.4, 20)

    def draw(rng, size):
        return rng.beta(10 * means, 10 * (1 - means), (size, 20))

    sets = list(combinations(range(20), 3))
    return lambda seed: dp.best_subset(
        draw, sets, combine=np.mean, maximize=TAIL, max_samples=2000, rng=seed
    )


def paired_tails():
    def compare(seed):
        rng = np.random.default_rng(seed)
        shared, own = rng.beta(5, 2, 10**6), rng.beta(5, 2, (2, 10**6))
        arms = {"a": (shared + own[0]) / 2, "b": 0.995 * (shared + own[1]) / 2}
        return dp.compare(arms, maximize=TAIL, paired=True)

    return compare


# Each case has a function that sets it up, and a number of runs.
CASES = {
    "4 coins": (lambda: coins([0.5, 0.45, 0.43, 0.4]), 200),
    "50 coins": (lambda: coins([0.6, *np.linspace(0.5, 0.2, 49)]), 40),
    "1,000 coins": (lambda: coins([0.6, *np.linspace(0.5, 0.2, 999)]), 4),
    "30 arms, CVaR": (lambda: betas(maximize=TAIL), 20),
    "30 arms, quantile": (lambda: betas(maximize=dp.Quantile(0.1)), 20),
    "30 arms, KS": (lambda: betas(minimize=dp.KS(stats.beta(8, 4))), 20),
    "1,140 subsets": (portfolios, 1),
    "paired CVaR": (paired_tails, 1),
}


def measure(name, share):
    set_up, runs = CASES[name]
    run, start = set_up(), time.process_time()
    samples = [run(seed).total_samples for seed in range(max(1, round(share * runs)))]
    seconds = (time.process_time() - start) / len(samples)
    print(json.dumps([seconds, np.mean(samples), np.std(samples) / len(samples) ** 0.5]))


def measured(source, name, share):
    environment = os.environ | {"PYTHONPATH": str(source), "OMP_NUM_THREADS": "1"}
    command = [sys.executable, __file__, "--measure", name, str(share)]
    return json.loads(subprocess.check_output(command, env=environment))


def main(other, share=1, *names):
    for name in names or CASES:
        sources = other, Path(dp.__file__).parents[1]
        turns = [[measured(source, name, share) for source in sources] for _ in range(TURNS)]
        theirs, ours = map(min, zip(*turns, strict=True))
        print(
            f"{name:18} {theirs[0] / ours[0]:5.1f} times as fast ({ours[0]:.3g} s). "
            f"Samples: {ours[1]:,.0f} ± {ours[2]:,.0f}, against {theirs[1]:,.0f} ± {theirs[2]:,.0f}"
        )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(sys.argv[2], float(sys.argv[3]))
    else:
        main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
