"""The CPU time and the samples of races and comparisons, beside those of another version.

Usage: python benchmarks/race_speed.py OTHER [SHARE OF THE RUNS [CASE ...]]

OTHER is the `src` folder of another checkout. The two versions take turns, run by run, so that a
busy machine slows both alike. Each case is shared between three new processes of each version, so
what a first call imports is counted.
"""

import os
import sys
import time
from itertools import combinations
from pathlib import Path
from subprocess import PIPE, Popen

import numpy as np
from scipy import stats

import distpick as dp

PROCESSES = 3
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
    "1,000 coins": (lambda: coins([0.6, *np.linspace(0.5, 0.2, 999)]), 6),
    "30 arms, CVaR": (lambda: betas(maximize=TAIL), 20),
    "30 arms, quantile": (lambda: betas(maximize=dp.Quantile(0.1)), 20),
    "30 arms, KS": (lambda: betas(minimize=dp.KS(stats.beta(8, 4))), 20),
    "1,140 subsets": (portfolios, 3),
    "paired CVaR": (paired_tails, 3),
}


def serve(name):
    """For each seed that comes in, print the seconds and the samples of its run."""
    run = CASES[name][0]()
    for line in sys.stdin:
        start = time.process_time()
        samples = run(int(line)).total_samples
        print(time.process_time() - start, samples, flush=True)


def started(source, name):
    environment = os.environ | {"PYTHONPATH": str(source), "OMP_NUM_THREADS": "1"}
    command = [sys.executable, __file__, "--serve", name]
    return Popen(command, stdin=PIPE, stdout=PIPE, env=environment, text=True)


def measured(server, seed):
    print(seed, file=server.stdin, flush=True)
    return [float(word) for word in server.stdout.readline().split()]


def main(other, share=1, *names):
    here = Path(dp.__file__).parents[1]
    for name in names or CASES:
        count, runs = max(PROCESSES, round(float(share) * CASES[name][1])), []
        for seeds in np.array_split(range(count), PROCESSES):
            with started(other, name) as theirs, started(here, name) as ours:
                runs += [[measured(theirs, seed), measured(ours, seed)] for seed in seeds]
        (before, now), samples = np.mean(runs, 0).T
        errors = stats.sem(runs)[:, 1]
        print(
            f"{name:18} {before / now:5.1f} times as fast ({now:.3g} s). Samples: "
            f"{samples[1]:,.0f} ± {errors[1]:,.0f}, against {samples[0]:,.0f} ± {errors[0]:,.0f}"
        )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        serve(sys.argv[2])
    else:
        main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
